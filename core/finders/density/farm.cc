#include "core/finders/density/farm.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <utility>

#include "core/base/error.h"

namespace dowser::density {

void SpawnRange::check() const {
  if (outer <= kNoSpawnRadiusBlocks || outer > kDespawnRadiusBlocks) {
    refuse(
        fmt::format("nothing spawns within {} blocks or beyond {}, so --range cannot be {}; give "
                    "it from {} to {}",
                    kNoSpawnRadiusBlocks, kDespawnRadiusBlocks, outer, kNoSpawnRadiusBlocks + 1,
                    kDespawnRadiusBlocks));
  }
  if (height < -outer || height > outer) {
    refuse(fmt::format(
        "a height of {0} leaves no block of the farm in range; give --height from -{1} to {1}",
        height, outer));
  }
}

int blocks_in_range(Chunk chunk, Block stand, SpawnRange range) {
  const Block corner = low_corner(chunk);
  // Every block lies between the nearest and the farthest, so those two settle most chunks.
  const auto ends = [](int64_t low) {
    const int64_t high = low + kChunkBlocks - 1;
    return std::pair(std::clamp<int64_t>(0, low, high), std::max(-low, high));
  };
  const auto [near_x, far_x] = ends(corner.x - stand.x);
  const auto [near_z, far_z] = ends(corner.z - stand.z);
  if (range.holds(near_x, near_z) && range.holds(far_x, far_z)) return kChunkBlocks * kChunkBlocks;
  if (near_x * near_x + near_z * near_z > range.outer * range.outer) return 0;

  // The chunk is near, so 32 bits are enough, and the compiler can test several blocks at once.
  const auto square = [](int64_t offset) { return static_cast<int32_t>(offset * offset); };
  std::array<int32_t, kChunkBlocks> z_squares;
  for (int64_t z = 0; z < kChunkBlocks; ++z) z_squares[z] = square(corner.z + z - stand.z);
  int blocks = 0;
  for (int64_t x = 0; x < kChunkBlocks; ++x) {
    const int32_t x_square = square(corner.x + x - stand.x);
    for (const int32_t z_square : z_squares) blocks += range.holds_squared(x_square + z_square);
  }
  return blocks;
}

std::vector<FarmChunk> farm_chunks(FieldReader& slime, Block stand, SpawnRange range) {
  const BlockRect own{stand.x, stand.z, stand.x + 1, stand.z + 1};
  const ChunkRect near = chunks_touching(own.grown(range.outer));
  std::vector<FarmChunk> chunks;
  for (int64_t x = near.x0; x < near.x1; ++x) {
    for (int64_t z = near.z0; z < near.z1; ++z) {
      if (!slime.is_set({x, z})) continue;
      const int blocks = blocks_in_range({x, z}, stand, range);
      if (blocks > 0) chunks.push_back({{x, z}, blocks});
    }
  }
  return chunks;
}

int farm_blocks(FieldReader& slime, Block stand, SpawnRange range) {
  int blocks = 0;
  for (const FarmChunk& dug : farm_chunks(slime, stand, range)) blocks += dug.blocks;
  return blocks;
}

}  // namespace dowser::density
