#include <gtest/gtest.h>

#include <algorithm>
#include <array>
#include <random>
#include <string>
#include <vector>

#include "core/world/bedrock/positional.h"
#include "core/world/bedrock/reference.h"
#include "core/world/bedrock/retries.h"
#include "core/world/bedrock/version.h"
#include "core/world/field_reader.h"
#include "core/world/rules.h"
#include "tests/support/data.h"
#include "tests/support/expect.h"
#include "tests/support/fields.h"

namespace dowser::bedrock {
namespace {

std::vector<Field> bedrock_fields() {
  std::vector<Field> fields = test::all_fields_at_every_depth();
  std::erase_if(fields, [](const Field& field) { return field.is_slime() || field.is_open(); });
  return fields;
}

ChunkBits read_chunk(const Field& field, int64_t seed, Chunk chunk) {
  FieldReader reader(field, seed);
  const Block corner = low_corner(chunk);
  ChunkBits bits;
  for (int i = 0; i < 256; ++i) {
    bits.add(i % 16, i / 16, reader.is_set({corner.x + i % 16, corner.z + i / 16}));
  }
  return bits;
}

testing::AssertionResult reads_as_reference(const Field& field, int64_t seed, Chunk chunk) {
  if (read_chunk(field, seed, chunk) ==
      reference_chunk(field.era(), field.surface(), seed, chunk, field.y(), field.old_paper())) {
    return testing::AssertionSuccess();
  }
  return testing::AssertionFailure() << test::name_of(field) << " differs in chunk " << chunk.x
                                     << ", " << chunk.z << " of seed " << seed;
}

void expect_as_saved(const std::vector<test::TsvRow>& rows, bool old_paper) {
  for (const test::TsvRow& row : rows) {
    const int y = std::stoi(row.at("y"));
    const Dimension dimension =
        row.at("dimension") == "nether" ? Dimension::kNether : Dimension::kOverworld;
    const Era era = old_paper ? Era::kFrom1_18 : parse_version(row.at("version")).era;
    std::optional<Field> field = Field::bedrock_at(era, dimension, y);
    SCOPED_TRACE(row.at("source") + " at y " + row.at("y"));
    if (!field) {
      const std::string& bits = row.at("bits");
      EXPECT_TRUE(bits == std::string(64, 'f') || bits == std::string(64, '0'));
      continue;
    }
    if (old_paper) field = field->as_old_paper();
    const int64_t seed = field->seeded() ? std::stoll(row.at("seed")) : 0;
    const Chunk chunk{std::stoll(row.at("chunk_x")), std::stoll(row.at("chunk_z"))};
    ChunkBits saved;
    for (size_t z = 0; z < 16; ++z) {
      saved.rows[z] = std::stoul(row.at("bits").substr(60 - 4 * z, 4), nullptr, 16);
    }
    EXPECT_EQ(field->row().draw_plainly(*field, seed, chunk).rows, saved.rows);
    EXPECT_EQ(read_chunk(*field, seed, chunk).rows, saved.rows);
  }
}

TEST(Bedrock, MatchesChunksThatTheGameSaved) {
  const auto path = test::public_data_path("bedrock_chunks.tsv");
  if (!path) GTEST_SKIP() << "the published chunks are not here";
  const std::vector<test::TsvRow> rows = test::read_tsv(*path);
  ASSERT_GT(rows.size(), 400);
  expect_as_saved(rows, false);
}

TEST(Bedrock, MatchesChunksThatOldPaperSaved) {
  const auto path = test::public_data_path("old_paper_chunks.tsv");
  if (!path) GTEST_SKIP() << "the published chunks are not here";
  const std::vector<test::TsvRow> rows = test::read_tsv(*path);
  ASSERT_FALSE(rows.empty());
  expect_as_saved(rows, true);
}

TEST(Bedrock, KeysAndLimitsAreTheGames) {
  EXPECT_EQ(overworld_key(0).low, 0xBA3E925A8761B872);
  EXPECT_EQ(overworld_key(0).high, 0xBF06E276CFFA4DB6);
  EXPECT_EQ(nether_key(0, Surface::kNetherFloor).low, 0x953CC37888724F19);
  EXPECT_EQ(nether_key(0, Surface::kNetherRoof).low, 0x44685A32F4DA63F7);
  EXPECT_EQ((std::array{draw_limit(1), draw_limit(2), draw_limit(3), draw_limit(4)}),
            (std::array{13421773U, 10066330U, 6710887U, 3355444U}));
}

TEST(Bedrock, PhaseFindsRemainderFourAtBothEndsOfTheRange) {
  for (uint32_t i = 0; i < 2000; ++i) {
    const uint32_t draw = (i - 1000) & INT32_MAX;
    EXPECT_EQ(phase_of(draw) <= kLastBedrockPhase, draw % 5 == 4) << draw;
  }
}

TEST(Bedrock, JumpingAheadMatchesTheWalk) {
  std::mt19937_64 random(1);
  std::uniform_int_distribution<int64_t> coordinate(-125'000'000, 125'000'000);
  for (const Field& field : bedrock_fields()) {
    for (int i = 0; i < 8; ++i) {
      const Chunk chunk{coordinate(random), coordinate(random)};
      ASSERT_TRUE(reads_as_reference(field, static_cast<int64_t>(random()), chunk));
    }
  }
}

TEST(Bedrock, CyclePositionUndoesAJump) {
  std::mt19937_64 random(2);
  for (int64_t i = -500; i < 1500; ++i) {
    const uint64_t steps = (i < 500 ? static_cast<uint64_t>(i) : random()) & java::kStateMask;
    ASSERT_EQ(cycle_position(java::jump(static_cast<int64_t>(steps))(0)), steps);
  }
}

TEST(Bedrock, RetriesAtEveryKindOfStepMatchTheWalk) {
  for (const Field& field : bedrock_fields()) {
    if (field.seeded()) continue;
    const int64_t last =
        follows<OldNetherRule>(field) ? kOldNetherLastStep : schedule_of(field).last_step();
    const int64_t lead = field.era() == Era::kTo1_12 ? 258 : schedule_of(field).lead_steps;
    for (const int64_t step : {int64_t{0}, int64_t{1}, int64_t{7}, lead, lead + 1, lead + 2,
                               lead + 3, last / 2, last - 1, last, last + 1}) {
      const Chunk chunk = test::chunk_with_retry_at(step, 4242);
      ASSERT_TRUE(reads_as_reference(field, 0, chunk)) << "retry at step " << step;
    }
  }
}

TEST(Bedrock, OldNetherRetriesAnywhereMatchTheWalk) {
  std::mt19937_64 random(4);
  for (int i = 0; i < 60; ++i) {
    const auto step = static_cast<int64_t>(random() % kOldNetherLastStep);
    const Field field =
        Field(i % 2 == 0 ? Layer::kNetherFloor : Layer::kNetherRoof).at_depth(1 + i / 2 % 4);
    ASSERT_TRUE(reads_as_reference(field, 0, test::chunk_with_retry_at(step, random() % 99'999)));
  }
}

TEST(Bedrock, TwoRetriesInOneChunkMatchTheWalk) {
  const std::vector<uint64_t>& positions = RetryIndex::get().positions();
  const auto pair = std::adjacent_find(positions.begin(), positions.end(),
                                       [](uint64_t a, uint64_t b) { return b - a < 60'000; });
  ASSERT_NE(pair, positions.end());
  const Chunk chunk = test::chunk_starting_at(java::jump(static_cast<int64_t>(*pair) - 1000)(0));
  for (const Field& field : bedrock_fields()) EXPECT_TRUE(reads_as_reference(field, 0, chunk));
}

TEST(Bedrock, RetryFilterPassesEveryChunkThatMeetsARetry) {
  const RetryTables tables = RetryIndex::get().tables();
  const std::vector<uint64_t>& positions = RetryIndex::get().positions();
  for (size_t i = 0; i < positions.size(); i += 193) {
    for (const int64_t before : {int64_t{1}, int64_t{33'000}, int64_t{kMaxChunkSteps}}) {
      const uint64_t start = java::jump(static_cast<int64_t>(positions[i]) - before)(0);
      const uint32_t mark = CycleLocator(start).next_mark(java::draw(start));
      ASSERT_EQ(CoarseFilter::test(tables.coarse_filter[CoarseFilter::index(mark)], mark), 1);
      ASSERT_EQ(tables.fine_test(mark), 1);
      ASSERT_TRUE(tables.any_within(cycle_position(start), kMaxChunkSteps));
    }
  }
}

TEST(Version, PlacesNamesAsPeopleWriteThem) {
  const std::vector<std::pair<Era, std::vector<const char*>>> eras{
      {Era::kTo1_12, {"1.7", "1.7.10", "1.12", " 1.12.2 ", "1.8.9", "15w44a"}},
      {Era::k1_13, {"1.13", "1.13.2", "1.13.1-pre2", "18w31a"}},
      {Era::k1_14To1_17, {"1.14", "v1.16.5", "1.17.1", "1.14.2 Pre-Release 3", "20w10a"}},
      {Era::kFrom1_18, {"1.18", "1.21.4-pre1", "1.20.5-rc2", "26.1", "26.1-snapshot-3", "24w14a"}}};
  for (const auto& [era, names] : eras) {
    for (const char* name : names) EXPECT_EQ(parse_version(name).era, era) << name;
    EXPECT_EQ(parse_version(typical_version(era)).era, era);
  }
  EXPECT_FALSE(parse_version(kNewestChecked).newer_than_checked);
  EXPECT_FALSE(parse_version("26.1").newer_than_checked);
  for (const char* name : {"26.1.3", "26.2", "31.4.2"}) {
    EXPECT_TRUE(parse_version(name).newer_than_checked) << name;
  }
}

TEST(Version, RefusesWhatItCannotPlaceAndListsTheChoices) {
  for (const char* name :
       {"", "1", "1.", "1.5", "1.6.4", "0.30", "b1.7.3", "12.2", "1.12.2.1", "1.x", "-1.12",
        "1.12abc", "21w41a", "18w10a", "20w14infinite", "latest", "1.99999999999"}) {
    EXPECT_TRUE(test::refused([&] { parse_version(name); }, "1.14 to 1.17")) << name;
  }
}

}  // namespace
}  // namespace dowser::bedrock
