#pragma once

#include <array>
#include <cstdint>

#include "worker/clump/anchors.h"
#include "worker/clump/cuda/strip_task.cuh"

// Turns the rows that a sweep has noted into lists of single survivors.
namespace dowser::clump::gpu {

// A noted row, read one window at a time. Its survivors nearly always lie in a single window, so
// that one is read once for the row itself and for its three neighbours.
class NotedRow {
 public:
  NotedRow() = default;

  __device__ __forceinline__ NotedRow(const SurvivorRow& row, uint32_t used_windows)
      : words_(row.words()), z_(row.z()) {
#pragma unroll
    for (int i = 0; i < kLaneWords; ++i) windows_ |= words_[i];
    windows_ &= used_windows;
    columns_ = read_columns(windows_);
  }

  __device__ int32_t z() const { return z_; }
  __device__ uint32_t windows() const { return windows_; }

  // Bit i is the lane's column i, and the last is the next lane's first. It is 0 unless this is row
  // `z`, and has a survivor of that window among the lane's own.
  __device__ __forceinline__ uint32_t columns(int32_t z, uint32_t window_bit) const {
    if (z != z_ || (windows_ & window_bit) == 0) return 0;
    if (windows_ == window_bit) [[likely]] {
      return columns_;
    }
    return read_columns(window_bit);
  }

 private:
  __device__ __forceinline__ uint32_t read_columns(uint32_t window_bits) const {
    uint32_t columns = 0;
#pragma unroll
    for (int i = 0; i <= kLaneWords; ++i) {
      if ((words_[i] & window_bits) != 0) columns |= 1U << i;
    }
    return columns;
  }

  std::array<uint32_t, kLaneWords + 1> words_{};
  int32_t z_ = 0;
  uint32_t windows_ = 0;
  uint32_t columns_ = 0;  // In any of those windows.
};

class Gatherer {
 public:
  __device__ __forceinline__ Gatherer(StripTask& task, const SweptRows& swept)
      : task_(task),
        scratch_(*task.scratch),
        swept_(swept),
        used_windows_(task.used_windows()),
        row_(load(0), used_windows_),
        south_(load(1), used_windows_),
        coming_(load(2)) {}

  __device__ bool any_left() const { return __any_sync(kAllLanes, slot_ < swept_.row_count); }

  // Lists those of each lane's next row, by the remnants that they may be the anchors of.
  __device__ __forceinline__ void gather() {
    const NotedRow second_south(coming_, used_windows_);
    coming_ = load(++slot_ + 2);
    const int32_t z = row_.z() - task_.steps;
    const int32_t first_row = task_.first_row;
    const auto strip_row = static_cast<uint32_t>(z - task_.strip.z0);

    // Nothing is known of rows that may not have been swept, or of the last lane's words.
    const uint32_t unsure = z == first_row || z + 2 >= swept_.end_row ? kAllLanes : 0;
    const uint32_t unknown = kAllLanes << (kLaneWords + (lane_index() == kWarpLanes - 2 ? 0 : 1));
    for_each_bit(first_row <= z && z < swept_.end_row ? row_.windows() : 0, [&](uint32_t window) {
      const uint32_t bit = 1U << window;
      const uint32_t own = row_.columns(row_.z(), bit) | unknown;
      const uint32_t north = z > first_row ? north_.columns(row_.z() - 1, bit) : 0;
      const uint32_t south = south_.columns(row_.z() + 1, bit) | unknown;
      const SurvivorsAround around{.east = own >> 1,
                                   .south = south,
                                   .north_east = north >> 1,
                                   .south_east = south >> 1,
                                   .second_east = own >> 2,
                                   .second_south = second_south.columns(row_.z() + 2, bit)};
      for_each_bit(own % (1U << kLaneWords), [&](uint32_t column) {
        const auto has = [&](uint32_t bits) { return (bits >> column & 1) != 0; };
        const Remnant remnant = has(around.may_be_long() | unsure) ? kLong
                                : has(around.not_lone())           ? kShort
                                                                   : kLone;
        scratch_.survivors[remnant][task_.count_survivor(remnant)] =
            PackedSurvivor::at(lane_index() * kLaneWords + column, strip_row, has(north), window);
      });
    });
    north_ = row_;
    row_ = south_;
    south_ = second_south;
  }

 private:
  __device__ SurvivorRow load(int slot) const {
    return slot < swept_.row_count ? scratch_.rows[slot][lane_index()] : SurvivorRow{};
  }

  StripTask& task_;
  WarpScratch& scratch_;
  SweptRows swept_;
  uint32_t used_windows_;
  int slot_ = 0;
  // The lane's rows around the next, which need not adjoin it.
  NotedRow north_;
  NotedRow row_;
  NotedRow south_;
  SurvivorRow coming_;
};

}  // namespace dowser::clump::gpu
