#include "core/finders/density/simd/neighbourhood.h"

#include <algorithm>
#include <bit>
#include <cstddef>
#include <span>

#include "core/world/rule.h"
#include "core/world/simd/columns.h"

// clang-format off
#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "core/finders/density/simd/neighbourhood.cc"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>
#include "core/world/simd/masks-inl.h"
// clang-format on

HWY_BEFORE_NAMESPACE();
namespace dowser::density::HWY_NAMESPACE {
namespace {

namespace hn = hwy::HWY_NAMESPACE;
using dowser::HWY_NAMESPACE::bits_of_row;
using dowser::HWY_NAMESPACE::mask_bits;

constexpr int kMostChunks = Neighbourhood::kMostChunks;
constexpr int kLastPosition = Neighbourhood::kMostPositions - 1;

// The mask's rows of peak weights, mirrored, with zeros between them. What a slime chunk adds to a
// row of positions is then one stretch of this table, which starts at a sum of two offsets.
class MirroredWeights {
 public:
  explicit MirroredWeights(const Scoring& scoring) : stride_(scoring.mask().width + kLastPosition) {
    const int width = scoring.mask().width;
    const int height = scoring.mask().height;
    std::fill_n(table_.begin(), height * stride_ + kLastPosition, 0);
    for (int row = 0; row < height; ++row) {
      const uint16_t* weights = &scoring.peak_weights()[static_cast<size_t>(row) * width];
      std::reverse_copy(weights, weights + width, &table_[row * stride_ + kLastPosition]);
    }
  }

  int offset_of(int row, int column) const { return row * stride_ + stride_ - 1 - column; }

  // The chunk lies under the masks of that row of positions.
  const uint16_t* weights(int chunk_offset, int position_row) const {
    return &table_[chunk_offset - position_row * stride_];
  }

 private:
  int stride_;
  std::array<uint16_t, kMaxMaskSide*(kMaxMaskSide + kLastPosition) + kLastPosition> table_;
};

// A bit for each position of the row whose sum is more than `most`. All but the last position fill
// whole vectors. 16 bits are enough: a farm's peak weights count distinct blocks, each in range of
// some block of the position's chunk, and there are under 60,000 such.
uint64_t sums_above(const MirroredWeights& table, std::span<const uint16_t> chunks, int row,
                    uint16_t most) {
  const hn::CappedTag<uint16_t, kLastPosition> d;
  constexpr size_t kLanes = hn::MaxLanes(d);
  constexpr size_t kVectors = kLastPosition / kLanes;
  hn::Vec<decltype(d)> sums[kVectors];
  for (auto& sum : sums) sum = hn::Zero(d);
  int last_sum = 0;
  for (const uint16_t chunk : chunks) {
    const uint16_t* weights = table.weights(chunk, row);
    for (size_t i = 0; i < kVectors; ++i) {
      sums[i] = hn::Add(sums[i], hn::LoadU(d, weights + i * kLanes));
    }
    last_sum += weights[kLastPosition];
  }
  uint64_t bits = uint64_t{last_sum > most} << kLastPosition;
  for (size_t i = 0; i < kVectors; ++i) {
    bits |= mask_bits(d, hn::Gt(sums[i], hn::Set(d, most))) << i * kLanes;
  }
  return bits;
}

}  // namespace

void turn_into_rows(std::span<const uint32_t, kMostChunks> words, std::span<uint64_t> rows) {
  for (size_t row = 0; row < rows.size(); ++row) {
    rows[row] = bits_of_row<kMostChunks>(words.data(), 1U << row);
  }
}

void find_sums_above(const Scoring& scoring, const Neighbourhood::ChunkBits& slime, uint16_t most,
                     std::span<uint64_t> found) {
  const MirroredWeights table(scoring);
  const int height = scoring.mask().height;
  const auto position_rows = static_cast<int>(found.size());
  std::array<uint16_t, size_t{kMostChunks} * kMostChunks> chunks;  // Offsets, row by row.
  std::array<size_t, kMostChunks + 1> first_of_row{};
  size_t count = 0;
  for (int row = 0; row < position_rows + height - 1; ++row) {
    for (uint64_t left = slime[row]; left != 0; left &= left - 1) {
      chunks[count++] = static_cast<uint16_t>(table.offset_of(row, std::countr_zero(left)));
    }
    first_of_row[row + 1] = count;
  }
  for (int row = 0; row < position_rows; ++row) {
    const auto under_masks =
        std::span(chunks).first(first_of_row[row + height]).subspan(first_of_row[row]);
    found[row] = sums_above(table, under_masks, row, most);
  }
}

}  // namespace dowser::density::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace dowser::density {

HWY_EXPORT(turn_into_rows);
HWY_EXPORT(find_sums_above);

Neighbourhood::Neighbourhood(const Field& field, int64_t seed, const Scoring& scoring,
                             const ChunkRect& positions)
    : scoring_(scoring), positions_(positions) {
  const Mask& mask = scoring.mask();
  const ChunkRect first = mask.bounds_at({positions.x0, positions.z0});
  const int64_t rows = positions.height() + mask.height - 1;
  std::array<uint32_t, kMostChunks> words{};
  for (int64_t top = 0; top < rows; top += kWordRows) {
    fill_columns(field, seed, {first.x0, first.z0 + top},
                 std::span(words).first(positions.width() + mask.width - 1));
    const auto band = std::span(slime_).subspan(top, std::min<int64_t>(kWordRows, rows - top));
    HWY_DYNAMIC_DISPATCH(turn_into_rows)(words, band);
  }
}

auto Neighbourhood::may_reach(int32_t score) const -> PositionBits {
  // The most want a sum above score - 1, and the fewest want one that is not above -score.
  const bool fewest = scoring_.wants_fewest();
  const int64_t most = fewest ? -int64_t{score} : int64_t{score} - 1;
  PositionBits found{};
  const std::span rows = std::span(found).first(positions_.height());
  if (most < 0) {
    std::ranges::fill(rows, UINT64_MAX);
  } else if (most < UINT16_MAX) {
    HWY_DYNAMIC_DISPATCH(find_sums_above)(scoring_, slime_, static_cast<uint16_t>(most), rows);
  }
  for (uint64_t& row : rows) row = (fewest ? ~row : row) & UINT64_MAX >> (64 - positions_.width());
  return found;
}

Rows Neighbourhood::slime_around(Chunk position) const {
  Rows around{};
  for (int row = 0; row < scoring_.mask().height; ++row) {
    around[row] = static_cast<uint32_t>(slime_[position.z - positions_.z0 + row] >>
                                        (position.x - positions_.x0));
  }
  return around;
}

}  // namespace dowser::density
#endif
