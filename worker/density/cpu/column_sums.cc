#include "worker/density/cpu/column_sums.h"

#include <algorithm>

// clang-format off
#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "worker/density/cpu/column_sums.cc"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>
#include "core/world/simd/masks-inl.h"
// clang-format on

HWY_BEFORE_NAMESPACE();
namespace dowser::density::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;
using dowser::HWY_NAMESPACE::mask_bits;

using Bytes = hn::CappedTag<uint8_t, ColumnSums::kGroup>;

// Adds the eight rows from `row`, whose chunks are the bits of each byte.
HWY_INLINE void add_rows(ColumnSums& sums, size_t row, size_t column, hn::Vec<Bytes> chunks) {
  const Bytes d;
  auto sum = hn::Load(d, sums.above(row) + column);
  for (int bit = 0; bit < 8; ++bit) {
    const auto slime = hn::TestBit(chunks, hn::Set(d, static_cast<uint8_t>(1 << bit)));
    sum = hn::Sub(sum, hn::VecFromMask(d, slime));
    hn::Store(sum, d, sums.above(row + bit + 1) + column);
  }
}

void add_band(ColumnSums& sums, size_t row, const ColumnSums::Band& band, size_t columns) {
  const Bytes d;
  for (size_t column = 0; column < columns; column += hn::Lanes(d)) {
    hn::Vec<Bytes> first, second, third, fourth;
    hn::LoadInterleaved4(d, reinterpret_cast<const uint8_t*>(&band[column]), first, second, third,
                         fourth);
    add_rows(sums, row, column, first);
    add_rows(sums, row + 8, column, second);
    add_rows(sums, row + 16, column, third);
    add_rows(sums, row + 24, column, fourth);
  }
}

// A group at a time, so that its counts stay in registers.
void find(const ColumnSums& sums, size_t row, size_t first_group, std::span<const Run> runs,
          int needed, std::span<uint64_t> found) {
  const Bytes d;
  constexpr size_t kLanes = hn::MaxLanes(d);
  constexpr size_t kVectors = ColumnSums::kGroup / kLanes;
  const auto least = hn::Set(d, static_cast<uint8_t>(std::min(needed, UINT8_MAX)));
  for (size_t group = 0; group < found.size(); ++group) {
    hn::Vec<Bytes> lacking[kVectors];
    for (auto& lanes : lacking) lanes = least;
    for (const Run& run : runs) {
      const size_t column = (first_group + group) * ColumnSums::kGroup + run.column;
      const uint8_t* top = sums.above(row + run.first) + column;
      const uint8_t* bottom = sums.above(row + run.end) + column;
      for (size_t i = 0; i < kVectors; ++i) {
        const auto in_run =
            hn::Sub(hn::LoadU(d, bottom + i * kLanes), hn::LoadU(d, top + i * kLanes));
        lacking[i] = hn::SaturatedSub(lacking[i], in_run);
      }
    }
    found[group] = 0;
    for (size_t i = 0; i < kVectors; ++i) {
      found[group] |= mask_bits(d, hn::Eq(lacking[i], hn::Zero(d))) << i * kLanes;
    }
  }
}

Rows slime_rows(const ColumnSums& sums, size_t row, size_t column, int height) {
  const hn::CappedTag<uint8_t, kMaxMaskSide> d;
  Rows rows{};
  for (int r = 0; r < height; ++r) {
    for (size_t i = 0; i < kMaxMaskSide; i += hn::Lanes(d)) {
      const auto slime = hn::Ne(hn::LoadU(d, sums.above(row + r + 1) + column + i),
                                hn::LoadU(d, sums.above(row + r) + column + i));
      rows[r] |= mask_bits(d, slime) << i;
    }
  }
  return rows;
}

}  // namespace dowser::density::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace dowser::density {

HWY_EXPORT(add_band);
HWY_EXPORT(find);
HWY_EXPORT(slime_rows);

void ColumnSums::add_band(size_t row, const Band& band, size_t columns) {
  HWY_DYNAMIC_DISPATCH(add_band)(*this, row, band, columns);
}

void ColumnSums::find(size_t row, size_t first_group, std::span<const Run> runs, int needed,
                      std::span<uint64_t> found) const {
  HWY_DYNAMIC_DISPATCH(find)(*this, row, first_group, runs, needed, found);
}

Rows ColumnSums::slime_rows(size_t row, size_t column, int height) const {
  return HWY_DYNAMIC_DISPATCH(slime_rows)(*this, row, column, height);
}

}  // namespace dowser::density
#endif
