#pragma once

#include <cstdint>

#include "worker/clump/cuda/kernels.cuh"
#include "worker/clump/cuda/sources.cuh"
#include "worker/clump/nether_walk.h"
#include "worker/clump/sheet.h"

// The old nether: one kernel draws a sheet, and the sweep reads it.
namespace dowser::clump::gpu {

// Where the launch's bundles are drawn.
struct SheetDrawing {
  const uint32_t* first_chunks;  // As in Sheets.
  uint32_t* words;
  NetherWalk::Factors factors;
};

// Nothing but the sheet is read of the field, so no other chunk's retry can mislead the sweep.
__device__ inline void list_if_retried(const Launch& launch, Chunk chunk, uint32_t window) {
  const ChunkCopies start(chunk);
  const bedrock::CycleLocator locator = launch.far_retries.locators[start.low()].locator;
  if (launch.retry_scan.has_retry(locator, start.high(0)))
    launch.retry_chunks.add({static_cast<int32_t>(chunk.x), static_cast<int32_t>(chunk.z), window});
}

// A warp walks one chunk of all windows, a lane for each, so that a vote makes a word.
template <NetherLayer kLayer>
__global__ void __launch_bounds__(kDrawWarps* kWarpLanes)
    draw_sheet_kernel(const __grid_constant__ Launch launch,
                      const __grid_constant__ SheetDrawing sheet) {
  __shared__ NetherWalk::Factors factors;
  if (threadIdx.x == 0) factors = sheet.factors;
  __syncthreads();
  const uint32_t* first_chunks = sheet.first_chunks + launch.first_bundle;
  const uint32_t bundle_count = launch.end_bundle - launch.first_bundle;
  const uint32_t task = first_chunks[0] + blockIdx.x * kDrawWarps + warp_index();
  if (task >= uniform(first_chunks[bundle_count])) return;

  const uint32_t index = launch.first_bundle + bundle_of_task(first_chunks, bundle_count, task);
  const Bundle& bundle = launch.bundles[index];
  const SheetPart part(bundle);
  const uint32_t chunk = task - sheet.first_chunks[index];
  const auto x = static_cast<int32_t>(chunk % (part.columns / 16) * 16) - SheetPart::kWestMargin;
  const auto z = static_cast<int32_t>(chunk / (part.columns / 16) * 16) - SheetPart::kMargin;
  uint32_t* row = sheet.words + part.index_of(x, z) +
                  (sheet.first_chunks[index] - first_chunks[0]) * SheetPart::kChunkWords;

  const Chunk own = bundle.chunk_at(lane_index(), x, z);
  if (lane_index() < bundle.window_count)
    list_if_retried(launch, own, index * kWordBits + lane_index());
  __syncwarp();

  NetherWalk walk(own);
  const auto next_word = [&] { return __ballot_sync(kAllLanes, walk.next<kLayer>(factors)); };
#pragma unroll 1
  for (int rows_left = 16; rows_left > 0; --rows_left, row += part.columns) {
#pragma unroll
    for (int quad = 0; quad < 4; ++quad) {
      const uint4 words{next_word(), next_word(), next_word(), next_word()};
      if (lane_index() == 0) reinterpret_cast<uint4*>(row)[quad] = words;
    }
  }
}

class SheetSource {
 public:
  static constexpr int kBlockWarps = kWarps;
  static constexpr bool kStaggered = false;
  static constexpr int kStartRows = 2;
  static constexpr bool kRolled = false;
  static constexpr bool kHasRetries = false;  // The drawing has listed them.

  using Setup = const uint32_t*;
  using Shared = NothingShared;

  __device__ static void share(Setup, const Bundle&, Shared&) {}
  __device__ static SheetProbe probe(Setup words, const Shared&) { return {words}; }

  // Lanes past the margin are too far east to matter, and read its end.
  __device__ SheetSource(Setup words, const Shared&, const LaneView& view) {
    const Window& window = view.bundle.windows[0];
    const SheetPlace place = SheetPlace::of(window.key);
    const int32_t last_x =
        static_cast<int32_t>(place.columns) - SheetPart::kWestMargin - kLaneWords;
    row_zero_ = words + place.index_of(window.x + min(view.x, last_x), window.z);
    columns_ = static_cast<int32_t>(place.columns);
  }

  __device__ void start_chunk(int32_t) {}

  __device__ __forceinline__ void next_row(int32_t z, LaneWords& words) const {
    const auto* quads = reinterpret_cast<const uint4*>(row_zero_ + z * columns_);
    const uint4 left = __ldg(quads);
    const uint4 right = __ldg(quads + 1);
    words = {left.x, left.y, left.z, left.w, right.x, right.y, right.z, right.w};
  }

 private:
  const uint32_t* row_zero_;
  int32_t columns_;
};

}  // namespace dowser::clump::gpu
