#pragma once

#include <cstdint>

#include "worker/clump/anchors.h"
#include "worker/clump/cuda/gatherer.cuh"
#include "worker/clump/cuda/strip_task.cuh"
#include "worker/clump/outline.h"

// Follows what shrinking left: from the rows that have survivors to single survivors, from those to
// the cells that may be anchors (leads), and by a walk around each to candidates. Each stage packs
// what it keeps into a list, so that the next has work for every lane.
namespace dowser::clump::gpu {

// One lane's walks from each anchor of a lead.
class Pursuit {
 public:
  Pursuit() = default;

  __device__ Pursuit(const StripTask& task, const Lead& lead)
      : lead_(lead),
        key_(task.bundles[lead.window / kWordBits].windows[lead.window % kWordBits].key) {}

  __device__ bool idle() const { return lead_.anchors == 0; }

  template <CellProbe Probe>
  __device__ __forceinline__ void advance(const StripTask& task, Probe& probe,
                                          const OutputList<Candidate>& candidates) {
    const int32_t anchor_z = lead_.z + lowest_bit(lead_.anchors);
    if (!walk_.advance(probe, key_, lead_.x, anchor_z)) return;
    if (walk_.most_size() >= task.least_size)
      candidates.add({lead_.x, anchor_z, walk_.most_size(), lead_.window});
    lead_.anchors &= lead_.anchors - 1;
    walk_ = {};
  }

 private:
  Lead lead_;
  Key key_;
  AnchorWalk walk_;
};

__device__ inline uint32_t rank_among(uint32_t lanes) {
  return __popc(lanes & ((1U << lane_index()) - 1));
}

// Walks differ much in length, so a lane that has finished takes another lead while others go on.
// The next 32 leads wait in the warp's registers, one to a lane.
template <CellProbe Probe>
__device__ __forceinline__ void follow_leads(StripTask& task, Probe& probe,
                                             const OutputList<Candidate>& candidates) {
  __syncwarp();
  const uint32_t count = uniform(task.lead_count);
  const auto load = [&](uint32_t first) {
    return task.scratch->leads[min(first + lane_index(), count)];
  };
  Pursuit pursuit;
  Lead waiting = load(0);
  for (uint32_t taken = 0; __any_sync(kAllLanes, taken < count || !pursuit.idle());) {
    const uint32_t idle = __ballot_sync(kAllLanes, pursuit.idle());
    const uint32_t rank = rank_among(idle);
    const Lead lead{__shfl_sync(kAllLanes, waiting.x, rank),
                    __shfl_sync(kAllLanes, waiting.z, rank),
                    __shfl_sync(kAllLanes, waiting.anchors, rank),
                    __shfl_sync(kAllLanes, waiting.window, rank)};
    if (pursuit.idle() && taken + rank < count) pursuit = Pursuit(task, lead);
    taken += __popc(idle);
    waiting = load(taken);
    if (!pursuit.idle()) pursuit.advance(task, probe, candidates);
  }
  __syncwarp();
  task.lead_count = 0;
  __syncwarp();
}

// Hands each lane a survivor of that list at a time, and whether there was one left for it.
template <class Use>
__device__ __forceinline__ void take_survivors(StripTask& task, Remnant remnant, Use use) {
  __syncwarp();
  const uint32_t count = uniform(task.survivor_counts[remnant]);
  const PackedSurvivor* survivors = &task.scratch->survivors[remnant][lane_index()];
  for (uint32_t first = 0; first < count; first += kWarpLanes) {
    // Loading a turn ahead would not help: the assembler moves the value at once, and so waits.
    asm volatile("prefetch.L1 [%0];" : : "l"(survivors + first + kWarpLanes));
    use(survivors[first], first + lane_index() < count);
    __syncwarp();
  }
}

// Each lane holds the strip's corner in one window, since a shuffle is quicker than a load.
class StripCorners {
 public:
  __device__ explicit StripCorners(const StripTask& task)
      : x_(task.bundle->windows[lane_index()].x + task.strip.x0),
        z_(task.bundle->windows[lane_index()].z + task.strip.z0) {}

  // All lanes ask together.
  __device__ Survivor unpack(PackedSurvivor packed) const {
    const auto window = static_cast<int>(packed.window());
    return {__shfl_sync(kAllLanes, x_, window) + packed.x(),
            __shfl_sync(kAllLanes, z_, window) + packed.z(), packed.covered()};
  }

 private:
  int32_t x_;
  int32_t z_;
};

template <CellProbe Probe>
__device__ __forceinline__ void follow_survivors(StripTask& task, Probe& probe,
                                                 const OutputList<Candidate>& candidates) {
  const StripCorners corners(task);
  const int steps = task.steps;
  const uint32_t least_size = task.least_size;
  // The few small remnants whose triangles are full enough join the long ones.
#pragma unroll 1
  for (int extent = kLone; extent < kLong; ++extent) {
    take_survivors(task, static_cast<Remnant>(extent), [&](PackedSurvivor packed, bool is_one) {
      const Survivor corner = corners.unpack(packed);
      if (!is_one) return;
      if (may_fill_triangle(probe, task.bundle->windows[packed.window()].key, corner.x, corner.z,
                            steps + 1 + extent, least_size)) {
        task.scratch->survivors[kLong][task.count_survivor(kLong)] = packed;
      }
    });
  }
  take_survivors(task, kLong, [&](PackedSurvivor packed, bool is_one) {
    const uint32_t window = packed.window();
    const Survivor survivor = corners.unpack(packed);
    const uint32_t anchors = is_one ? possible_anchors(probe, task.bundle->windows[window].key,
                                                       task.bundle->owned(window), survivor, steps)
                                    : 0;
    const uint32_t first = task.lead_count;
    const uint32_t leading = __ballot_sync(kAllLanes, anchors != 0);
    if (anchors != 0) {
      task.scratch->leads[first + rank_among(leading)] = {survivor.x, survivor.z, anchors,
                                                          task.bundle_index * kWordBits + window};
    }
    const uint32_t count = uniform(first + __popc(leading));
    __syncwarp();
    task.lead_count = count;
    if (count >= kGatheredLeads) follow_leads(task, probe, candidates);
  });
  __syncwarp();
  task.survivor_counts = {};
  __syncwarp();
}

// Leads are left until there are enough to keep all lanes busy.
template <CellProbe Probe>
__device__ __forceinline__ void follow_rows(StripTask& task, const SweptRows& swept, Probe probe,
                                            const OutputList<Candidate>& candidates) {
  const auto has_room = [&] {
    __syncwarp();
    const auto [lone, short_ones, long_ones] = task.survivor_counts;
    return __all_sync(kAllLanes, lone + short_ones + long_ones < kGatheredSurvivors);
  };
  for (Gatherer gatherer(task, swept); gatherer.any_left();) {
    do {
      gatherer.gather();
    } while (has_room() && gatherer.any_left());
    follow_survivors(task, probe, candidates);
  }
}

}  // namespace dowser::clump::gpu
