#include "worker/clump/cpu/flood.h"

#include <array>
#include <bit>

// clang-format off
#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "worker/clump/cpu/flood.cc"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>
#include "core/world/simd/masks-inl.h"
// clang-format on

HWY_BEFORE_NAMESPACE();
namespace dowser::clump::HWY_NAMESPACE {
namespace {

using dowser::HWY_NAMESPACE::bits_of_row;

// Row r of the box is 16 bits of word r % 6. So the row above is in the word before, and one pass
// over the words carries the flood through six rows. A clear bit parts the rows of a word.
constexpr int kBoxWords = kFloodRows / 4;
using Box = std::array<uint64_t, kBoxWords>;

constexpr uint64_t kEachRow = 0x0001'0001'0001'0001;
constexpr uint64_t kInside = kEachRow * ((1 << kFloodColumns) - 1);
constexpr uint64_t kEastEdge = kEachRow << (kFloodColumns - 1);

// The addition carries east through each run of cells.
HWY_INLINE uint64_t spread(uint64_t wet, uint64_t cells) {
  wet &= cells;
  return (wet | (wet >> 1) | ((wet + cells) ^ cells)) & cells;
}

}  // namespace

bool flood_from(const WordRing& ring, int window, int32_t column, int32_t z, uint32_t anchors,
                uint32_t least_size) {
  Box cells{};
  Box wet{};
  const uint32_t anchor_rows = anchors << kFloodRowsAbove;
#pragma GCC unroll 32
  for (int row = 0; row < kFloodRows; ++row) {
    const int shift = 16 * (row / kBoxWords);
    const uint32_t* words = &ring.row(z - kFloodRowsAbove + row).words[column];
    cells[row % kBoxWords] |= (bits_of_row<16>(words, 1U << window) << shift) & kInside;
    if (row >= kFloodRowsAbove && row <= kFloodRowsAbove + kMaxSteps) {
      wet[row % kBoxWords] |= uint64_t{(anchor_rows >> row) & 1} << shift;
    }
  }
  for (int i = 0; i < kBoxWords; ++i) wet[i] &= cells[i];

  uint32_t count = 0;
  for (uint32_t last_count = UINT32_MAX; count != last_count;) {
    last_count = count;
    count = 0;
    uint64_t carried = wet.back() << 16;
#pragma GCC unroll 8
    for (int i = 0; i < kBoxWords; ++i) carried = wet[i] = spread(wet[i] | carried, cells[i]);
    carried = wet.front() >> 16;
#pragma GCC unroll 8
    for (int i = kBoxWords - 1; i >= 0; --i) {
      carried = wet[i] = spread(wet[i] | carried, cells[i]);
      count += static_cast<uint32_t>(std::popcount(carried));
    }
  }

  uint64_t on_edge = (wet.front() & 0xFFFF) | (wet.back() >> 48);
  for (const uint64_t rows : wet) on_edge |= rows & kEastEdge;
  return count >= least_size || on_edge != 0;
}

}  // namespace dowser::clump::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace dowser::clump {

HWY_EXPORT(flood_from);

bool may_anchor_clump(const WordRing& ring, int window, int32_t column, int32_t z, uint32_t anchors,
                      uint32_t least_size) {
  return HWY_DYNAMIC_DISPATCH(flood_from)(ring, window, column, z, anchors, least_size);
}

}  // namespace dowser::clump
#endif
