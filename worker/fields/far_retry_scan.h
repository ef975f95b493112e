#pragma once

#include <array>
#include <cstdint>

#include "core/base/portable.h"
#include "core/world/bedrock/far_retries.h"
#include "worker/fields/bundle.h"
#include "worker/fields/retry_scan.h"

// What RetryScan finds, for far copies on a GPU. It asks which copies would have the few marks that
// matter (far_retries.h), where RetryScan asks about the mark of each copy.
namespace dowser {

// Which of the 8,192 far copies that a chunk can have are windows of a bundle. A copy's number is
// the top 13 bits of its seed offset's 31; higher bits of a number are ignored.
class FarCopySet {
 public:
  static constexpr uint32_t kNumberBits = 0x1FFF;
  static constexpr uint32_t kTop = 1U << 31;

  DOWSER_HD static uint32_t number_of(uint32_t seed_offset) { return seed_offset >> 18; }

  // Of `lane_count` callers, each fills its part.
  DOWSER_HD void fill(const uint32_t* seed_offsets, int count, uint32_t lane, uint32_t lane_count) {
    for (uint32_t word = lane; word < kWords; word += lane_count) words_[word] = 0;
    for (int copy = 0; copy < count; ++copy) {
      const uint32_t number = number_of(seed_offsets[copy]);
      if (number % kWords % lane_count == lane) words_[number % kWords] |= kTop >> bit_of(number);
    }
  }

  // The top bit is set if that copy is a window. The others mean nothing.
  DOWSER_HD uint32_t on_top(uint32_t number) const {
    return words_[number % kWords] << bit_of(number);
  }

 private:
  static constexpr uint32_t kWords = (kNumberBits + 1) / 32;

  DOWSER_HD static uint32_t bit_of(uint32_t number) { return number / kWords % 32; }

  std::array<uint32_t, kWords> words_;
};

struct FarRetryScan {
  const RetryScan& exact;
  const bedrock::FarRetryTables& tables;
  const FarCopySet& set;  // Of these copies.
  const uint32_t* seed_offsets;
  int count;

  // Which copies of the chunk may hold a retry, a bit for each.
  DOWSER_HD uint32_t copies_with_retry(Chunk chunk) const {
    const Listing listing = look_up(chunk);
    if (listing.marks.is_full()) return exact.copies_with_retry(chunk, seed_offsets, count);
    uint32_t found = 0;
    for_each_bit(halves_of_windows(listing), [&](uint32_t half) {
      const uint32_t shared_bits = listing.first_mark % (1U << kShared);
      const uint32_t top = tables.marks[shared_bits].pairs[half / 2] >> half % 2 * 16;
      const uint64_t position = listing.tabled.locator.position(top << kShared | shared_bits);
      if (exact.tables.any_within(position, exact.last_step))
        found |= copies_numbered(listing.number_with(top));
    });
    return found;
  }

  // As RetryScan::run. Each `count` windows of the bundle are the same copies of another place.
  template <class Found>
  DOWSER_HD void run(const Bundle& bundle, const ChunkRun& chunks, uint32_t lane,
                     uint32_t lane_count, Found found) const {
    constexpr uint32_t kAtOnce = 8;  // A GPU waits for all their loads together.
    constexpr uint32_t kRound = 64;  // Suspects are rare, so they wait until many lanes have one.
    for (int first = 0; first < bundle.window_count; first += count) {
      const Chunk corner = bundle.chunk_at(first, 0, 0);
      const auto chunk_at = [&](uint32_t index) {
        return Chunk{corner.x + (chunks.x_of(index) >> 4), corner.z + (chunks.z_of(index) >> 4)};
      };
      for (uint32_t next = chunks.first + lane; next < chunks.end; next += kRound * lane_count) {
        uint64_t suspects = 0;
        DOWSER_NO_UNROLL
        for (uint32_t done = 0; done < kRound && next + done * lane_count < chunks.end;
             done += kAtOnce) {
          uint32_t batch = 0;
          DOWSER_UNROLL
          for (uint32_t i = 0; i < kAtOnce; ++i) {
            if (is_suspect(look_up(chunk_at(next + (done + i) * lane_count)))) batch |= 1U << i;
          }
          suspects |= uint64_t{batch} << done;
        }
        for (; suspects != 0; suspects &= suspects - 1) {
          const auto early = static_cast<uint32_t>(suspects);
          const int i = early != 0 ? lowest_bit(early) : 32 + lowest_bit(suspects >> 32);
          const uint32_t index = next + i * lane_count;
          if (index >= chunks.end) break;
          for_each_bit(copies_with_retry(chunk_at(index)), [&](uint32_t copy) {
            const int window = first + static_cast<int>(copy);
            found(window, bundle.chunk_at(window, chunks.x_of(index), chunks.z_of(index)));
          });
        }
      }
    }
  }

 private:
  static constexpr int kShared = bedrock::kFarSharedMarkBits;

  struct Listing {
    bedrock::TabledLocator tabled;
    uint32_t first_mark;
    bedrock::FarMarks marks;

    // Copy n adds n times half the slope, which is odd, to the top bits of the first mark.
    DOWSER_HD uint32_t number_with(uint32_t top) const {
      return (top - (first_mark >> kShared)) * tabled.inverse_half_slope;
    }
  };

  DOWSER_HD Listing look_up(Chunk chunk) const {
    const ChunkCopies copies(chunk);
    const bedrock::TabledLocator tabled = tables.locators[copies.low()];
    const uint32_t first_mark = tabled.locator.next_mark(copies.high(0));
    return {tabled, first_mark, tables.marks[first_mark % (1U << kShared)]};
  }

  // The top bit is set if that half of the list is in use, and is the mark of a window.
  DOWSER_HD uint32_t window_on_top(const Listing& listing, uint32_t half) const {
    const uint32_t pair = listing.marks.pairs[half / 2];
    return set.on_top(listing.number_with(pair >> half % 2 * 16)) & pair;
  }

  // True of any chunk with a retry. So few lists reach their last word that all those are suspects.
  DOWSER_HD bool is_suspect(const Listing& listing) const {
    uint32_t on_top = listing.marks.pairs.back();
    DOWSER_UNROLL
    for (uint32_t half = 0; half < 2 * (listing.marks.pairs.size() - 1); ++half)
      on_top |= window_on_top(listing, half);
    return on_top >= FarCopySet::kTop;
  }

  // The halves of the list that are the marks of windows, a bit for each.
  DOWSER_HD uint32_t halves_of_windows(const Listing& listing) const {
    uint32_t halves = 0;
    DOWSER_UNROLL
    for (uint32_t half = 0; half < 2 * listing.marks.pairs.size(); ++half)
      halves |= window_on_top(listing, half) / FarCopySet::kTop << half;
    return halves;
  }

  DOWSER_HD uint32_t copies_numbered(uint32_t number) const {
    uint32_t copies = 0;
    for (int copy = 0; copy < count; ++copy) {
      const uint32_t difference = FarCopySet::number_of(seed_offsets[copy]) - number;
      if ((difference & FarCopySet::kNumberBits) == 0) copies |= 1U << copy;
    }
    return copies;
  }
};

}  // namespace dowser
