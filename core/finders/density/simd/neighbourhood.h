#pragma once

#include <array>
#include <cstdint>

#include "core/finders/density/mask.h"
#include "core/finders/density/scoring.h"
#include "core/world/field.h"
#include "core/world/geometry.h"

namespace dowser::density {

// The slime chunks under the masks of up to 33 x 33 positions, and which of those may reach a
// score. A slime chunk adds its weight to a whole row of positions at once, which is many times
// quicker than each position counting for itself.
class Neighbourhood {
 public:
  static constexpr int kMostPositions = 33;  // On each axis.
  static constexpr int kMostChunks = kMostPositions + kMaxMaskSide - 1;

  using ChunkBits = std::array<uint64_t, kMostChunks>;  // As Rows.
  using PositionBits = std::array<uint64_t, kMostPositions>;

  // The scoring outlives it.
  Neighbourhood(const Field& field, int64_t seed, const Scoring& scoring,
                const ChunkRect& positions);

  // Those whose slime chunks' peak weights reach the score. No other position's score does.
  PositionBits may_reach(int32_t score) const;

  // The slime chunks in the bounds of the position's mask, and perhaps others beside them.
  Rows slime_around(Chunk position) const;

 private:
  const Scoring& scoring_;
  ChunkRect positions_;
  ChunkBits slime_{};
};

}  // namespace dowser::density
