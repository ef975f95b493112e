#pragma once

#include <array>
#include <cstdint>

#include "worker/clump/cuda/warp_follow.cuh"
#include "worker/clump/cuda/warp_sweep.cuh"
#include "worker/clump/retry_search.h"
#include "worker/fields/far_retry_scan.h"

// The sweep draws and shrinks the field, follows what survives, and among copies lists the chunks
// in which the game drew again. The kernels of retry_kernels.cuh then search around those.
namespace dowser::clump::gpu {

struct RetryChunk {
  int32_t x;
  int32_t z;
  uint32_t window;  // As in a Candidate.
};

// What all the kernels are told. All pointers are to device memory.
struct Launch {
  const Bundle* bundles;
  const uint32_t* first_strips;
  uint32_t first_bundle;
  uint32_t end_bundle;
  StripShape shape;
  int steps;
  uint32_t least_size;
  RetryScan retry_scan;
  bedrock::FarRetryTables far_retries;
  uint32_t* strips_taken;  // Zero at the start.
  WarpScratch* scratch;    // One for each warp.
  OutputList<RetryChunk> retry_chunks;
  OutputList<RetryChunk> surveyed_chunks;  // Those of them that are near a large clump.
  OutputList<Candidate> candidates;
};

struct WarpShared {
  alignas(16) std::array<uint32_t, kWordBits> seed_offsets;
  StripTask task;
  uint32_t turn;
};

template <class Source>
struct BlockShared {
  std::array<WarpShared, Source::kBlockWarps> warps;
  typename Source::Shared source;  // Last, since a table may follow it.
};

// Member by member: given a braced list here, nvcc 13.0 has copied the launch's bytes instead.
__device__ inline void start_warp(const Launch& launch, StripTask& task) {
  const uint32_t index = (blockIdx.x * blockDim.x + threadIdx.x) / kWarpLanes;
  task.bundles = launch.bundles;
  task.scratch = launch.scratch + index;
  task.first_slot = index * sizeof(WarpScratch);
  task.steps = launch.steps;
  task.least_size = launch.least_size;
  for (uint32_t& count : task.survivor_counts) count = 0;
  task.lead_count = 0;
}

// Takes the next strip, if there is one.
template <class Source>
__device__ __forceinline__ bool take_strip(const Launch& launch, WarpShared& warp) {
  const uint32_t* first_strips = launch.first_strips + launch.first_bundle;
  const uint32_t bundle_count = launch.end_bundle - launch.first_bundle;
  // The turn goes through memory. A loop that ends on an atomic's result is taken for a lock, and
  // compiled for a warp that may have come apart.
  if (lane_index() == 0) warp.turn = atomicAdd(launch.strips_taken, 1);
  __syncwarp();
  const uint32_t strip = uniform(warp.turn + first_strips[0]);
  if (strip >= uniform(first_strips[bundle_count])) return false;

  const uint32_t index = launch.first_bundle + bundle_of_task(first_strips, bundle_count, strip);
  const Bundle& bundle = launch.bundles[index];
  __syncwarp();
  warp.seed_offsets[lane_index()] = bundle.seed_offset(lane_index());
  if (lane_index() == 0) {
    StripTask& task = warp.task;
    task.bundle = &bundle;
    task.bundle_index = index;
    task.strip = launch.shape.strip(bundle, strip - launch.first_strips[index]);
    if constexpr (requires { Source::first_column(bundle, 0); })
      task.strip.x0 = Source::first_column(bundle, task.strip.x0);
    task.first_row = task.strip.z0;
  }
  __syncwarp();
  return true;
}

template <class Source>
__device__ __forceinline__ void list_retry_chunks(const Launch& launch, const WarpShared& warp,
                                                  const typename Source::Shared& shared) {
  const StripTask& task = warp.task;
  const Bundle& bundle = *task.bundle;
  const ChunkRun chunks = retry_share(bundle, task.strip);
  const auto list = [&](int window, Chunk chunk) {
    launch.retry_chunks.add({static_cast<int32_t>(chunk.x), static_cast<int32_t>(chunk.z),
                             task.bundle_index * kWordBits + window});
  };
  if constexpr (Source::kKinship == Kinship::kFarCopies) {
    const FarRetryScan scan{launch.retry_scan, launch.far_retries, shared.copy_set,
                            warp.seed_offsets.data(), bundle.window_count / Source::kParts};
    scan.run(bundle, chunks, lane_index(), kWarpLanes, list);
  } else {
    launch.retry_scan.run<Source::kKinship>(bundle, chunks, warp.seed_offsets.data(), lane_index(),
                                            kWarpLanes, list);
  }
  __syncwarp();
}

// Each warp takes strips until none is left. Warps that wait on memory, in outlines or in the scan
// for retries, leave the arithmetic units to those that sweep.
template <class Source, int kSteps, int kThreads = kWarpLanes* Source::kBlockWarps>
__global__ void __launch_bounds__(kThreads, 1)
    sweep_kernel(const __grid_constant__ Launch launch,
                 const __grid_constant__ typename Source::Setup setup) {
  extern __shared__ uint4 shared_memory[];
  auto& shared = *reinterpret_cast<BlockShared<Source>*>(shared_memory);
  Source::share(setup, launch.bundles[launch.first_bundle], shared.source);
  __syncthreads();

  WarpShared& warp = shared.warps[warp_index()];
  StripTask& task = warp.task;
  if (lane_index() == 0) start_warp(launch, task);
  auto probe = Source::probe(setup, shared.source);
  while (take_strip<Source>(launch, warp)) {
    if constexpr (Source::kHasRetries) list_retry_chunks<Source>(launch, warp, shared.source);
    while (uniform(task.first_row < task.strip.z1)) {
      Source source(setup, shared.source, {*task.bundle, warp.seed_offsets.data(), task.lane_x()});
      const SweptRows swept = sweep_rows<kSteps>(task, source, launch.scratch);
      follow_rows(task, swept, probe, launch.candidates);
      __syncwarp();
      if (lane_index() == 0) task.first_row = swept.end_row;
      __syncwarp();
    }
  }
  follow_leads(task, probe, launch.candidates);
}

}  // namespace dowser::clump::gpu
