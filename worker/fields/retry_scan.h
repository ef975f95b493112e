#pragma once

#include <cstdint>

#include "core/base/portable.h"
#include "core/world/bedrock/cycle.h"
#include "core/world/bedrock/retries.h"
#include "worker/fields/bundle.h"

// Finds the chunks of a bundle whose generator draws again, up to 1.17.
namespace dowser {

// Some chunks of a rectangle in every window, numbered row by row.
struct ChunkRun {
  int32_t x0 = 0;  // In blocks, from the windows' corners. Both are multiples of 16.
  int32_t z0 = 0;
  uint32_t columns = 1;
  uint32_t first = 0;
  uint32_t end = 0;

  DOWSER_HD int32_t x_of(uint32_t index) const {
    return x0 + static_cast<int32_t>(index % columns) * 16;
  }
  DOWSER_HD int32_t z_of(uint32_t index) const {
    return z0 + static_cast<int32_t>(index / columns) * 16;
  }
};

// How the windows of a bundle are related.
enum class Kinship { kNone, kNearCopies, kFarCopies };

struct RetryScan {
  bedrock::RetryTables tables;
  uint32_t last_step = 0;

  // Whether the chunk that starts with those low and high bits may hold a retry.
  DOWSER_HD bool has_retry(const bedrock::CycleLocator& locator, uint32_t high) const {
    const uint32_t mark = locator.next_mark(high);
    return tables.fine_test(mark) != 0 && tables.any_within(locator.position(mark), last_step);
  }

  // Which of `count` copies of a chunk may hold a retry, a bit for each.
  DOWSER_HD uint32_t copies_with_retry(Chunk chunk, const uint32_t* seed_offsets, int count) const {
    const ChunkCopies copies(chunk);
    const bedrock::CycleLocator locator(copies.low());
    const auto mark_of = [&](int copy) {
      return locator.next_mark(copies.high(seed_offsets[copy]));
    };
    uint32_t passed = 0;
    // A fixed count, so that a GPU waits for all the loads at once.
#ifdef __CUDA_ARCH__
#pragma unroll 16
#endif
    for (int copy = kWordBits - 1; copy >= 0; --copy) {
      passed = 2 * passed + tables.fine_test(mark_of(copy));
    }
    passed &= UINT32_MAX >> (kWordBits - count);
    for (uint32_t left = passed; left != 0; left &= left - 1) {
      const int copy = lowest_bit(left);
      if (!tables.any_within(locator.position(mark_of(copy)), last_step)) passed ^= 1U << copy;
    }
    return passed;
  }

  // Calls `found(window, chunk)` for the retries among those chunks. Of `lane_count`
  // callers, each takes its part.
  template <Kinship kKinship, class Found>
  DOWSER_HD void run(const Bundle& bundle, const ChunkRun& chunks, const uint32_t* seed_offsets,
                     uint32_t lane, uint32_t lane_count, Found found) const {
    for (uint32_t i = chunks.first + lane; i < chunks.end; i += lane_count) {
      const int32_t x = chunks.x_of(i);
      const int32_t z = chunks.z_of(i);
      for (uint32_t left = windows_with_retry<kKinship>(bundle, seed_offsets, x, z); left != 0;
           left &= left - 1) {
        found(lowest_bit(left), bundle.chunk_at(lowest_bit(left), x, z));
      }
    }
  }

 private:
  template <Kinship kKinship>
  DOWSER_HD uint32_t windows_with_retry(const Bundle& bundle, const uint32_t* seed_offsets,
                                        int32_t x, int32_t z) const {
    if constexpr (kKinship != Kinship::kNone) {
      return copies_with_retry(bundle.chunk_at(0, x, z), seed_offsets, bundle.window_count);
    } else {
      uint32_t windows = 0;
      for (int window = 0; window < bundle.window_count; ++window) {
        const ChunkCopies start(bundle.chunk_at(window, x, z));
        if (has_retry(bedrock::CycleLocator(start.low()), start.high(0))) windows |= 1U << window;
      }
      return windows;
    }
  }
};

}  // namespace dowser
