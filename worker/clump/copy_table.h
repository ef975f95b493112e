#pragma once

#include <array>
#include <cstdint>

#include "core/base/portable.h"
#include "core/world/bedrock/columns.h"

// Draws one block of bedrock in 32 far-apart places with a single look-up. A block's phase is its
// draw, so scaled that bedrock is the lowest fifth (core/world/bedrock/columns.h).
//
// Far copies share all the bits that seeding scrambles, so a copy's start state is that of window 0
// plus its seed offset, and a column's phase is that of window 0 plus a shift that depends on the
// copy and the column alone. Cut window 0's phase into bins, and tabulate for each column and bin
// the copies that are bedrock for any phase in the bin. That errs toward bedrock by 1 / bins.
namespace dowser::clump {

// Byte 2 of `bytes` times the low half of `factors`, plus byte 3 times the high half, plus addend.
DOWSER_HD uint32_t top_bytes_times(uint32_t bytes, uint32_t factors, uint32_t addend) {
#ifdef __CUDA_ARCH__
  return __dp2a_hi(factors, bytes, addend);
#else
  return ((bytes >> 16) & 255) * (factors & 0xFFFF) + (bytes >> 24) * (factors >> 16) + addend;
#endif
}

inline constexpr uint32_t kMostBins = 255;

// `first` plus `stride` times the phase's bin. The bin is the phase's top half times bins / 2^16,
// which takes no wide multiplication.
DOWSER_HD uint32_t bin_address(uint32_t phase, uint32_t bins, uint16_t stride, uint32_t first) {
  return top_bytes_times(top_bytes_times(phase, bins * 0x01000001, 0), stride, first);
}

// `shift` is the copy's seed offset times the column's slope.
DOWSER_HD constexpr bool bin_may_hold(uint32_t bin, uint32_t bins, uint32_t shift) {
  const uint32_t first = ((bin << 16) + bins - 1) / bins << 16;
  const uint32_t last = ((((bin + 1) << 16) + bins - 1) / bins << 16) - 1;
  return last + shift <= bedrock::kLastBedrockPhase + (last - first);
}

// Likewise for a draw of remainder 0 or 1, which adding 4 or 3 turns into bedrock's.
DOWSER_HD constexpr bool bin_may_be_clear_at_head(uint32_t bin, uint32_t bins, uint32_t shift) {
  return bin_may_hold(bin, bins, shift + 4 * bedrock::kPhasePerDraw) ||
         bin_may_hold(bin, bins, shift + 3 * bedrock::kPhasePerDraw);
}

// Window 0's phases, for up to 16 columns from one of each row of a chunk. With s the state at the
// first and d the difference to the next, the state i columns on is s + (1 + A + ... + A^(i-1)) d,
// where A is the multiplier of one column's steps. So a column needs one constant, not two.
class RowWalk {
 public:
  struct Factors {
    std::array<uint64_t, 17> sums{};
    uint64_t row_multiplier = 1;

    static constexpr Factors of(const bedrock::Schedule& schedule) {
      Factors factors;
      for (size_t i = 0; i < 16; ++i) {
        factors.sums[i + 1] = factors.sums[i] + factors.row_multiplier;
        factors.row_multiplier *= java::jump(schedule.column_steps).multiplier;
      }
      return factors;
    }
  };

  RowWalk() = default;

  // `jumps` lead from the chunk's start to the first two columns.
  DOWSER_HD RowWalk(const bedrock::DrawJump* jumps, uint64_t start)
      : state_(start * jumps[0].multiplier + jumps[0].increment),
        difference_(start * jumps[1].multiplier + jumps[1].increment - state_) {
    state_ -= uint64_t{4} << 32;  // As phase_of does, once for all.
  }

  DOWSER_HD uint32_t phase(const Factors& factors, int column) const {
    if (column < 2) return high(state_ + column * difference_) * bedrock::kPhasePerDraw;
    return high(multiply_add_long(factors.sums[column], difference_, state_)) *
           bedrock::kPhasePerDraw;
  }

  DOWSER_HD void next_row(const Factors& factors) {
    state_ = multiply_add_long(factors.sums[16], difference_, state_);
    difference_ = multiply_add_long(factors.row_multiplier, difference_, 0);
  }

 private:
  DOWSER_HD static uint32_t high(uint64_t value) { return static_cast<uint32_t>(value >> 32); }

  uint64_t state_ = 0;  // Both are scaled as a DrawJump is.
  uint64_t difference_ = 0;
};

}  // namespace dowser::clump
