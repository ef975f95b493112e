#pragma once

#include <cstddef>
#include <cstdint>

#include "worker/fields/far_retry_scan.h"
#include "worker/formation/confirm.h"
#include "worker/formation/cuda/tuning.h"
#include "worker/formation/sieve.h"

// A sieve on a GPU: the windows of a bundle are the lanes of a warp, so all lanes are at the same
// tile, and its tables are in shared memory.
namespace dowser::formation::gpu {

struct Counters {
  unsigned long long tally = 0;
  unsigned long long admitted = 0;  // Past the hit buffer's capacity, the launch is void.
  uint32_t turns_taken = 0;
};

// Some tasks of a list of bundles. All pointers are to device memory.
struct Launch {
  Query query;
  Tiling tiling;
  uint32_t poses;
  int groups;
  const Sample* samples;
  const uint32_t* tables;
  const Placement* placements;
  uint32_t placement_count;

  const Bundle* bundles;
  bedrock::FarRetryTables far_retries;
  const ChunkRun* retry_chunks;  // Of each bundle.
  const uint32_t* first_tasks;   // Of each bundle, and the count of all.
  uint32_t bundle_count;
  // Turn t is task t * stride, so that the first turns are spread over all the land.
  uint32_t first_turn;
  uint32_t end_turn;
  uint32_t stride;

  Counters* counters;
  Cutoff* hits;
  uint64_t hit_capacity;
};

__device__ inline int lane_index() { return static_cast<int>(threadIdx.x % kWarpLanes); }

struct Task {
  uint32_t bundle;
  uint32_t index;  // Among that bundle's.
};

// False when none is left, or the launch is void. All lanes call it together.
__device__ inline bool take_task(const Launch& launch, Task& task) {
  uint32_t turn = launch.end_turn;
  const volatile Counters& counters = *launch.counters;
  if (lane_index() == 0 && counters.admitted <= launch.hit_capacity) {
    turn = launch.first_turn + atomicAdd(&launch.counters->turns_taken, 1);
  }
  turn = __shfl_sync(kAllLanes, turn, 0);
  if (turn >= launch.end_turn) return false;
  const auto index = static_cast<uint32_t>(uint64_t{turn} * launch.stride %
                                           launch.first_tasks[launch.bundle_count]);
  task.bundle = bundle_of_task(launch.first_tasks, launch.bundle_count, index);
  task.index = index - launch.first_tasks[task.bundle];
  return true;
}

struct ThreadSink {
  __device__ void report(const Cutoff& hit) {
    ++tally;
    if (!launch.query.ranker.admits(hit)) return;
    const uint64_t index = atomicAdd(&launch.counters->admitted, 1ULL);
    if (index < launch.hit_capacity) launch.hits[index] = hit;
  }

  const Launch& launch;
  uint32_t tally = 0;
};

__device__ inline void add_to_tally(const Launch& launch, unsigned long long tally) {
  if (tally != 0) atomicAdd(&launch.counters->tally, tally);
}

// What is left of one quad of a tile's placements.
struct alignas(16) Survivors {
  uint4 bits;
  Origin tile;
  uint32_t first_placement;
  uint32_t window;  // The bundle's index times kWordBits, plus the window's.

  __device__ __forceinline__ bool any() const { return (bits.x | bits.y | bits.z | bits.w) != 0; }

  __device__ __forceinline__ uint32_t take_placement() {
    const uint32_t word = bits.x != 0 ? 0 : bits.y != 0 ? 1 : bits.z != 0 ? 2 : 3;
    uint32_t& own = (&bits.x)[word];
    const uint32_t placement = first_placement + 32 * word + lowest_bit(own);
    own &= own - 1;
    return placement;
  }
};

// Takes one of them, and returns how many hits it was. Out of line, so that the sweep stays small.
template <class Reader>
__device__ __noinline__ uint32_t confirm_one(const Launch& launch, const Reader& reader,
                                             Survivors& survivors) {
  const uint32_t placement = survivors.take_placement();
  if (placement >= launch.placement_count) return 0;
  ThreadSink sink{launch};
  confirm(launch.query, reader, launch.bundles[survivors.window / kWordBits],
          static_cast<int>(survivors.window % kWordBits), survivors.tile,
          launch.placements[placement], sink);
  return sink.tally;
}

// Gathers a warp's survivors, which are few and come in bunches, until there is one for every lane
// to confirm. All lanes make each call together.
template <class Reader>
class SurvivorQueue {
 public:
  __device__ SurvivorQueue(const Launch& launch, const Reader& reader, Survivors* slots)
      : launch_(launch), reader_(reader), slots_(slots) {}

  __device__ __forceinline__ void add(const Survivors& survivors, bool is_used) {
    if (!push(survivors, is_used && survivors.any())) return;
    while (count_ >= kWarpLanes) confirm_some();
  }

  __device__ __forceinline__ void finish() {
    while (count_ > 0) confirm_some();
    add_to_tally(launch_, tally_);
  }

 private:
  // False if no lane wanted to.
  __device__ __forceinline__ bool push(const Survivors& survivors, bool wanted) {
    const uint32_t lanes = __ballot_sync(kAllLanes, wanted);
    if (lanes == 0) return false;
    if (wanted) slots_[count_ + __popc(lanes & ((1U << lane_index()) - 1))] = survivors;
    count_ += __popc(lanes);
    return true;
  }

  // The rest of each bunch goes back into the queue.
  __device__ __forceinline__ void confirm_some() {
    const int taken = min(count_, kWarpLanes);
    count_ -= taken;
    __syncwarp();
    Survivors& slot = slots_[count_ + lane_index()];
    if (lane_index() < taken) tally_ += confirm_one(launch_, reader_, slot);
    const Survivors rest = slot;
    __syncwarp();
    push(rest, lane_index() < taken && rest.any());
  }

  const Launch& launch_;
  const Reader& reader_;
  Survivors* slots_;
  int count_ = 0;
  unsigned long long tally_ = 0;
};

// The placements of one tile that are still possible. The last level has those that have failed no
// more groups than there may be mistakes, and each before it those that have failed one fewer.
//
// A lane holds a row's quads in an order of its own, so that the lanes load from different banks.
template <int kQuads, int kLevels>
class Alive {
 public:
  static constexpr uint32_t kRowBytes = kQuads * sizeof(uint4);

  // In bytes from the row's start.
  __device__ __forceinline__ static uint32_t first_quad() {
    return lane_index() % kQuads * sizeof(uint4);
  }
  __device__ __forceinline__ static uint32_t first_placement(int index) {
    return 128 * (index ^ (lane_index() % kQuads));
  }

  __device__ __forceinline__ explicit Alive(uint32_t mistakes) {
#pragma unroll
    for (int level = 0; level < kLevels; ++level) {
      const uint32_t all = kLevels == 1 || level + mistakes + 1 >= kLevels ? kAllLanes : 0;
#pragma unroll
      for (uint4& quad : levels_[level]) quad = {all, all, all, all};
    }
  }

  __device__ __forceinline__ void apply(const std::byte* table, uint32_t row) {
    uint32_t first = row * kRowBytes + first_quad();
    asm("" : "+r"(first));  // Or the compiler takes it apart, at two instructions a load.
#pragma unroll
    for (int index = 0; index < kQuads; ++index) {
      const uint4 passes =
          *reinterpret_cast<const uint4*>(table + (first ^ index * uint32_t{sizeof(uint4)}));
#pragma unroll
      for (int level = kLevels - 1; level >= 0; --level) {
        const uint4 spared = level == 0 ? uint4{} : levels_[level == 0 ? 0 : level - 1][index];
        uint4& own = levels_[level][index];
        own = {(own.x & passes.x) | spared.x, (own.y & passes.y) | spared.y,
               (own.z & passes.z) | spared.z, (own.w & passes.w) | spared.w};
      }
    }
  }

  __device__ __forceinline__ uint4 left(int index) const { return levels_[kLevels - 1][index]; }

 private:
  uint4 levels_[kLevels][kQuads];
};

template <class Reader, int kQuads, int kLevels>
__global__ void __launch_bounds__(kBlockThreads, kLeastResidentBlocks)
    sweep_kernel(const __grid_constant__ Launch launch, const __grid_constant__ Reader reader) {
  extern __shared__ uint4 tables[];
  __shared__ Sample samples[kBatchSamples];
  __shared__ typename Reader::Prepared all_prepared[kBlockWarps][kBatchSamples];
  __shared__ Survivors queue_slots[kBlockWarps][2 * kWarpLanes];
  const Tiling& tiling = launch.tiling;
  const int tile_samples = launch.groups * kGroupSamples;
  for (int i = threadIdx.x; i < launch.groups * kTableRows * kQuads; i += kBlockThreads) {
    tables[i] = reinterpret_cast<const uint4*>(launch.tables)[i];
  }
  if (threadIdx.x < tiling.batch_tiles * tile_samples)
    samples[threadIdx.x] = launch.samples[threadIdx.x];
  __syncthreads();

  const uint32_t warp = __shfl_sync(kAllLanes, threadIdx.x / kWarpLanes, 0);
  typename Reader::Prepared* const prepared = all_prepared[warp];
  SurvivorQueue queue(launch, reader, queue_slots[warp]);
  for (Task task; take_task(launch, task);) {
    const Bundle& bundle = launch.bundles[task.bundle];
    const Lane lane = Lane::of(bundle, lane_index());
    const bool is_used = lane_index() < bundle.window_count;
    const Origin origin{bundle.windows[0].x, bundle.windows[0].z};
    const int32_t columns = tiling.columns(bundle);
    const int32_t rows = tiling.rows(bundle);
    const uint32_t across = tiling.batches_across(bundle);
    auto row = static_cast<int32_t>(uint64_t{task.index} * kTaskBatches / across);
    auto column =
        static_cast<int32_t>(uint64_t{task.index} * kTaskBatches % across) * tiling.batch_tiles;

    for (uint32_t batch = 0; batch < kTaskBatches && __all_sync(kAllLanes, row < rows); ++batch) {
      const int32_t tiles = min(tiling.batch_tiles, columns - column);
      Origin tile{tiling.first_x + column * tiling.step_x, tiling.first_z + row * tiling.step_z};
      __syncwarp();
      for (int i = lane_index(); i < tiles * tile_samples; i += kWarpLanes) {
        prepared[i] = reader.prepare(origin, tile.x + samples[i].dx, tile.z + samples[i].dz,
                                     samples[i].layer);
      }
      __syncwarp();

      const typename Reader::Prepared* group = prepared;
      for (int32_t done = 0; __all_sync(kAllLanes, done < tiles); ++done, tile.x += tiling.step_x) {
        Alive<kQuads, kLevels> alive(launch.query.ranker.most_mistakes);
        const auto* table = reinterpret_cast<const std::byte*>(tables);
        const auto apply_group = [&] {
          alive.apply(table, reader.row_of(lane, group));
          group += kGroupSamples;
          table += kTableRows * alive.kRowBytes;
        };
        // The first group is only a copy, and two after it share one three-way instruction.
        apply_group();
        int left = launch.groups - 1;
#pragma unroll 1
        for (; left >= 2; left -= 2) {
          apply_group();
          apply_group();
        }
        if (left == 1) apply_group();
#pragma unroll
        for (int index = 0; index < kQuads; ++index) {
          queue.add({alive.left(index), tile, alive.first_placement(index),
                     task.bundle * kWordBits + lane_index()},
                    is_used);
        }
      }
      column += tiles;
      if (column == columns) {
        column = 0;
        ++row;
      }
    }
  }
  queue.finish();
}

// A lane looks at a chunk in all windows, and the warp surveys each retry together.
template <class Reader>
__global__ void __launch_bounds__(kBlockThreads, kLeastResidentRetryBlocks)
    retry_kernel(const __grid_constant__ Launch launch, const __grid_constant__ Reader reader) {
  using Survey = RetrySurvey<Reader>;
  __shared__ uint64_t all_entries[kBlockWarps][Survey::kMostEntries *
                                               sizeof(typename Survey::Entry) / sizeof(uint64_t)];
  __shared__ alignas(16) uint32_t all_offsets[kBlockWarps][kWordBits];
  __shared__ FarCopySet all_sets[kBlockWarps];
  FarCopySet& far_set = all_sets[threadIdx.x / kWarpLanes];
  constexpr bool kFar = Reader::kKinship == Kinship::kFarCopies;
  auto* const entries =
      reinterpret_cast<typename Survey::Entry*>(all_entries[threadIdx.x / kWarpLanes]);
  uint32_t* const seed_offsets = all_offsets[threadIdx.x / kWarpLanes];
  const RetryScan scan = reader.retry_scan();
  unsigned long long tally = 0;
  for (Task task; take_task(launch, task);) {
    const Bundle& bundle = launch.bundles[task.bundle];
    const ChunkRun chunks = launch.retry_chunks[task.bundle];
    __syncwarp();
    seed_offsets[lane_index()] = bundle.seed_offset(lane_index());
    __syncwarp();
    if (kFar) far_set.fill(seed_offsets, bundle.window_count, lane_index(), kWarpLanes);
    __syncwarp();
    const FarRetryScan far_scan{scan, launch.far_retries, far_set, seed_offsets,
                                bundle.window_count};
    ThreadSink sink{launch};
    const uint32_t end = min(chunks.end, (task.index + 1) * kTaskChunks);
    for (uint32_t first = task.index * kTaskChunks; first < end; first += kWarpLanes) {
      const uint32_t own = first + lane_index();
      uint32_t own_windows = 0;
      if (own < end) {
        const Chunk chunk = bundle.chunk_at(0, chunks.x_of(own), chunks.z_of(own));
        own_windows = kFar ? far_scan.copies_with_retry(chunk)
                           : scan.copies_with_retry(chunk, seed_offsets, bundle.window_count);
      }
      for_each_bit(__ballot_sync(kAllLanes, own_windows != 0), [&](uint32_t finder) {
        for_each_bit(__shfl_sync(kAllLanes, own_windows, finder), [&](uint32_t window) {
          const Survey survey(
              launch.query, reader,
              bundle.chunk_at(window, chunks.x_of(first + finder), chunks.z_of(first + finder)),
              entries);
          survey.load(lane_index(), kWarpLanes);
          __syncwarp();
          for_each_bit(launch.poses, [&](uint32_t pose) {
            survey.search(bundle, window, pose, lane_index(), kWarpLanes, sink);
          });
          __syncwarp();
        });
      });
    }
    tally += sink.tally;
  }
  add_to_tally(launch, tally);
}

// A warp for each chunk.
template <FieldRule Rule>
__global__ void __launch_bounds__(kBlockThreads)
    draw_kernel(const __grid_constant__ DrawnReader reader, const __grid_constant__ Rule rule,
                const Bundle* bundle, uint32_t layer) {
  const uint32_t chunk = blockIdx.x * kBlockWarps + threadIdx.x / kWarpLanes;
  if (chunk < reader.chunk_count() && lane_index() < bundle->window_count) {
    reader.draw(rule, Lane::of(*bundle, lane_index()), chunk, layer);
  }
}

}  // namespace dowser::formation::gpu
