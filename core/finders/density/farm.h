#pragma once

#include <cstdint>
#include <vector>

#include "core/world/field_reader.h"
#include "core/world/geometry.h"

// A slime farm as the player who stands over it has it, computed plainly.
namespace dowser::density {

inline constexpr int64_t kNoSpawnRadiusBlocks = 24;
inline constexpr int64_t kDespawnRadiusBlocks = 128;

// The shell around a player in which slimes spawn, and stay.
struct SpawnRange {
  int64_t height = 0;                    // How far above the farm the player stands.
  int64_t outer = kDespawnRadiusBlocks;  // A server may lower it.

  // Whether it holds the farm's block that lies so far from the player's.
  constexpr bool holds(int64_t dx, int64_t dz) const { return holds_squared(dx * dx + dz * dz); }

  // The same, from dx² + dz².
  template <class Number>
  constexpr bool holds_squared(Number level) const {
    const Number squared = level + static_cast<Number>(height * height);
    const auto least = static_cast<Number>(kNoSpawnRadiusBlocks * kNoSpawnRadiusBlocks + 1);
    const auto most = static_cast<Number>(outer * outer);
    return least <= squared && squared <= most;
  }

  // Refuses one that no server has, or that holds no block. Nothing else takes such a range.
  void check() const;
};

// How many of a chunk's 256 blocks are in spawning range.
int blocks_in_range(Chunk chunk, Block stand, SpawnRange range);

struct FarmChunk {
  Chunk chunk;
  int blocks = 0;  // In spawning range.
};

// The chunks to dig: the slime chunks with a block in spawning range, by x and then z.
std::vector<FarmChunk> farm_chunks(FieldReader& slime, Block stand, SpawnRange range);

// The score of `farm`: the sum of those chunks' blocks.
int farm_blocks(FieldReader& slime, Block stand, SpawnRange range);

}  // namespace dowser::density
