// The SIMD sums that score a chunk and bound a neighbourhood, against plain ones.

#include <gtest/gtest.h>

#include <algorithm>
#include <random>
#include <vector>

#include "core/finders/density/simd/neighbourhood.h"
#include "core/world/field_reader.h"
#include "tests/support/instruction_sets.h"

namespace dowser::density {
namespace {

using dowser::test::on_each_instruction_set;

std::vector<Scoring> scorings_of_every_shape() {
  std::vector<Scoring> scorings;
  for (const Scoring& most :
       {Scoring::cluster(Mask::ring()), Scoring::cluster(Mask::rectangle(32, 32)),
        Scoring::cluster(Mask::rectangle(1, 1)), Scoring::cluster(Mask::rectangle(31, 2)),
        Scoring::farm({0}), Scoring::farm({100}), Scoring::farm({3, 30})}) {
    scorings.insert(scorings.end(), {most, most.fewest()});
  }
  return scorings;
}

// The signed sum of `weight(cell)` over the slime chunks in the mask's bounds.
template <class Weight>
int32_t plain_sum(const Scoring& scoring, const Rows& slime, const Weight& weight) {
  const Mask& mask = scoring.mask();
  int32_t sum = 0;
  for (int cell = 0; cell < mask.width * mask.height; ++cell) {
    if ((slime[cell / mask.width] >> cell % mask.width & 1) != 0) sum += weight(cell);
  }
  return scoring.sign() * sum;
}

int32_t plain_bound(const Scoring& scoring, const Rows& slime) {
  return plain_sum(scoring, slime, [&](int cell) { return scoring.peak_weights()[cell]; });
}

std::vector<Hit> plain_hits_of_first_chunk(const Scoring& scoring, const Rows& slime) {
  if (!scoring.is_farm()) return {{0, 0, 0, plain_bound(scoring, slime)}};
  std::vector<Hit> hits;
  for (int block = 0; block < kChunkPositions; ++block) {
    const auto weight = [&](int cell) { return scoring.weights()[cell].of_block[block]; };
    hits.push_back({0, block / 16, block % 16, plain_sum(scoring, slime, weight)});
  }
  return hits;
}

TEST(BlockSums, ScoreAChunkAsAPlainSumDoes) {
  std::mt19937 random(5);
  for (const Scoring& scoring : scorings_of_every_shape()) {
    // From all slime, which gives the highest sums, to a sixteenth.
    for (int halvings = 0; halvings <= 4; ++halvings) {
      Rows slime;
      for (uint32_t& row : slime) {
        row = UINT32_MAX;
        for (int i = 0; i < halvings; ++i) row &= random();
      }
      const std::vector<Hit> all = plain_hits_of_first_chunk(scoring, slime);
      const Hit best = std::ranges::min(all, outranks);
      on_each_instruction_set(Backend::kCpu, [&] {
        const auto hits_for = [&](const Cutoff& cutoff, bool chunk_best) {
          std::vector<Hit> hits;
          scoring.add_hits(slime, 0, {0, 0}, {cutoff, kWorld, chunk_best}, hits);
          return hits;
        };
        EXPECT_EQ(hits_for(Cutoff::none(), false), all);
        EXPECT_EQ(hits_for(Cutoff::at_score(best.score), true), std::vector{best});
        EXPECT_TRUE(hits_for(Cutoff::at_score(best.score + 1), true).empty());
      });
    }
  }
}

Rows plain_slime(FieldReader& reader, const ChunkRect& bounds) {
  Rows slime{};
  for (int64_t z = bounds.z0; z < bounds.z1; ++z) {
    for (int64_t x = bounds.x0; x < bounds.x1; ++x) {
      if (reader.is_set({x, z})) slime[z - bounds.z0] |= 1U << (x - bounds.x0);
    }
  }
  return slime;
}

void expect_plain_neighbourhood(const Field& field, const Scoring& scoring,
                                const ChunkRect& positions) {
  constexpr int64_t kSeed = -77;
  FieldReader reader(field, kSeed);
  const auto position = [&](int64_t index) {
    return Chunk{positions.x0 + index % positions.width(),
                 positions.z0 + index / positions.width()};
  };
  std::vector<int32_t> bounds;
  for (int64_t index = 0; index < positions.width() * positions.height(); ++index) {
    const ChunkRect under_mask = scoring.mask().bounds_at(position(index));
    bounds.push_back(plain_bound(scoring, plain_slime(reader, under_mask)));
  }
  const auto [least, most] = std::ranges::minmax(bounds);

  on_each_instruction_set(Backend::kCpu, [&, least = least, most = most] {
    const Neighbourhood near(field, kSeed, scoring, positions);
    for (size_t index = 0; index < bounds.size(); ++index) {
      ASSERT_EQ(plain_bound(scoring, near.slime_around(position(index))), bounds[index]);
    }
    for (const int32_t score : {INT32_MIN, -1, 0, 1, least, least + 1, bounds.back(),
                                bounds.back() + 1, most, most + 1, INT32_MAX}) {
      Neighbourhood::PositionBits expected{};
      for (size_t index = 0; index < bounds.size(); ++index) {
        if (bounds[index] < score) continue;
        expected[index / positions.width()] |= uint64_t{1} << index % positions.width();
      }
      EXPECT_EQ(near.may_reach(score), expected) << name_of(scoring.mask()) << " " << score;
    }
  });
}

TEST(Neighbourhood, BoundsEachPositionAsAPlainSumDoes) {
  for (const Scoring& scoring : scorings_of_every_shape()) {
    for (const ChunkRect& positions :
         {ChunkRect{-20, -9, 13, 24}, {1'874'000, 5, 1'874'001, 22}, {7, -40, 24, -39}}) {
      expect_plain_neighbourhood(Field::slime(), scoring, positions);
    }
  }
}

TEST(Neighbourhood, ReadsBedrockEdition) {
  expect_plain_neighbourhood(Field::slime(Edition::kBedrock), Scoring::farm({0}),
                             {-20, -9, 13, 24});
}

}  // namespace
}  // namespace dowser::density
