// The SIMD words against the portable ones, which tests/core/world holds against the plain model.
#include <gtest/gtest.h>

#include <random>
#include <vector>

#include "core/world/field_reader.h"
#include "core/world/simd/columns.h"
#include "core/world/slime/retries.h"
#include "core/world/slime/slime_rules.h"
#include "tests/support/fields.h"
#include "tests/support/instruction_sets.h"

namespace dowser::slime {
namespace {

TEST(SlimeSimdTest, FillsTheSameWordsOnEveryInstructionSet) {
  std::mt19937_64 random(1);
  const JavaSlimeRule rule(test::server_slime(), {});
  const auto retries = RetryTable::all(rule.salt);
  test::on_each_instruction_set(Backend::kCpu, [&] {
    for (size_t count = 1; count < 24; ++count) {
      const int32_t x = static_cast<int32_t>(random()) >> count;
      const int32_t z = static_cast<int32_t>(random()) >> count;
      // One chunk of the first column is retried.
      const auto seed =
          static_cast<int64_t>(retries->sums[random() % 100'000] - x_term(x) - z_term(z + 19));
      std::vector<uint32_t> words(count);
      std::vector<uint32_t> portable(count);
      for (const Field& field : {test::server_slime(), Field::slime(Edition::kBedrock)}) {
        fill_columns(field, seed, {x, z}, words);
        FieldReader(field, seed).read_words({x, z}, portable);
        EXPECT_EQ(words, portable);
      }

      const ParityWords parities(rule, JavaSlimeRule::key_of(seed), z);
      std::vector<uint32_t> x_bits;
      for (int32_t column = x; x_bits.size() < count; ++column) {
        portable[x_bits.size()] = parities(column);
        x_bits.push_back(parity_bits(x_term(column)));
      }
      fill_parity_columns(rule.salt, seed, z, x_bits, words);
      EXPECT_EQ(words, portable);
    }
  });
}

}  // namespace
}  // namespace dowser::slime
