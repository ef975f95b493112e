#pragma once

#include <cstdint>

#include "core/bedrock/positional.h"
#include "core/portable.h"
#include "worker/clump/bundle.h"

// The second filter: a walk around a clump with a hand on its edge. It takes a few registers and no
// memory, and gives the area inside the edge, which is the clump's size plus that of its holes.
namespace dowser::clump {

// A walk from a set cell, in coordinates relative to it, that first looks west.
class Outline {
 public:
  DOWSER_HD int32_t x() const { return x_; }
  DOWSER_HD int32_t z() const { return z_; }

  // The neighbour that the next step asks about.
  DOWSER_HD int32_t ahead_x() const { return x_ + heading_x_; }
  DOWSER_HD int32_t ahead_z() const { return z_ + heading_z_; }

  // On to a set neighbour and a turn to the left, or else along its edge and a turn to the right.
  // Each row of the area is the x of an east edge less that of a west edge.
  DOWSER_HD void step(bool ahead_is_set) {
    const int32_t moves = ahead_is_set ? 1 : 0;
    const int32_t turn = 1 - 2 * moves;
    const int32_t old_heading_x = heading_x_;
    area_ += (1 - moves) * (heading_x_ * x_ + (heading_x_ > 0 ? 1 : 0));
    x_ += moves * heading_x_;
    z_ += moves * heading_z_;
    heading_x_ = -turn * heading_z_;
    heading_z_ = turn * old_heading_x;
  }

  // Steps can be undone, so every walk comes back to how it began. Ask after a step.
  DOWSER_HD bool closed() const { return x_ == 0 && z_ == 0 && heading_x_ < 0; }

  // Once closed: positive for a clump's outer edge, and not for a hole's or a turn in its inside.
  DOWSER_HD int32_t area() const { return area_; }

 private:
  int32_t x_ = 0;
  int32_t z_ = 0;
  int32_t heading_x_ = -1;
  int32_t heading_z_ = 0;
  int32_t area_ = 0;
};

// A walk from a supposed anchor gives up so far from it, and lets the candidate through. That
// bounds the cells on which its verdict rests.
inline constexpr int32_t kReach = 31;

DOWSER_HD bool precedes_start(const Outline& walk) {
  return walk.x() < 0 || (walk.x() == 0 && walk.z() < 0);
}

// Whether a walk from a supposed anchor has its verdict. Ask after a step.
DOWSER_HD bool has_verdict(const Outline& walk) {
  const bool outside = static_cast<uint32_t>(walk.x()) >= kReach ||
                       static_cast<uint32_t>(walk.z() + kReach - 1) >= 2 * kReach - 1;
  return outside || (walk.x() == 0 && walk.z() < 0) || walk.closed();
}

// The verdict: the most cells that a clump anchored at the start can have.
DOWSER_HD uint32_t most_size(const Outline& walk) {
  if (precedes_start(walk)) return 0;
  return walk.closed() ? static_cast<uint32_t>(walk.area()) : Candidate::kAnySize;
}

// The anchors that a survivor at (x, z) may stand for. Bit i is cell (x, z + i), if it is set, has
// a clear cell above it, and is owned.
template <class Probe>
DOWSER_HD uint32_t possible_anchors(Probe& probe, bedrock::Key key, const CellRect& owned,
                                    int32_t x, int32_t z, int steps) {
  const CellRect rows = owned.clipped({x, z, x + 1, z + steps + 1});
  if (rows.empty()) return 0;
  uint32_t column = 0;  // Bit 0 is the cell above the survivor.
  for (int i = steps; i >= -1; --i) column = 2 * column + (probe.holds(key, x, z + i) ? 1 : 0);
  return (column >> 1) & ~column & ((1U << (rows.z1 - z)) - (1U << (rows.z0 - z)));
}

}  // namespace dowser::clump
