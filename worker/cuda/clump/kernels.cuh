#pragma once

#include <array>
#include <cstdint>

#include "worker/clump/retry_search.h"
#include "worker/cuda/clump/warp_sweep.cuh"

namespace dowser::clump::gpu {

struct RetryChunk {
  int32_t x;
  int32_t z;
  uint32_t window;  // As in a Candidate.
};

// What both kernels are told. All pointers are to device memory.
struct Launch {
  const Bundle* bundles;
  const uint32_t* first_strips;
  uint32_t first_bundle;
  uint32_t end_bundle;
  StripShape shape;
  int steps;
  uint32_t least_size;
  RetryScan retry_scan;
  uint32_t* strips_taken;  // Zero at the start.
  WarpScratch* scratch;    // One for each warp.
  OutputList<RetryChunk> retry_chunks;
  OutputList<Candidate> candidates;
};

struct WarpShared {
  alignas(16) std::array<uint32_t, kWordBits> seed_offsets;
  uint32_t survivor_count;
};

template <class Source>
struct BlockShared {
  std::array<WarpShared, Source::kBlockWarps> warps;
  typename Source::Shared source;  // Last, since a table may follow it.
};

// Each warp takes strips until none is left. Warps that wait on memory, in outlines or in the scan
// for retries, leave the arithmetic units to those that sweep.
template <class Source, int kSteps>
__global__ __launch_bounds__(Source::kBlockWarps* kWarpLanes,
                             1) void sweep_kernel(const __grid_constant__ Launch launch,
                                                  const __grid_constant__
                                                  typename Source::Setup setup) {
  extern __shared__ uint4 shared_memory[];
  auto& shared = *reinterpret_cast<BlockShared<Source>*>(shared_memory);
  Source::share(setup, launch.bundles[launch.first_bundle], shared.source);
  __syncthreads();

  WarpShared& warp = shared.warps[warp_index()];
  while (true) {
    uint32_t strip = lane_index() == 0 ? atomicAdd(launch.strips_taken, 1) : 0;
    strip = __shfl_sync(kAllLanes, strip, 0) + launch.first_strips[launch.first_bundle];
    if (strip >= launch.first_strips[launch.end_bundle]) return;
    const uint32_t index =
        launch.first_bundle + bundle_of_strip(launch.first_strips + launch.first_bundle,
                                              launch.end_bundle - launch.first_bundle, strip);
    const Bundle& bundle = launch.bundles[index];
    const StripTask task{bundle,
                         index,
                         launch.shape.strip(bundle, strip - launch.first_strips[index]),
                         kSteps == kAnySteps ? launch.steps : kSteps,
                         launch.least_size,
                         launch.scratch[blockIdx.x * Source::kBlockWarps + warp_index()]};

    if constexpr (Source::kHasRetries) {
      warp.seed_offsets[lane_index()] = bundle.seed_offset(lane_index());
      __syncwarp();
      launch.retry_scan.template run<Source::kKinship>(
          bundle, task.strip, warp.seed_offsets.data(), lane_index(), kWarpLanes,
          [&](int window, Chunk chunk) {
            launch.retry_chunks.add({static_cast<int32_t>(chunk.x), static_cast<int32_t>(chunk.z),
                                     index * kWordBits + window});
          });
      __syncwarp();
    }

    for (int32_t z = task.strip.z0; z < task.strip.z1;) {
      Source source(setup, shared.source, {bundle, warp.seed_offsets.data(), task.lane_x()});
      const SweptRows swept = sweep_rows<kSteps>(task, source, z);
      follow_rows(task, swept, Source::probe(setup, shared.source), warp.survivor_count,
                  launch.candidates);
      z = swept.z1;
    }
    __syncwarp();
  }
}

// A thread for each chunk that the sweeps listed.
template <class Chunks>
__global__ __launch_bounds__(kRetryThreads) void retry_kernel(const __grid_constant__ Launch launch,
                                                              const Chunks chunks) {
  const uint32_t count = min(*launch.retry_chunks.count, launch.retry_chunks.capacity);
  for (uint32_t i = blockIdx.x * blockDim.x + threadIdx.x; i < count; i += gridDim.x * blockDim.x) {
    const RetryChunk chunk = launch.retry_chunks.items[i];
    const CellRect owned = launch.bundles[chunk.window / kWordBits].owned(chunk.window % kWordBits);
    CachingProbe<Chunks> probe(chunks);
    probe.prepare(16 * (chunk.x - 1), 16 * (chunk.z - 1), 3, 3);
    ChunkSurvey({chunk.x, chunk.z})
        .run(probe, launch.least_size, [&](int32_t x, int32_t z, uint32_t most_size) {
          if (owned.contains({x, z})) launch.candidates.add({x, z, most_size, chunk.window});
        });
  }
}

}  // namespace dowser::clump::gpu
