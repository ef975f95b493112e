#include "worker/clump/cpu/shrinker.h"

#include <algorithm>
#include <utility>

#include "worker/fields/bundle.h"

// clang-format off
#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "worker/clump/cpu/shrinker.cc"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>
#include "core/world/simd/masks-inl.h"
// clang-format on

HWY_BEFORE_NAMESPACE();
namespace dowser::clump::HWY_NAMESPACE {
namespace {

namespace hn = hwy::HWY_NAMESPACE;
using dowser::HWY_NAMESPACE::mask_bits;

using Words = hn::CappedTag<uint32_t, 16>;
using Vector = hn::Vec<Words>;

HWY_INLINE Vector majority_of(Vector cell, Vector east, Vector south) {
#if HWY_ARCH_X86 && HWY_TARGET <= HWY_AVX3
  return Vector{_mm512_ternarylogic_epi32(cell.raw, east.raw, south.raw, 0xE8)};
#else
  return hn::Or(hn::And(hn::Or(cell, east), south), hn::And(cell, east));
#endif
}

HWY_INLINE Vector load_east(const uint32_t* words) {
  const Words d;
#if HWY_ARCH_X86 && HWY_TARGET <= HWY_AVX3
  // Unaligned, every vector of this size would straddle two cache lines.
  return Vector{_mm512_alignr_epi32(hn::Load(d, words + 16).raw, hn::Load(d, words).raw, 1)};
#else
  return hn::LoadU(d, words + 1);
#endif
}

// `out` may be `above`: each vector of it is read before it is written.
HWY_INLINE void shrink_exactly(const uint32_t* above, const uint32_t* below, size_t columns,
                               uint32_t* out) {
  const Words d;
  for (size_t i = 0; i < columns; i += hn::Lanes(d)) {
    const Vector cell = hn::Load(d, above + i);
    const Vector kept = majority_of(cell, load_east(above + i), hn::Load(d, below + i));
    hn::Store(hn::And(kept, hn::Or(cell, load_east(below + i))), d, out + i);
  }
}

// The other steps need only one cell of the newer row, so it goes through them all in a register.
template <int kSteps>
void finish_row(const uint32_t* row, WordRow* held, size_t columns, int32_t z,
                std::vector<SurvivorWord>& survivors) {
  const Words d;
  for (size_t i = 0; i < columns; i += hn::Lanes(d)) {
    Vector south = hn::Load(d, row + i);
#pragma GCC unroll 8
    for (int step = 0; step < kSteps; ++step) {
      uint32_t* above = &held[step].words[i];
      const Vector kept = majority_of(hn::Load(d, above), load_east(above), south);
      hn::Store(south, d, above);
      south = kept;
    }
    const auto alive = hn::Ne(south, hn::Zero(d));
    if (HWY_LIKELY(hn::AllFalse(d, alive))) continue;
    alignas(64) std::array<uint32_t, 16> words;
    hn::Store(south, d, words.data());
    for (auto left = static_cast<uint32_t>(mask_bits(d, alive)); left != 0; left &= left - 1) {
      survivors.push_back({static_cast<int32_t>(i) + lowest_bit(left), z, words[lowest_bit(left)]});
    }
  }
}

template <int... kSteps>
constexpr auto row_finishers(std::integer_sequence<int, kSteps...> /*steps*/) {
  return std::array{&finish_row<kSteps>...};
}

}  // namespace

void feed_row(RowShrinker& shrinker, const uint32_t* row, int32_t z,
              std::vector<SurvivorWord>& survivors) {
  static constexpr auto kFinishers =
      row_finishers(std::make_integer_sequence<int, kMaxSteps - kExactSteps + 1>());
  const auto columns = static_cast<size_t>(shrinker.columns);
  const int exact_steps = std::min(shrinker.steps, kExactSteps);
  if (exact_steps > 0) {
    uint32_t*& newest = shrinker.exactly_held[0];
    shrink_exactly(std::exchange(shrinker.last_fed, row), row, columns, newest);
    for (int step = 1; step < exact_steps; ++step) {
      uint32_t*& above = shrinker.exactly_held[step];
      shrink_exactly(above, newest, columns, above);
      std::swap(above, newest);
    }
    row = newest;
  }
  kFinishers[shrinker.steps - exact_steps](row, &shrinker.held[kExactSteps], columns,
                                           z - shrinker.steps, survivors);
}

}  // namespace dowser::clump::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace dowser::clump {

HWY_EXPORT(feed_row);

void RowShrinker::restart(int step_count, int column_count) {
  steps = step_count;
  columns = column_count;
  for (WordRow& row : held) std::fill_n(row.words.begin(), columns + 1, 0);
  for (size_t i = 0; i < exactly_held.size(); ++i) exactly_held[i] = held[i].words.data();
  last_fed = clear_row.words.data();
}

void RowShrinker::feed(const WordRow& row, int32_t z, std::vector<SurvivorWord>& survivors) {
  HWY_DYNAMIC_DISPATCH(feed_row)(*this, row.words.data(), z, survivors);
}

}  // namespace dowser::clump
#endif
