#pragma once

#include <array>
#include <cstdint>

#include "core/base/portable.h"
#include "core/world/bedrock/reference.h"
#include "core/world/geometry.h"
#include "core/world/key.h"

// A sweep searches 32 equal rectangles of the field at once: a bundle of windows. A word holds the
// same cell of each window, a bit for each, so that one logical instruction serves 32 cells and
// nothing is ever shifted. See "Drawing the field" in docs/methods/clump.md.
namespace dowser {

inline constexpr int kWordBits = 32;

struct Window {
  int32_t x = 0;  // The low corner; that of a chunk, where the field is drawn by chunk.
  int32_t z = 0;
  int64_t seed = 0;
  Key key;
  int32_t clip_x = 0;  // How far the bundle's clip is moved for this window.
  int32_t clip_z = 0;
};

// Windows of one size. They are copies under bedrock::kNearLattice, or else share their x.
struct Bundle {
  CellRect clip;
  int32_t width = 0;
  int32_t height = 0;
  int32_t window_count = 0;
  std::array<Window, kWordBits> windows;

  // The positions that a window answers for. No two windows of a job share one.
  DOWSER_HD CellRect owned(int window) const {
    const Window& own = windows[window];
    const CellRect moved{clip.x0 + own.clip_x, clip.z0 + own.clip_z, clip.x1 + own.clip_x,
                         clip.z1 + own.clip_z};
    return moved.clipped({own.x, own.z, int64_t{own.x} + width, int64_t{own.z} + height});
  }

  // The chunk at (x, z) from a window's corner.
  DOWSER_HD Chunk chunk_at(int window, int32_t x, int32_t z) const {
    return {(windows[window].x + x) >> 4, (windows[window].z + z) >> 4};
  }

  // How much greater a copy's chunk seeds are than those of window 0, in units of 2^17.
  DOWSER_HD uint32_t seed_offset(int window) const {
    const uint64_t first = bedrock::chunk_seed(chunk_at(0, 0, 0));
    return static_cast<uint32_t>((bedrock::chunk_seed(chunk_at(window, 0, 0)) - first) >> 17);
  }

  double cells() const { return static_cast<double>(width) * height * window_count; }
};

// Which of `count` bundles a task belongs to, given the first task of each.
DOWSER_HD uint32_t bundle_of_task(const uint32_t* first_tasks, uint32_t count, uint32_t task) {
  uint32_t low = 0;
  for (uint32_t high = count; high - low > 1;) {
    const uint32_t middle = (low + high) / 2;
    (first_tasks[middle] <= task ? low : high) = middle;
  }
  return low;
}

// One chunk of window 0, and by their seed offsets its copies.
class ChunkCopies {
 public:
  DOWSER_HD explicit ChunkCopies(Chunk chunk) : seed_(bedrock::chunk_seed(chunk)) {}

  // The low 17 bits of the start state, which all copies share, and the rest, which they do not.
  DOWSER_HD uint32_t low() const {
    return static_cast<uint32_t>(seed_ ^ java::kMultiplier) & 0x1FFFF;
  }
  DOWSER_HD uint32_t high(uint32_t seed_offset) const {
    return (java::draw(seed_) + seed_offset) ^ java::draw(java::kMultiplier);
  }

 private:
  uint64_t seed_;
};

}  // namespace dowser
