#include "core/world/bedrock/lattice.h"

#include <algorithm>

#include "core/world/bedrock/reference.h"

namespace dowser::bedrock {
namespace {

constexpr bool keeps_bits(const Lattice& lattice, int bits) {
  const uint64_t period = uint64_t{1} << bits;
  return static_cast<uint64_t>(lattice.period()) == period &&
         chunk_seed(lattice.east) % period == 0 && chunk_seed(lattice.south) % period == 0;
}
static_assert(keeps_bits(kNearLattice, 17) && keeps_bits(kFarLattice, 35));

}  // namespace

std::vector<ChunkRect> Lattice::patches(int64_t most_width, int64_t most_height) const {
  std::vector<ChunkRect> found;
  for (const ChunkRect& part : domain()) {
    const int64_t height = ceil_div(part.height(), ceil_div(part.height(), most_height));
    for (int64_t z = part.z0; z < part.z1; z += height) {
      for (int64_t x = part.x0; x < part.x1; x += most_width) {
        found.push_back(part.clipped({x, z, x + most_width, z + height}));
      }
    }
  }
  return found;
}

std::vector<Chunk> Lattice::moves_onto(const ChunkRect& patch, const ChunkRect& target) const {
  // A move is i * east + j * south, and lies between these two, inclusive.
  const Chunk low{target.x0 - patch.x1 + 1, target.z0 - patch.z1 + 1};
  const Chunk high{target.x1 - patch.x0 - 1, target.z1 - patch.z0 - 1};
  const int64_t first_i = ceil_div(south.z * low.x - south.x * low.z, period());
  const int64_t last_i = floor_div(south.z * high.x - south.x * high.z, period());

  std::vector<Chunk> moves;
  for (int64_t i = first_i; i <= last_i; ++i) {
    const Chunk base{i * east.x, i * east.z};
    const int64_t first_j =
        std::max(ceil_div(base.x - high.x, -south.x), ceil_div(low.z - base.z, south.z));
    const int64_t last_j =
        std::min(floor_div(base.x - low.x, -south.x), floor_div(high.z - base.z, south.z));
    for (int64_t j = first_j; j <= last_j; ++j) {
      moves.push_back({base.x + j * south.x, base.z + j * south.z});
    }
  }
  return moves;
}

}  // namespace dowser::bedrock
