#pragma once

#include <array>
#include <cstdint>
#include <utility>

#include "core/base/portable.h"
#include "worker/clump/outline.h"
#include "worker/clump/strips.h"
#include "worker/fields/bundle.h"
#include "worker/fields/retry_scan.h"

// Up to 1.17 the game now and then draws again, which moves the rest of that chunk's bedrock.
// Sweeps see the field as if it never did, and this finds the clumps that they may get wrong.
//
// Take every chunk with a retry within kRetryMargin of a window. A clump that lies in or next to
// one is found here, by an exact walk. Any other clump anchored in the window looks to the sweep as
// it really is, with its border, as far from its anchor as a walk goes, and no verdict rests on
// more. No verdict rests on a cell over kStride to the west, so a GPU's sheet ends a chunk sooner.
namespace dowser::clump {

inline constexpr int32_t kRetryMargin = 32;
static_assert(kRetryMargin > kReach + kStride && kRetryMargin % 16 == 0);

// A strip's share of the chunks that its bundle must look at.
DOWSER_HD ChunkRun retry_share(const Bundle& bundle, const Strip& strip) {
  const auto columns = static_cast<uint32_t>((bundle.width + 2 * kRetryMargin + 15) / 16);
  const auto rows = static_cast<uint32_t>((bundle.height + 2 * kRetryMargin + 15) / 16);
  const uint32_t share = (columns * rows + strip.count - 1) / strip.count;
  const uint32_t end = (strip.index + 1) * share;
  return {-kRetryMargin, -kRetryMargin, columns, end - share,
          end < columns * rows ? end : columns * rows};
}

// False only if no clump that survives so many steps lies in or next to the chunk. It shrinks the
// exact cells of a square that reaches 8 beyond the chunk, at most 7 times. Such a clump lies in
// that square, or else has a part there that spans the 8 outer cells, and so has an extent of 7.
template <DrawnByChunk Rule>
DOWSER_HD bool may_touch_clump(const Rule& rule, Chunk chunk, int steps) {
  constexpr int kMostSteps = 7;
  std::array<uint32_t, kMostSteps> held{};  // The last row that went into each step.
  uint32_t survivors = 0;
  const auto feed = [&](uint32_t row) {
    DOWSER_UNROLL
    for (int step = 0; step < kMostSteps; ++step) {
      if (step >= steps) continue;
      const uint32_t above = std::exchange(held[step], row);
      row = shrink(above, above >> 1, row, row >> 1);
    }
    survivors |= row;
  };
  DOWSER_NO_UNROLL
  for (int32_t down = -1; down <= 1; ++down) {
    const typename Rule::Entry west = rule.load({chunk.x - 1, chunk.z + down});
    const typename Rule::Entry middle = rule.load({chunk.x, chunk.z + down});
    const typename Rule::Entry east = rule.load({chunk.x + 1, chunk.z + down});
    // A neighbour hardly ever has a retry too.
    if (!west.retries.empty() || !east.retries.empty()) return true;
    for (int32_t z = down < 0 ? 8 : 0; z < (down > 0 ? 8 : 16); ++z) {
      const auto eight_from = [&](uint64_t start, int32_t first) {
        uint32_t cells = 0;
        for (int32_t x = 0; x < 8; ++x)
          cells |= Rule::holds_unretried(rule.jumps, start, first + x, z) ? 1U << x : 0;
        return cells;
      };
      uint32_t row = eight_from(west.start, 8) | eight_from(east.start, 0) << 24;
      if (middle.retries.empty()) {
        row |= eight_from(middle.start, 0) << 8 | eight_from(middle.start, 8) << 16;
      } else {
        DOWSER_NO_UNROLL
        for (int32_t x = 0; x < 16; ++x) row |= rule.holds_in(middle, x, z) ? 0x100U << x : 0;
      }
      feed(row);
    }
  }
  for (int step = 0; step < kMostSteps; ++step) feed(0);
  return survivors != 0;
}

// Walks around every clump that lies in or next to one chunk: that has a cell in a square of 18.
//
// A clump's least cell in the square has nothing set to its west or north there, so it is among the
// starts, and a walk that meets a lesser cell can leave the clump to that one. A walk that closes
// with no area went around a hole, or around four cells, and starts again from the least cell that
// it met.
class ChunkSurvey {
 public:
  static constexpr int32_t kSide = 18;

  // A word for each row. It is kept apart so that all else can stay in a GPU's registers.
  using Starts = std::array<uint32_t, kSide>;

  template <CellProbe Probe>
  DOWSER_HD ChunkSurvey(Chunk chunk, Probe& probe, Starts& starts)
      : x0_(static_cast<int32_t>(chunk.x * 16 - 1)),
        z0_(static_cast<int32_t>(chunk.z * 16 - 1)),
        starts_(&starts) {
    find_starts(probe);
    take_start();
  }

  DOWSER_HD bool finished() const { return start_.z == kSide; }

  // One step at a time, so that the lanes of a warp can keep together. Calls
  // `found(x, z, most_size)` with the anchor of each clump that may have `least_size` cells.
  template <CellProbe Probe, class Found>
  DOWSER_HD void step(Probe& probe, uint32_t least_size, Found found) {
    walk_.step(
        probe.holds({}, x0_ + origin_.x + walk_.ahead_x(), z0_ + origin_.z + walk_.ahead_z()));
    const Spot at{origin_.x + walk_.x(), origin_.z + walk_.z()};
    if (at.precedes(least_)) least_ = at;
    const bool yields = at.in_square() && at.precedes(start_);
    if (!yields && !walk_.closed()) return;

    const int32_t area = walk_.area();
    walk_ = {};
    origin_ = least_;
    if (!yields && area <= 0) return;
    if (!yields && static_cast<uint32_t>(area) >= least_size) {
      found(x0_ + least_.x, z0_ + least_.z, static_cast<uint32_t>(area));
    }
    take_start();
  }

 private:
  struct Spot {
    int32_t x = 0;
    int32_t z = 0;

    DOWSER_HD bool precedes(Spot other) const {
      return x < other.x || (x == other.x && z < other.z);
    }
    DOWSER_HD bool in_square() const { return 0 <= x && x < kSide && 0 <= z && z < kSide; }
  };

  template <CellProbe Probe>
  DOWSER_HD void find_starts(Probe& probe) {
    uint32_t above = 0;
    for (int32_t z = 0; z < kSide; ++z) {
      uint32_t row = 0;
      for (int32_t x = 0; x < kSide; ++x) row |= (probe.holds({}, x0_ + x, z0_ + z) ? 1U : 0U) << x;
      (*starts_)[z] = row & ~(row << 1) & ~above;
      above = row;
    }
  }

  DOWSER_HD void take_start() {
    while (row_starts_ == 0 && ++start_.z < kSide) row_starts_ = (*starts_)[start_.z];
    if (finished()) return;
    start_.x = lowest_bit(row_starts_);
    row_starts_ &= row_starts_ - 1;
    origin_ = least_ = start_;
  }

  int32_t x0_;
  int32_t z0_;
  Starts* starts_;
  uint32_t row_starts_ = 0;  // Those left in the row of start_.
  Spot start_{0, -1};
  Spot origin_;
  Spot least_;
  Outline walk_;
};

}  // namespace dowser::clump
