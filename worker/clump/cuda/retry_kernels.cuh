#pragma once

#include <cstdint>

#include "core/world/caching_probe.h"
#include "worker/clump/cuda/kernels.cuh"
#include "worker/clump/retry_search.h"

// The exact search around the chunks in which the game drew again, once they are listed.
namespace dowser::clump::gpu {

// An exact probe around one chunk that needs no memory of its own. Its neighbours nearly never
// have retries too, so it only notes which do not, and works out any other chunk at each probe.
template <DrawnByChunk Rule>
class AroundChunkProbe {
 public:
  __device__ AroundChunkProbe(const Rule& rule, const RetryChunk& center)
      : rule_(rule), center_(center), center_entry_(rule.load({center.x, center.z})) {
#pragma unroll 1
    for (int i = 0; i < 9; ++i) {
      const bool known =
          i == 4 || rule.load({center.x + i % 3 - 1, center.z + i / 3 - 1}).retries.empty();
      known_ |= (known ? 1U : 0U) << i;
    }
  }

  __device__ __forceinline__ bool holds(Key, int32_t x, int32_t z) const {
    const auto column = static_cast<uint32_t>((x >> 4) - center_.x + 1);
    const auto row = static_cast<uint32_t>((z >> 4) - center_.z + 1);
    if (column > 2 || row > 2 || ((known_ >> (3 * row + column)) & 1) == 0) {
      return holds_anywhere(rule_, x, z);
    }
    typename Rule::Entry entry{bedrock::unmasked_start_state(x >> 4, z >> 4)};
    if (column == 1 && row == 1) entry = center_entry_;
    return rule_.holds_in(entry, x, z);
  }

 private:
  __device__ __noinline__ static bool holds_anywhere(Rule rule, int32_t x, int32_t z) {
    return rule.holds({}, x, z);
  }

  Rule rule_;
  RetryChunk center_;
  typename Rule::Entry center_entry_;
  uint32_t known_ = 0;
};

// A thread for each chunk.
template <class MakeProbe>
__device__ __forceinline__ void survey_retry_chunks(const Launch& launch,
                                                    const OutputList<RetryChunk>& chunks,
                                                    MakeProbe probe_around) {
  const uint32_t count = chunks.size();
  for (uint32_t i = blockIdx.x * blockDim.x + threadIdx.x; __any_sync(kAllLanes, i < count);
       i += gridDim.x * blockDim.x) {
    const RetryChunk chunk = chunks.items[min(i, count - 1)];
    auto probe = probe_around(chunk);
    __syncwarp();
    ChunkSurvey::Starts starts;
    ChunkSurvey survey({chunk.x, chunk.z}, probe, starts);
    while (__any_sync(kAllLanes, i < count && !survey.finished())) {
      if (i >= count || survey.finished()) continue;
      survey.step(probe, launch.least_size, [&](int32_t x, int32_t z, uint32_t most_size) {
        const Bundle& bundle = launch.bundles[chunk.window / kWordBits];
        if (!bundle.owned(chunk.window % kWordBits).contains({x, z})) return;
        launch.candidates.add({x, z, most_size, chunk.window});
      });
    }
  }
}

template <class Rule>
__device__ __forceinline__ Rule with_shared_jumps(Rule rule) {
  constexpr int kJumps = Rule::kHeights * bedrock::kMaxColumns;
  __shared__ uint4 jumps[kJumps];
  for (int i = threadIdx.x; i < kJumps; i += kRetryThreads) {
    jumps[i] = reinterpret_cast<const uint4*>(rule.jumps)[i];
  }
  __syncthreads();
  rule.jumps = reinterpret_cast<const bedrock::DrawJump*>(jumps);
  rule.schedule.side = Rule::kChunkSide;  // As constants, these two fold away.
  rule.depth = Field::kSparseDepth;
  return rule;
}

template <class Rule>
__global__ __launch_bounds__(kRetryThreads) void sift_retries_kernel(
    const __grid_constant__ Launch launch, const Rule given_rule) {
  const Rule rule = with_shared_jumps(given_rule);
  for (uint32_t i = blockIdx.x * blockDim.x + threadIdx.x; i < launch.retry_chunks.size();
       i += gridDim.x * blockDim.x) {
    const RetryChunk chunk = launch.retry_chunks.items[i];
    if (may_touch_clump(rule, {chunk.x, chunk.z}, launch.steps)) launch.surveyed_chunks.add(chunk);
  }
}

template <class Rule>
__global__ __launch_bounds__(kRetryThreads) void column_retry_kernel(
    const __grid_constant__ Launch launch, const Rule given_rule) {
  const Rule rule = with_shared_jumps(given_rule);
  survey_retry_chunks(launch, launch.surveyed_chunks,
                      [&](const RetryChunk& chunk) { return AroundChunkProbe(rule, chunk); });
}

template <class Rule>
__global__ __launch_bounds__(kRetryThreads) void old_nether_retry_kernel(
    const __grid_constant__ Launch launch, const Rule rule) {
  survey_retry_chunks(launch, launch.retry_chunks, [&](const RetryChunk& chunk) {
    CachingProbe probe(rule);
    probe.prepare(16 * (chunk.x - 1), 16 * (chunk.z - 1), 3, 3);
    return probe;
  });
}

}  // namespace dowser::clump::gpu
