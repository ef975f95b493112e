#pragma once

#include <cstdint>

#include "core/base/portable.h"
#include "core/world/geometry.h"
#include "core/world/rule.h"
#include "worker/clump/shrink.h"

// Shrinking pushes a clump north, so its anchor lies due south of a survivor, at most a cell away
// for each of the k steps. This picks the cells there that may anchor a large enough clump.
//
// What the steps leave of a clump, its remnant, has an anchor of its own, 0 to k cells above the
// clump's. If the remnant is that one cell, the clump's extent is just k. If it has no more than
// that cell's neighbours to the east and south, the extent is k + 1. Either way the cell is the
// corner of the clump's triangle, which a large enough clump must largely fill.
namespace dowser::clump {

// The most that a remnant can be whose anchor is some survivor. The first two are its extent.
enum Remnant { kLone, kShort, kLong, kRemnantKinds };

// Survivors around some cells, a bit for each cell. Where they are not known, bits are set.
struct SurvivorsAround {
  uint32_t east = 0;
  uint32_t south = 0;
  uint32_t north_east = 0;
  uint32_t south_east = 0;
  uint32_t second_east = 0;
  uint32_t second_south = 0;

  DOWSER_HD uint32_t not_lone() const { return east | south; }

  // Nothing lies to the west of an anchor, or due north of it.
  DOWSER_HD uint32_t may_be_long() const {
    return (east & (north_east | south_east | second_east)) | (south & (south_east | second_south));
  }
};

// False only if the triangle with that corner and side has fewer than `least_size` set cells. It
// counts clear ones in bands of three rows, from the far end, where a small clump leaves the most.
template <CellProbe Probe>
DOWSER_HD bool may_fill_triangle(Probe& probe, Key key, int32_t x, int32_t z, int side,
                                 uint32_t least_size) {
  constexpr int kBandRows = 3;
  if (static_cast<uint32_t>(triangle_cells(side)) < least_size) return false;
  int spare = triangle_cells(side) - static_cast<int>(least_size);
  for (int top = 0; top + kBandRows <= side && spare >= 0; top += kBandRows) {
    DOWSER_NO_UNROLL
    for (int across = side - top - kBandRows; across >= 0 && spare >= 0; --across) {
      for (int row = top; row < top + kBandRows; ++row) {
        if (!probe.holds(key, x + across, z + row)) --spare;
      }
    }
  }
  return spare >= 0;
}

struct Survivor {
  int32_t x = 0;
  int32_t z = 0;
  // True only if the cell above is a survivor that is followed, or that was dropped by a triangle
  // that holds this one's.
  bool covered = false;
};

// Bit i is the cell i rows below the survivor, if it is set, has a clear cell above, and is owned.
template <CellProbe Probe>
DOWSER_HD uint32_t possible_anchors(Probe& probe, Key key, const CellRect& owned,
                                    const Survivor& survivor, int steps) {
  const auto [x, z, covered] = survivor;
  uint32_t above = 0;
  for (int i = steps; i >= -1; --i) above = 2 * above + (probe.holds(key, x, z + i) ? 1 : 0);

  // The survivor above has tried all but the last. This comes late, so a GPU has loaded `owned`.
  const CellRect rows = owned.clipped({x, covered ? z + steps : z, x + 1, z + steps + 1});
  if (rows.empty()) return 0;
  return above >> 1 & ~above & ((1U << (rows.z1 - z)) - (1U << (rows.z0 - z)));
}

}  // namespace dowser::clump
