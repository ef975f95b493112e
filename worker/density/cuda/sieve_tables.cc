#include "worker/density/cuda/sieve_tables.h"

#include <algorithm>

#include "worker/density/cuda/sheet.h"
#include "worker/density/cuda/windows.h"

namespace dowser::density::gpu {
namespace {

constexpr int kRoundSide = (RoundWindow::kSquares - 1) * kSquareSide + 1;

// Over the 16 chunks of a square, and for a farm over their blocks too.
int64_t most_in_corners(const Scoring& scoring) {
  const auto at_end = [](int cell) { return cell < kSquareSide || cell >= kRoundSide - 1; };
  const int blocks = scoring.is_farm() ? kChunkPositions : 1;
  int64_t most = 0;
  for (int chunk = 0; chunk < kSquareSide * kSquareSide; ++chunk) {
    std::vector<int64_t> gains(blocks);
    for (int cell = 0; cell < kRoundSide * kRoundSide; ++cell) {
      const int column = cell % kRoundSide;
      const int row = cell / kRoundSide;
      if (!at_end(column + chunk % kSquareSide) || !at_end(row + chunk / kSquareSide)) continue;
      if (!scoring.mask().holds(column, row)) continue;
      for (int block = 0; block < blocks; ++block) {
        gains[block] += scoring.is_farm() ? scoring.weights()[cell].of_block[block] : 1;
      }
    }
    most = std::max(most, *std::max_element(gains.begin(), gains.end()));
  }
  return most;
}

}  // namespace

SieveTables::SieveTables(const Scoring& scoring) : scoring_(scoring) {
  const Mask& mask = scoring.mask();
  round_ = mask.width == kRoundSide && mask.height == kRoundSide && !mask.holds(0, 0);
  if (round_) corner_gain_ = most_in_corners(scoring);
}

std::vector<uint32_t> position_masks_of(const Mask& mask) {
  const int columns = window_columns(mask);
  std::vector<uint32_t> masks;
  for (int word = 0; word < columns * window_rows(mask); ++word) {
    for (int position = 0; position < kWarpLanes; ++position) {
      uint32_t& bits = masks.emplace_back();
      for (int bit = 0; bit < kWarpLanes; ++bit) {
        const int column = word % columns * kWordWidth + bit % kWordWidth - position % kWordWidth;
        const int row = word / columns * kWordHeight + bit / kWordWidth - position / kWordWidth;
        if (mask.holds(column, row)) bits |= 1U << bit;
      }
    }
  }
  return masks;
}

std::vector<Quad> half_masks_of(const Mask& mask) {
  const std::vector<uint32_t> of_positions = position_masks_of(mask);
  const auto columns = static_cast<size_t>(window_columns(mask));
  const auto quad_rows = static_cast<size_t>(quads_reached(window_rows(mask)));
  std::vector<Quad> masks(size_t{2} * kQuadRows * quad_rows * columns * 2);
  for (size_t index = 0; index < of_positions.size(); ++index) {
    const size_t word = index / kWarpLanes;
    const size_t square = index % kWordWidth / kSquareSide;
    const size_t half = index % kWarpLanes / (kWarpLanes / 2);
    for (size_t first_row = 0; first_row < kQuadRows; ++first_row) {
      const size_t row = first_row + word / columns;
      const size_t quad_row = (square * kQuadRows + first_row) * quad_rows + row / kQuadRows;
      masks[(quad_row * columns + word % columns) * 2 + half].words[row % kQuadRows] |=
          of_positions[index];
    }
  }
  return masks;
}

FewestTests fewest_tests(const CommonChunks& of_square, const CommonChunks& of_position) {
  FewestTests tests{.most_for_square = static_cast<uint32_t>(of_square.most_slime),
                    .most_for_position = static_cast<uint32_t>(of_position.most_slime)};
  const std::vector<uint32_t> masks = position_masks_of(of_square.chunks);
  const auto columns = static_cast<uint32_t>(window_columns(of_square.chunks));
  for (uint32_t word = 0; word < masks.size() / kWarpLanes; ++word) {
    // The two squares start at these positions of the first word.
    const uint32_t left = masks[size_t{word} * kWarpLanes];
    const uint32_t right = masks[size_t{word} * kWarpLanes + kSquareSide];
    if ((left | right) != 0)
      tests.words[tests.word_count++] = {word % columns, word / columns, left, right};
  }
  return tests;
}

std::vector<Quad> SieveTables::packed_weights() const {
  std::vector<Quad> packed;
  for (const BlockWeights& weights : scoring_.weights()) {
    for (int block = 0; block < kChunkPositions; ++block) {
      if (block % 8 == 0) packed.emplace_back();
      packed.back().words[block % 8 / 2] |= uint32_t{weights.of_block[block]} << block % 2 * 16;
    }
  }
  return packed;
}

}  // namespace dowser::density::gpu
