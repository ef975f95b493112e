#pragma once

#include <cstdint>

#include "core/bedrock/columns.h"
#include "core/portable.h"

// One look-up for the 32 windows of a bundle of far copies.
//
// Far copies share all the bits that seeding scrambles, so a copy's start state is that of window 0
// plus its seed offset, and a column's phase is that of window 0 plus a shift that depends on the
// copy and the column alone. Cut window 0's phase into bins, and tabulate for each column and bin
// the copies that are bedrock for any phase in the bin. That errs toward bedrock by 1 / bins.
namespace dowser::clump {

DOWSER_HD constexpr uint32_t bin_of(uint32_t phase, uint32_t bins) {
  return static_cast<uint32_t>((uint64_t{phase} * bins) >> 32);
}

// `shift` is the copy's seed offset times the column's slope.
DOWSER_HD constexpr bool bin_may_hold(uint32_t bin, uint32_t bins, uint32_t shift) {
  const uint32_t width =
      UINT32_MAX / bins;  // Short by 1 at most, so the bin lies within this span.
  const uint32_t span = width + bins;
  return bin * width + span + shift <= bedrock::kLastBedrockPhase + span;
}

}  // namespace dowser::clump
