#include "core/finders/density/scoring.h"

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <span>

#include "core/finders/density/farm.h"
#include "core/finders/density/simd/block_sums.h"

namespace dowser::density {
namespace {

constexpr size_t kMaxMaskCells = size_t{kMaxMaskSide} * kMaxMaskSide;

// The blocks in spawning range, as a summed-area table with the player in its middle.
class RangeTable {
 public:
  explicit RangeTable(SpawnRange range) : sums_(kSide * kSide) {
    for (int64_t x = -kReach; x < kReach; ++x) {
      for (int64_t z = -kReach; z < kReach; ++z) {
        sums_[index(x + 1, z + 1)] =
            below(x, z + 1) + below(x + 1, z) - below(x, z) + (range.holds(x, z) ? 1 : 0);
      }
    }
  }

  int total() const { return below(kReach, kReach); }

  // Of the chunk whose low corner is so far from the player.
  int in_chunk(int64_t x, int64_t z) const {
    return below(x + kChunkBlocks, z + kChunkBlocks) - below(x, z + kChunkBlocks) -
           below(x + kChunkBlocks, z) + below(x, z);
  }

 private:
  static constexpr int64_t kReach = kDespawnRadiusBlocks + kChunkBlocks;
  static constexpr int64_t kSide = 2 * kReach + 1;

  static int64_t index(int64_t x, int64_t z) { return (x + kReach) * kSide + z + kReach; }
  int below(int64_t x, int64_t z) const { return sums_[index(x, z)]; }

  std::vector<int> sums_;
};

int reach_in_chunks(SpawnRange range) {
  int64_t blocks = range.outer;
  while (blocks * blocks + range.height * range.height > range.outer * range.outer) --blocks;
  return static_cast<int>(ceil_div(blocks, kChunkBlocks));
}

}  // namespace

Scoring Scoring::cluster(const Mask& mask, double density) {
  Scoring scoring;
  scoring.mask_ = mask;
  scoring.density_ = density;
  scoring.total_weight_ = mask.chunk_count();
  for (int cell = 0; cell < mask.width * mask.height; ++cell) {
    scoring.peak_weights_.push_back(mask.holds(cell % mask.width, cell / mask.width) ? 1 : 0);
  }
  scoring.lay_out_peaks();
  scoring.model_scores(1);
  return scoring;
}

Scoring Scoring::farm(SpawnRange spawn_range, double density) {
  spawn_range.check();
  const RangeTable range(spawn_range);
  const int reach = reach_in_chunks(spawn_range);
  Scoring scoring;
  scoring.mask_ = {2 * reach + 1, 2 * reach + 1, -reach, -reach};
  scoring.range_ = spawn_range;
  scoring.density_ = density;
  scoring.total_weight_ = range.total();
  double squared_weights = 0;
  for (int dz = -reach; dz <= reach; ++dz) {
    for (int dx = -reach; dx <= reach; ++dx) {
      auto& weights = scoring.weights_.emplace_back().of_block;
      for (int block = 0; block < kChunkPositions; ++block) {
        weights[block] = static_cast<uint16_t>(range.in_chunk(
            dx * kChunkBlocks - block / kChunkBlocks, dz * kChunkBlocks - block % kChunkBlocks));
      }
      const auto [least, peak] = std::ranges::minmax(weights);
      if (least != peak) scoring.uneven_[dz + reach] |= 1U << (dx + reach);
      scoring.peak_weights_.push_back(peak);
      scoring.heaviest_ = std::max<int>(scoring.heaviest_, peak);
      if (peak > 0) scoring.mask_.rows[dz + reach] |= 1U << (dx + reach);
      squared_weights += weights[0] * weights[0];
    }
  }
  scoring.lay_out_peaks();
  scoring.model_scores(squared_weights / range.total());
  return scoring;
}

Scoring Scoring::fewest() const {
  Scoring scoring = *this;
  scoring.sign_ = -1;
  for (size_t cell = 0; cell < weights_.size(); ++cell) {
    scoring.peak_weights_[cell] = std::ranges::min(weights_[cell].of_block);
  }
  scoring.lay_out_peaks();
  // So that a place with no slime at all is a whole number of chunks above the lowest score.
  scoring.model_scores(static_cast<double>(total_weight_) / static_cast<double>(tails_.size() - 1));
  return scoring;
}

void Scoring::lay_out_peaks() {
  peak_rows_.assign(mask_.height, {});
  for (int row = 0; row < mask_.height; ++row) {
    std::copy_n(&peak_weights_[static_cast<size_t>(row) * mask_.width], mask_.width,
                peak_rows_[row].begin());
  }
}

int Scoring::chunks_needed(int64_t score) const {
  if (score > total_weight_) return mask_.chunk_count() + 1;
  return static_cast<int>(ceil_div(std::max<int64_t>(score, 0), heaviest_));
}

void Scoring::model_scores(double typical_weight) {
  constexpr double kRounding = 1e-9;
  typical_weight_ = typical_weight;
  const auto trials =
      static_cast<int>(static_cast<double>(total_weight_) / typical_weight + kRounding);
  const double helping = wants_fewest() ? 1 - density_ : density_;
  tails_.assign(trials + 1, 1);
  double log_chance = trials * std::log(helping);  // That exactly `count` chunks help.
  double tail = 0;
  for (int count = trials; count > 0; --count) {
    tails_[count] = tail += std::exp(log_chance);
    log_chance += std::log(count * (1 - helping) / ((trials - count + 1) * helping));
  }
}

double Scoring::share_reaching(int64_t score) const {
  const double count =
      std::ceil((static_cast<double>(score) - static_cast<double>(min_score())) / typical_weight_);
  return tails_[static_cast<size_t>(
      std::clamp(count, 0.0, static_cast<double>(tails_.size() - 1)))];
}

int64_t Scoring::score_reached_by(double share) const {
  size_t count = tails_.size() - 1;
  while (count > 0 && tails_[count] < share) --count;
  return min_score() + std::llround(static_cast<double>(count) * typical_weight_);
}

void Scoring::add_hits(const Rows& slime, int64_t seed, Chunk chunk, const HitTest& wanted,
                       std::vector<Hit>& hits) const {
  if (is_farm()) return add_farm_hits(slime, seed, chunk, wanted, hits);
  const Hit hit{seed, static_cast<int32_t>(chunk.x), static_cast<int32_t>(chunk.z),
                sign_ * sum_of_peaks(peak_rows_, slime)};
  if (admits(wanted.cutoff, hit)) hits.push_back(hit);
}

void Scoring::add_farm_hits(const Rows& slime, int64_t seed, Chunk chunk, const HitTest& wanted,
                            std::vector<Hit>& hits) const {
  const int bound = sign_ * sum_of_peaks(peak_rows_, slime);
  if (bound < wanted.cutoff.score) return;

  // Only the chunks that the edges of the range sweep over differ from block to block. In every
  // range, even all of them together fit 15 bits.
  constexpr int16_t kOutside = INT16_MIN;
  std::array<const BlockWeights*, kMaxMaskCells> uneven;
  size_t uneven_count = 0;
  int even = bound;
  // Several rows to a word, since the end of each loop over bits is a branch that is mispredicted.
  const int rows_in_a_word = 64 / mask_.width;
  for (int first = 0; first < mask_.height; first += rows_in_a_word) {
    uint64_t left = 0;
    for (int row = std::min(first + rows_in_a_word, mask_.height) - 1; row >= first; --row) {
      left = left << mask_.width | (slime[row] & uneven_[row]);
    }
    for (; left != 0; left &= left - 1) {
      const int cell = first * mask_.width + std::countr_zero(left);
      uneven[uneven_count++] = &weights_[cell];
      even -= sign_ * peak_weights_[cell];
    }
  }
  BlockScores scores;
  int16_t best = sum_by_block(std::span(uneven).first(uneven_count), sign_, scores);

  const Block corner = low_corner(chunk);
  const auto hit_at = [&](int64_t block) {
    return Hit{seed, static_cast<int32_t>(corner.x + block / kChunkBlocks),
               static_cast<int32_t>(corner.z + block % kChunkBlocks), even + scores[block]};
  };
  const BlockRect own = blocks_of(ChunkRect{chunk.x, chunk.z, chunk.x + 1, chunk.z + 1});
  if (own.clipped(wanted.blocks) != own) {
    for (int block = 0; block < kChunkPositions; ++block) {
      const Hit hit = hit_at(block);
      if (!wanted.blocks.contains({hit.x, hit.z})) scores[block] = kOutside;
    }
    best = std::ranges::max(scores);
  }

  if (best == kOutside || even + best < wanted.cutoff.score) return;
  for (int block = 0; block < kChunkPositions; ++block) {
    if (wanted.chunk_best ? scores[block] != best : scores[block] == kOutside) continue;
    if (admits(wanted.cutoff, hit_at(block))) hits.push_back(hit_at(block));
    if (wanted.chunk_best) return;
  }
}

}  // namespace dowser::density
