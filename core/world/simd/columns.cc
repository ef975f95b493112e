#include "core/world/simd/columns.h"

#include <algorithm>
#include <cstddef>

#include "core/world/field_reader.h"
#include "core/world/rules.h"
#include "core/world/slime/draws.h"

// clang-format off
#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "core/world/simd/columns.cc"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>
#include "core/world/simd/draws-inl.h"
// clang-format on

HWY_BEFORE_NAMESPACE();
namespace dowser::HWY_NAMESPACE {
namespace {

using namespace slime;                 // NOLINT(google-build-using-namespace)
using namespace slime::HWY_NAMESPACE;  // NOLINT(google-build-using-namespace)

using Lanes32 = hn::CappedTag<uint32_t, kWordRows>;
using Lanes16 = hn::CappedTag<uint16_t, kWordRows>;
using Vector = hn::Vec<Lanes32>;

// The low 32 bits, in every lane.
HWY_INLINE Vector splat(uint64_t value) { return hn::Set(Lanes32(), static_cast<uint32_t>(value)); }

// With the scrambled sum split as upper 2^16 + lower, the top of the next state is
// upper A + lower (A >> 16) + ((lower (A mod 2^16) + 11) >> 16), all of which fits 32-bit lanes.
void fill_java(const JavaSlimeRule& rule, int64_t seed, Cell first, std::span<uint32_t> words) {
  const uint64_t scramble = rule.salt.scramble;
  const PlainWords<JavaSlimeRule> plain(rule, JavaSlimeRule::key_of(seed),
                                        static_cast<int32_t>(first.z));
  constexpr uint32_t kLow = 0xFFFF;
  const Lanes32 d;
  HWY_ALIGN uint32_t row_lower[kWordRows];
  HWY_ALIGN uint32_t row_upper[kWordRows];
  for (int row = 0; row < kWordRows; ++row) {
    const uint64_t sum = static_cast<uint64_t>(seed) + z_term(first.z + row);
    row_lower[row] = sum & kLow;
    row_upper[row] = static_cast<uint32_t>(sum >> 16);
  }
  for (uint32_t& word : words) {
    const uint64_t term = x_term(first.x);
    auto highest = hn::Zero(d);
    uint32_t bits = 0;
    for (size_t row = 0; row < kWordRows; row += hn::Lanes(d)) {
      const auto lower_sum = hn::Add(hn::Load(d, row_lower + row), splat(term & kLow));
      const auto upper_sum = hn::Add(hn::Add(hn::Load(d, row_upper + row), splat(term >> 16)),
                                     hn::ShiftRight<16>(lower_sum));
      const auto lower = hn::And(hn::Xor(lower_sum, splat(scramble)), splat(kLow));
      const auto upper = hn::Xor(upper_sum, splat(scramble >> 16));
      const auto carry = hn::ShiftRight<16>(
          hn::Add(hn::Mul(lower, splat(java::kMultiplier & kLow)), splat(java::kIncrement)));
      const auto tops = hn::Add(hn::Add(hn::Mul(upper, splat(java::kMultiplier)), carry),
                                hn::Mul(lower, splat(java::kMultiplier >> 16)));
      bits |= zero_draw_bits(d, tops) << row;
      highest = hn::Max(highest, tops);
    }
    word = any_retried(d, highest) ? plain(static_cast<int32_t>(first.x)) : bits;
    ++first.x;
  }
}

Vector seeding_step(Vector word, uint32_t index) {
  return hn::Add(hn::Mul(hn::Xor(word, hn::ShiftRight<30>(word)), splat(1812433253)), splat(index));
}

// The rest of first_mt19937_output.
Vector twist_and_temper(Vector key, Vector word_397) {
  const Vector mixed =
      hn::Or(hn::And(key, splat(0x80000000)), hn::And(seeding_step(key, 1), splat(0x7FFFFFFF)));
  Vector output = hn::Xor(hn::Xor(word_397, hn::ShiftRight<1>(mixed)),
                          hn::Mul(hn::And(mixed, splat(1)), splat(0x9908B0DF)));
  output = hn::Xor(output, hn::ShiftRight<11>(output));
  output = hn::Xor(output, hn::And(hn::ShiftLeft<7>(output), splat(0x9D2C5680)));
  output = hn::Xor(output, hn::And(hn::ShiftLeft<15>(output), splat(0xEFC60000)));
  return hn::Xor(output, hn::ShiftRight<18>(output));
}

// Nearly all the time goes into the 397 steps of seeding, each of which waits for a multiplication.
// Running many vectors side by side hides that wait.
void fill_bedrock(Cell first, std::span<uint32_t> words) {
  constexpr size_t kVectors = 8;
  const Lanes32 d;
  constexpr size_t kLanes = hn::MaxLanes(d);
  // Chunks are numbered down each column in turn.
  const auto keys_from = [&](size_t chunk) HWY_ATTR {
    const Vector z =
        hn::Add(hn::Iota(d, 0), splat(static_cast<uint64_t>(first.z) + chunk % kWordRows));
    return hn::Xor(z, splat(bedrock_key({first.x + static_cast<int64_t>(chunk / kWordRows), 0})));
  };
  std::fill(words.begin(), words.end(), 0);
  const size_t chunk_count = words.size() * kWordRows;
  for (size_t start = 0; start < chunk_count; start += kVectors * kLanes) {
    Vector states[kVectors];
    for (size_t i = 0; i < kVectors; ++i) states[i] = keys_from(start + i * kLanes);
    for (uint32_t index = 1; index <= 397; ++index) {
      for (Vector& state : states) state = seeding_step(state, index);
    }
    for (size_t i = 0; i < kVectors; ++i) {
      const size_t chunk = start + i * kLanes;
      if (chunk >= chunk_count) break;
      const Vector outputs = twist_and_temper(keys_from(chunk), states[i]);
      words[chunk / kWordRows] |= multiple_bits<1>(d, outputs) << chunk % kWordRows;
    }
  }
}

}  // namespace

void fill_columns_simd(const Field& field, int64_t seed, Cell first, std::span<uint32_t> words) {
  if (follows<JavaSlimeRule>(field)) {
    fill_java(JavaSlimeRule(field, {}), seed, first, words);
  } else if (follows<BedrockSlimeRule>(field)) {
    fill_bedrock(first, words);
  } else {
    FieldReader(field, seed).read_words(first, words);
  }
}

// Parity needs 18 bits, two more than the narrow lanes have. But the lowest two of an x term repeat
// every four columns, so for each of the four, their carry and their part in the product are folded
// into the rows, and 16 bits are left.
void fill_parity_columns_simd(Salt salt, int64_t seed, int64_t first_z,
                              std::span<const uint32_t> x_bits, std::span<uint32_t> words) {
  constexpr uint32_t kLow = 0xFFFF;
  const uint32_t scramble_bits = parity_bits(salt.scramble);
  const Lanes16 d;
  uint32_t row_bits[kWordRows];
  for (uint32_t row = 0; row < kWordRows; ++row) {
    const uint32_t z = static_cast<uint32_t>(first_z) + row;
    row_bits[row] = parity_bits(static_cast<uint32_t>(seed) + z * (z * kZSquared + kZLinear));
  }
  const auto scramble = hn::Set(d, static_cast<uint16_t>(scramble_bits >> 16));
  const auto multiplier = hn::Set(d, static_cast<uint16_t>(java::kMultiplier));
  const hn::RebindToSigned<Lanes16> signed_lanes;
  for (size_t start = 0; start < std::min<size_t>(4, words.size()); ++start) {
    HWY_ALIGN uint16_t row_upper[kWordRows];
    HWY_ALIGN uint16_t from_lower[kWordRows];
    for (int row = 0; row < kWordRows; ++row) {
      const uint32_t sum = row_bits[row] + (x_bits[start] & kLow);
      row_upper[row] = static_cast<uint16_t>(sum >> 16);
      from_lower[row] =
          static_cast<uint16_t>(parity_on_top(salt, (sum & kLow) | (scramble_bits & ~kLow)) >> 16);
    }
#pragma GCC unroll 4
    for (size_t column = start; column < words.size(); column += 4) {
      const auto x_upper = hn::Set(d, static_cast<uint16_t>(x_bits[column] >> 16));
      uint32_t bits = 0;
      for (size_t row = 0; row < kWordRows; row += hn::Lanes(d)) {
        const auto upper = hn::Xor(hn::Add(hn::Load(d, row_upper + row), x_upper), scramble);
        const auto state = hn::Add(hn::Mul(upper, multiplier), hn::Load(d, from_lower + row));
        const auto odd = hn::Lt(hn::BitCast(signed_lanes, state), hn::Zero(signed_lanes));
        bits |= mask_bits(signed_lanes, odd) << row;
      }
      words[column] = bits;
    }
  }
}

}  // namespace dowser::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace dowser {

HWY_EXPORT(fill_columns_simd);
HWY_EXPORT(fill_parity_columns_simd);

void fill_columns(const Field& field, int64_t seed, Cell first, std::span<uint32_t> words) {
  HWY_DYNAMIC_DISPATCH(fill_columns_simd)(field, seed, first, words);
}

void fill_parity_columns(slime::Salt salt, int64_t seed, int64_t first_z,
                         std::span<const uint32_t> x_bits, std::span<uint32_t> words) {
  HWY_DYNAMIC_DISPATCH(fill_parity_columns_simd)(salt, seed, first_z, x_bits, words);
}

}  // namespace dowser
#endif
