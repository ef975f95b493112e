#include <gtest/gtest.h>

#include <random>
#include <tuple>
#include <vector>

#include "core/base/limits.h"
#include "core/finders/clump/clump_plan.h"
#include "core/world/bedrock/chunk_rules.h"
#include "core/world/bedrock/lattice.h"
#include "worker/clump/copy_table.h"
#include "worker/clump/finder.h"

namespace dowser::clump {
namespace {

using bedrock::Era;

ClumpPlan plan_of(const Area& area, const Field& field = {}, uint64_t batch_tiles = 0) {
  const Search search{field, {area, {}, {}}, batch_tiles};
  return {search, best_layout(search)};
}

TEST(ClumpPlan, VerifiesARecordAndNothingLikeIt) {
  const ClumpPlan plan = plan_of(Area::world());
  const Record record{64, 0, 21783512, -800011};
  EXPECT_EQ(plan.verify(record), Verdict::kTrue);
  for (const Record& wrong :
       {Record{63, 0, record.x, record.z}, Record{64, 1, record.x, record.z},
        Record{64, 0, 21783518, -800015}, Record{0, 0, record.x - 1, record.z},
        Record{64, 0, record.x, record.z, 1}, Record{64, 0, record.x, record.z, 0, 1},
        Record{64, 0, record.x, record.z, 0, 0, "{}"}, Record{53, 0, -25234273, 23938673},
        Record{64, 0, record.x + (int64_t{1} << 32), record.z},
        Record{1, 0, INT64_MIN, INT64_MAX}}) {
    EXPECT_EQ(plan.verify(wrong), Verdict::kFalse) << wrong.score << " at " << wrong.x;
  }
  EXPECT_EQ(plan_of(Area::of_tiles({0, 9})).verify(record), Verdict::kFalse);
}

TEST(ClumpPlan, BatchesCloseInOrder) {
  const ClumpPlan plan = plan_of(Area::of_tiles({1, 9}), {}, 4);
  EXPECT_EQ(plan.first_open_batch(2), 0);
  EXPECT_EQ(plan.first_open_batch(3), 1);
  EXPECT_EQ(plan.first_open_batch(7), 2);
  EXPECT_EQ(plan.first_open_batch(8), 3);
  EXPECT_EQ(plan.verify({33, 0, -3853, 15923, 0, 1}), Verdict::kTrue);
  EXPECT_EQ(plan.verify({33, 0, -3853, 15923, 0, 0}), Verdict::kFalse);
}

// Jobs in databases depend on these.
TEST(ClumpPlan, LayoutsKeepTheirNumbering) {
  const Record record{64, 0, 21783512, -800011};
  const ClumpPlan world = plan_of(Area::world());
  EXPECT_EQ(world.unit_count(), 914212);
  EXPECT_EQ(world.unit_of(record).value_or(0), 204717);
  const ClumpPlan ring({{}, {Area::of_tiles({28'000'000, 29'000'000}), {}, {}}}, Layout::kBands);
  EXPECT_EQ(ring.unit_count(), 35152);
  EXPECT_EQ(ring.unit_of(record).value_or(0), 30981);
}

TEST(ClumpPlan, TakesFewFarCopiesOnlyWhereTheirTableServes) {
  const auto layout_of = [](uint64_t tiles, const Ranking& ranking) {
    return best_layout({{}, {Area::of_tiles({0, tiles}), {}, ranking}});
  };
  EXPECT_EQ(layout_of(600'000, {10}), Layout::kBands);
  EXPECT_EQ(layout_of(650'000, {10}), Layout::kFewCopies);
  EXPECT_EQ(layout_of(2'000'000, {kMaxRecords, 37}), Layout::kFewCopies);
  EXPECT_EQ(layout_of(2'000'000, {100'000}), Layout::kBands);
  EXPECT_EQ(layout_of(3'000'000, {10}), Layout::kCopies);

  const Area area = Area::of_tiles({28'000'000, 30'000'000});
  const ClumpPlan plan({{}, {area, {}, {10}}}, Layout::kFewCopies);
  EXPECT_DOUBLE_EQ(plan.work_in({0, plan.unit_count()}), area.block_count());
  EXPECT_EQ(plan.verify({64, 0, 21783512, -800011}), Verdict::kTrue);
}

TEST(ClumpPlan, HasSmallUnitsOnlyForAListThatOneLargeUnitWouldFill) {
  const auto layout_of = [](const Area& area, const Ranking& ranking) {
    return best_layout({{}, {area, {}, ranking}});
  };
  EXPECT_EQ(layout_of(Area::world(), {kMaxRecords, 1}), Layout::kFineCopies);
  EXPECT_EQ(layout_of(Area::of_tiles({0, 100}), {kMaxRecords}), Layout::kFineBands);
  EXPECT_EQ(layout_of(Area::world(), {kMaxRecords, 30}), Layout::kCopies);
  EXPECT_EQ(layout_of(Area::world(), {10'000}), Layout::kCopies);
  EXPECT_EQ(layout_of(Area::around({}, 500), {kMaxRecords, 1}), Layout::kBands);

  // A job that began in large units goes on in them.
  EXPECT_EQ(ClumpPlan({{}, {Area::world(), {}, {kMaxRecords, 1}}}, Layout::kCopies).unit_count(),
            914212);
}

TEST(ClumpPlan, UnitsMakeUpTheAreaAndOneWindowOwnsEachPosition) {
  std::mt19937_64 random(1);
  const Area ring = Area::of_tiles({9'000'000, 30'000'000});
  const Area thin_ring = Area::of_tiles({28'000'000, 29'000'000});
  const Area box = Area::of_blocks({-70'001, 5}, {33'333, 99'999});
  for (const auto& [area, field, layout] : {std::tuple{Area::world(), Field{}, Layout::kCopies},
                                            {ring, Field{}, Layout::kCopies},
                                            {ring, Field{}, Layout::kFineCopies},
                                            {thin_ring, Field{}, Layout::kFewCopies},
                                            {box, Field{}, Layout::kBands},
                                            {box, Field{}, Layout::kFineBands},
                                            {box, Field{Layer::kNetherRoof}, Layout::kBands}}) {
    const ClumpPlan plan({field, {area, {}, {}}}, layout);
    const uint64_t middle = random() % (plan.unit_count() - 1) + 1;
    EXPECT_DOUBLE_EQ(plan.work_in({0, middle}) + plan.work_in({middle, plan.unit_count()}),
                     area.block_count());

    for (int round = 0; round < 60; ++round) {
      // Every third position is a corner of the area.
      const BlockRect& rect = area.block_rects()[random() % area.block_rects().size()];
      const auto pick = [&](int64_t first, int64_t length) {
        const auto any = static_cast<int64_t>(random() % static_cast<uint64_t>(length));
        return first + (round % 3 == 0 ? any % 2 * (length - 1) : any);
      };
      const Cell cell{pick(rect.x0, rect.width()), pick(rect.z0, rect.height())};
      const uint64_t unit = plan.unit_of({1, 0, cell.x, cell.z}).value_or(plan.unit_count());
      ASSERT_LT(unit, plan.unit_count());
      int footprints = 0;
      for (const Footprint& part : plan.footprint({unit, unit + 1})) {
        footprints += part.blocks.contains({cell.x, cell.z}) ? 1 : 0;
      }
      int owners = 0;
      const Interval around =
          Interval{unit - std::min<uint64_t>(unit, 1), unit + 2}.clipped({0, plan.unit_count()});
      make_bundles(plan, around, round % 2 == 0, [&](const Bundle& bundle) {
        for (int i = 0; i < bundle.window_count; ++i)
          owners += bundle.owned(i).contains(cell) ? 1 : 0;
      });
      ASSERT_EQ(footprints, 1) << cell.x << ", " << cell.z;
      ASSERT_EQ(owners, 1) << cell.x << ", " << cell.z;
    }
  }
}

uint32_t bin_of(uint32_t phase, uint32_t bins) { return bin_address(phase, bins, 1, 0); }

// The GPU's table, with the numbers of bins that Turing, Ada and Hopper have room for.
TEST(CopyTable, HoldsEveryCopysBedrockAndLittleMore) {
  const bedrock::Schedule schedule = bedrock::schedule_of(Field());
  const bedrock::ColumnJumps jumps = bedrock::column_jumps(schedule);
  const RowWalk::Factors factors = RowWalk::Factors::of(schedule);
  const ClumpPlan plan = plan_of(Area::world());
  for (const uint32_t bins : {56, 90, 218}) {
    int set = 0;
    int extra = 0;
    make_bundles(
        plan, {1000 * bins, 1000 * bins + 1}, /*wants_far_copies=*/true, [&](const Bundle& bundle) {
          for (int32_t x = 0; x < 160; x += 16) {
            RowWalk walk(jumps.data(), bedrock::start_state(bundle.chunk_at(0, x, 0)));
            for (int column = 0; column < 256; ++column) {
              const uint32_t bin = bin_of(walk.phase(factors, column % 16), bins);
              if (column % 16 == 15) walk.next_row(factors);
              for (int copy = 0; copy < bundle.window_count; ++copy) {
                const uint64_t start = bedrock::start_state(bundle.chunk_at(copy, x, 0));
                const bool is_set = jumps[column].phase(start) <= bedrock::kLastBedrockPhase;
                const bool listed =
                    bin_may_hold(bin, bins, bundle.seed_offset(copy) * jumps[column].slope());
                ASSERT_TRUE(listed || !is_set);
                set += is_set ? 1 : 0;
                extra += listed && !is_set ? 1 : 0;
              }
            }
          }
        });
    ASSERT_GT(set, 1000);
    EXPECT_LT(extra, 7.0 * set / bins);
  }
}

TEST(CopyTable, EachPhaseLiesInItsBinsSpan) {
  for (const uint32_t bins : {56U, 218U, kMostBins}) {
    for (uint32_t top_half = 0; top_half < (1U << 16); ++top_half) {
      for (const uint32_t phase : {top_half << 16, top_half << 16 | 0xFFFF}) {
        const uint32_t bin = bin_of(phase, bins);
        ASSERT_LT(bin, bins);
        ASSERT_EQ(bin_address(phase, bins, 1028, 77), 77 + 1028 * bin);

        // Shifts under which the phase is the last of bedrock's, and the first.
        ASSERT_TRUE(bin_may_hold(bin, bins, bedrock::kLastBedrockPhase - phase));
        ASSERT_TRUE(bin_may_hold(bin, bins, 0 - phase));
      }
    }
  }
}

}  // namespace
}  // namespace dowser::clump
