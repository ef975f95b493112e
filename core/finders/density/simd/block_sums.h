#pragma once

#include <array>
#include <cstdint>
#include <span>

#include "core/finders/density/mask.h"

// The sums that score the positions of one chunk, in SIMD. No score passes 2^16, so they fit lanes
// of 16 bits.
namespace dowser::density {

// A farm's. Block (x, z) of a chunk is number 16 x + z.
inline constexpr int kChunkPositions = 256;

// What one slime chunk adds to the score of each block of the chunk that the player stands in.
struct alignas(64) BlockWeights {
  std::array<uint16_t, kChunkPositions> of_block{};
};

using BlockScores = std::array<int16_t, kChunkPositions>;
using PeakRow = std::array<uint16_t, kMaxMaskSide>;  // A weight for each bit of a row of Rows.

// The weights of the slime chunks, added up.
int sum_of_peaks(std::span<const PeakRow> weights, const Rows& slime);

// Gives each block `sign` times the sum of its weights, which fits 15 bits. Returns the highest.
int16_t sum_by_block(std::span<const BlockWeights* const> chunks, int sign, BlockScores& scores);

}  // namespace dowser::density
