#pragma once

#include <array>
#include <cstdint>
#include <utility>

#include "worker/clump/anchors.h"
#include "worker/clump/cuda/strip_task.cuh"
#include "worker/clump/outline.h"

// Follows what shrinking left: from the rows that have survivors to single survivors, from those to
// the cells that may be anchors (leads), and by a walk around each to candidates. Each stage packs
// what it keeps into a list, so that the next has work for every lane.
namespace dowser::clump::gpu {

// Turns a lane's noted rows into single survivors, a row at a time.
class Gatherer {
 public:
  __device__ Gatherer(StripTask& task, const SweptRows& swept)
      : task_(task), swept_(swept), rows_{load(0), load(1), load(2)} {}

  __device__ bool any_left() const { return __any_sync(kAllLanes, slot_ < swept_.row_count); }

  // Lists those of each lane's next row, by the remnants that they may be the anchors of.
  __device__ __forceinline__ void gather() {
    const int32_t noted_z = rows_[0].z();
    const int32_t z = noted_z - task_.steps;
    const uint32_t counted = task_.first_row <= z && z < swept_.end_row ? task_.used_windows() : 0;
    Words words = rows_[0].words();
    Words south = words_if(rows_[1].z() == noted_z + 1, rows_[1].words());
    const Words second_south = words_if(rows_[2].z() == noted_z + 2, rows_[2].words());
    const Words north = words_if(z == last_z_ + 1 && z > task_.first_row, last_words_);
    rows_ = {rows_[1], rows_[2], load(++slot_ + 2)};

    // Nothing is known of rows that may not have been swept, or of the last lane's words.
    const uint32_t unsure = z == task_.first_row || z + 2 >= swept_.end_row ? kAllLanes : 0;
    if (lane_index() == kWarpLanes - 2) words[kLaneWords] = south[kLaneWords] = kAllLanes;
#pragma unroll
    for (int i = 0; i < kLaneWords; ++i) {
      const SurvivorsAround around{.east = words[i + 1],
                                   .south = south[i],
                                   .north_east = north[i + 1],
                                   .south_east = south[i + 1],
                                   .second_east = i + 1 < kLaneWords ? words[i + 2] : kAllLanes,
                                   .second_south = second_south[i]};
      for_each_bit(words[i] & counted, [&](uint32_t window) {
        const auto has = [&](uint32_t bits) { return (bits >> window & 1) != 0; };
        const Remnant remnant = has(around.may_be_long() | unsure) ? kLong
                                : has(around.not_lone())           ? kShort
                                                                   : kLone;
        task_.add_survivor(remnant, PackedSurvivor::at(lane_index() * kLaneWords + i,
                                                       z - task_.strip.z0, has(north[i]), window));
      });
    }
    last_words_ = words;
    last_z_ = z;
  }

 private:
  using Words = std::array<uint32_t, kLaneWords + 1>;

  __device__ static Words words_if(bool adjoins, Words words) {
    for (uint32_t& word : words) word = adjoins ? word : 0;
    return words;
  }

  __device__ SurvivorRow load(int slot) const {
    return slot < swept_.row_count ? task_.scratch->rows[slot][lane_index()] : SurvivorRow{};
  }

  StripTask& task_;
  SweptRows swept_;
  std::array<SurvivorRow, 3> rows_;  // The next ones.
  int slot_ = 0;
  int32_t last_z_ = 0;
  Words last_words_{};
};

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
  PackedSurvivor next = survivors[0];
  for (uint32_t first = 0; first < count; first += kWarpLanes) {
    use(std::exchange(next, survivors[first + kWarpLanes]), first + lane_index() < count);
    __syncwarp();
  }
}

__device__ inline Survivor unpack(const StripTask& task, PackedSurvivor packed) {
  const Window& place = task.bundle->windows[packed.window()];
  return {place.x + task.strip.x0 + packed.x(), place.z + task.strip.z0 + packed.z(),
          packed.covered()};
}

template <CellProbe Probe>
__device__ __forceinline__ void follow_survivors(StripTask& task, Probe& probe,
                                                 const OutputList<Candidate>& candidates) {
  // The few small remnants whose triangles are full enough join the long ones.
#pragma unroll 1
  for (int extent = kLone; extent < kLong; ++extent) {
    take_survivors(task, static_cast<Remnant>(extent), [&](PackedSurvivor packed, bool is_one) {
      if (!is_one) return;
      const Survivor corner = unpack(task, packed);
      if (may_fill_triangle(probe, task.bundle->windows[packed.window()].key, corner.x, corner.z,
                            task.steps + 1 + extent, task.least_size)) {
        task.add_survivor(kLong, packed);
      }
    });
  }
  take_survivors(task, kLong, [&](PackedSurvivor packed, bool is_one) {
    const uint32_t window = packed.window();
    const Survivor survivor = unpack(task, packed);
    const uint32_t anchors =
        is_one ? possible_anchors(probe, task.bundle->windows[window].key,
                                  task.bundle->owned(window), survivor, task.steps)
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
