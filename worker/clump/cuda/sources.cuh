#pragma once

#include <cuda_fp16.h>

#include <array>
#include <cstdint>

#include "core/world/bedrock/columns.h"
#include "core/world/rules.h"
#include "worker/clump/cuda/tuning.h"
#include "worker/clump/retry_search.h"
#include "worker/fields/bundle.h"

// The ways in which a GPU draws a field: here are near copies, and one that serves any field.
//
// A source makes one lane's words, row after row. It is all that the sweep knows of a field:
//
//   Setup, Shared      the kernel's argument, and what a block keeps in shared memory;
//   kStaggered         whether its rows are finished a turn late; see sweep_rows();
//   kStartRows         it can start at any multiple of so many rows, 2 or 16;
//   kRolled            whether a row takes so much code that the sweep should hold it only once;
//   share(...)         fills that, once for each block;
//   probe(...)         a probe that is exact but for retries, for the outlines;
//   first_column(...)  optional: moves a strip's start west, by less than a lane's words;
//   start_chunk(z)     at its start and each multiple of 16; z and x are from the windows' corners;
//   next_row(z, words) the lane's words, set at least wherever the field is.
namespace dowser::clump::gpu {

using LaneWords = std::array<uint32_t, kLaneWords>;

// A lane's part of a strip.
struct LaneView {
  const Bundle& bundle;
  const uint32_t* seed_offsets;  // Of each window, in shared memory.
  int32_t x;
};

__device__ inline int lane_index() { return static_cast<int>(threadIdx.x) % kWarpLanes; }

// A value that all lanes share. The shuffle proves that to the compiler, which otherwise keeps a
// second copy of each loop for warps that have come apart, at a great cost in registers.
template <class T>
__device__ T uniform(T value) {
  return __shfl_sync(kAllLanes, value, 0);
}

__device__ inline int warp_index() { return uniform(static_cast<int>(threadIdx.x) / kWarpLanes); }

__device__ __forceinline__ __half2 as_floats(uint32_t halves) {
  __half2 floats;
  memcpy(&floats, &halves, sizeof halves);
  return floats;
}

// Fills each half that is from the same half of `firsts` to 0xFC00. As 16-bit floats those go from
// a negative number down to minus infinity, so it takes one comparison.
__device__ __forceinline__ uint32_t halves_from(uint32_t halves, uint32_t firsts) {
  return __hle2_mask(as_floats(halves), as_floats(firsts));
}

template <int kHeights>
struct SharedJumps {
  std::array<bedrock::DrawJump, kHeights * bedrock::kMaxColumns> jumps;
  alignas(16) std::array<uint32_t, kHeights * bedrock::kMaxColumns> slopes;

  __device__ void load(const bedrock::DrawJump* source) {
    for (uint32_t i = threadIdx.x; i < jumps.size(); i += blockDim.x) {
      jumps[i] = source[i];
      slopes[i] = source[i].slope();
    }
  }
};

// Near copies: a multiply-add for each block, and a comparison for each two.
template <class Rule, int kWarpCount = kFewerWarps>
class ColumnSource {
 public:
  static constexpr int kSide = Rule::kChunkSide;
  static constexpr int kBlockWarps = kWarpCount;
  static constexpr bool kStaggered = false;
  static constexpr int kStartRows = 2;
  static constexpr bool kRolled = true;
  static constexpr bool kHasRetries = true;
  static constexpr Kinship kKinship = Kinship::kNearCopies;

  using Setup = const bedrock::DrawJump*;
  using Shared = SharedJumps<Rule::kHeights>;

  __device__ static void share(Setup jumps, const Bundle&, Shared& shared) { shared.load(jumps); }
  __device__ static bedrock::UnretriedProbe<Rule> probe(Setup, const Shared& shared) {
    return {shared.jumps.data()};
  }

  __device__ ColumnSource(Setup, const Shared& shared, const LaneView& view)
      : shared_(shared), view_(view) {}

  __device__ __forceinline__ void start_chunk(int32_t z) {
    const ChunkCopies copies(view_.bundle.chunk_at(0, view_.x, z));
    low_ = copies.low();
#pragma unroll
    for (int copy = 0; copy < kWordBits; ++copy)
      highs_[copy] = copies.high(view_.seed_offsets[copy]);
  }

  __device__ __forceinline__ void next_row(int32_t z, LaneWords& words) const {
    const int first = view_.x & kLaneWords;
    words = {};
    for (int row = z & 15; row < kSide; row += 16) {
#pragma unroll
      for (int i = 0; i < kLaneWords; ++i) words[i] |= word(row * kSide + first + i);
      if (kSide == 16) break;
      words[0] |= first == 0 ? word(row * kSide + 16) : 0;
    }
  }

 private:
  // Phases are moved so that the top 16 bits of bedrock's end where halves_from() does. That also
  // passes 2^-16 of the rest.
  __device__ __forceinline__ uint32_t word(int column) const {
    constexpr uint32_t kMove = 0xFC00FFFF - bedrock::kLastBedrockPhase;
    constexpr uint32_t kLimit = (kMove >> 16) * 0x10001;
    const uint32_t slope = shared_.slopes[column];
    const uint32_t base = shared_.jumps[column].phase(low_) + kMove;
    uint32_t set = 0;
#pragma unroll
    for (int copy = 0; copy < 16; ++copy) {
      const uint32_t tops =
          __byte_perm(base + highs_[copy] * slope, base + highs_[copy + 16] * slope, 0x7632);
      set |= halves_from(tops, kLimit) & (0x10001U << copy);
    }
    return set;
  }

  const Shared& shared_;
  LaneView view_;
  uint32_t low_;
  std::array<uint32_t, kWordBits> highs_;
};

struct NothingShared {};

// The windows share their x, so a lane keeps its columns' terms, and each lane works out one
// window's terms for the row.
template <SplitsByAxis Rule>
class CellSource {
 public:
  static constexpr int kBlockWarps = kWarps;
  static constexpr bool kStaggered = false;
  static constexpr int kStartRows = 2;
  static constexpr bool kRolled = false;
  static constexpr bool kHasRetries = false;

  using Setup = Rule;
  using Rows = std::array<typename Rule::Row, kWordBits>;
  struct Shared {
    alignas(16) std::array<Rows, kBlockWarps> rows;
  };

  __device__ static void share(Setup, const Bundle&, Shared&) {}
  __device__ static Rule probe(Setup rule, const Shared&) { return rule; }

  __device__ CellSource(Setup rule, Shared& shared, const LaneView& view)
      : rule_(rule),
        rows_(shared.rows[warp_index()]),
        window_(view.bundle.windows[lane_index()]),
        window_count_(uniform(view.bundle.window_count)) {
#pragma unroll
    for (int i = 0; i < kLaneWords; ++i)
      columns_[i] = rule.column(view.bundle.windows[0].x + view.x + i);
  }

  __device__ void start_chunk(int32_t) {}

  __device__ __forceinline__ void next_row(int32_t z, LaneWords& words) {
    __syncwarp();
    rows_[lane_index()] = rule_.row(window_.key, window_.z + z);
    __syncwarp();
    words = {};
    uint32_t bit = 1;
#pragma unroll 2
    for (int window = 0; window < window_count_; ++window, bit *= 2) {
      const typename Rule::Row row = rows_[window];
#pragma unroll
      for (int i = 0; i < kLaneWords; ++i) {
        if (rule_.may_hold(columns_[i], row)) words[i] |= bit;
      }
    }
  }

 private:
  Rule rule_;
  Rows& rows_;
  Window window_;
  int window_count_;
  std::array<typename Rule::Column, kLaneWords> columns_;
};

}  // namespace dowser::clump::gpu
