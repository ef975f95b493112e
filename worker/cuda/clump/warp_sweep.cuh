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

// In 32 bits, from the top: the row and column in the strip, whether a survivor right above covers
// it, and the window.
struct Survivor {
  uint32_t bits;

  __device__ static Survivor at(uint32_t x, uint32_t z, uint32_t covered, uint32_t window) {
    return {z << 14 | x << 6 | covered << 5 | window};
  }

  __device__ int32_t z() const { return static_cast<int32_t>(bits >> 14); }
  __device__ int32_t x() const { return static_cast<int32_t>((bits >> 6) & 255); }
  __device__ bool covered() const { return (bits & 32) != 0; }
  __device__ uint32_t window() const { return bits & 31; }
};

struct WarpScratch {
  std::array<std::array<SurvivorRow, kWarpLanes>, kLaneRows> rows;
  std::array<Survivor, kGatheredSurvivors + kWarpLanes * kLaneWords * kWordBits> survivors;
};

// Streams rows through the steps, two at a time, keeping the last row that went into each step.
template <int kSteps>
class LaneShrinker {
 public:
  // Takes two rows from `next_row(words)`, and gives `emit(words)` what is left of the two that lie
  // `steps` rows above them.
  template <class NextRow, class Emit>
  __device__ __forceinline__ void feed(int steps, NextRow next_row, Emit emit) {
    Row first;
    next_row(first.words);
    if constexpr (kSteps == kAnySteps) {
      Row second;
      next_row(second.words);
#pragma unroll
      for (int step = 0; step < kLevels; ++step) {
        if (step >= steps) continue;
        const Row shrunk = shrink_row(step, held_[step], first);
        held_[step] = second;
        second = shrink_row(step, first, held_[step]);
        first = shrunk;
      }
      emit(first.words);
      emit(second.words);
    } else {
      // The second row runs one step behind the first, so that each of its results goes straight
      // into the registers that the first has just finished with.
      Row ahead = shrink_row(0, held_[0], first);
      next_row(held_[0].words);
#pragma unroll
      for (int step = 1; step < kLevels; ++step) {
        const Row next = shrink_row(step, held_[step], ahead);
        held_[step].words = shrink_row(step - 1, first, held_[step - 1]).words;
        first = ahead;
        ahead = next;
      }
      emit(ahead.words);
      emit(shrink_row(kLevels - 1, first, held_[kLevels - 1]).words);
    }
  }

 private:
  static constexpr int kLevels = kSteps == kAnySteps ? kMaxSteps : kSteps;
  static constexpr int kLast = kLaneWords - 1;

  struct Row {
    LaneWords words{};
    uint32_t east = 0;  // The next lane's first word, once an exact step has fetched it.
  };

  __device__ __forceinline__ static Row shrink_row(int step, const Row& above, Row& below) {
    const LaneWords& cells = above.words;
    const LaneWords& south = below.words;
    Row out;
    if (step < kExactSteps) {
      below.east = east_of(south, step);
#pragma unroll
      for (int i = 0; i < kLast; ++i)
        out.words[i] = shrink(cells[i], cells[i + 1], south[i], south[i + 1]);
      out.words[kLast] = shrink(cells[kLast], above.east, south[kLast], below.east);
    } else {
#pragma unroll
      for (int i = 0; i < kLast; ++i) out.words[i] = majority(cells[i], cells[i + 1], south[i]);
      out.words[kLast] = majority(cells[kLast], east_of(cells, step), south[kLast]);
    }
    return out;
  }

  // The last lane has no neighbour. What it gets instead needs 9 steps to reach a column that
  // counts, so only the earliest steps must take it as set.
  __device__ __forceinline__ static uint32_t east_of(const LaneWords& words, int step) {
    const uint32_t east = __shfl_down_sync(kAllLanes, words[0], 1);
    return step < kLevels - kLaneWords && lane_index() == kWarpLanes - 1 ? kAllLanes : east;
  }

  std::array<Row, kLevels> held_{};
};

// It lives in shared memory, since the sweep needs every register.
struct StripTask {
  const Bundle* bundle;
  WarpScratch* scratch;
  uint32_t bundle_index;
  Strip strip;
  int steps;
  uint32_t least_size;
  int32_t first_row;  // Of those whose survivors have not been followed yet.

  __device__ int32_t lane_x() const { return strip.x0 + lane_index() * kLaneWords; }
  __device__ uint32_t used_windows() const {
    return kAllLanes >> (kWordBits - bundle->window_count);
  }
};

// The survivors from the task's first row up to `end_row` are among a lane's `row_count` noted
// rows.
struct SweptRows {
  int32_t end_row;
  int row_count;
};

// Sweeps to the strip's end, or until a lane might not have room for 16 more rows.
template <int kSteps, class Source>
__device__ __forceinline__ SweptRows sweep_rows(const StripTask& task, Source& source) {
  const uint32_t counted = task.lane_x() < task.strip.x1 ? task.used_windows() : 0;
  const int steps = kSteps == kAnySteps ? uniform(task.steps) : kSteps;
  int row_count = 0;
  LaneShrinker<kSteps> shrinker;
  int32_t z = uniform(task.first_row) & ~15;
  while (__all_sync(kAllLanes, z < task.strip.z1 + steps && row_count + 16 <= kLaneRows)) {
    source.start_chunk(z);
#pragma unroll 1
    do {
      int32_t fed_z = z;
      shrinker.feed(
          steps, [&](LaneWords& words) { source.next_row(fed_z++, words); },
          [&](const LaneWords& w) {
            if (((w[0] | w[1] | w[2] | w[3] | w[4] | w[5] | w[6] | w[7]) & counted) != 0) {
              SurvivorRow& row = task.scratch->rows[row_count++][lane_index()];
              __stcg(&row.left, {w[0], w[1], w[2], w[3]});
              __stcg(&row.right, {w[4], w[5], w[6], w[7]});
              __stcg(&row.z, z);
            }
            ++z;
          });
    } while (z % 16 != 0);
  }
  return {min(z - steps, task.strip.z1), row_count};
}

// Lanes with such a probe take their survivors all at once, to load the chunks side by side.
template <class Probe>
inline constexpr bool kLoadsChunks = std::is_same_v<Probe, OldNetherProbe>;

// One lane's survivor, and its walk from one of the anchors that the survivor may stand for.
class Pursuit {
 public:
  __device__ bool idle() const { return anchors_ == 0; }

  template <class Probe>
  __device__ __forceinline__ void start(const StripTask& task, Probe& probe, Survivor survivor) {
    window_ = survivor.window();
    const Window& place = task.bundle->windows[window_];
    key_ = place.key;
    x_ = place.x + task.strip.x0 + survivor.x();
    z_ = place.z + task.strip.z0 + survivor.z();
    if constexpr (kLoadsChunks<Probe>) probe.prepare(x_ - 1, z_ - 12, 2, 3);
    anchors_ = possible_anchors(probe, key_, task.bundle->owned(window_), x_, z_, task.steps,
                                survivor.covered());
  }

  template <class Probe>
  __device__ __forceinline__ void advance(const StripTask& task, Probe& probe,
                                          const OutputList<Candidate>& candidates) {
    const int32_t anchor_z = z_ + lowest_bit(anchors_);
    if (!walk_.advance(probe, key_, x_, anchor_z)) return;
    if (walk_.most_size() >= task.least_size) {
      candidates.add({x_, anchor_z, walk_.most_size(), task.bundle_index * kWordBits + window_});
    }
    anchors_ &= anchors_ - 1;
    walk_ = {};
  }

 private:
  uint32_t anchors_ = 0;  // Those still to try, from (x_, z_) down.
  int32_t x_ = 0;
  int32_t z_ = 0;
  uint32_t window_ = 0;
  Key key_;
  AnchorWalk walk_;
};

// Follows the first `count` survivors. Walks differ much in length, so a lane that has finished
// takes another survivor while the others go on.
template <class Probe>
__device__ __forceinline__ void follow_survivors(const StripTask& task, Probe& probe,
                                                 uint32_t count,
                                                 const OutputList<Candidate>& candidates) {
  Pursuit pursuit;
  uint32_t taken = 0;
  for (uint32_t idle = kAllLanes; taken < count || idle != kAllLanes;
       idle = __ballot_sync(kAllLanes, pursuit.idle())) {
    if (taken < count && __popc(idle) >= (kLoadsChunks<Probe> ? kWarpLanes : kIdleLanes)) {
      const uint32_t mine = taken + __popc(idle & ((1U << lane_index()) - 1));
      taken += __popc(idle);
      if (pursuit.idle() && mine < count) pursuit.start(task, probe, task.scratch->survivors[mine]);
      __syncwarp();
    }
    if (!pursuit.idle()) pursuit.advance(task, probe, candidates);
  }
}

// Turns a lane's noted rows into single survivors, a row at a time.
class Gatherer {
 public:
  __device__ bool any_left(const SweptRows& swept) const {
    return __any_sync(kAllLanes, slot_ < swept.row_count);
  }

  // Lists those of each lane's next row after `count` others, and returns the new count.
  __device__ __forceinline__ uint32_t gather(const StripTask& task, const SweptRows& swept,
                                             uint32_t count) {
    const SurvivorRow row =
        slot_ < swept.row_count ? task.scratch->rows[slot_][lane_index()] : SurvivorRow{};
    ++slot_;
    const int32_t z = row.z - task.steps;
    const uint32_t counted = task.first_row <= z && z < swept.end_row ? task.used_windows() : 0;
    const uint32_t adjoins = z == last_z_ + 1 ? kAllLanes : 0;
    LaneWords words{row.left.x,  row.left.y,  row.left.z,  row.left.w,
                    row.right.x, row.right.y, row.right.z, row.right.w};
    uint32_t own_count = 0;
    for (uint32_t& word : words) own_count += __popc(word &= counted);

    uint32_t end = own_count;  // Of this lane's and those of the lanes before it.
    for (int distance = 1; distance < kWarpLanes; distance *= 2) {
      const uint32_t earlier = __shfl_up_sync(kAllLanes, end, distance);
      if (lane_index() >= distance) end += earlier;
    }
    Survivor* next = &task.scratch->survivors[count + end - own_count];
#pragma unroll
    for (int i = 0; i < kLaneWords; ++i) {
      for (uint32_t left = words[i]; left != 0; left &= left - 1) {
        const int window = lowest_bit(left);
        *next++ = Survivor::at(lane_index() * kLaneWords + i, z - task.strip.z0,
                               ((last_words_[i] & adjoins) >> window) & 1, window);
      }
    }
    last_words_ = words;
    last_z_ = z;
    return count + __shfl_sync(kAllLanes, end, kWarpLanes - 1);
  }

 private:
  int slot_ = 0;
  int32_t last_z_ = 0;
  LaneWords last_words_{};
};

template <class Probe>
__device__ __forceinline__ void follow_rows(const StripTask& task, const SweptRows& swept,
                                            Probe probe, const OutputList<Candidate>& candidates) {
  for (Gatherer gatherer; gatherer.any_left(swept);) {
    uint32_t count = 0;
    while (count < kGatheredSurvivors && gatherer.any_left(swept)) {
      count = gatherer.gather(task, swept, count);
    }
    __syncwarp();
    follow_survivors(task, probe, count, candidates);
    __syncwarp();
  }
}

}  // namespace dowser::clump::gpu
