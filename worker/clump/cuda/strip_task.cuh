#pragma once

#include <array>
#include <cstdint>

#include "worker/clump/anchors.h"
#include "worker/clump/candidate.h"
#include "worker/clump/cuda/sources.cuh"
#include "worker/clump/strips.h"

// What one warp does with one strip: it shrinks rows in registers, notes the rows that have
// survivors in scratch memory of its own, and then follows those. It stops sweeping before the
// scratch can fill, so survivors never overflow.
namespace dowser::clump::gpu {

// A list in device memory. The count goes on past the capacity, which tells the host to split.
template <class T>
struct OutputList {
  T* items;
  uint32_t* count;
  uint32_t capacity;

  __device__ uint32_t size() const { return min(*count, capacity); }

  __device__ void add(const T& item) const {
    if (*static_cast<volatile uint32_t*>(count) > capacity) return;  // So that it cannot wrap.
    const uint32_t index = atomicAdd(count, 1);
    if (index < capacity) items[index] = item;
  }
};

struct alignas(16) SurvivorRow {
  uint4 left;
  uint4 right;
  uint2 rest;  // The next lane's first word, and the row's z.

  __device__ int32_t z() const { return static_cast<int32_t>(rest.y); }

  __device__ std::array<uint32_t, kLaneWords + 1> words() const {
    return {left.x, left.y, left.z, left.w, right.x, right.y, right.z, right.w, rest.x};
  }
};

// From the top: the row and column in the strip, whether it is covered, and the window.
struct PackedSurvivor {
  uint32_t bits;

  __device__ static PackedSurvivor at(uint32_t x, uint32_t z, uint32_t covered, uint32_t window) {
    return {z << 14 | x << 6 | covered << 5 | window};
  }

  __device__ int32_t z() const { return static_cast<int32_t>(bits >> 14); }
  __device__ int32_t x() const { return static_cast<int32_t>((bits >> 6) & 255); }
  __device__ bool covered() const { return (bits & 32) != 0; }
  __device__ uint32_t window() const { return bits & 31; }
};

// A survivor with the anchors that it may stand for: bit i is the cell (x, z + i).
struct alignas(16) Lead {
  int32_t x = 0;
  int32_t z = 0;
  uint32_t anchors = 0;
  uint32_t window = 0;  // As in a Candidate.
};

struct WarpScratch {
  // With room for one more row of each lane, and for loads that run ahead.
  using Survivors =
      std::array<PackedSurvivor, kGatheredSurvivors + kWarpLanes*(kLaneWords* kWordBits + 2)>;

  std::array<std::array<SurvivorRow, kWarpLanes>, kLaneRows> rows;  // First; see first_slot.
  std::array<Survivors, kRemnantKinds> survivors;
  std::array<Lead, kGatheredLeads + kWarpLanes> leads;
};

// It lives in shared memory, since the sweep needs every register.
struct StripTask {
  // These last from one strip to the next.
  const Bundle* bundles;
  WarpScratch* scratch;
  uint32_t first_slot;  // Where its rows are, in bytes from the first warp's scratch.
  int steps;
  uint32_t least_size;
  std::array<uint32_t, kRemnantKinds> survivor_counts;
  uint32_t lead_count;

  const Bundle* bundle;
  uint32_t bundle_index;
  Strip strip;
  int32_t first_row;  // Of those whose survivors have not been followed yet.

  __device__ int32_t lane_x() const { return strip.x0 + lane_index() * kLaneWords; }
  __device__ uint32_t used_windows() const {
    return kAllLanes >> (kWordBits - bundle->window_count);
  }

  // Gives its place in the list.
  __device__ uint32_t count_survivor(Remnant remnant) {
    return atomicAdd(&survivor_counts[remnant], 1);
  }
};

// The survivors from the task's first row up to `end_row` are among a lane's `row_count` noted
// rows.
struct SweptRows {
  int32_t end_row;
  int row_count;
};

}  // namespace dowser::clump::gpu
