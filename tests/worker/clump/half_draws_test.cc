#include "worker/clump/half_draws.h"

#include <gtest/gtest.h>

#include <array>
#include <random>

#include "core/world/rules.h"
#include "tests/support/fields.h"

namespace dowser::clump {
namespace {

// Enough to meet each value of a half some thirty times.
constexpr int kPairsDrawn = 1'000'000;

template <DrawsHalves Rule>
void expect_halves_follow(const Rule& rule) {
  const auto halves = halves_of(rule);
  std::mt19937_64 dice(1);
  int extra = 0;
  for (int pair = 0; pair < kPairsDrawn; ++pair) {
    const int32_t column = rule.column(static_cast<int32_t>(dice()));
    const std::array keys{Key{dice(), dice()}, Key{dice(), dice()}};
    const std::array rows{rule.row(keys[0], static_cast<int32_t>(dice())),
                          rule.row(keys[1], static_cast<int32_t>(dice()))};
    const uint32_t word = halves.halves(halves.keys_of(keys[0], keys[1]),
                                        bedrock::unshifted_hash(column, rows[0].zy_term),
                                        bedrock::unshifted_hash(column, rows[1].zy_term));
    for (const size_t side : {0, 1}) {
      const uint32_t half = word >> (16 * side) & 0xFFFF;
      const bool passes = halves.passing.first() <= half && half <= kLastPassingHalf;
      const bool set = rule.may_hold(column, rows[side]);
      ASSERT_TRUE(passes || !set) << "half " << half << " on side " << side;
      extra += passes && !set ? 1 : 0;
    }
  }
  EXPECT_LT(extra, 2 * kPairsDrawn * 8 / 65536);
  EXPECT_GT(halves.passing.first(), 0x8400U) << "a GPU needs a negative float";
}

TEST(HalfDraws, PassEverySetCellAndHardlyAnyOther) {
  int tested = 0;
  for (const Field& field : test::all_fields_at_every_depth()) {
    if (field.density() > 0.5) continue;
    SCOPED_TRACE(test::name_of(field));
    with_rule(field, {}, [&](auto rule) {
      if constexpr (DrawsHalves<decltype(rule)>) {
        expect_halves_follow(rule);
        ++tested;
      }
    });
  }
  EXPECT_GE(tested, 8);
}

TEST(HalfDraws, ARowsHashIsThePlainOneInRunsOfOneSign) {
  constexpr int kRun = 8;
  std::mt19937_64 dice(1);
  for (int trial = 0; trial < 2000; ++trial) {
    const auto x = static_cast<int32_t>(dice()) / 2;
    const uint64_t zy_term = bedrock::hash_zy_term(static_cast<int32_t>(dice()), trial % 200 - 64);
    const int32_t start = start_of_signed_runs<kRun>(x);
    ASSERT_LE(start, x);
    ASSERT_GT(start, x - kRun);
    for (int32_t column = 0; column < 256; ++column) {
      const RowHash hash =
          RowHash::of(zy_term, bedrock::hash_x_term(start + column / kRun * kRun) < 0);
      const int32_t x_term = bedrock::hash_x_term(start + column);
      ASSERT_EQ(hash(static_cast<uint32_t>(x_term ^ zy_term)),
                bedrock::unshifted_hash(x_term, zy_term));
    }
  }
}

}  // namespace
}  // namespace dowser::clump
