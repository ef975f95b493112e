#pragma once

#include <cstdint>

#include "core/base/portable.h"
#include "core/world/java_random.h"

// Where a state lies on the generator's one cycle: how many steps lead to it from state 0.
//
// A jump of 2^i steps flips bit i of the state and keeps those below, so fewer than 2^16 steps
// clear the low 16 bits. Call such a state a mark. Mark q lies 2^16 q steps from state 0, and is
// the geometric sum B (1 + A + ... + A^(q-1)), where (A, B) is the jump of 2^16 steps. As
// A = 1 + e and 2^18 divides e, that is B (q + e q (q-1) / 2) modulo 2^48. So with t = mark / B,
// q = t - e t (t-1) / 2 modulo 2^32.
namespace dowser::bedrock {

// Modulo 2^32.
DOWSER_HD constexpr uint32_t inverse_of_odd(uint64_t odd) {
  uint64_t inverse = odd;  // Right in 3 bits, and each round of Newton's method doubles them.
  for (int round = 0; round < 4; ++round) inverse *= 2 - odd * inverse;
  return static_cast<uint32_t>(inverse);
}

// The way to the next mark, for all states that share their low 17 bits.
class CycleLocator {
 public:
  CycleLocator() = default;

  DOWSER_HD constexpr explicit CycleLocator(uint64_t state) {
    constexpr uint32_t kInverse = inverse_of_odd(java::jump(1 << 16).increment >> 16);
    uint64_t mark = state & 0x1FFFF;
    uint32_t multiplier = 1;
    advance<0>(mark, multiplier);
    quotient_ = static_cast<uint32_t>(mark >> 16) * kInverse;
    slope_ = 2 * multiplier * kInverse;
  }

  // `high` is the state without its low 17 bits. Its top bit is ignored.
  DOWSER_HD constexpr uint32_t next_mark(uint32_t high) const {
    constexpr auto kHalfExcess = static_cast<uint32_t>(java::jump(1 << 16).multiplier >> 1);
    const uint32_t quotient = quotient_ + high * slope_;
    return quotient - quotient * (quotient - 1) * kHalfExcess;
  }

  // Adding a multiple of 2^18 to `high` adds this times as much to the mark: the square term does
  // not feel it.
  DOWSER_HD constexpr uint32_t slope() const { return slope_; }

  DOWSER_HD constexpr uint64_t position(uint32_t mark) const {
    return ((uint64_t{mark} << 16) - steps_to_mark_) & java::kStateMask;
  }

 private:
  template <int kBit>
  DOWSER_HD constexpr void advance(uint64_t& state, uint32_t& multiplier) {
    constexpr java::Jump kJump = java::jump(1 << kBit);
    const bool taken = ((state >> kBit) & 1) != 0;
    state = taken ? state * kJump.multiplier + kJump.increment : state;
    multiplier = taken ? multiplier * static_cast<uint32_t>(kJump.multiplier) : multiplier;
    steps_to_mark_ |= taken ? 1U << kBit : 0;
    if constexpr (kBit < 15) advance<kBit + 1>(state, multiplier);
  }

  uint32_t quotient_ = 0;
  uint32_t slope_ = 0;
  uint32_t steps_to_mark_ = 0;
};

DOWSER_HD constexpr uint64_t cycle_position(uint64_t state) {
  const CycleLocator locator(state);
  return locator.position(locator.next_mark(java::draw(state)));
}

}  // namespace dowser::bedrock
