#include <gtest/gtest.h>

#include <algorithm>
#include <numeric>
#include <random>

#include "core/base/limits.h"
#include "core/finders/density/farm.h"
#include "core/finders/density/plan.h"
#include "core/finders/density/sites.h"
#include "tests/support/expect.h"
#include "tests/worker/density/support.h"
#include "worker/density/cuda/sieve_tables.h"

namespace dowser::density {
namespace {

using dowser::test::refused;

TEST(Mask, HasTheChunksThatItsNameSays) {
  EXPECT_EQ(parse_mask("ring").chunk_count(), 192);
  EXPECT_EQ(parse_mask(" Disc").chunk_count(), 221);
  EXPECT_EQ(parse_mask("32X32").chunk_count(), 1024);
  EXPECT_EQ(parse_mask("7x3").bounds_at({10, 20}), (ChunkRect{10, 20, 17, 23}));
  EXPECT_EQ(name_of(parse_mask("07X3")), "7x3");
  EXPECT_FALSE(Mask::ring().covers({5, 5}, {5, 6}));
  EXPECT_TRUE(Mask::ring().covers({5, 5}, {6, 6}));
}

TEST(Mask, RefusesAnythingElse) {
  for (const char* text : {"", "circle", "7", "7x", "x3", "7x3x2", "1.5x2"}) {
    EXPECT_TRUE(refused([&] { parse_mask(text); }, "is not a mask")) << text;
  }
  for (const char* text : {"0x5", "5x33", "-1x4", "4294967297x1"}) {
    EXPECT_TRUE(refused([&] { parse_mask(text); }, "from 1 to 32")) << text;
  }
}

TEST(Farm, CountsBlocksBetweenTheTwoSpheres) {
  EXPECT_FALSE(SpawnRange{0}.holds(24, 0));
  EXPECT_TRUE(SpawnRange{1}.holds(24, 0));
  EXPECT_TRUE(SpawnRange{0}.holds(0, -128));
  EXPECT_FALSE(SpawnRange{1}.holds(0, -128));
  EXPECT_TRUE((SpawnRange{0, 44}.holds(44, 0)));
  EXPECT_FALSE((SpawnRange{0, 44}.holds(44, 1)));
  FieldReader slime(Field::slime(), 0);
  EXPECT_EQ(farm_blocks(slime, {246, 39}, {}), 5087);
  EXPECT_TRUE(refused([] { Scoring::farm({45, 44}); }, "--height"));
  EXPECT_TRUE(refused([] { Scoring::farm({0, 24}); }, "--range"));
  EXPECT_TRUE(refused([] { Scoring::farm({0, 129}); }, "--range"));
  EXPECT_EQ(Scoring::farm({128}).max_score(), 1);
  EXPECT_TRUE(refused([] { Scoring::farm({129}); }, "--height"));
  EXPECT_TRUE(refused([] { Scoring::farm({INT64_MIN}); }, "--height"));
}

TEST(Farm, WeighsEachChunkByItsBlocksInRange) {
  for (const SpawnRange range :
       {SpawnRange{0}, {23}, {111}, {0, 25}, {7, 25}, {10, 44}, {0, 113}}) {
    const Scoring shape = Scoring::farm(range);
    const ChunkRect bounds = shape.mask().bounds_at({0, 0});
    for (const int block : {0, 15, 77, 240, 255}) {
      int64_t total = 0;
      for (size_t cell = 0; cell < shape.weights().size(); ++cell) {
        const auto index = static_cast<int64_t>(cell);
        const Chunk chunk{bounds.x0 + index % bounds.width(), bounds.z0 + index / bounds.width()};
        const int blocks = blocks_in_range(chunk, {block / 16, block % 16}, range);
        ASSERT_EQ(shape.weights()[cell].of_block[block], blocks);
        if (shape.mask().covers({0, 0}, chunk)) total += blocks;
      }
      EXPECT_EQ(total, shape.max_score());
    }
  }
}

TEST(Farm, CountsTheSameBlocksOfAChunkAsOneByOne) {
  const Block stand{-29'999'993, 29'999'990};
  const ChunkRect near = chunks_touching(BlockRect{stand.x, stand.z, stand.x, stand.z}.grown(150));
  for (const SpawnRange range : {SpawnRange{0}, {-23}, {127}, {7, 25}}) {
    for (int64_t index = 0; index < near.width() * near.height(); ++index) {
      const Chunk chunk{near.x0 + index % near.width(), near.z0 + index / near.width()};
      const Block corner = low_corner(chunk);
      int blocks = 0;
      for (int block = 0; block < kChunkPositions; ++block) {
        blocks += range.holds(corner.x + block / 16 - stand.x, corner.z + block % 16 - stand.z);
      }
      ASSERT_EQ(blocks_in_range(chunk, stand, range), blocks) << range.height << " " << index;
    }
  }
}

TEST(Farm, HasPeakWeightsThatAddUpIn16Bits) {
  for (int64_t height = 0; height <= kDespawnRadiusBlocks; ++height) {
    const Scoring shape = Scoring::farm({height});
    EXPECT_LT(std::accumulate(shape.peak_weights().begin(), shape.peak_weights().end(), 0), 60'000);
  }
}

TEST(Farm, ScoresLandThatIsAllSlime) {
  Rows slime;
  slime.fill(UINT32_MAX);
  std::vector<SpawnRange> ranges;
  for (int64_t height = 0; height <= 128; ++height) ranges.push_back({height});
  for (int64_t outer = 25; outer < 128; ++outer) ranges.push_back({outer % 3 * 9, outer});
  for (const SpawnRange range : ranges) {
    const Scoring shape = Scoring::farm(range);
    std::vector<Hit> hits;
    shape.add_hits(slime, 0, {0, 0}, {Cutoff::at_score(shape.max_score()), kWorld}, hits);
    EXPECT_EQ(hits.size(), kChunkPositions) << range.height << " " << range.outer;
  }
}

TEST(Sites, AreBeatenByPositionsThatAreNoSitesThemselves) {
  // In this row, counts of 1 x 1 are slime chunks, and each loses ties to those on its left.
  const Task task{Field::slime(),
                  Scoring::cluster(Mask::rectangle(1, 1)),
                  {Area::of_chunks({0, 0}, {2000, 0}), Seeds::one(1)}};
  int32_t previous = -100;
  for (int32_t x = 0; x <= 2000; ++x) {
    if (!FieldReader(task.field, 1).is_set({x, 0})) continue;
    EXPECT_EQ(is_site(task, {1, x, 0, 1}), x - previous > 16) << x;
    previous = x;
  }
}

TEST(Sites, AreThoseThatNoPlainCountBeatsUnderAnyMask) {
  const ChunkRect area{-40, -9, 45, 50};
  FieldReader slime(Field::slime(), 7);
  for (const Mask& mask :
       {Mask::ring(), Mask::rectangle(32, 32), Mask::rectangle(1, 32), Mask::rectangle(32, 2)}) {
    for (const Scoring& scoring : {Scoring::cluster(mask), Scoring::cluster(mask).fewest()}) {
      const Area chunks = Area::of_chunks({area.x0, area.z0}, {area.x1 - 1, area.z1 - 1});
      const Task task{Field::slime(), scoring, {chunks, Seeds::one(7)}};
      std::vector<Hit> all;
      for (auto x = static_cast<int32_t>(area.x0); x < area.x1; ++x) {
        for (auto z = static_cast<int32_t>(area.z0); z < area.z1; ++z) {
          all.push_back({7, x, z, scoring.sign() * cluster_count(slime, mask, {x, z})});
        }
      }
      std::ranges::sort(all, outranks);
      for (auto hit = all.begin(); hit != all.end(); ++hit) {
        const bool is_beaten = std::any_of(all.begin(), hit, [&](const Hit& better) {
          return std::abs(better.x - hit->x) <= 16 && std::abs(better.z - hit->z) <= 16;
        });
        ASSERT_EQ(is_site(task, *hit), !is_beaten) << name_of(mask) << " " << record_of(*hit);
      }
    }
  }
}

TEST(Sites, ThatScoreLessThanTheHitsLieInTheGapsBetweenThem) {
  const Task task{Field::slime(), Scoring::farm({0}), {Area::world(), Seeds::list({3, 5, 9})}};
  const Piece piece{{-21, 7, 60, 48}, {1, 3}};
  const std::vector<Hit> hits = {{5, -336, 112}, {5, 175, 367}, {9, 176, 368}, {9, 959, 767}};
  const auto gaps = gaps_between(task, piece, hits, 1000).value_or(std::vector<Piece>());
  EXPECT_EQ(gaps.size(), 2 * 11 * 6 - (4 + 9 + 9 + 4));
  EXPECT_FALSE(gaps_between(task, piece, hits, gaps.size() - 1));
  for (const uint64_t index : {1, 2}) {
    for (int64_t cell = 0; cell < 81 * 41; ++cell) {
      const Chunk chunk{-21 + cell % 81, 7 + cell / 81};
      const Block low = low_corner(chunk);
      const BlockRect in_range_of_all{low.x + 15 - 256, low.z + 15 - 256, low.x + 257, low.z + 257};
      const bool beaten = std::any_of(hits.begin(), hits.end(), [&](const Hit& hit) {
        return hit.seed == task.scope.seeds.at(index) && in_range_of_all.contains({hit.x, hit.z});
      });
      EXPECT_TRUE(beaten || std::any_of(gaps.begin(), gaps.end(), [&](const Piece& gap) {
                    return gap.seeds.contains(index) && gap.chunks.contains(chunk);
                  }));
    }
  }
}

TEST(SieveTables, LeaveRoomForTheCornersThatTheRoundWindowSkips) {
  // (5, 5), (5, 6) and (6, 5) from the centre, or their mirror images.
  EXPECT_EQ(gpu::SieveTables(Scoring::cluster(Mask::ring())).window_needed(54), 51);
  EXPECT_EQ(gpu::SieveTables(Scoring::cluster(Mask::disc())).window_needed(2), 0);
  EXPECT_EQ(gpu::SieveTables(Scoring::cluster(Mask::rectangle(17, 17))).window_needed(54), 54);
}

int times_held(const std::vector<Footprint>& footprints, Chunk chunk, uint64_t seed_index) {
  return static_cast<int>(
      std::count_if(footprints.begin(), footprints.end(), [&](const auto& part) {
        return part.blocks.contains(low_corner(chunk)) && part.seeds.contains(seed_index);
      }));
}

TEST(ZoneLayout, PutsEveryChunkOfEverySeedInOneUnit) {
  const Area largest =
      Area::of_chunks({-kMaxCoordinate, -kMaxCoordinate}, {kMaxCoordinate, kMaxCoordinate});
  const std::vector<Scope> scopes = {
      {Area::world(), Seeds::one(1)},
      {largest, Seeds::list({-7, 3, 4})},
      {Area::of_tiles({5, 9'000'000}), Seeds::range(0, 5)},
      {Area::of_chunks({-3, 9}, {262'140, 9}), Seeds::one(1)},
      {Area::of_chunks({-100, -100}, {99, 99}), Seeds::range(-300'000, 20'000'000)},
      {Area::of_chunks({0, 0}, {9000, 3}), Seeds::range(INT64_MIN, INT64_MIN / 16 * 15)}};
  std::mt19937_64 random(1);
  for (const Scope& scope : scopes) {
    for (const auto& [edition, grain] : {std::pair{Edition::kJava, Grain::kCoarse},
                                         {Edition::kBedrock, Grain::kCoarse},
                                         {Edition::kJava, Grain::kFine}}) {
      if (edition == Edition::kBedrock && scope.seeds.count() > 1) continue;
      const DensityPlan plan({Field::slime(edition), Scoring::cluster(Mask::ring()), scope}, grain);
      const ZoneLayout layout(plan.task(), grain);
      const uint64_t units = plan.unit_count();
      const double work = scope.area.block_count() / 256 * static_cast<double>(scope.seeds.count());
      EXPECT_NEAR(plan.work_in({0, units}), work, work * 1e-12);

      const std::vector<ChunkRect> rects = scope.area.chunk_rects();
      for (int trial = 0; trial < 40; ++trial) {
        const auto along = [&](uint64_t length) {
          return random() % 4 == 0 ? (length - 1) * (random() % 2) : random() % length;
        };
        const ChunkRect& rect = rects[random() % rects.size()];
        const Chunk chunk{rect.x0 + static_cast<int64_t>(along(rect.width())),
                          rect.z0 + static_cast<int64_t>(along(rect.height()))};
        const uint64_t seed_index = along(scope.seeds.count());
        const uint64_t unit = layout.unit_of(chunk, seed_index).value_or(units);
        ASSERT_LT(unit, units);
        EXPECT_LE(plan.work_in({unit, unit + 1}), grain == Grain::kFine ? 0x1p18 : 1.4e8);

        const Interval around{unit - std::min(unit, random() % 99'999),
                              std::min(units, unit + 1 + random() % 99'999)};
        EXPECT_EQ(times_held(plan.footprint({unit, unit + 1}), chunk, seed_index), 1);
        EXPECT_EQ(times_held(plan.footprint(around), chunk, seed_index), 1);
        double pieces_work = 0;
        for (const Piece& piece : plan.pieces(around)) pieces_work += piece.chunk_count();
        EXPECT_DOUBLE_EQ(plan.work_in(around), pieces_work);
      }
    }
  }
}

// Half-finished jobs in databases depend on these numbers.
TEST(ZoneLayout, NumbersUnitsAsItAlwaysHas) {
  const Scoring ring = Scoring::cluster(Mask::ring());
  const ZoneLayout world({Field::slime(), ring, {Area::world(), Seeds::one(0)}});
  EXPECT_EQ(world.unit_count(), (157 + 100) * (157 + 356));
  EXPECT_EQ(world.unit_of({-1'875'000 + 131'072 + 512, -1'875'000 + 262'144 + 512}, 0), 158);
  const ZoneLayout seeds(
      {Field::slime(),
       ring,
       {Area::of_chunks({0, 0}, {199, 199}), Seeds::range(0, 64 * 131'072 + 5)}});
  EXPECT_EQ(seeds.unit_count(), 131'072 + 5);
  EXPECT_EQ(seeds.unit_of({0, 0}, 3 * 131'072 + 9), 9);
}

TEST(DensityPlan, HasSmallUnitsOnlyForAListThatWantsMostOfALargeOne) {
  const auto grain_of = [](const Area& area, const Ranking& ranking, bool overlapping = false) {
    return best_grain(
        {Field::slime(), Scoring::farm({0}), {area, Seeds::one(1), ranking}, overlapping});
  };
  EXPECT_EQ(grain_of(Area::world(), {100'000}), Grain::kFine);
  EXPECT_EQ(grain_of(Area::world(), {kMaxRecords, 0}), Grain::kFine);
  EXPECT_EQ(grain_of(Area::around({}, 5000), {kMaxRecords, 0}, true), Grain::kFine);
  EXPECT_EQ(grain_of(Area::world(), {1000}), Grain::kCoarse);
  EXPECT_EQ(grain_of(Area::world(), {kMaxRecords, 11'000}), Grain::kCoarse);
  EXPECT_EQ(grain_of(Area::around({}, 5000), {kMaxRecords, 0}), Grain::kCoarse);
}

TEST(DensityPlan, TellsTrueRecordsFromAnyOthers) {
  const DensityPlan plan({Field::slime(),
                          Scoring::farm({0}),
                          {Area::of_blocks({-3000, -2500}, {-1471, 2499}), Seeds::one(8675309)}});
  const Record best{9430, 8675309, -1471, -1050};
  EXPECT_EQ(plan.verify(best), Verdict::kTrue);
  FieldReader slime(Field::slime(), best.seed);
  const int64_t outside_score = farm_blocks(slime, {-1470, -1050}, {});
  for (const Record& record : std::vector<Record>{{9431, best.seed, best.x, best.z},
                                                  {9430, 1, best.x, best.z},
                                                  {9430, best.seed, best.x, best.z, 1},
                                                  {9430, best.seed, best.x, best.z, 0, 1},
                                                  {9430, best.seed, best.x, best.z, 0, 0, "{}"},
                                                  {outside_score, best.seed, -1470, -1050},
                                                  {0, best.seed, INT64_MAX, INT64_MIN}}) {
    EXPECT_EQ(plan.verify(record), Verdict::kFalse) << record;
  }
  const DensityPlan cluster(
      {Field::slime(), Scoring::cluster(Mask::disc()), {Area::world(), Seeds::one(123456789)}});
  EXPECT_EQ(cluster.verify({60, 123456789, 912696, -592827}), Verdict::kTrue);
  EXPECT_EQ(cluster.verify({61, 123456789, 912696, -592827}), Verdict::kFalse);
  EXPECT_FALSE(cluster.unit_of({0, 123456789, INT64_MAX, INT64_MAX}));
  EXPECT_FALSE(cluster.unit_of({0, 123456789, 0, 1'875'000}));
}

TEST(DensityVerify, ATrueCountBesideABetterOneIsNoSite) {
  for (const Scoring& shape : {Scoring::cluster(Mask::disc()), Scoring::farm({0})}) {
    Task task{Field::slime(), shape, {Area::of_blocks({0, 0}, {47, 47}), Seeds::one(7)}};
    const std::vector<Record> sites = test::plain_records(task, 0, 2);
    ASSERT_EQ(sites.size(), 1U);
    const int64_t x = sites[0].x == 0 ? 1 : 0;
    const Record beside{test::plain_score(task, 7, x, 0), 7, x, 0};
    EXPECT_EQ(DensityPlan(task).verify(sites[0]), Verdict::kTrue);
    EXPECT_EQ(DensityPlan(task).verify(beside), Verdict::kFalse);
    task.overlapping = true;
    EXPECT_EQ(DensityPlan(task).verify(beside), Verdict::kTrue);
  }
}

}  // namespace
}  // namespace dowser::density
