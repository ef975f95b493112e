#pragma once

#include <array>
#include <cstdint>
#include <vector>

#include "core/finders/density/common_chunks.h"
#include "core/finders/density/scoring.h"
#include "worker/density/cuda/sheet.h"
#include "worker/density/cuda/warp.h"

namespace dowser::density::gpu {

// Those of Sieve.
std::vector<uint32_t> position_masks_of(const Mask& mask);
std::vector<Quad> half_masks_of(const Mask& mask);

// What FewestSieve asks of the common chunks, for one score.
struct FewestTests {
  // A word of the window, and its bits that are common to each square of the first word.
  struct Word {
    uint32_t column = 0;
    uint32_t row = 0;
    uint32_t of_left = 0;
    uint32_t of_right = 0;
  };

  static constexpr Mask kLargest{kMaxMaskSide, kMaxMaskSide};

  std::array<Word, window_columns(kLargest) * window_rows(kLargest)> words{};
  uint32_t word_count = 0;
  uint32_t most_for_square = 0;
  uint32_t most_for_position = 0;
};

FewestTests fewest_tests(const CommonChunks& of_square, const CommonChunks& of_position);

// What the kernels need to know of a scoring, worked out on the host.
class SieveTables {
 public:
  explicit SieveTables(const Scoring& scoring);  // The scoring outlives it.

  // Whether RoundWindow suits the mask. BoxWindow suits any.
  bool round() const { return round_; }

  // The fewest slime chunks in a position's window with which it can reach the score.
  uint32_t window_needed(int64_t score) const {
    return scoring_.chunks_needed(score - corner_gain_);
  }

  std::vector<Quad> packed_weights() const;  // For Scorer.

 private:
  const Scoring& scoring_;
  bool round_ = false;
  int64_t corner_gain_ = 0;  // The most that a score can hold of chunks outside the window.
};

}  // namespace dowser::density::gpu
