#include "worker/cpu/clump/words.h"

#include <algorithm>
#include <utility>

#include "core/clump/chunk_probes.h"
#include "core/clump/seeded_rules.h"
#include "worker/cpu/slime/columns.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "worker/cpu/clump/words.cc"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace dowser::clump::HWY_NAMESPACE {
namespace {

namespace hn = hwy::HWY_NAMESPACE;

using Words = hn::CappedTag<uint32_t, 16>;
using Signed = hn::RebindToSigned<Words>;
using Vector = hn::Vec<Words>;

// The columns of a chunk, padded to four vectors at a time.
constexpr int kPaddedColumns = 320;
using ColumnArray = std::array<uint32_t, kPaddedColumns>;

// Phases are kept with their top bit flipped, since not every CPU compares unsigned numbers.
constexpr uint32_t kFlip = 1U << 31;

HWY_INLINE Vector add_copy(Vector words, Vector bit, Vector high, const uint32_t* phases,
                           const uint32_t* slopes) {
  const Words d;
  const Vector phase = hn::Add(hn::Load(d, phases), hn::Mul(high, hn::Load(d, slopes)));
  const auto limit =
      hn::Set(Signed(), static_cast<int32_t>((bedrock::kLastBedrockPhase + 1) ^ kFlip));
  const auto set = hn::RebindMask(d, hn::Lt(hn::BitCast(Signed(), phase), limit));
#if HWY_ARCH_X86 && HWY_TARGET <= HWY_AVX3
  return hn::IfThenElse(set, hn::Or(words, bit), words);  // One masked instruction.
#else
  return hn::Or(words, hn::IfThenElseZero(set, bit));
#endif
}

// One multiply-add and one comparison for each block; see bedrock::DrawJump::slope.
void draw_copies(const ColumnArray& phases, const ColumnArray& slopes, const uint32_t* highs,
                 int copy_count, size_t column_count, ColumnArray& words) {
  const Words d;
  const size_t n = hn::Lanes(d);
  for (size_t i = 0; i < column_count; i += 4 * n) {
    Vector w0 = hn::Zero(d);
    Vector w1 = w0;
    Vector w2 = w0;
    Vector w3 = w0;
    Vector bit = hn::Set(d, 1);
    for (int copy = 0; copy < copy_count; ++copy, bit = hn::Add(bit, bit)) {
      const Vector high = hn::Set(d, highs[copy]);
      w0 = add_copy(w0, bit, high, &phases[i], &slopes[i]);
      w1 = add_copy(w1, bit, high, &phases[i + n], &slopes[i + n]);
      w2 = add_copy(w2, bit, high, &phases[i + 2 * n], &slopes[i + 2 * n]);
      w3 = add_copy(w3, bit, high, &phases[i + 3 * n], &slopes[i + 3 * n]);
    }
    hn::Store(w0, d, &words[i]);
    hn::Store(w1, d, &words[i + n]);
    hn::Store(w2, d, &words[i + 2 * n]);
    hn::Store(w3, d, &words[i + 3 * n]);
  }
}

template <int kSide>
void fill_from_columns(const Field& field, const Bundle& bundle, int32_t x, int32_t z, int columns,
                       WordRow* rows) {
  constexpr int kCount = kSide * kSide;
  const bedrock::ColumnJumps& jumps = column_jumps_of(field);
  alignas(64) ColumnArray slopes{};
  alignas(64) ColumnArray phases{};
  alignas(64) ColumnArray words;
  for (int i = 0; i < kCount; ++i) slopes[i] = jumps[i].slope();
  std::array<uint32_t, kWordBits> offsets;
  for (int copy = 0; copy < kWordBits; ++copy) offsets[copy] = bundle.seed_offset(copy);

  for (int first = 0; first < columns; first += 16) {
    const ChunkCopies copies(bundle.chunk_at(0, x + first, z));
    std::array<uint32_t, kWordBits> highs;
    for (int copy = 0; copy < kWordBits; ++copy) highs[copy] = copies.high(offsets[copy]);
    for (int i = 0; i < kCount; ++i) phases[i] = jumps[i].phase(copies.low()) ^ kFlip;
    draw_copies(phases, slopes, highs.data(), bundle.window_count, kCount, words);
    if constexpr (kSide > 16) {
      for (int i = 0; i < kSide; ++i) words[i] |= words[16 * kSide + i];
      for (int row = 0; row < 16; ++row) words[row * kSide] |= words[row * kSide + 16];
    }
    for (int row = 0; row < 16; ++row) {
      std::copy_n(&words[row * kSide], 16, &rows[row].words[first]);
    }
  }
}

// The compiler turns the innermost loops of the next two into vector code for each target.

template <bool kRoof>
void fill_old_nether(const Bundle& bundle, int32_t x, int32_t z, int columns, WordRow* rows) {
  std::array<uint32_t, kWordBits> bits{};
  for (int window = 0; window < bundle.window_count; ++window) bits[window] = 1U << window;
  for (int first = 0; first < columns; first += 16) {
    std::array<uint64_t, kWordBits> states;
    for (int window = 0; window < kWordBits; ++window) {
      states[window] = bedrock::old_nether_first_state(bundle.chunk_at(window, x + first, z));
    }
    for (int column = 0; column < 256; ++column) {
      uint32_t word = 0;
      for (size_t window = 0; window < kWordBits; ++window) {
        word |= bits[window] & (0 - bedrock::next_old_nether_column(states[window], kRoof));
      }
      rows[column / 16].words[first + column % 16] = word;
    }
  }
}

template <class SeededRule>
void fill_seeded(SeededRule rule, const Bundle& bundle, int32_t x, int32_t z, int columns,
                 WordRow* rows) {
  std::array<typename SeededRule::Column, kMaxRowWords> terms;
  for (int i = 0; i < columns; ++i) terms[i] = rule.column(bundle.windows[0].x + x + i);
  for (int row = 0; row < 16; ++row) {
    uint32_t* HWY_RESTRICT words = rows[row].words.data();
    std::fill_n(words, columns, 0);
    for (int window = 0; window < bundle.window_count; ++window) {
      const Window& place = bundle.windows[window];
      const auto row_terms = rule.row(place.key, place.z + z + row);
      for (int i = 0; i < (columns & ~15); ++i) {
        words[i] |= (rule.may_hold(terms[i], row_terms) ? 1U : 0U) << window;
      }
    }
  }
}

// Each chunk is a long chain of multiplications, of which the slime code runs many side by side.
void fill_seeded(BedrockSlimeRule /*rule*/, const Bundle& bundle, int32_t x, int32_t z, int columns,
                 WordRow* rows) {
  for (int row = 0; row < 16; ++row) std::fill_n(rows[row].words.begin(), columns, 0);
  std::array<uint32_t, kMaxRowWords> along_z;
  for (int window = 0; window < bundle.window_count; ++window) {
    const Window& place = bundle.windows[window];
    slime::fill_columns(slime::Edition::kBedrock, 0, {place.x + x, place.z + z},
                        {along_z.data(), static_cast<size_t>(columns)});
    for (int row = 0; row < 16; ++row) {
      for (int i = 0; i < columns; ++i) rows[row].words[i] |= ((along_z[i] >> row) & 1) << window;
    }
  }
}

// `out` may be `above`: each vector of it is read before it is written.
template <bool kExact>
void shrink_row(const uint32_t* above, const uint32_t* below, int columns, uint32_t* out) {
  const Words d;
  for (size_t i = 0; i < static_cast<size_t>(columns); i += hn::Lanes(d)) {
    const Vector cell = hn::Load(d, above + i);
    const Vector east = hn::LoadU(d, above + i + 1);
    const Vector south = hn::Load(d, below + i);
    Vector kept = hn::Or(hn::And(cell, hn::Or(east, south)), hn::And(east, south));
    if constexpr (kExact) kept = hn::And(kept, hn::Or(cell, hn::LoadU(d, below + i + 1)));
    hn::Store(kept, d, out + i);
  }
}

}  // namespace

void fill_rows(const Field& field, const Bundle& bundle, int32_t x, int32_t z, int columns,
               WordRow* rows) {
  if (field.rule() == Rule::kColumns) {
    fill_from_columns<16>(field, bundle, x, z, columns, rows);
  } else if (field.rule() == Rule::kWideColumns) {
    fill_from_columns<17>(field, bundle, x, z, columns, rows);
  } else if (field.rule() == Rule::kOldNether) {
    (field.y() > 4 ? fill_old_nether<true> : fill_old_nether<false>)(bundle, x, z, columns, rows);
  } else {
    with_seeded_rule(field, [&](auto rule) { fill_seeded(rule, bundle, x, z, columns, rows); });
  }
}

void feed_row(RowShrinker& shrinker, const uint32_t* row, int32_t z,
              std::vector<SurvivorWord>& survivors) {
  const int columns = shrinker.columns;
  if (shrinker.steps > 0) {
    uint32_t*& newest = shrinker.held[0];
    shrink_row<true>(std::exchange(shrinker.last_fed, row), row, columns, newest);
    for (int step = 1; step < shrinker.steps; ++step) {
      uint32_t*& above = shrinker.held[step];
      (step < kExactSteps ? shrink_row<true> : shrink_row<false>)(above, newest, columns, above);
      std::swap(above, newest);
    }
    row = newest;
  }

  const Words d;
  for (size_t i = 0; i < static_cast<size_t>(columns); i += hn::Lanes(d)) {
    const auto alive = hn::Ne(hn::Load(d, row + i), hn::Zero(d));
    if (HWY_LIKELY(hn::AllFalse(d, alive))) continue;
    std::array<uint8_t, 8> bits{};
    hn::StoreMaskBits(d, alive, bits.data());
    for (uint32_t left = bits[0] | (bits[1] << 8U); left != 0; left &= left - 1) {
      const auto column = static_cast<int32_t>(i) + lowest_bit(left);
      survivors.push_back({column, z - shrinker.steps, row[column]});
    }
  }
}

}  // namespace dowser::clump::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace dowser::clump {

HWY_EXPORT(fill_rows);
HWY_EXPORT(feed_row);

void fill_words(const Field& field, const Bundle& bundle, int32_t x, int32_t z, int columns,
                WordRow* rows) {
  HWY_DYNAMIC_DISPATCH(fill_rows)(field, bundle, x, z, columns, rows);
}

void RowShrinker::restart(int step_count, int column_count) {
  steps = step_count;
  columns = column_count;
  for (WordRow& row : storage) std::fill_n(row.words.begin(), columns + 1, 0);
  for (size_t i = 0; i < held.size(); ++i) held[i] = storage[i].words.data();
  last_fed = storage.back().words.data();
}

void RowShrinker::feed(const WordRow& row, int32_t z, std::vector<SurvivorWord>& survivors) {
  HWY_DYNAMIC_DISPATCH(feed_row)(*this, row.words.data(), z, survivors);
}

}  // namespace dowser::clump
#endif
