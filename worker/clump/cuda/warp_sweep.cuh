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
  // Takes two rows from `next_row(words)`, and may do their first steps.
  template <class NextRow>
  __device__ __forceinline__ void start(NextRow next_row) {
    next_row(first_.words);
    if constexpr (kSteps == kAnySteps) {
      next_row(second_.words);
    } else {
      second_ = shrink_row(0, held_[0], first_);
      next_row(held_[0].words);
      advance<1, kEarlySteps>();
    }
  }

  // What is left of the two rows that lie `steps` above those taken.
  __device__ __forceinline__ std::array<LaneWords, 2> finish(int steps) {
    if constexpr (kSteps == kAnySteps) {
#pragma unroll
      for (int step = 0; step < kLevels; ++step) {
        if (step >= steps) continue;
        const Row shrunk = shrink_row(step, held_[step], first_);
        held_[step] = second_;
        second_ = shrink_row(step, first_, held_[step]);
        first_ = shrunk;
      }
      return {first_.words, second_.words};
    } else {
      advance<kEarlySteps, kLevels>();
      return {second_.words, shrink_row(kLevels - 1, first_, held_[kLevels - 1]).words};
    }
  }

 private:
  static constexpr int kLevels = kSteps == kAnySteps ? kMaxSteps : kSteps;
  static constexpr int kEarlySteps = 3;
  static constexpr int kLast = kLaneWords - 1;

  struct Row {
    LaneWords words{};
    uint32_t east = 0;  // The next lane's first word, once an exact step has fetched it.
  };

  // The lower row runs one step behind the upper, so that each of its results goes straight into
  // the registers that the upper has just finished with. The lower is then among those held, and
  // `first_` and `second_` are the upper before and after its last step.
  template <int kFrom, int kTo>
  __device__ __forceinline__ void advance() {
#pragma unroll
    for (int step = kFrom; step < kTo; ++step) {
      const Row next = shrink_row(step, held_[step], second_);
      held_[step].words = shrink_row(step - 1, first_, held_[step - 1]).words;
      first_ = std::exchange(second_, next);
    }
  }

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
  Row first_;
  Row second_;
};

// Starts the source's rows z and z + 1.
template <class Source, class Shrinker>
__device__ __forceinline__ void start_two_rows(Source& source, int32_t z, Shrinker& shrinker) {
  if constexpr (Source::kRolled) {
    // One copy of the source's code keeps the sweep within the instruction cache.
    LaneWords upper{};
    LaneWords lower{};
#pragma unroll 1
    for (int32_t row = z; row < z + 2; ++row) {
      upper = lower;
      source.next_row(row, lower);
    }
    shrinker.start([&](LaneWords& words) { words = std::exchange(upper, lower); });
  } else {
    shrinker.start([&](LaneWords& words) { source.next_row(z++, words); });
  }
}

// Keeps a lane's rows that have survivors in its warp's scratch.
class RowNoter {
 public:
  __device__ RowNoter(const StripTask& task, WarpScratch* all_scratch)
      : task_(task),
        all_scratch_(reinterpret_cast<char*>(all_scratch)),
        counted_(task.lane_x() < task.strip.x1 ? task.used_windows() : 0),
        slot_(task.first_slot + lane_index() * sizeof(SurvivorRow)) {}

  __device__ int row_count() const {
    return static_cast<int>((slot_ - task_.first_slot) / kSlotBytes);
  }
  __device__ bool has_room_for(int rows) const {
    return slot_ - task_.first_slot < (kLaneRows + 1 - rows) * kSlotBytes;
  }

  // What is left after the source's rows z and z + 1.
  __device__ __forceinline__ void note(const std::array<LaneWords, 2>& rows, int32_t z) {
    const uint32_t upper_east = __shfl_down_sync(kAllLanes, rows[0][0], 1);
    const uint32_t lower_east = __shfl_down_sync(kAllLanes, rows[1][0], 1);
    const uint32_t upper = windows_of(rows[0]);
    const uint32_t lower = windows_of(rows[1]);
    if ((upper | lower) == 0) return;
    if (upper != 0) store(rows[0], upper_east, z);
    if (lower != 0) store(rows[1], lower_east, z + 1);
  }

 private:
  static constexpr uint32_t kSlotBytes = sizeof(WarpScratch::rows[0]);

  __device__ __forceinline__ uint32_t windows_of(const LaneWords& w) const {
    return (w[0] | w[1] | w[2] | w[3] | w[4] | w[5] | w[6] | w[7]) & counted_;
  }

  __device__ __forceinline__ void store(const LaneWords& w, uint32_t east, int32_t z) {
    auto* row = reinterpret_cast<SurvivorRow*>(all_scratch_ + slot_);
    __stcg(&row->left, {w[0], w[1], w[2], w[3]});
    __stcg(&row->right, {w[4], w[5], w[6], w[7]});
    __stcg(&row->rest, {east, static_cast<uint32_t>(z)});
    slot_ += kSlotBytes;
  }

  const StripTask& task_;
  char* all_scratch_;
  uint32_t counted_;
  uint32_t slot_;  // An offset in bytes takes one register, where a pointer would take two.
};

// Sweeps to the strip's end, or until a lane might not have room for 16 more rows. Here and in what
// follows the rows, loops end on a vote, from which the compiler sees that the warp stays whole.
//
// A staggered sweep finishes two rows at the start of the next turn. Otherwise the assembler takes
// the upper through all its steps while the lower is being loaded, in twice the registers.
template <int kSteps, class Source>
__device__ __forceinline__ SweptRows sweep_rows(const StripTask& task, Source& source,
                                                WarpScratch* all_scratch) {
  const int steps = kSteps == kAnySteps ? uniform(task.steps) : kSteps;
  const int delay = steps + (Source::kStaggered ? 2 : 0);
  int32_t z = uniform(task.first_row) & -Source::kStartRows;
  RowNoter noter(task, all_scratch);
  LaneShrinker<kSteps> shrinker;
  while (__all_sync(kAllLanes, (z < task.strip.z1 + delay) & noter.has_room_for(16))) {
    source.start_chunk(z);
#pragma unroll 1
    do {
      if constexpr (Source::kStaggered) noter.note(shrinker.finish(steps), z - 2);
      start_two_rows(source, z, shrinker);
      if constexpr (!Source::kStaggered) noter.note(shrinker.finish(steps), z);
      z += 2;
    } while (z % 16 != 0);
  }
  return {min(z - delay, task.strip.z1), noter.row_count()};
}

}  // namespace dowser::clump::gpu
