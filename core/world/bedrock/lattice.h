#pragma once

#include <array>
#include <cstdint>
#include <vector>

#include "core/world/geometry.h"

// Up to 1.17 a chunk's bedrock is seeded by a linear function of its x and z. So the chunks whose
// generators start with the same low bits form a lattice, and can be drawn together.
namespace dowser::bedrock {

// The moves between chunks that keep some low bits of the generator's start state, up to 1.17.
// Chunks that far apart are called copies: most of the work of drawing one serves them all.
struct Lattice {
  Chunk east;   // A move toward +x and +z,
  Chunk south;  // and one toward -x and +z, that together make all the others.

  // Two rectangles whose copies cover every chunk exactly once.
  constexpr std::array<ChunkRect, 2> domain() const {
    return {{{0, 0, east.x, south.z}, {east.x + south.x, south.z, east.x, south.z + east.z}}};
  }

  // How many chunks the domain has: 2 to the number of bits kept.
  constexpr int64_t period() const { return east.x * south.z - east.z * south.x; }

  // The domain, cut into patches of at most that many chunks each way.
  std::vector<ChunkRect> patches(int64_t most_width, int64_t most_height) const;

  // The moves after which `patch` overlaps `target`, in a fixed order.
  std::vector<Chunk> moves_onto(const ChunkRect& patch, const ChunkRect& target) const;
};

// Keeps the 17 bits below the draw. There are two copies in each tile's worth of area.
inline constexpr Lattice kNearLattice{{481, 24}, {-10, 272}};

// Keeps all 35 bits that seeding scrambles. The world holds about 409 copies.
inline constexpr Lattice kFarLattice{{56834, 210480}, {-139593, 87592}};

constexpr ChunkRect moved(const ChunkRect& rect, Chunk move) {
  return {rect.x0 + move.x, rect.z0 + move.z, rect.x1 + move.x, rect.z1 + move.z};
}

}  // namespace dowser::bedrock
