#pragma once

#include <cstdint>

#include "core/base/portable.h"

// Wears the field down from the south-east, a diagonal at a time, so that small clumps vanish and a
// large one must leave something behind. This is Levialdi's shrinking; docs/methods/clump.md shows
// it at work.
//
// Call max(x + z) - min x - min z a clump's extent. A clump of extent less than k fits a triangle
// of k (k + 1) / 2 cells. A step keeps each clump in one piece and apart from the others, keeps its
// least x and least z, and takes 1 from its greatest x + z. So a clump of more than k (k + 1) / 2
// cells still has cells after k steps: survivors.
//
// An anchor has a neighbour to the east or the south, so a step keeps it, and fills no cell of its
// column but right above a set one. So there is a survivor 0 to k cells above the anchor.
//
// Steps are monotone, so all this still holds of a field with extra cells, or of steps that keep
// extra cells. There are just more survivors.
namespace dowser::clump {

inline constexpr int kMaxSteps = 10;

// After this many steps the plain majority keeps a seventh more, and is one instruction, not two.
inline constexpr int kExactSteps = 2;

DOWSER_HD constexpr int triangle_cells(int side) { return side * (side + 1) / 2; }

// The most steps that every clump of that size survives.
constexpr int steps_for(uint32_t least_size) {
  int steps = 0;
  while (steps < kMaxSteps && static_cast<uint32_t>(triangle_cells(steps + 1)) < least_size) {
    ++steps;
  }
  return steps;
}

DOWSER_HD constexpr uint32_t majority(uint32_t cell, uint32_t east, uint32_t south) {
  return (cell & (east | south)) | (east & south);
}

// A set cell stays if it has a neighbour to the east or south; a clear one fills a corner of three.
DOWSER_HD constexpr uint32_t shrink(uint32_t cell, uint32_t east, uint32_t south,
                                    uint32_t south_east) {
  return majority(cell, east, south) & (cell | south_east);
}

}  // namespace dowser::clump
