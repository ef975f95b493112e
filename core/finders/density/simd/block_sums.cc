#include "core/finders/density/simd/block_sums.h"

#include <cstddef>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "core/finders/density/simd/block_sums.cc"
#include <hwy/foreach_target.h>  // Before highway.h.
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace dowser::density::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;

using Weights = hn::CappedTag<uint16_t, kMaxMaskSide>;
constexpr size_t kLanes = hn::MaxLanes(Weights());

int sum_of_peaks(std::span<const PeakRow> weights, const Rows& slime) {
  const Weights d;
  auto sums = hn::Zero(d);
  for (size_t row = 0; row < weights.size(); ++row) {
    for (size_t column = 0; column < kMaxMaskSide; column += kLanes) {
      const uint64_t bits = slime[row] >> column;
      const auto is_slime = hn::LoadMaskBits(d, reinterpret_cast<const uint8_t*>(&bits));
      sums = hn::Add(sums, hn::IfThenElseZero(is_slime, hn::LoadU(d, &weights[row][column])));
    }
  }
  return hn::GetLane(hn::SumOfLanes(d, sums));
}

// A few vectors of blocks at a time, so that their sums stay in registers.
int16_t sum_by_block(std::span<const BlockWeights* const> chunks, int sign, BlockScores& scores) {
  constexpr size_t kVectors = 8;
  const Weights d;
  const hn::RebindToSigned<Weights> signed_lanes;
  const auto factor = hn::Set(signed_lanes, static_cast<int16_t>(sign));
  auto highest = hn::Set(signed_lanes, INT16_MIN);
  for (size_t first = 0; first < kChunkPositions; first += kVectors * kLanes) {
    hn::Vec<Weights> sums[kVectors];
    for (auto& sum : sums) sum = hn::Zero(d);
    for (const BlockWeights* weights : chunks) {
      for (size_t i = 0; i < kVectors; ++i) {
        sums[i] = hn::Add(sums[i], hn::LoadU(d, &weights->of_block[first + i * kLanes]));
      }
    }
    for (size_t i = 0; i < kVectors; ++i) {
      const auto score = hn::Mul(hn::BitCast(signed_lanes, sums[i]), factor);
      hn::StoreU(score, signed_lanes, &scores[first + i * kLanes]);
      highest = hn::Max(highest, score);
    }
  }
  return hn::GetLane(hn::MaxOfLanes(signed_lanes, highest));
}

}  // namespace dowser::density::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace dowser::density {

HWY_EXPORT(sum_of_peaks);
HWY_EXPORT(sum_by_block);

int sum_of_peaks(std::span<const PeakRow> weights, const Rows& slime) {
  return HWY_DYNAMIC_DISPATCH(sum_of_peaks)(weights, slime);
}

int16_t sum_by_block(std::span<const BlockWeights* const> chunks, int sign, BlockScores& scores) {
  return HWY_DYNAMIC_DISPATCH(sum_by_block)(chunks, sign, scores);
}

}  // namespace dowser::density
#endif
