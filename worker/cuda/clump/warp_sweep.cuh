#pragma once

#include <array>
#include <cstdint>
#include <type_traits>

#include "worker/clump/outline.h"
#include "worker/clump/shrink.h"
#include "worker/clump/strips.h"
#include "worker/cuda/clump/sources.cuh"

// What one warp does with one strip: it shrinks rows in registers, notes the rows that have
// survivors in scratch memory of its own, and then follows those. It stops sweeping before the
// scratch can fill, so survivors never overflow.
namespace dowser::clump::gpu {

// As kSteps: the number is known only at run time, which costs some moves between registers.
inline constexpr int kAnySteps = -1;

// A list in device memory. The count goes on past the capacity, which tells the host to split.
template <class T>
struct OutputList {
  T* items;
  uint32_t* count;
  uint32_t capacity;

  __device__ void add(const T& item) const {
    if (*static_cast<volatile uint32_t*>(count) > capacity) return;  // So that it cannot wrap.
    const uint32_t index = atomicAdd(count, 1);
    if (index < capacity) items[index] = item;
  }
};

struct alignas(16) SurvivorRow {
  uint4 left;
  uint4 right;
  int32_t z;
};

// In 32 bits: the row from the strip's top, the column, and the window.
struct Survivor {
  uint32_t z : 19;
  uint32_t x : 8;
  uint32_t window : 5;
};

struct WarpScratch {
  std::array<std::array<SurvivorRow, kWarpLanes>, kLaneRows> rows;
  std::array<Survivor, kGatheredSurvivors + kWarpLanes * kLaneWords * kWordBits> survivors;
};

// Streams rows through the steps, keeping the last row that went into each.
template <int kSteps>
class LaneShrinker {
 public:
  // `words` comes in as row z, and goes out as the survivors of row z - steps.
  __device__ __forceinline__ void feed(LaneWords& words, int steps) {
#pragma unroll
    for (int step = 0; step < kLevels; ++step) {
      if (kSteps == kAnySteps && step >= steps) break;
      const LaneWords above = above_[step];
      above_[step] = words;
      if (step < kExactSteps) {
        const uint32_t east = east_of(words, step);
#pragma unroll
        for (int i = 0; i < kLast; ++i)
          words[i] = shrink(above[i], above[i + 1], words[i], words[i + 1]);
        words[kLast] = shrink(above[kLast], above_east_[step], words[kLast], east);
        above_east_[step] = east;
      } else {
#pragma unroll
        for (int i = 0; i < kLast; ++i) words[i] = majority(above[i], above[i + 1], words[i]);
        words[kLast] = majority(above[kLast], east_of(above, step), words[kLast]);
      }
    }
  }

 private:
  static constexpr int kLevels = kSteps == kAnySteps ? kMaxSteps : kSteps;
  static constexpr int kLast = kLaneWords - 1;

  // The last lane has no neighbour. What it gets instead needs 9 steps to reach a column that
  // counts, so only the earliest steps must take it as set.
  __device__ __forceinline__ static uint32_t east_of(const LaneWords& words, int step) {
    const uint32_t east = __shfl_down_sync(kAllLanes, words[0], 1);
    return step < kLevels - kLaneWords && lane_index() == kWarpLanes - 1 ? kAllLanes : east;
  }

  std::array<LaneWords, kLevels> above_{};
  std::array<uint32_t, kExactSteps> above_east_{};
};

struct StripTask {
  const Bundle& bundle;
  uint32_t bundle_index;
  Strip strip;
  int steps;
  uint32_t least_size;
  WarpScratch& scratch;

  __device__ int32_t lane_x() const { return strip.x0 + lane_index() * kLaneWords; }
  __device__ uint32_t used_windows() const {
    return kAllLanes >> (kWordBits - bundle.window_count);
  }
};

// The survivors of rows z0 to z1 - 1 are among a lane's first `row_count` noted rows.
struct SweptRows {
  int32_t z0;
  int32_t z1;
  int row_count;
};

// Sweeps from row `z0` to the strip's end, or until a lane might not have room for 16 more rows.
template <int kSteps, class Source>
__device__ __forceinline__ SweptRows sweep_rows(const StripTask& task, Source& source, int32_t z0) {
  constexpr int kUnrolledRows = kSteps == kAnySteps ? 1 : 2;  // Two, and no register is moved.
  const uint32_t counted = task.lane_x() < task.strip.x1 ? task.used_windows() : 0;
  const int32_t end = task.strip.z1 + task.steps;
  SurvivorRow* const rows = &task.scratch.rows[0][lane_index()];
  int row_count = 0;
  LaneShrinker<kSteps> shrinker;
  int32_t z = z0 & ~15;
  while (z < end && __all_sync(kAllLanes, row_count + 16 <= kLaneRows)) {
    source.start_chunk(z);
    const int32_t chunk_end = min(z + 16, end);
#pragma unroll 1
    do {
#pragma unroll
      for (int unrolled = 0; unrolled < kUnrolledRows; ++unrolled, ++z) {
        LaneWords w;
        source.next_row(z, w);
        shrinker.feed(w, task.steps);
        if (((w[0] | w[1] | w[2] | w[3] | w[4] | w[5] | w[6] | w[7]) & counted) != 0) {
          SurvivorRow& row = rows[kWarpLanes * row_count++];
          row.left = {w[0], w[1], w[2], w[3]};
          row.right = {w[4], w[5], w[6], w[7]};
          row.z = z;
        }
      }
    } while (z < chunk_end);
  }
  return {z0, min(z - task.steps, task.strip.z1), row_count};
}

// Follows the first `count` survivors. Walks differ much in length, so a lane that has finished
// takes another survivor while the others go on.
template <class Probe>
__device__ __forceinline__ void follow_survivors(const StripTask& task, Probe& probe,
                                                 uint32_t count,
                                                 const OutputList<Candidate>& candidates) {
  constexpr bool kLoadsChunks = std::is_same_v<Probe, OldNetherProbe>;
  uint32_t taken = 0;
  uint32_t anchors = 0;  // Those left of this lane's survivor, from (x, z) down.
  int32_t x = 0;
  int32_t z = 0;
  uint32_t window = 0;
  Key key;
  Outline walk;
  while (true) {
    const uint32_t idle = __ballot_sync(kAllLanes, anchors == 0);
    if (taken < count && __popc(idle) >= (kLoadsChunks ? kWarpLanes : kIdleLanes)) {
      const uint32_t mine = taken + __popc(idle & ((1U << lane_index()) - 1));
      taken += __popc(idle);
      if (anchors == 0 && mine < count) {
        const Survivor survivor = task.scratch.survivors[mine];
        window = survivor.window;
        key = task.bundle.windows[window].key;
        x = task.bundle.windows[window].x + task.strip.x0 + static_cast<int32_t>(survivor.x);
        z = task.bundle.windows[window].z + task.strip.z0 + static_cast<int32_t>(survivor.z);
        if constexpr (kLoadsChunks) probe.prepare(x - 1, z - 12, 2, 3);
        anchors = possible_anchors(probe, key, task.bundle.owned(window), x, z, task.steps);
      }
    } else if (idle == kAllLanes) {
      return;
    }
    if (anchors == 0) continue;

    const int32_t anchor_z = z + lowest_bit(anchors);
    bool finished = false;
#pragma unroll 1
    for (int i = 0; i < kOutlineSteps && !finished; ++i) {
      walk.step(probe.holds(key, x + walk.ahead_x(), anchor_z + walk.ahead_z()));
      finished = has_verdict(walk);
    }
    if (!finished) continue;
    if (most_size(walk) >= task.least_size) {
      candidates.add({x, anchor_z, most_size(walk), task.bundle_index * kWordBits + window});
    }
    anchors &= anchors - 1;
    walk = {};
  }
}

// Turns the noted rows into single survivors, counted in shared memory, and follows them.
template <class Probe>
__device__ __forceinline__ void follow_rows(const StripTask& task, const SweptRows& swept,
                                            Probe probe, uint32_t& count,
                                            const OutputList<Candidate>& candidates) {
  for (int slot = 0; __any_sync(kAllLanes, slot < swept.row_count);) {
    if (lane_index() == 0) count = 0;
    __syncwarp();
    uint32_t gathered = 0;
    for (; gathered < kGatheredSurvivors && __any_sync(kAllLanes, slot < swept.row_count); ++slot) {
      if (slot < swept.row_count) {
        const SurvivorRow row = task.scratch.rows[slot][lane_index()];
        const int32_t z = row.z - task.steps;
        const uint32_t counted = swept.z0 <= z && z < swept.z1 ? task.used_windows() : 0;
        const LaneWords words{row.left.x,  row.left.y,  row.left.z,  row.left.w,
                              row.right.x, row.right.y, row.right.z, row.right.w};
#pragma unroll
        for (int i = 0; i < kLaneWords; ++i) {
          for (uint32_t left = words[i] & counted; left != 0; left &= left - 1) {
            task.scratch.survivors[atomicAdd(&count, 1)] = {
                static_cast<uint32_t>(z - task.strip.z0),
                static_cast<uint32_t>(lane_index() * kLaneWords + i),
                static_cast<uint32_t>(lowest_bit(left))};
          }
        }
      }
      __syncwarp();
      gathered = count;
      __syncwarp();
    }
    follow_survivors(task, probe, gathered, candidates);
  }
}

}  // namespace dowser::clump::gpu
