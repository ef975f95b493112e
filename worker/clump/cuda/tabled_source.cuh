#pragma once

#include <array>
#include <cstdint>

#include "core/world/slime/bedrock_table.h"
#include "worker/clump/cuda/sources.cuh"

namespace dowser::clump::gpu {

// Bedrock Edition's slime chunks, from their table. That gives 32 rows of one window at a time, and
// the sweep wants one row of 32 windows. So a lane turns such squares of bits over, and keeps the
// rows in device memory until the sweep comes to them.
class TabledSource {
 public:
  static constexpr int kBlockWarps = kWarps;
  static constexpr bool kStaggered = false;
  static constexpr int kStartRows = 2;
  static constexpr bool kRolled = true;
  static constexpr bool kHasRetries = false;

  // Each window's column lies somewhere else in the table, so more rows make fewer trips there.
  static constexpr int kHeldRows = 2 * kWordRows;
  static constexpr int kRowWords = kLaneWords * kWarpLanes;

  struct Setup {
    const uint32_t* table;
    uint32_t* held;  // kHeldRows rows for each warp.
  };
  using Shared = NothingShared;

  struct Probe {
    const uint32_t* table;

    __device__ bool holds(Key /*key*/, int32_t x, int32_t z) const {
      const uint32_t key = slime::bedrock_key({x, z});
      return (table[key / kWordRows] >> key % kWordRows & 1) != 0;
    }
  };

  __device__ static void share(const Setup&, const Bundle&, Shared&) {}
  __device__ static Probe probe(const Setup& setup, const Shared&) { return {setup.table}; }

  __device__ TabledSource(const Setup& setup, const Shared&, const LaneView& view)
      : table_(setup.table),
        view_(view),
        held_(setup.held + (blockIdx.x * kBlockWarps + warp_index()) * kHeldRows * kRowWords +
              lane_index()) {}

  __device__ void start_chunk(int32_t) {}

  __device__ __forceinline__ void next_row(int32_t z, LaneWords& words) {
    if (next_ == kHeldRows) {
      hold_rows(table_, view_.bundle, view_.x, z, held_);
      next_ = 0;
    }
#pragma unroll
    for (int i = 0; i < kLaneWords; ++i) words[i] = held_[next_ * kRowWords + i * kWarpLanes];
    ++next_;
  }

 private:
  using Square = std::array<uint32_t, kWordBits>;

  // Swaps the two quarters that lie off the diagonal, and then likewise within each quarter.
  __device__ __forceinline__ static void transpose(Square& square) {
    uint32_t low_runs = 0xFFFF;
#pragma unroll
    for (int level = 4; level >= 0; --level) {
      const int run = 1 << level;
#pragma unroll
      for (int i = 0; i < kWordBits; ++i) {
        if ((i & run) != 0) continue;
        const uint32_t swapped = ((square[i] >> run) ^ square[i + run]) & low_runs;
        square[i] ^= swapped << run;
        square[i + run] ^= swapped;
      }
      low_runs ^= low_runs << (run / 2);
    }
  }

  __device__ __forceinline__ static void hold_rows(const uint32_t* table, const Bundle& bundle,
                                                   int32_t x, int32_t z, uint32_t* held) {
#pragma unroll 1
    for (int turn = 0; turn < kLaneWords * kHeldRows / kWordRows; ++turn) {
      const int column = turn / (kHeldRows / kWordRows);
      const int first_row = turn % (kHeldRows / kWordRows) * kWordRows;
      Square square;
#pragma unroll
      for (int window = 0; window < kWordBits; ++window) {
        square[window] = slime::TabledWords(
            table, bundle.windows[window].z + z + first_row)(bundle.windows[0].x + x + column);
      }
      transpose(square);
#pragma unroll
      for (int row = 0; row < kWordRows; ++row)
        held[(first_row + row) * kRowWords + column * kWarpLanes] = square[row];
    }
  }

  const uint32_t* table_;
  LaneView view_;
  uint32_t* held_;
  int next_ = kHeldRows;
};

}  // namespace dowser::clump::gpu
