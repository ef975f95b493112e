#pragma once

#include <array>
#include <cstdint>

#include "core/base/portable.h"
#include "core/world/bedrock/reference.h"
#include "core/world/bedrock/version.h"
#include "core/world/geometry.h"
#include "core/world/java_random.h"

// Bedrock up to 1.17, by jumping straight to each column's draw. Nothing here knows of
// retries; retries.h corrects for them.
namespace dowser::bedrock {

DOWSER_HD constexpr uint64_t start_state(Chunk chunk) { return java::scramble(chunk_seed(chunk)); }

// The chunk's seed in the fewest instructions that a GPU can do it in: each factor is a signed low
// word and a high word.
DOWSER_HD constexpr uint64_t quick_chunk_seed(int32_t chunk_x, int32_t chunk_z) {
  constexpr auto kXLow = static_cast<int32_t>(chunk_seed({1, 0}));
  constexpr auto kZLow = static_cast<int32_t>(chunk_seed({0, 1}));
  constexpr auto kXHigh =
      static_cast<uint32_t>((chunk_seed({1, 0}) - static_cast<uint64_t>(kXLow)) >> 32);
  constexpr auto kZHigh =
      static_cast<uint32_t>((chunk_seed({0, 1}) - static_cast<uint64_t>(kZLow)) >> 32);
  const auto low = static_cast<uint64_t>(int64_t{chunk_x} * kXLow + int64_t{chunk_z} * kZLow);
  const uint32_t high = static_cast<uint32_t>(low >> 32) + chunk_x * kXHigh + chunk_z * kZHigh;
  return uint64_t{high} << 32 | static_cast<uint32_t>(low);
}

// start_state() but for bits above the state's 48.
DOWSER_HD constexpr uint64_t unmasked_start_state(int32_t chunk_x, int32_t chunk_z) {
  return quick_chunk_seed(chunk_x, chunk_z) ^ java::kMultiplier;
}

// --- The test, without a division.
//
// A draw v has v mod 5 = 4 exactly when 5 divides 2v - 8. Multiplying by the inverse of 5 modulo
// 2^32 takes the multiples of 5 to their fifths, which are the lowest numbers, and everything else
// above them. Call that product the draw's phase. It is linear in v, and since it doubles v it
// ignores whatever a 32-bit word holds above the draw's 31 bits.
inline constexpr uint32_t kInverseOfFive = 0xCCCCCCCD;
inline constexpr uint32_t kPhasePerDraw = 2 * kInverseOfFive;
inline constexpr uint32_t kLastBedrockPhase = (0U - 10) / 5;

DOWSER_HD constexpr uint32_t phase_of(uint32_t draw) { return (draw - 4) * kPhasePerDraw; }

// Whether the draw, of which only 31 bits count, makes bedrock so far from the solid layer. Times
// the inverse of 5, remainders 4, 3, 2 and 1 land in the second, third, fourth and last fifth of
// the 32-bit numbers, and remainder 0 in the first.
inline constexpr uint32_t kFifth = 0x33333333;

DOWSER_HD constexpr uint32_t fifths_reaching(uint32_t depth) { return (5 - depth) * kFifth; }

DOWSER_HD constexpr uint32_t landing_of(uint32_t draw) {
  return (draw & INT32_MAX) * kInverseOfFive - kFifth;
}

DOWSER_HD constexpr bool reaches_depth(uint32_t draw, uint32_t depth) {
  return landing_of(draw) < fifths_reaching(depth);
}

// A jump scaled by 2^15, so that the draw comes out as the high word of one 64-bit multiply-add.
struct alignas(16) DrawJump {
  uint64_t multiplier = 0;
  uint64_t increment = 0;

  DOWSER_HD static constexpr DrawJump of(java::Jump jump) {
    return {jump.multiplier << 15, jump.increment << 15};
  }

  // Bits of the state above its 48 are ignored.
  DOWSER_HD constexpr uint32_t draw(uint64_t state) const {
    return static_cast<uint32_t>((state * multiplier + increment) >> 32);
  }

  DOWSER_HD constexpr uint32_t phase(uint64_t state) const { return phase_of(draw(state)); }

  // What adding 2^17 to the state adds to the phase. Nothing carries out of the low 17 bits, so
  // phase(low + high * 2^17) = phase(low) + high * slope().
  DOWSER_HD constexpr uint32_t slope() const {
    return static_cast<uint32_t>(multiplier >> 15) * kPhasePerDraw;
  }
};

// --- Layers whose columns all take the same number of steps: all but the nether up to 1.12.

inline constexpr int kMaxColumns = 17 * 17;

struct Schedule {
  int side = 16;              // 17 in 1.13, where columns 0 and 16 of each axis share a block.
  uint32_t lead_steps = 0;    // Plain steps before the first column.
  uint32_t column_steps = 0;  // Steps in each column,
  uint32_t plain_steps = 0;   // of which so many come first and cannot retry,
  uint32_t layer_step = 0;    // and this one, counting from 1, decides the layer that is read.

  DOWSER_HD constexpr uint32_t step_of(int column) const {
    return lead_steps + static_cast<uint32_t>(column) * column_steps + layer_step;
  }

  DOWSER_HD constexpr uint32_t last_step() const { return step_of(side * side - 1); }

  DOWSER_HD constexpr bool can_retry(uint32_t step) const {
    return step > lead_steps && (step - lead_steps - 1) % column_steps >= plain_steps;
  }
};

// For the layer that lies `depth` from the solid one.
constexpr Schedule schedule_of(Era era, Surface surface, uint32_t depth) {
  if (era == Era::kTo1_12) return {16, 0, 258, 2, 258 - depth};
  const int side = era == Era::k1_13 ? 17 : 16;
  if (surface == Surface::kOverworld) return {side, 512, 5, 0, 5 - depth};
  return {side, 1536, 10, 0, surface == Surface::kNetherRoof ? 1 + depth : 10 - depth};
}

// From a chunk's start to the draw of column side * z + x.
using ColumnJumps = std::array<DrawJump, kMaxColumns>;

constexpr ColumnJumps column_jumps(const Schedule& schedule) {
  const java::Jump to_next_column = java::jump(schedule.column_steps);
  java::Jump to_column = java::jump(schedule.step_of(0));
  ColumnJumps jumps;
  for (DrawJump& jump : jumps) {
    jump = DrawJump::of(to_column);
    to_column = to_column.then(to_next_column);
  }
  return jumps;
}

// Whether `holds(column)` for any column that lands on block (x, z) of its chunk.
template <class Test>
DOWSER_HD constexpr bool any_column(int side, int32_t x, int32_t z, Test holds) {
  const int column = side * (z & 15) + (x & 15);
  bool found = holds(column);
  if (side > 16) {
    if ((x & 15) == 0) found |= holds(column + 16);
    if ((z & 15) == 0) found |= holds(column + 16 * side);
    if (column == 0) found |= holds(16 * side + 16);
  }
  return found;
}

// --- The nether up to 1.12, where a column is one step shorter for each block of its roof.

inline constexpr uint32_t kOldNetherLeastColumnSteps = 257;
inline constexpr uint32_t kOldNetherMostColumnSteps = 261;  // The top block is always roof.
inline constexpr uint32_t kOldNetherLastStep = 256 * kOldNetherMostColumnSteps;

// The first draw that matters in a column: the roof's, at depth 1.
inline constexpr int kOldNetherFirstStep = 8;

// A generator's state as its top 32 bits and its low 16. A jump then takes three products of 32
// bits, which are far cheaper than one of 64 on a GPU and in a CPU's vectors.
struct WalkState {
  uint32_t high = 0;
  uint32_t low = 0;

  DOWSER_HD static constexpr WalkState of(uint64_t state) {
    return {static_cast<uint32_t>(state >> 16), static_cast<uint16_t>(state)};
  }

  DOWSER_HD constexpr uint64_t whole() const { return uint64_t{high} << 16 | low; }
  DOWSER_HD constexpr uint32_t draw() const { return high >> 1; }

  template <int kSteps>
  DOWSER_HD constexpr WalkState after() const {
    constexpr java::Jump kJump = java::jump(kSteps);
    constexpr WalkState kFactor = of(kJump.multiplier);
    constexpr WalkState kIncrement = of(kJump.increment);
    const uint32_t lows = low * kFactor.low + kIncrement.low;
    return {high * static_cast<uint32_t>(kJump.multiplier) + low * kFactor.high + kIncrement.high +
                (lows >> 16),
            lows & 0xFFFF};
  }
};

DOWSER_HD constexpr WalkState old_nether_first_state(Chunk chunk) {
  constexpr java::Jump kToFirstDraw = java::jump(kOldNetherFirstStep);
  return WalkState::of(kToFirstDraw(start_state(chunk)));
}

// As a depth: gives 1 for a column of the floor that is open.
inline constexpr uint32_t kOpenColumns = 0;

// Decides one column at one depth, and moves `state` to the same draw of the next. Gives 1 for
// bedrock.
DOWSER_HD constexpr uint32_t next_old_nether_column(WalkState& state, bool roof,
                                                    uint32_t wanted_depth = 4) {
  constexpr int kToFloor = 237;
  constexpr int kToNextColumn = 253;
  uint32_t in_roof = 0;
  for (uint32_t depth = 1; depth <= 4; ++depth) {
    const bool hit = reaches_depth(state.draw(), depth);
    in_roof = depth == wanted_depth ? (hit ? 1 : 0) : in_roof;
    const WalkState after_hit = state.after<1>();
    const WalkState after_miss = state.after<2>();
    state = {hit ? after_hit.high : after_miss.high, hit ? after_hit.low : after_miss.low};
  }
  WalkState floor_state = state;
  const uint32_t floor_depth = wanted_depth == kOpenColumns ? 2 : wanted_depth;
  for (uint32_t depth = 4; depth > floor_depth; --depth) floor_state = floor_state.after<2>();
  bool in_floor = reaches_depth(floor_state.after<kToFloor>().draw(), floor_depth);
  if (wanted_depth == kOpenColumns) {
    const bool at_feet = reaches_depth(floor_state.after<kToFloor + 2>().draw(), 1);
    in_floor = !in_floor && !at_feet;
  }
  state = state.after<kToNextColumn>();
  return roof ? in_roof : (in_floor ? 1 : 0);
}

// The same draw by draw, for a column that may hold a retry.
DOWSER_HD constexpr bool walk_next_old_nether_column(WalkState& state, int y) {
  java::Random random(java::scramble(state.after<-kOldNetherFirstStep>().whole()));
  const bool bedrock = walk_old_nether_column(random, y);
  state = WalkState::of(random.state()).after<kOldNetherFirstStep>();
  return bedrock;
}

}  // namespace dowser::bedrock
