#pragma once

#include <cstdint>

#include "core/base/portable.h"
#include "core/finders/density/mask.h"
#include "core/finders/density/piece.h"
#include "core/world/geometry.h"
#include "worker/density/cuda/warp.h"

// A GPU first draws a map of the slime chunks, a bit for each, and then counts on that map. The map
// is called a sheet, and is as much of a piece as fits in device memory. One kernel fills it
// (fill_pairs.h or fill_plain.h) and another sieves it (sieve.h). See docs/methods/density.md.
//
// Copies come in pairs, 2^17 apart in x or in the seed. Each chunk's first draw is even on exactly
// one side of a pair, and only there can it be slime, so the two sides share one plane of bits. One
// more plane, the same for all pairs, says which side each bit belongs to.
namespace dowser::density::gpu {

// A word holds 8 x 4 chunks, chunk (column, row) in bit 8 row + column.
inline constexpr int kWordWidth = 8;
inline constexpr int kWordHeight = 4;

// The words that the masks of one word's positions reach into.
DOWSER_HD constexpr int window_columns(const Mask& mask) {
  return static_cast<int>(ceil_div(mask.width + kWordWidth - 1, kWordWidth));
}
DOWSER_HD constexpr int window_rows(const Mask& mask) {
  return static_cast<int>(ceil_div(mask.height + kWordHeight - 1, kWordHeight));
}

// Four rows of a column lie together in memory, for the sieve to load at once.
inline constexpr int kQuadRows = 4;

// The quads down a window, from whichever row of a quad it starts in.
DOWSER_HD constexpr int quads_reached(int rows) { return (rows + 2 * (kQuadRows - 1)) / kQuadRows; }

// The sieve reads this many rows of words at a time, and so up to that many past a plane's end.
inline constexpr int kRowsAtOnce = 2 * kQuadRows;

// Drawing is quicker for getting a rare chunk wrong, in the way that can only add candidates: a
// search for the most may take a chunk for slime that is none, and one for the fewest may miss one.
enum class Doubt { kIsSlime, kIsClear };

// From the first copy to another.
struct Shift {
  int64_t chunks = 0;
  uint64_t seeds = 0;
};

// The seeds of a first copy.
struct SeedRun {
  uint64_t count = 0;
  int64_t first = 0;
  const int64_t* listed = nullptr;  // Null if they are consecutive.

  DOWSER_HD uint64_t at(uint64_t index) const {
    return listed != nullptr ? listed[index] : static_cast<uint64_t>(first) + index;
  }
};

struct Sheet {
  // It has no memory until place_in().
  Sheet(const Piece& piece, const SeedRun& piece_seeds, const Mask& mask)
      : chunks(piece.chunks),
        copies(piece.copies),
        corner{chunks.x0 + mask.offset_x, chunks.z0 + mask.offset_z},
        seeds(piece_seeds),
        position_columns(ceil_div(chunks.width(), kWordWidth)),
        position_rows(ceil_div(chunks.height(), kWordHeight)),
        columns(position_columns + window_columns(mask) - 1),
        rows(ceil_div(position_rows + window_rows(mask) - 1, kQuadRows) * kQuadRows),
        pairs((copies.along_x + 1) / 2),
        layers(copies.along_z * ((copies.of_seeds + 1) / 2)) {}

  ChunkRect chunks;
  Copies copies;
  Chunk corner;  // The first copy's chunk in bit 0 of a plane's first word.
  SeedRun seeds;
  uint32_t position_columns;  // These four count words.
  uint32_t position_rows;
  uint32_t columns;
  uint32_t rows;
  uint32_t pairs;   // Along x.
  uint32_t layers;  // Along z or over seeds, 2^18 apart.

  uint32_t plane_words = 0;      // Rounded up so that a warp's stores fill whole cache lines.
  Quad* column_terms = nullptr;  // By pair, column of words, side and half of the word.
  Quad* row_terms = nullptr;     // By seed, layer and row of words.
  Quad* bits = nullptr;          // By seed, plane and word_index(). A seed's sides come first.

  DOWSER_HD uint32_t planes() const { return pairs * layers; }

  DOWSER_HD uint32_t word_index(uint32_t column, uint32_t row) const {
    return (row / kQuadRows * columns + column) * kQuadRows + row % kQuadRows;
  }

  DOWSER_HD Quad* sides(uint32_t seed_index) const {
    return bits + seed_index * (planes() + 1) * (plane_words / kQuadRows);
  }

  // Plane number `pair * layers + layer`.
  DOWSER_HD Quad* plane(uint32_t seed_index, uint32_t index) const {
    return sides(seed_index) + (index + 1) * (plane_words / kQuadRows);
  }

  // A copy is the first one moved by both of these shifts, along x and along z.
  DOWSER_HD Shift column_shift(uint32_t pair, uint32_t side) const {
    if (copies.of_seeds > 1) return {0, side * kCopyStrideSeeds};
    return {(2 * pair + side) * kCopyStrideX, 0};
  }
  DOWSER_HD Shift row_shift(uint32_t layer) const {
    if (copies.of_seeds > 1) return {0, 2 * layer * kCopyStrideSeeds};
    return {layer * kCopyStrideZ, 0};
  }

  // An odd number of copies leaves a pair with one side.
  DOWSER_HD bool has_second_side(uint32_t pair, uint32_t layer) const {
    return copies.of_seeds > 1 ? 2 * layer + 1 < copies.of_seeds : 2 * pair + 1 < copies.along_x;
  }

  DOWSER_HD uint32_t column_term_count() const { return pairs * columns * 4; }
  DOWSER_HD uint32_t row_term_count() const { return seeds.count * layers * rows; }

  // As a double, since a whole piece may need more than 2^64.
  double words_needed() const {
    const double words_a_seed =
        (1.0 * columns * rows + kWarpLanes) * (planes() + 1) + 4.0 * layers * rows;
    return words_a_seed * static_cast<double>(seeds.count) + 16.0 * pairs * columns +
           1.0 * kRowsAtOnce * columns + 5 * kWarpLanes;
  }

  // `memory` holds words_needed().
  void place_in(Quad* memory) {
    constexpr uint32_t kLineQuads = kWarpLanes / 4;
    plane_words = ceil_div(columns * rows, kWarpLanes) * kWarpLanes;
    column_terms = memory;
    row_terms = column_terms + column_term_count();
    const uint32_t term_quads = column_term_count() + row_term_count();
    bits = memory + ceil_div(term_quads, kLineQuads) * kLineQuads;
  }
};

}  // namespace dowser::density::gpu
