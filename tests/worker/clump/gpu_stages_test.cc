// The arithmetic that only a GPU's sweep uses, run on the host against the plain way.

#include <gtest/gtest.h>

#include <algorithm>
#include <array>
#include <random>
#include <set>
#include <tuple>
#include <vector>

#include "core/base/limits.h"
#include "core/finders/clump/measure.h"
#include "core/finders/clump/plain_search.h"
#include "core/world/bedrock/lattice.h"
#include "core/world/field_reader.h"
#include "core/world/rules.h"
#include "tests/support/fields.h"
#include "worker/clump/nether_walk.h"
#include "worker/clump/retry_search.h"
#include "worker/clump/sheet.h"
#include "worker/fields/bundling.h"
#include "worker/fields/far_retry_scan.h"

namespace dowser::clump {
namespace {

// Its first copy is at that chunk.
Bundle far_copies(Chunk first, int32_t width, int32_t height, int window_count) {
  constexpr bedrock::Lattice kFar = bedrock::kFarLattice;
  Bundle bundle{CellRect{0, 0, 1, 1}.grown(kMaxCoordinate), width, height, window_count};
  for (int i = 0; i < window_count; ++i) {
    const Block corner = low_corner({first.x + i % 6 * kFar.east.x + i / 6 * kFar.south.x,
                                     first.z + i % 6 * kFar.east.z + i / 6 * kFar.south.z});
    bundle.windows[i] = {static_cast<int32_t>(corner.x), static_cast<int32_t>(corner.z)};
  }
  return bundle;
}

int owners_of(const std::vector<Bundle>& bundles, Cell cell) {
  int owners = 0;
  for (const Bundle& bundle : bundles) {
    for (int i = 0; i < bundle.window_count; ++i) owners += bundle.owned(i).contains(cell) ? 1 : 0;
  }
  return owners;
}

template <NetherLayer kLayer>
void expect_walks_agree(bool roof, uint32_t depth) {
  constexpr NetherWalk::Factors kFactors = NetherWalk::factors();
  std::mt19937 dice(1);
  for (int trial = 0; trial < 2000; ++trial) {
    const Chunk chunk{static_cast<int32_t>(dice()) / 16, static_cast<int32_t>(dice()) / 16};
    NetherWalk walk(chunk);
    bedrock::WalkState state = bedrock::old_nether_first_state(chunk);
    for (int column = 0; column < 256; ++column) {
      ASSERT_EQ(walk.next<kLayer>(kFactors),
                bedrock::next_old_nether_column(state, roof, depth) != 0)
          << chunk.x << ", " << chunk.z << " column " << column;
    }
  }
}

TEST(GpuStages, TheNethersWalkByFactorsIsTheWalkBySteps) {
  expect_walks_agree<NetherLayer::kRoof>(true, Field::kSparseDepth);
  expect_walks_agree<NetherLayer::kFloor>(false, Field::kSparseDepth);
  expect_walks_agree<NetherLayer::kOpenColumns>(false, bedrock::kOpenColumns);
}

TEST(GpuStages, EachWindowHasAPlaceOfItsOwnInASheet) {
  constexpr uint32_t kMostChunks = 150;
  const std::vector<Bundle> whole{far_copies({-7, 3}, 300, 170, 3),
                                  far_copies({90, -900}, 5, 16, 32),
                                  far_copies({500, 500}, 40, 33, 1)};
  const Sheets sheets(whole, kMostChunks);
  ASSERT_GT(sheets.count(), 2U);
  ASSERT_LT(sheets.count(), sheets.bundles.size());
  for (size_t sheet = 0; sheet < sheets.count(); ++sheet) {
    ASSERT_LE(sheets.chunks_in(sheet), kMostChunks);
    uint32_t next_word = 0;
    for (uint32_t i = sheets.first_bundles[sheet]; i < sheets.first_bundles[sheet + 1]; ++i) {
      const Bundle& bundle = sheets.bundles[i];
      const Window& last = bundle.windows[bundle.window_count - 1];
      const SheetPlace place = SheetPlace::of(last.key);
      EXPECT_EQ(place.window, bundle.window_count - 1);
      EXPECT_EQ(place.index_of(last.x - SheetPart::kWestMargin, last.z - SheetPart::kMargin),
                next_word);
      next_word += (sheets.first_chunks[i + 1] - sheets.first_chunks[i]) * SheetPart::kChunkWords;
      EXPECT_LT(place.index_of(last.x + bundle.width + kReach + kStride,
                               last.z + bundle.height + kReach + kStride),
                next_word);
    }
  }
  for (int64_t x = -120; x < 200; ++x) {
    for (int64_t z = 40; z < 225; ++z)
      ASSERT_EQ(owners_of(sheets.bundles, {x, z}), owners_of(whole, {x, z}));
  }
}

TEST(GpuStages, PartsOwnAllThatTheirBundleDid) {
  for (const auto& [height, count, most_copies] :
       {std::tuple{64, 16, 16}, {80, 5, 16}, {16, 1, 16}, {48, 17, 16}, {48, 29, 32}}) {
    const std::vector whole{far_copies({3, -2}, 32, height, count)};
    const auto [bundles, part_copies] = in_parts(whole, most_copies);
    EXPECT_EQ(part_copies.front(), count > most_copies ? 0 : std::min(count, 16));
    for (int i = 0; i < count; ++i) {
      const Window& window = whole[0].windows[i];
      for (int32_t z = -1; z <= height; ++z)
        ASSERT_EQ(owners_of(bundles, {window.x, window.z + z}) > 0, 0 <= z && z < height);
    }
  }
}

TEST(GpuStages, TheScanOfFarCopiesFindsTheRetriesThatEachChunkHasAlone) {
  using Found = std::vector<std::tuple<int, int64_t, int64_t>>;
  const RetryScan exact{bedrock::RetryIndex::get().tables(),
                        bedrock::schedule_of(Field()).last_step()};
  const bedrock::FarRetryTables tables = bedrock::FarRetryIndex::get().tables();
  size_t retry_count = 0;
  for (const int count : {32, 19, 7, 1}) {
    const Bundle whole = far_copies({-4000 * int64_t{count}, 77}, 3200, 3200, count);
    ASSERT_TRUE(are_far_copies(whole));
    const Bundle bundle = in_parts({&whole, 1}, kMostPartCopies).bundles.front();
    std::array<uint32_t, kWordBits> offsets{};
    for (int i = 0; i < count; ++i) offsets[i] = bundle.seed_offset(i);
    FarCopySet set{};
    for (uint32_t lane = 0; lane < 4; ++lane) set.fill(offsets.data(), count, lane, 4);

    const ChunkRun chunks{-32, -32, 204, 0, 204 * 204};
    Found expected;
    exact.run<Kinship::kNone>(bundle, chunks, nullptr, 0, 1, [&](int window, Chunk chunk) {
      expected.emplace_back(window, chunk.x, chunk.z);
    });
    Found found;
    FarRetryScan{exact, tables, set, offsets.data(), count}.run(
        bundle, chunks, 0, 1,
        [&](int window, Chunk chunk) { found.emplace_back(window, chunk.x, chunk.z); });
    EXPECT_EQ(std::set(found.begin(), found.end()), std::set(expected.begin(), expected.end()));
    retry_count += expected.size();
  }
  EXPECT_GT(retry_count, 200U);
}

TEST(GpuStages, ATabledLocatorTellsWhetherARetryComesInTime) {
  constexpr int64_t kLast = bedrock::kOldNetherLastStep;
  const RetryScan scan{bedrock::RetryIndex::get().tables(), kLast};
  const bedrock::FarRetryTables tables = bedrock::FarRetryIndex::get().tables();
  for (const int64_t step : {int64_t{1}, int64_t{65'536}, kLast, kLast + 1, 2 * kLast}) {
    for (uint64_t which = 0; which < 50; ++which) {
      const ChunkCopies start(test::chunk_with_retry_at(step, which));
      EXPECT_EQ(scan.has_retry(tables.locators[start.low()].locator, start.high(0)), step <= kLast)
          << step << ", " << which;
    }
  }
}

TEST(GpuStages, AChunkIsSiftedOutOnlyIfNoLargeClumpTouchesIt) {
  const Field field(Layer::kOverworld, bedrock::Era::k1_14To1_17);
  const bedrock::ColumnRule<16> rule(field, host_tables(field));
  FieldReader reader(field, 0);
  int touched = 0;
  for (const Record& clump : plain_search(field, 0, {0, 0, 1500, 1500}, 11)) {
    const int steps = steps_for(static_cast<uint32_t>(clump.score));
    std::set<std::pair<int64_t, int64_t>> chunks;
    for (const Cell cell : clump_at(reader, {clump.x, clump.z}).cells) {
      for (const int corner : {0, 1, 2, 3})
        chunks.emplace((cell.x + corner % 2 * 2 - 1) >> 4, (cell.z + corner / 2 * 2 - 1) >> 4);
    }
    for (const auto& [x, z] : chunks) {
      ASSERT_TRUE(may_touch_clump(rule, {x, z}, steps)) << clump.x << ", " << clump.z;
      ++touched;
    }
  }
  EXPECT_GT(touched, 500);

  const bedrock::ColumnRule<16> old_rule(Field(), host_tables(Field()));
  EXPECT_TRUE(may_touch_clump(old_rule, chunk_of({2076904, 20017893}), 8));  // Made by a retry.
  int passed = 0;
  for (int64_t x = 0; x < 1000; ++x) passed += may_touch_clump(rule, {3 * x, 0}, 9) ? 1 : 0;
  EXPECT_LT(passed, 250);
}

TEST(GpuStages, EachMarkBeforeARetryIsListedUnlessItsListIsFull) {
  const std::vector<bedrock::FarMarks>& lists = bedrock::FarRetryIndex::get().marks();
  size_t unlisted = 0;
  bedrock::RetryIndex::get().for_each_mark([&](uint32_t mark) {
    const bedrock::FarMarks& list = lists[mark % lists.size()];
    const uint32_t half = 0x8000 | mark >> bedrock::kFarSharedMarkBits;
    const auto has_it = [&](uint32_t pair) {
      return pair >> 16 == half || (pair & 0xFFFF) == half;
    };
    if (std::ranges::any_of(list.pairs, has_it)) return;
    EXPECT_TRUE(list.is_full());
    ++unlisted;
  });
  EXPECT_EQ(unlisted, 14U);
}

}  // namespace
}  // namespace dowser::clump
