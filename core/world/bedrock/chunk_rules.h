#pragma once

#include <array>
#include <cstdint>
#include <span>

#include "core/base/portable.h"
#include "core/world/bedrock/columns.h"
#include "core/world/bedrock/reference.h"
#include "core/world/bedrock/retries.h"
#include "core/world/field.h"
#include "core/world/rule.h"

// The rules of bedrock up to 1.17, where each chunk has a generator of its own. They are exact,
// retries included.
namespace dowser::bedrock {

// These two take a field of a ColumnRule or an OpenColumnRule.
inline Schedule schedule_of(const Field& field) {
  return schedule_of(field.era(), field.surface(),
                     static_cast<uint32_t>(field.is_open() ? 1 : field.depth()));
}
std::span<const DrawJump> column_jumps_of(const Field& field);

// Every column takes as many steps, so one jump from the chunk's start reaches any draw. A chunk
// has kSide by kSide columns.
template <int kSide>
struct ColumnRule {
  static constexpr int kChunkSide = kSide;
  static constexpr int kHeights = 1;  // Each has kMaxColumns jumps.

  struct Entry {
    uint64_t start;
    ChunkRetries retries;
  };

  ColumnRule(const Field& field, const RuleTables& tables)
      : retries(tables.retries),
        schedule(schedule_of(field)),
        depth(static_cast<uint32_t>(field.depth())),
        jumps(tables.jumps) {}

  DOWSER_HD static Key key_of(int64_t /*seed*/) { return {}; }

  // The last step that matters to a chunk with no retry.
  DOWSER_HD uint32_t last_step() const { return schedule.last_step(); }

  DOWSER_HD Entry load(Chunk chunk) const {
    const uint64_t start = start_state(chunk);
    return {start, ChunkRetries(retries, schedule, start)};
  }

  DOWSER_HD bool holds_in(const Entry& chunk, int32_t x, int32_t z) const {
    return any_column(kSide, x, z, [&](int column) {
      const uint64_t start = chunk.retries.shifted_start(chunk.start, schedule.step_of(column));
      return reaches_depth(jumps[column].draw(start), depth);
    });
  }

  DOWSER_HD bool holds(Key /*key*/, int32_t x, int32_t z) const {
    return holds_in(load({x >> 4, z >> 4}), x, z);
  }

  // For the sparse layer.
  DOWSER_HD static bool holds_unretried(const DrawJump* jumps, uint64_t start, int32_t x,
                                        int32_t z) {
    return any_column(kSide, x, z,
                      [&](int column) { return jumps[column].phase(start) <= kLastBedrockPhase; });
  }

  RetryTables retries;
  Schedule schedule;
  uint32_t depth;
  const DrawJump* jumps;
};

// The nether up to 1.12, where each column's length depends on its roof, so a chunk is walked.
struct OldNetherRule {
  using Entry = ChunkBits;

  static constexpr uint32_t kSweptDepth = Field::kSparseDepth;  // What the fast sweeps draw.

  OldNetherRule(const Field& field, const RuleTables& tables)
      : retries(tables.retries), y(field.y()), depth(static_cast<uint32_t>(field.depth())) {}

  DOWSER_HD static Key key_of(int64_t /*seed*/) { return {}; }
  DOWSER_HD static uint32_t last_step() { return kOldNetherLastStep; }
  DOWSER_HD bool is_roof() const { return y > Field::kSparseDepth; }

  // The few columns that a retry state may fall in are walked draw by draw.
  DOWSER_OUT_OF_LINE Entry load(Chunk chunk) const {
    const uint64_t position = cycle_position(start_state(chunk));
    const uint64_t* next_retry = retries.first_after(position);
    uint64_t steps_to_retry = *next_retry - position;
    WalkState state = old_nether_first_state(chunk);
    Entry bits;
    const auto may_retry = [&](uint32_t column) {
      while (steps_to_retry <= column * kOldNetherLeastColumnSteps) {
        steps_to_retry = *++next_retry - position;
      }
      return steps_to_retry <= (column + 1) * kOldNetherMostColumnSteps + kMaxRetries;
    };
    // Two loops, so that the lanes of a warp take their slow columns together.
    for (uint32_t column = 0; column < 256;) {
      for (; column < 256 && !may_retry(column); ++column) {
        // As a constant the depth saves a few instructions.
        const uint32_t bedrock = depth == Field::kSparseDepth
                                     ? next_old_nether_column(state, is_roof())
                                     : next_old_nether_column(state, is_roof(), depth);
        bits.add(column, column >> 4, bedrock != 0);
      }
      for (; column < 256 && may_retry(column); ++column)
        bits.add(column, column >> 4, walk_next_old_nether_column(state, y));
    }
    return bits;
  }

  DOWSER_HD static bool holds_in(const Entry& bits, int32_t x, int32_t z) {
    return bits.test(x, z);
  }

  DOWSER_HD bool holds(Key /*key*/, int32_t x, int32_t z) const {
    return holds_in(load({x >> 4, z >> 4}), x, z);
  }

  RetryTables retries;
  int y;
  uint32_t depth;
};

static_assert(DrawnByChunk<ColumnRule<16>> && DrawnByChunk<OldNetherRule>);

// A sparse layer as it would be if no draw were ever retried.
template <class Rule>
struct UnretriedProbe {
  const DrawJump* jumps;

  DOWSER_HD bool holds(Key /*key*/, int32_t x, int32_t z) const {
    return Rule::holds_unretried(jumps, unmasked_start_state(x >> 4, z >> 4), x, z);
  }
};

}  // namespace dowser::bedrock
