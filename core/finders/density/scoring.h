#pragma once

#include <cstdint>
#include <vector>

#include "core/finders/density/farm.h"
#include "core/finders/density/hit.h"
#include "core/finders/density/mask.h"
#include "core/finders/density/simd/block_sums.h"
#include "core/world/geometry.h"

namespace dowser::density {

// How the slime chunks around a position make its score. A cluster and a farm are one search:
// both add up the slime chunks under a mask, but a farm has 256 positions in each chunk and weighs
// a slime chunk by its blocks in range. A higher score is always better, so in a search for the
// fewest it is minus that sum.
class Scoring {
 public:
  // `density` is the field's. Only speed depends on it.
  static Scoring cluster(const Mask& mask, double density = 0.1);
  static Scoring farm(SpawnRange range, double density = 0.1);  // Checks the range.

  // The same sum, where less is better.
  Scoring fewest() const;

  bool wants_fewest() const { return sign_ < 0; }
  int sign() const { return sign_; }  // A score is this times the sum.
  double density() const { return density_; }

  bool is_farm() const { return !weights_.empty(); }
  SpawnRange range() const { return range_; }

  // Every chunk that counts toward some position of a chunk.
  const Mask& mask() const { return mask_; }

  // One for each chunk of the mask's bounds, row by row. A cluster has only the peaks, of 1 or 0.
  // A peak is a chunk's weight at the block that scores best by it: its most, or else its least.
  const std::vector<BlockWeights>& weights() const { return weights_; }
  const std::vector<uint16_t>& peak_weights() const { return peak_weights_; }

  int64_t min_score() const { return wants_fewest() ? -total_weight_ : 0; }
  int64_t max_score() const { return wants_fewest() ? 0 : total_weight_; }

  // In a search for the most: how many slime chunks it takes to add up to `score`, or more than the
  // mask holds if none do.
  int chunks_needed(int64_t score) const;

  // About what share of all chunks have a position with that score or more, and the other way
  // round. Only speed depends on these.
  double share_reaching(int64_t score) const;
  int64_t score_reached_by(double share) const;

  Chunk chunk_at(int64_t x, int64_t z) const { return is_farm() ? chunk_of({x, z}) : Chunk{x, z}; }

  // Appends the chunk's hits. `slime` is the slime chunks in mask().bounds_at(chunk).
  void add_hits(const Rows& slime, int64_t seed, Chunk chunk, const HitTest& wanted,
                std::vector<Hit>& hits) const;

 private:
  Scoring() = default;

  void lay_out_peaks();
  void model_scores(double typical_weight);

  void add_farm_hits(const Rows& slime, int64_t seed, Chunk chunk, const HitTest& wanted,
                     std::vector<Hit>& hits) const;

  Mask mask_;
  SpawnRange range_;
  std::vector<BlockWeights> weights_;
  std::vector<uint16_t> peak_weights_;
  std::vector<PeakRow> peak_rows_;  // The same, padded to whole vectors.
  Rows uneven_{};                   // The chunks that do not weigh the same for every block.
  int heaviest_ = 1;
  int64_t total_weight_ = 0;
  int sign_ = 1;

  // Above the lowest, a score is spread like this weight times a binomial count of the chunks that
  // help it, with these chances of each count or more.
  double density_ = 0;
  double typical_weight_ = 1;
  std::vector<double> tails_;
};

}  // namespace dowser::density
