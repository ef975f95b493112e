#pragma once

#include <array>
#include <cstdint>
#include <utility>

#include "worker/clump/cuda/strip_task.cuh"
#include "worker/clump/shrink.h"

// A warp streams a strip's rows through the steps, and notes those that have survivors.
namespace dowser::clump::gpu {

// As kSteps: the number is known only at run time, which costs some moves between registers.
inline constexpr int kAnySteps = -1;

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

// Feeds the source's rows z and z + 1.
template <class Source, class Shrinker, class Emit>
__device__ __forceinline__ void feed_two_rows(Source& source, int32_t z, Shrinker& shrinker,
                                              int steps, Emit emit) {
  if constexpr (Source::kRolled) {
    // One copy of the source's code keeps the sweep within the instruction cache.
    LaneWords upper{};
    LaneWords lower{};
#pragma unroll 1
    for (int32_t row = z; row < z + 2; ++row) {
      upper = lower;
      source.next_row(row, lower);
    }
    shrinker.feed(
        steps, [&](LaneWords& words) { words = std::exchange(upper, lower); }, emit);
  } else {
    shrinker.feed(
        steps, [&](LaneWords& words) { source.next_row(z++, words); }, emit);
  }
}

// Sweeps to the strip's end, or until a lane might not have room for 16 more rows. Here and in what
// follows the rows, loops end on a vote, from which the compiler sees that the warp stays whole.
template <int kSteps, class Source>
__device__ __forceinline__ SweptRows sweep_rows(const StripTask& task, Source& source,
                                                WarpScratch* all_scratch) {
  constexpr uint32_t kSlotBytes = sizeof(WarpScratch::rows[0]);
  const uint32_t counted = task.lane_x() < task.strip.x1 ? task.used_windows() : 0;
  const int steps = kSteps == kAnySteps ? uniform(task.steps) : kSteps;
  const int delay = steps + Source::kLagRows;
  // An offset in bytes takes one register, where a pointer would take two.
  uint32_t slot = task.first_slot + lane_index() * sizeof(SurvivorRow);
  int32_t z = uniform(task.first_row) & -Source::kStartRows;
  const auto note_row = [&](const LaneWords& w) {
    const uint32_t east = __shfl_down_sync(kAllLanes, w[0], 1);
    if (((w[0] | w[1] | w[2] | w[3] | w[4] | w[5] | w[6] | w[7]) & counted) != 0) {
      auto* row = reinterpret_cast<SurvivorRow*>(reinterpret_cast<char*>(all_scratch) + slot);
      __stcg(&row->left, {w[0], w[1], w[2], w[3]});
      __stcg(&row->right, {w[4], w[5], w[6], w[7]});
      __stcg(&row->rest, {east, static_cast<uint32_t>(z - Source::kLagRows)});
      slot += kSlotBytes;
    }
    ++z;
  };

  LaneShrinker<kSteps> shrinker;
  while (__all_sync(kAllLanes, z < task.strip.z1 + delay &&
                                   slot - task.first_slot < (kLaneRows - 15) * kSlotBytes)) {
    source.start_chunk(z);
#pragma unroll 1
    do {
      feed_two_rows(source, z, shrinker, steps, note_row);
    } while (z % 16 != 0);
  }
  return {min(z - delay, task.strip.z1), static_cast<int>((slot - task.first_slot) / kSlotBytes)};
}

}  // namespace dowser::clump::gpu
