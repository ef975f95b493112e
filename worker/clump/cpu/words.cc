#include "worker/clump/cpu/words.h"

#include <algorithm>

#include "core/finders/clump/drawing.h"
#include "core/world/rules.h"
#include "core/world/simd/columns.h"
#include "worker/clump/half_draws.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "worker/clump/cpu/words.cc"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace dowser::clump::HWY_NAMESPACE {
namespace {

// The compiler turns the innermost loops of the next two into vector code for each target.

template <bool kRoof, uint32_t kDepth = Field::kSparseDepth>
void fill_old_nether(const Bundle& bundle, int32_t x, int32_t z, int columns, WordRow* rows) {
  std::array<uint32_t, kWordBits> bits{};
  for (int window = 0; window < bundle.window_count; ++window) bits[window] = 1U << window;
  for (int first = 0; first < columns; first += 16) {
    std::array<bedrock::WalkState, kWordBits> states;
    for (int window = 0; window < kWordBits; ++window) {
      states[window] = bedrock::old_nether_first_state(bundle.chunk_at(window, x + first, z));
    }
    for (int column = 0; column < 256; ++column) {
      uint32_t word = 0;
      for (size_t window = 0; window < kWordBits; ++window) {
        word |= bits[window] & (0 - bedrock::next_old_nether_column(states[window], kRoof, kDepth));
      }
      rows[column / 16].words[first + column % 16] = word;
    }
  }
}

template <SplitsByAxis Rule>
void fill_by_cell(const Rule rule, const Bundle& bundle, int32_t x, int32_t z, int columns,
                  WordRow* rows) {
  std::array<typename Rule::Column, kMaxRowWords> terms;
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

#if HWY_TARGET != HWY_SCALAR
// As OverworldHalves::halves() does, in lanes of 16 bits.
void fill_by_cell(const bedrock::NewOverworldRule rule, const Bundle& bundle, int32_t x, int32_t z,
                  int columns, WordRow* rows) {
  namespace hn = hwy::HWY_NAMESPACE;
  constexpr int kPairs = kWordBits / 2;
  const hn::CappedTag<uint32_t, 16> words;
  const hn::Repartition<uint64_t, decltype(words)> wides;
  const hn::Repartition<int16_t, decltype(words)> halves;
  const auto in_halves = [&](uint32_t word)
                             HWY_ATTR { return hn::BitCast(halves, hn::Set(words, word)); };

  // Halves are moved on, so that those which pass are the least as signed numbers.
  const OverworldHalves drawing(rule);
  const auto move = static_cast<uint16_t>(0x8000 - drawing.passing.first());
  const auto moved = [&](uint32_t pair) {
    return high_halves((pair + move) << 16, pair + (move << 16U));
  };
  const auto first_failing = hn::Set(halves, static_cast<int16_t>(kLastPassingHalf + 1 + move));
  const int pairs = std::min(bundle.window_count, kPairs);
  std::array<OverworldHalves::Keys, kPairs> keys;
  for (int pair = 0; pair < pairs; ++pair) {
    const auto own = drawing.keys_of(bundle.windows[pair].key, bundle.windows[pair + kPairs].key);
    keys[pair] = {own.middle, moved(own.if_positive), moved(own.if_negative)};
  }
  std::array<uint64_t, kMaxRowWords> x_terms;
  for (int i = 0; i < columns; ++i)
    x_terms[i] = static_cast<uint64_t>(int64_t{rule.column(bundle.windows[0].x + x + i)});

  for (int row = 0; row < 16; ++row) {
    std::array<uint64_t, kWordBits> zy_terms;
    for (int window = 0; window < kWordBits; ++window)
      zy_terms[window] = rule.row({}, bundle.windows[window].z + z + row).zy_term;
    for (size_t i = 0; i < static_cast<size_t>(columns); i += hn::Lanes(words)) {
      const auto west = hn::LoadU(wides, &x_terms[i]);
      const auto east = hn::LoadU(wides, &x_terms[i + hn::Lanes(wides)]);
      const auto high_hashes = [&](int window) HWY_ATTR {
        const auto hash = [&](auto x_term) HWY_ATTR {
          const auto mixed = hn::Xor(x_term, hn::Set(wides, zy_terms[window]));
          const auto factor = hn::Add(hn::Mul(mixed, hn::Set(wides, 42317861)), hn::Set(wides, 11));
          return hn::BitCast(words, hn::Mul(factor, mixed));
        };
        return hn::ConcatOdd(words, hash(east), hash(west));
      };
      auto set = hn::Zero(halves);
      auto bit = hn::Set(halves, 1);
      for (int pair = 0; pair < pairs; ++pair, bit = hn::Add(bit, bit)) {
        const auto tops =
            hn::BitCast(halves, hn::OrAnd(hn::ShiftRight<16>(high_hashes(pair)),
                                          high_hashes(pair + kPairs), hn::Set(words, 0xFFFF0000)));
        const auto middle = hn::Xor(tops, in_halves(keys[pair].middle));
        const auto rest =
            hn::IfThenElse(hn::Lt(tops, hn::Zero(halves)), in_halves(keys[pair].if_negative),
                           in_halves(keys[pair].if_positive));
        const auto passes = hn::Lt(hn::Add(hn::Add(middle, middle), rest), first_failing);
        set = hn::IfThenElse(passes, hn::Add(set, bit), set);
      }
      const auto used = hn::Set(words, UINT32_MAX >> (kWordBits - bundle.window_count));
      hn::StoreU(hn::And(hn::BitCast(words, set), used), words, &rows[row].words[i]);
    }
  }
}

// Its sweep draws only the feet.
void fill_by_cell(const bedrock::OpenPositionalRule<bedrock::NewOverworldRule> rule,
                  const Bundle& bundle, int32_t x, int32_t z, int columns, WordRow* rows) {
  fill_by_cell(rule.clear_feet, bundle, x, z, columns, rows);
}
#endif

// For a field whose cells are dear, and whose own reader shares or hides some of that.
void fill_by_column(const Field& field, const Bundle& bundle, int32_t x, int32_t z, int columns,
                    WordRow* rows) {
  for (int row = 0; row < 16; ++row) std::fill_n(rows[row].words.begin(), columns, 0);
  std::array<uint32_t, kMaxRowWords> along_z;
  for (int window = 0; window < bundle.window_count; ++window) {
    const Window& place = bundle.windows[window];
    fill_columns(field, place.seed, {place.x + x, place.z + z},
                 {along_z.data(), static_cast<size_t>(columns)});
    for (int row = 0; row < 16; ++row) {
      for (int i = 0; i < columns; ++i) rows[row].words[i] |= ((along_z[i] >> row) & 1) << window;
    }
  }
}

}  // namespace

void fill_rows(const Field& field, const Bundle& bundle, int32_t x, int32_t z, int columns,
               WordRow* rows) {
  if (drawing_of(field) == Drawing::kChunkWalks) {
    if (field.is_open())
      return fill_old_nether<false, bedrock::kOpenColumns>(bundle, x, z, columns, rows);
    const bool roof = field.layer() == Layer::kNetherRoof;
    (roof ? fill_old_nether<true> : fill_old_nether<false>)(bundle, x, z, columns, rows);
    return;
  }
  with_rule(field, {}, [&](auto rule) HWY_ATTR {
    if constexpr (SplitsByAxis<decltype(rule)>) {
      if (!field.row().dear) return fill_by_cell(rule, bundle, x, z, columns, rows);
    }
    fill_by_column(field, bundle, x, z, columns, rows);
  });
}

}  // namespace dowser::clump::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace dowser::clump {

HWY_EXPORT(fill_rows);

WordSource::WordSource(const Field& field) : field_(field) {
  if (draws_copies(field)) copies_.emplace(field);
}

void WordSource::aim_at(const Bundle& bundle) {
  bundle_ = &bundle;
  if (copies_) copies_->aim_at(bundle);
}

void WordSource::fill(int32_t x, int32_t z, int columns, WordRow* rows) const {
  if (copies_) {
    copies_->fill(*bundle_, x, z, columns, rows);
  } else {
    HWY_DYNAMIC_DISPATCH(fill_rows)(field_, *bundle_, x, z, columns, rows);
  }
}

}  // namespace dowser::clump
#endif
