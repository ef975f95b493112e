#include <algorithm>
#include <utility>
#include <vector>

#include "core/base/limits.h"
#include "core/finders/clump/drawing.h"
#include "core/finders/clump/measure.h"
#include "core/finders/clump/plain_search.h"
#include "core/finders/clump/prison.h"
#include "core/job/spiral.h"
#include "core/job/top_records.h"
#include "tests/support/engine_test.h"
#include "tests/support/fields.h"
#include "tests/support/instruction_sets.h"
#include "tests/support/sparse_filter.h"
#include "worker/clump/engines.h"

namespace dowser::clump {
namespace {

using bedrock::Era;
using Records = std::vector<Record>;

const Field kQuickColumns{Layer::kOverworld, Era::k1_14To1_17};
const Record kWorldRecord{64, 0, 21783512, -800011};

Search search_of(const Field& field, const CellRect& cells, Seeds seeds = {}) {
  return {field, {test::area_of_cells(field, cells), std::move(seeds), {}}};
}

Records within(Records records, const CellRect& cells) {
  std::erase_if(records, [&](const Record& record) {
    return !cells.contains({record.x, record.z});
  });
  return records;
}

Records plain_top(const Search& search, const CellRect& cells, int64_t least_size, size_t keep) {
  TopRecords top(keep, Cutoff::none());
  for (uint64_t i = 0; i < search.scope.seeds.count(); ++i) {
    top.add(plain_search(search.field, search.scope.seeds.at(i), cells, least_size));
  }
  return std::move(top).take();
}

// Lets the host do all that it does beside a GPU, with a CPU's sweep in the GPU's place.
class DistantSweeper final : public Sweeper {
 public:
  explicit DistantSweeper(const ClumpPlan& plan)
      : inner_(make_cpu_sweeper(plan, pool_, kDefaultCapacity)) {}

  std::optional<std::vector<Candidate>> sweep(std::span<const Bundle> bundles, uint32_t least_size,
                                              Monitor& monitor) override {
    return inner_->sweep(bundles, least_size, monitor);
  }

  double speed_up() const override { return 2e-6; }  // So that a step takes several sweeps.

 private:
  ThreadPool pool_{2};
  std::unique_ptr<Sweeper> inner_;
};

class ClumpFinder : public test::EngineTest {
 protected:
  // A GPU gets through so many times more.
  int64_t scaled(int64_t on_cpu, int64_t on_gpu) const {
    return GetParam() == Backend::kCpu ? on_cpu : on_gpu;
  }

  Seeds any_seed(const Field& field) {
    return field.seeded() ? Seeds::one(static_cast<int64_t>(random()())) : Seeds();
  }

  CellRect any_rect(int64_t width, int64_t height) {
    const int64_t reach = pick(0, 1) == 0 ? 300 : kMaxCoordinate - std::max(width, height);
    const Cell corner{pick(-reach, reach), pick(-reach, reach)};
    return {corner.x, corner.z, corner.x + width, corner.z + height};
  }

  Records in_steps(const ClumpPlan& plan, int64_t least_size, size_t keep = kMaxRecords,
                   const EngineMakers& makers = clump_engines()) {
    const auto engine = device().make_engine(plan, makers);
    return search_in_steps(*engine, plan, Cutoff::at_score(least_size), keep).records;
  }

  Records in_units(const ClumpPlan& plan, Interval units, int64_t least_size) {
    Monitor monitor;
    const Step step{units, Cutoff::at_score(least_size), kMaxRecords};
    return device().make_engine(plan, clump_engines())->search(step, monitor).records;
  }

  Records at_once(const Search& search, int64_t least_size) {
    const ClumpPlan plan(search, Layout::kBands);
    return in_units(plan, {0, plan.unit_count()}, least_size);
  }
};

TEST_P(ClumpFinder, MatchesThePlainSearchOnEveryFieldAcrossUnitEdges) {
  for (const Field& field : test::all_fields()) {
    const bool slow = field.row().dear || field.row().era == Era::kTo1_12;
    for (const int64_t least_size : {1, 2, 4, 7, 11, 16}) {
      const CellRect cells = any_rect(pick(1, 600), pick(1, slow ? 100 : 500));
      const Search search = search_of(field, cells, any_seed(field));
      const ClumpPlan plan(search, BandShape{16 * pick(4, 40), 16 * pick(2, 30), pick(1, 3), 16});
      const auto keep = static_cast<size_t>(pick(0, 1) == 0 ? pick(1, 30) : kMaxRecords);
      ASSERT_EQ(in_steps(plan, least_size, keep), plain_top(search, cells, least_size, keep))
          << test::name_of(field) << " in " << search.scope.area.describe() << " from "
          << least_size;
    }
  }
}

TEST_P(ClumpFinder, MatchesThePlainSearchOnEachInstructionSet) {
  for (const Field& field : test::all_fields()) {
    const CellRect cells = any_rect(150, 130);
    const Search search = search_of(field, cells, any_seed(field));
    const int64_t least_size = field.density() < 0.15 ? 4 : 7;
    const Records expected = plain_top(search, cells, least_size, kMaxRecords);
    test::on_each_instruction_set(GetParam(), [&] {
      EXPECT_EQ(at_once(search, least_size), expected) << test::name_of(field);
    });
  }
  test::on_each_instruction_set(GetParam(), [&] {
    const CellRect around = CellRect{21783512, -800011, 21783513, -800010}.grown(1500);
    EXPECT_EQ(at_once(search_of({}, around), 46), Records{kWorldRecord});
  });
}

TEST_P(ClumpFinder, MatchesThePlainSearchInThinAreasAndAtTheLimits) {
  constexpr int64_t kEdge = kMaxCoordinate;
  for (const Field& field : test::all_fields()) {
    for (const CellRect& cells :
         {CellRect{kEdge - 40, kEdge - 40, kEdge + 1, kEdge + 1},
          CellRect{-kEdge, -kEdge, 40 - kEdge, 40 - kEdge}, any_rect(1, 2500), any_rect(1100, 1)}) {
      const Search search = search_of(field, cells, any_seed(field));
      ASSERT_EQ(at_once(search, 1), plain_top(search, cells, 1, kMaxRecords))
          << test::name_of(field) << " in " << search.scope.area.describe();
    }
  }
}

// The area is large enough for several windows to a word, and far too large to search plainly.
TEST_P(ClumpFinder, MatchesThePlainSearchInSamplesOfALargeArea) {
  for (const Field& field : test::bedrock_fields()) {
    const bool by_lattice = draws_copies(field);
    if (GetParam() == Backend::kCpu && field.layer() == Layer::kNetherFloor) continue;
    const int64_t side = by_lattice ? scaled(7000, 40'000) : scaled(2000, 20'000);
    const CellRect cells = any_rect(side + pick(0, 99), side + pick(0, 99));
    const Search search = search_of(field, cells, any_seed(field));
    const int64_t least_size = field.era() == Era::k1_13 ? 16 : 13;
    const Records found = at_once(search, least_size);
    for (int sample = 0; sample < (field.era() == Era::kTo1_12 ? 1 : 4); ++sample) {
      const Cell corner{pick(cells.x0, cells.x1), pick(cells.z0, cells.z1)};
      const CellRect part =
          CellRect{corner.x, corner.z, corner.x, corner.z}.grown(300).clipped(cells);
      ASSERT_EQ(within(found, part), plain_top(search, part, least_size, kMaxRecords))
          << test::name_of(field) << " in " << search.scope.area.describe();
    }
  }
}

// Each number of steps is another path through the sweep, but a list is just the head of a longer.
TEST_P(ClumpFinder, MatchesThePlainSearchFromBedrockEditionsTable) {
  if (GetParam() == Backend::kCpu) GTEST_SKIP() << "only a GPU has the table";
  const CellRect cells = CellRect{0, 0, pick(1, 99), pick(1, 99)}.grown(40'000);
  const Search search = search_of(Field::slime(Edition::kBedrock), cells);
  const Records found = at_once(search, 9);
  for (const Cell centre :
       {Cell{}, {cells.x0, cells.z0}, {cells.x1, cells.z1}, {12'345, -32'768}}) {
    const CellRect part =
        CellRect{centre.x, centre.z, centre.x, centre.z}.grown(700).clipped(cells);
    const Records expected = plain_top(search, part, 9, kMaxRecords);
    ASSERT_FALSE(expected.empty());
    ASSERT_EQ(within(found, part), expected);
  }
}

TEST_P(ClumpFinder, HigherCutoffsGiveTheHeadOfTheList) {
  for (const Field& field : test::bedrock_fields()) {
    if (GetParam() == Backend::kCpu && field.era() != Era::k1_13) continue;
    const int64_t side = scaled(6000, drawing_of(field) == Drawing::kChunkWalks ? 50'000 : 200'000);
    const Search search = search_of(field, any_rect(side, side), any_seed(field));
    Records expected = at_once(search, scaled(21, 28));
    ASSERT_FALSE(expected.empty());
    for (const int64_t least_size : {29, 37, 46, 56}) {
      std::erase_if(expected, [&](const Record& record) { return record.score < least_size; });
      ASSERT_EQ(at_once(search, least_size), expected) << test::name_of(field) << " " << least_size;
    }
  }
}

TEST_P(ClumpFinder, FindsLargeClumpsOnTheEdgesOfStrips) {
  const std::vector<std::pair<Field, Record>> known{
      {{}, kWorldRecord},
      {Field(Layer::kNetherRoof, Era::kFrom1_18), {53, 8675309, -165661, -97603}}};
  for (const auto& [field, record] : known) {
    for (const int64_t strip_width : {248, 496}) {
      for (int64_t before = strip_width - 20; before < strip_width + 4; ++before) {
        const CellRect cells{record.x - before, record.z - pick(0, 140), record.x + pick(1, 30),
                             record.z + pick(1, 140)};
        const Seeds seeds = field.seeded() ? Seeds::one(record.seed) : Seeds();
        ASSERT_EQ(at_once(search_of(field, cells, seeds), pick(37, record.score)), Records{record});
      }
    }
  }
}

TEST_P(ClumpFinder, MatchesThePlainSearchAroundRetries) {
  for (const Field& field : test::all_fields()) {
    if (field.seeded() || field.is_slime()) continue;
    for (int round = 0; round < 6; ++round) {
      const int64_t last = drawing_of(field) == Drawing::kChunkWalks
                               ? bedrock::kOldNetherLastStep
                               : bedrock::schedule_of(field).last_step();
      const Block corner =
          low_corner(test::chunk_with_retry_at(pick(last * 2 / 3, last) - (round % 2) * last / 3,
                                               static_cast<uint64_t>(pick(0, 99'999))));
      // The chunk lies in the area, on its edge, or just outside it.
      const Cell low{corner.x + pick(-40, 18), corner.z + pick(-40, 18)};
      const CellRect cells{low.x, low.z, low.x + pick(30, 70), low.z + pick(30, 70)};
      const Search search = search_of(field, cells);
      const int64_t least_size = pick(1, 5);
      ASSERT_EQ(in_steps(ClumpPlan(search, BandShape{32, 16, 2, 16}), least_size),
                plain_top(search, cells, least_size, kMaxRecords))
          << test::name_of(field) << " in " << search.scope.area.describe();
    }
  }
}

TEST_P(ClumpFinder, RetriesMakeOneLargeClumpAndBreakAnother) {
  const Record made{45, 0, 2076904, 20017893};
  const Record broken{37, 0, -25234270, 23938673};  // Without its retry, 53 at (-25234273, ...).
  for (const Record& record : {made, broken}) {
    const CellRect around = CellRect{record.x, record.z, record.x, record.z}.grown(5000);
    EXPECT_EQ(within(at_once(search_of({}, around), 37), around.grown(-4950)), Records{record});
  }
}

TEST_P(ClumpFinder, LosesNothingWhenTheCandidateBufferOverflows) {
  for (const Field& field : {kQuickColumns, Field{Layer::kOverworld, Era::kFrom1_18}}) {
    const CellRect cells = any_rect(300, 120);
    const Search search = search_of(field, cells, field.seeded() ? Seeds::range(-2, 2) : Seeds());
    const Records expected = plain_top(search, cells, 1, kMaxRecords);
    ASSERT_GT(expected.size(), 4000);
    EXPECT_EQ(
        in_steps(ClumpPlan(search, Layout::kBands), 1, kMaxRecords, engines_with_capacity<256>()),
        expected);
  }
}

TEST_P(ClumpFinder, RanksAcrossSeeds) {
  for (const Field& field : test::all_fields()) {
    if (!field.seeded()) continue;
    for (const int64_t seed_count : {3, 20, 75}) {
      const CellRect cells = any_rect(pick(1, 90), pick(1, 150));
      const int64_t first = pick(-50, 0);
      const Search search = search_of(field, cells, Seeds::range(first, first + seed_count));
      const ClumpPlan plan(search, BandShape{64, 128, 2, 16, static_cast<uint64_t>(pick(1, 40))});
      const auto keep = static_cast<size_t>(pick(1, 200));
      ASSERT_EQ(in_steps(plan, 0, keep), plain_top(search, cells, 1, keep)) << test::name_of(field);
    }
  }
}

TEST_P(ClumpFinder, MeasuresALongListOnManyThreads) {
  const Field field(Layer::kOverworld, Era::kFrom1_18);
  const CellRect cells = any_rect(800, 700);
  const Search search = search_of(field, cells, Seeds::range(5, 8));
  const ClumpPlan plan(search, BandShape{400, 400, 1, 16});
  const Records all = plain_top(search, cells, 1, kMaxRecords);
  ASSERT_GT(all.size(), 150'000);
  for (const size_t keep : {size_t{5000}, size_t{70'000}, all.size()}) {
    const Records expected(all.begin(), all.begin() + static_cast<ptrdiff_t>(keep));
    Monitor monitor;
    const Step step{{0, plan.unit_count()}, Cutoff::at_score(1), keep};
    EXPECT_TRUE(device().make_engine(plan, clump_engines())->search(step, monitor).records ==
                expected)
        << keep;
    const auto beside_gpu =
        make_finder(plan, Backend::kCuda, std::make_unique<DistantSweeper>(plan));
    EXPECT_TRUE(beside_gpu->search(step, monitor).records == expected) << keep;
  }
}

// Two words' worth of seeds share each of two places, and the last few are mixed.
TEST_P(ClumpFinder, SeedsAtOnePlaceMatchThePlainSearch) {
  for (const Field& field : test::all_fields()) {
    if (!field.seeded()) continue;
    const CellRect cells = any_rect(3, 2100);
    const Search search = search_of(field, cells, Seeds::range(-30, 40));
    const ClumpPlan plan(search, BandShape{64, 4096, 2, 16, 70});
    ASSERT_EQ(in_steps(plan, 0, 300), plain_top(search, cells, 1, 300)) << test::name_of(field);
  }
}

TEST_P(ClumpFinder, KeepsTheBestOfEachBatch) {
  const Field slime{Layer::kSlime};
  const Interval tiles{5, 29};
  for (const auto& [batch_tiles, least_size] : {std::pair{1, 1}, {1, 10}, {4, 1}, {100, 1}}) {
    const Search search{
        slime, {Area::of_tiles(tiles), Seeds::one(7), {}}, uint64_t{1} * batch_tiles};
    TopRecords expected(1, Cutoff::none(), TopRecords::Batches::kMany);
    for (uint64_t index = tiles.first; index < tiles.end; ++index) {
      const Tile tile = spiral_tile(index);
      const CellRect chunks{512 * tile.x, 512 * tile.z, 512 * tile.x + 512, 512 * tile.z + 512};
      for (Record record : plain_search(slime, 7, chunks, std::max(least_size, 6))) {
        record.batch = static_cast<int64_t>(index) / batch_tiles;
        expected.add(record);
      }
    }
    EXPECT_EQ(in_steps(ClumpPlan(search, Layout::kSpiral), least_size, 1),
              std::move(expected).take());
  }
}

TEST_P(ClumpFinder, CopiesOfTheWorldMatchItsBands) {
  for (const Field& field : {Field{}, Field{Layer::kNetherRoof, Era::k1_14To1_17}}) {
    const Area area = field == Field{} ? Area::world() : Area::of_tiles({9'000'000, 30'000'000});
    const ClumpPlan plan({field, {area, {}, {}}}, CopiesShape{.unit_rows = scaled(3, 64)});
    const auto first =
        static_cast<uint64_t>(pick(0, static_cast<int64_t>(plan.unit_count()) - 200));
    const Interval units{first, first + static_cast<uint64_t>(scaled(1, 150))};
    const int64_t least_size = scaled(24, 37);
    TopRecords expected(kMaxRecords, Cutoff::none());
    for (const Footprint& part : plan.footprint(units)) {
      expected.add(at_once(search_of(field, rect_cast<Cell>(part.blocks)), least_size));
    }
    ASSERT_FALSE(expected.settle().empty());
    EXPECT_EQ(in_units(plan, units, least_size), expected.settle());
    for (const Record& record : expected.settle()) {
      EXPECT_TRUE(units.contains(plan.unit_of(record).value_or(UINT64_MAX))) << record;
    }
  }
}

// A GPU sweeps these in two parts, or for small sizes as a CPU does, in near copies.
TEST_P(ClumpFinder, FewCopiesMatchTheirBands) {
  const ClumpPlan plan({{}, {Area::of_tiles({28'000'000, 29'000'000}), {}, {}}},
                       CopiesShape{.unit_rows = 35});
  const uint64_t first = plan.unit_of(kWorldRecord).value_or(0);
  const Interval units{first, first + static_cast<uint64_t>(scaled(1, 31))};
  TopRecords all(kMaxRecords, Cutoff::none());
  for (const Footprint& part : plan.footprint(units))
    all.add(at_once(search_of({}, rect_cast<Cell>(part.blocks)), 26));
  Records expected = std::move(all).take();
  ASSERT_GT(expected.size(), 20U);
  for (const int64_t least_size : {26, 37, 46, 56}) {
    std::erase_if(expected, [&](const Record& record) { return record.score < least_size; });
    EXPECT_EQ(in_units(plan, units, least_size), expected) << least_size;
  }
}

TEST_P(ClumpFinder, SmallUnitsOfCopiesMatchThePlainSearch) {
  const ClumpPlan plan({kQuickColumns, {Area::world(), {}, {}}}, Layout::kFineCopies);
  const auto first = static_cast<uint64_t>(pick(0, static_cast<int64_t>(plan.unit_count()) - 3));
  TopRecords expected(kMaxRecords, Cutoff::none());
  for (const Footprint& part : plan.footprint({first, first + 3})) {
    expected.add(plain_search(kQuickColumns, 0, rect_cast<Cell>(part.blocks), 2));
  }
  ASSERT_FALSE(expected.settle().empty());
  EXPECT_EQ(in_units(plan, {first, first + 3}, 2), expected.settle());
}

TEST_P(ClumpFinder, CopiesOfTheWorldHoldItsRecordsAtEveryNumberOfSteps) {
  const ClumpPlan plan({{}, {Area::world(), {}, {}}}, CopiesShape{.unit_rows = 1});
  for (const Record& record :
       {kWorldRecord, Record{59, 0, 15184925, 21679730}, Record{45, 0, 2076904, 20017893}}) {
    const uint64_t unit = plan.unit_of(record).value_or(0);
    for (const int64_t least_size : {record.score, record.score - 8, record.score - 20}) {
      EXPECT_EQ(in_units(plan, {unit, unit + 1}, least_size).at(0), record);
    }
  }
}

TEST_P(ClumpFinder, StopsWhenAskedAndWorksAfterwards) {
  struct Stopping : Monitor {
    bool stop_requested() const override { return true; }
  };
  const CellRect cells{kWorldRecord.x, kWorldRecord.z, kWorldRecord.x + 1, kWorldRecord.z + 1};
  const ClumpPlan plan(search_of({}, cells), Layout::kBands);
  const auto engine = device().make_engine(plan, clump_engines());
  Stopping stopping;
  Monitor going;
  EXPECT_THROW(engine->search({{0, 1}}, stopping), Stopped);
  EXPECT_EQ(engine->search({{0, 1}}, going).records, Records{kWorldRecord});
  EXPECT_EQ(engine->search({{0, 1}, Cutoff::at_score(INT64_MAX)}, going).records, Records{});
}

TEST_P(ClumpFinder, MatchesThePlainSearchInDenserLayersAndRefusesTheDensest) {
  for (const Field& sparse : test::bedrock_fields()) {
    const CellRect cells = any_rect(pick(40, 90), pick(40, 70));
    const Search search = search_of(sparse.at_depth(3), cells, any_seed(sparse));
    const Records expected = plain_top(search, cells, 12, kMaxRecords);
    ASSERT_FALSE(expected.empty());
    ASSERT_EQ(at_once(search, 12), expected) << test::name_of(search.field);
    EXPECT_TRUE(
        test::refused([&] { at_once(search_of(sparse.at_depth(2), cells), 1); }, "too dense"));
  }
}

TEST_P(ClumpFinder, KeepsTheBestThatPassAFilter) {
  const auto filter = std::make_shared<test::SparseFilter>(101);
  const CellRect cells = any_rect(900, 700);
  Search search = search_of(kQuickColumns, cells);
  const Records all = plain_top(search, cells, 1, kMaxRecords);
  search.scope.filter = filter;
  const ClumpPlan plan(search, BandShape{256, 128, 2, 16});
  EXPECT_EQ(in_steps(plan, 0, 10), filter->first_passing(all, 10));
  for (const Record& record : std::span(all).first(300)) {
    EXPECT_EQ(plan.judge(record), filter->passes(record) ? Verdict::kTrue : Verdict::kFalse);
  }
}

// From the words of the contract, a block at a time.
bool is_plainly_a_prison(const Field& open, const Record& record) {
  FieldReader reader = FieldReader::plain(open, record.seed);
  std::vector<FieldReader> heights;
  for (const int depth : {1, 2, 3})
    heights.push_back(FieldReader::plain(open.at_depth(depth), record.seed));
  const std::vector<Cell> cells = clump_at(reader, {record.x, record.z}).cells;
  return std::ranges::all_of(cells, [&](Cell cell) {
    return std::ranges::all_of(
        std::array{Cell{1, 0}, Cell{-1, 0}, Cell{0, 1}, Cell{0, -1}}, [&](Cell move) {
          const Cell next{cell.x + move.x, cell.z + move.z};
          return std::ranges::count(cells, next) == 1 || heights[1].is_set(next) ||
                 (heights[0].is_set(next) && heights[2].is_set(next));
        });
  });
}

TEST_P(ClumpFinder, FindsTheLargestPrisonsOfEveryFloor) {
  for (const Field& field : test::all_fields()) {
    if (!field.is_open()) continue;
    const CellRect cells = any_rect(260, 200);
    Search search = search_of(field, cells, any_seed(field));
    Records expected = plain_top(search, cells, 3, kMaxRecords);
    expected.resize(std::min<size_t>(expected.size(), 150));
    std::erase_if(expected,
                  [&](const Record& record) { return !is_plainly_a_prison(field, record); });
    ASSERT_GE(expected.size(), 3U) << test::name_of(field);
    expected.resize(3);
    search.scope.filter = std::make_shared<PrisonFilter>(field);
    EXPECT_EQ(in_steps(ClumpPlan(search, BandShape{128, 64, 2, 16}), 0, 3), expected)
        << test::name_of(field);
  }
}

// A GPU looks both heights up in tables here, and sweeps the feet alone in a rectangle.
TEST_P(ClumpFinder, OpenColumnsOfTheWorldsCopiesMatchThoseOfItsBands) {
  for (const Field& field :
       {Field(Layer::kOpenOverworld), Field(Layer::kOpenNether, Era::k1_14To1_17)}) {
    const ClumpPlan plan({field, {Area::world(), {}, {}}}, CopiesShape{.unit_rows = scaled(2, 64)});
    const auto first =
        static_cast<uint64_t>(pick(0, static_cast<int64_t>(plan.unit_count()) - 200));
    const Interval units{first, first + static_cast<uint64_t>(scaled(1, 40))};
    TopRecords all(kMaxRecords, Cutoff::none());
    for (const Footprint& part : plan.footprint(units)) {
      all.add(at_once(search_of(field, rect_cast<Cell>(part.blocks)), scaled(11, 13)));
    }
    Records expected = std::move(all).take();
    for (const int64_t least_size : {scaled(11, 13), scaled(12, 16)}) {
      std::erase_if(expected, [&](const Record& record) { return record.score < least_size; });
      ASSERT_FALSE(expected.empty());
      EXPECT_EQ(in_units(plan, units, least_size), expected);
    }
  }
}

DOWSER_ON_EACH_BACKEND(ClumpFinder);

}  // namespace
}  // namespace dowser::clump
