#pragma once

#include <array>
#include <cstdint>
#include <vector>

#include "core/base/portable.h"
#include "core/world/bedrock/columns.h"
#include "core/world/bedrock/cycle.h"

// nextInt(5) draws again in 3 * 2^17 of the generator's states, and that shifts the rest of the
// chunk by a step. A chunk meets such a state only if one lies a little after its start on the
// cycle, so a sorted list of their positions finds the retries without walking the chunk.
namespace dowser::bedrock {

// No chunk takes more steps, and no stretch of so many holds more retry states; RetryIndex checks.
inline constexpr uint32_t kMaxChunkSteps = 67'000;
inline constexpr int kMaxRetries = 3;

// A Bloom filter of the marks that a chunk with a retry may start just before. Some bits of a mark
// pick a word, and two more groups of five pick a bit of it each.
template <int kIndexShift, int kIndexBits, int kFirstShift, int kSecondShift>
struct MarkFilter {
  static constexpr uint32_t kWords = 1U << kIndexBits;

  DOWSER_HD static constexpr uint32_t index(uint32_t mark) {
    return (mark >> kIndexShift) % kWords;
  }

  DOWSER_HD static constexpr uint32_t bits(uint32_t mark) {
    return (1U << ((mark >> kFirstShift) % 32)) | (1U << ((mark >> kSecondShift) % 32));
  }

  // 1 if the mark may be in the filter, or else 0.
  DOWSER_HD static constexpr uint32_t test(uint32_t word, uint32_t mark) {
    return (word >> ((mark >> kFirstShift) % 32)) & (word >> ((mark >> kSecondShift) % 32)) & 1;
  }
};

// Small enough for a CPU's cache. It passes about 4% of marks.
using CoarseFilter = MarkFilter<15, 17, 10, 5>;

// Two words that are loaded at once, and pass a few marks in 10,000.
struct alignas(8) FineEntry {
  using First = MarkFilter<0, 19, 19, 27>;
  using Second = MarkFilter<0, 19, 22, 24>;

  uint32_t first = 0;
  uint32_t second = 0;

  DOWSER_HD constexpr uint32_t test(uint32_t mark) const {
    return First::test(first, mark) & Second::test(second, mark);
  }
};

// A view of a RetryIndex, in host or device memory.
struct RetryTables {
  static constexpr int kBucketShift = 29;  // Most buckets hold one position or none.

  const uint64_t* positions = nullptr;      // Ascending; they go on past 2^48 into a second lap.
  const uint32_t* bucket_starts = nullptr;  // Into `positions`, by their top bits.
  const uint32_t* coarse_filter = nullptr;  // On the host only.
  const FineEntry* fine_filter = nullptr;

  DOWSER_HD const FineEntry& fine_entry(uint32_t mark) const {
    return fine_filter[FineEntry::First::index(mark)];
  }

  DOWSER_HD uint32_t fine_test(uint32_t mark) const {
    return FineEntry(fine_entry(mark)).test(mark);
  }

  DOWSER_HD const uint64_t* first_after(uint64_t position) const {
    const uint64_t* next = positions + bucket_starts[position >> kBucketShift];
    while (*next <= position) ++next;
    return next;
  }

  // Whether a retry can disturb a chunk that starts there, and needs `last_step` steps without one.
  DOWSER_HD bool any_within(uint64_t position, uint32_t last_step) const {
    return *first_after(position) - position <= last_step;
  }
};

class RetryIndex {
 public:
  // Built at the first call, in some 20 ms and 10 MB.
  static const RetryIndex& get();

  RetryTables tables() const {
    return {positions_.data(), bucket_starts_.data(), coarse_filter_.data(), fine_filter_.data()};
  }

  const std::vector<uint64_t>& positions() const { return positions_; }
  const std::vector<uint32_t>& bucket_starts() const { return bucket_starts_; }
  const std::vector<FineEntry>& fine_filter() const { return fine_filter_; }

  // Visits each mark that a chunk with a retry may start just before: such a chunk starts 1 to
  // kMaxChunkSteps before a retry state, and rounds up to a mark.
  template <class Visit>
  void for_each_mark(Visit visit) const {
    for (size_t i = 0; positions_[i] <= java::kStateMask; ++i) {
      const uint64_t rounded_up = positions_[i] + java::kStateMask + 0x10000;
      for (uint64_t mark = (rounded_up - kMaxChunkSteps) >> 16; mark <= (rounded_up - 1) >> 16;
           ++mark) {
        visit(static_cast<uint32_t>(mark));
      }
    }
  }

 private:
  RetryIndex();

  std::vector<uint64_t> positions_;
  std::vector<uint32_t> bucket_starts_;
  std::vector<uint32_t> coarse_filter_;
  std::vector<FineEntry> fine_filter_;
};

// The draws that one chunk repeats, by the steps that they would have if none did.
class ChunkRetries {
 public:
  ChunkRetries() = default;

  DOWSER_HD ChunkRetries(const RetryTables& tables, const Schedule& schedule, uint64_t start) {
    const uint64_t position = cycle_position(start);
    for (const uint64_t* next = tables.first_after(position);
         *next - position <= schedule.last_step() + count_; ++next) {
      const uint32_t step = static_cast<uint32_t>(*next - position) - count_;
      if (!schedule.can_retry(step)) continue;
      for (uint32_t i = 0; i < kMaxRetries; ++i) steps_[i] = i == count_ ? step : steps_[i];
      ++count_;
    }
  }

  DOWSER_HD bool empty() const { return count_ == 0; }

  // The start from which a plain jump of `step` steps lands on the draw that really counts.
  DOWSER_HD uint64_t shifted_start(uint64_t start, uint32_t step) const {
    for (uint32_t i = 0; i < kMaxRetries && i < count_ && steps_[i] <= step; ++i) {
      start = java::step(start);
    }
    return start;
  }

 private:
  uint32_t count_ = 0;
  std::array<uint32_t, kMaxRetries> steps_{};  // Indexed by constants only, to stay in registers.
};

}  // namespace dowser::bedrock
