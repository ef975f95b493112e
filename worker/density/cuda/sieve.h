#pragma once

#include <array>
#include <cstdint>

#include "core/base/portable.h"
#include "worker/density/cuda/scorer.h"
#include "worker/density/cuda/sheet.h"
#include "worker/density/cuda/warp.h"
#include "worker/density/cuda/windows.h"

namespace dowser::density::gpu {

// Finds a filled sheet's hits by four tests, each dearer and rarer than the one before: a window's
// count for the 16 positions of a square, the count under the masks of each half of those, the
// count under each one's mask, and the exact score.
// A warp takes a strip of one plane, a column of words to a lane.
template <class Window, FieldRule Rule>
struct Sieve {
  static constexpr uint32_t kStripRows = 128;  // With those that only the windows reach.

  Sheet sheet;
  Scorer<Rule> scorer;
  // By word of the window and by position in the first word: the bits under that position's mask.
  const uint32_t* position_masks = nullptr;
  // By square of the first word, by that word's row in its quad, by quad of the window, and by half
  // of the square: the bits under any of that half's masks.
  const Quad* half_masks = nullptr;
  uint32_t window_needed = 0;  // The fewest slime chunks with which a hit is possible.
  uint32_t mask_needed = 0;

  DOWSER_HD uint32_t strip_columns() const { return kWarpLanes + 1 - Window::columns(scorer.mask); }
  DOWSER_HD uint32_t strip_rows() const {
    return (kStripRows + 1 - Window::rows(scorer.mask)) / kQuadRows * kQuadRows;
  }
  DOWSER_HD uint32_t strips_across() const {
    return (sheet.position_columns + strip_columns() - 1) / strip_columns();
  }
  DOWSER_HD uint32_t strips_down() const {
    return (sheet.position_rows + strip_rows() - 1) / strip_rows();
  }
  DOWSER_HD uint32_t warp_count() const {
    return sheet.seeds.count * strips_down() * strips_across() * sheet.planes();
  }

  struct Strip {
    uint32_t seed_index;
    uint32_t plane;
    uint32_t column;  // Of its first word.
    uint32_t row;
    const Quad* bits;  // These two start at that word.
    const Quad* sides;
  };

  // Neighbouring warps take the same strip of different planes, and share its sides in the cache.
  DOWSER_HD Strip strip_of(uint32_t warp) const {
    const uint32_t place = warp / sheet.planes();
    Strip strip{.seed_index = place / strips_across() / strips_down(),
                .plane = warp % sheet.planes(),
                .column = place % strips_across() * strip_columns(),
                .row = place / strips_across() % strips_down() * strip_rows()};
    const uint32_t first = sheet.word_index(strip.column, strip.row) / kQuadRows;
    strip.bits = sheet.plane(strip.seed_index, strip.plane) + first;
    strip.sides = sheet.sides(strip.seed_index) + first;
    return strip;
  }

  DOWSER_HD void operator()(uint32_t warp) const {
    if (scorer.overflowed()) return;
    const Strip strip = strip_of(warp);
    const uint32_t columns = least(strip_columns(), sheet.position_columns - strip.column);
    const uint32_t end_row = rows_of(strip) + lag();
    PerLane<Window> windows;
    // Flagged squares wait until there is one for each lane.
    SharedWords waiting;
    uint32_t count = 0;
    for (uint32_t first_row = 0; first_row < end_row; first_row += kRowsAtOnce) {
      PerLane<uint32_t> flags = flag_rows(strip, first_row, windows);
      while (true) {
        const uint32_t lanes = lanes_where(
            [&](int lane) { return static_cast<uint32_t>(lane) < columns && flags[lane] != 0; });
        if (lanes == 0 && (count == 0 || first_row + kRowsAtOnce < end_row)) break;
        each_lane([&](int lane) {
          if ((lanes >> lane & 1) == 0) return;
          const uint32_t flag = highest_bit(flags[lane]);
          flags[lane] ^= 1U << flag;
          waiting[count + count_bits(lanes & ((1U << lane) - 1))] =
              first_row << 10 | lane << 5 | flag;
        });
        count += count_bits(lanes);
        if (count < kWarpLanes && lanes != 0) continue;
        const uint32_t taken = least(count, kWarpLanes);
        count -= taken;
        if (!sift_squares(strip, waiting, count, taken)) return;
      }
    }
  }

  DOWSER_HD uint32_t rows_of(const Strip& strip) const {
    return least(strip_rows(), sheet.position_rows - strip.row);
  }

  // From a position's row to its window's last.
  DOWSER_HD uint32_t lag() const { return Window::rows(scorer.mask) - 1; }

  struct Square {
    uint32_t column;
    uint32_t row;  // It wraps above the strip.
    uint32_t side;
    uint32_t is_right;
  };

  DOWSER_HD Square square_of(uint32_t flagged) const {
    return {flagged >> 5 & 31, (flagged >> 10) + flagged % kRowsAtOnce - lag(), flagged >> 3 & 1,
            flagged >> 4 & 1};
  }

  // A lane for each. Returns false if the scan has failed.
  DOWSER_HD bool sift_squares(const Strip& strip, SharedWords& waiting, uint32_t first,
                              uint32_t count) const {
    waiting.meet();
    uint32_t lanes = lanes_where([&](int lane) {
      if (static_cast<uint32_t>(lane) >= count) return false;
      const Square square = square_of(waiting[first + lane]);
      return square.row < rows_of(strip) && most_in_a_half(strip, square) >= mask_needed;
    });
    for (; lanes != 0; lanes &= lanes - 1) {
      if (!look_closer(strip, square_of(waiting[first + lowest_bit(lanes)]))) return false;
    }
    waiting.meet();
    return true;
  }

  DOWSER_HD uint32_t most_in_a_half(const Strip& strip, const Square& square) const {
    const int columns = Window::columns(scorer.mask);
    const int quad_rows = quads_reached(Window::rows(scorer.mask));
    const Quad* masks = half_masks + (square.is_right * kQuadRows + square.row % kQuadRows) *
                                         quad_rows * columns * 2;
    uint32_t upper = 0;
    uint32_t lower = 0;
    DOWSER_NO_UNROLL
    for (int down = 0; down < quad_rows; ++down) {
      const uint32_t first = (square.row / kQuadRows + down) * sheet.columns + square.column;
      for (int across = 0; across < columns; ++across, masks += 2) {
        const Quad bits = strip.bits[first + across];
        const Quad sides = strip.sides[first + across];
        const Quad upper_masks = masks[0];
        const Quad lower_masks = masks[1];
        DOWSER_UNROLL
        for (int i = 0; i < kQuadRows; ++i) {
          const uint32_t slime = bits.words[i] & (sides.words[i] ^ (square.side - 1));
          upper += count_bits(slime & upper_masks.words[i]);
          lower += count_bits(slime & lower_masks.words[i]);
        }
      }
    }
    return upper > lower ? upper : lower;
  }

  // The flags of eight rows, the first in the lowest bit of each byte. Words past the edges of the
  // plane hold anything, but only flag positions that are past them too.
  DOWSER_HD PerLane<uint32_t> flag_rows(const Strip& strip, uint32_t first_row,
                                        PerLane<Window>& windows) const {
    std::array<PerLane<uint32_t>, kRowsAtOnce> shares;
    each_lane([&](int lane) {
      DOWSER_UNROLL
      for (int top = 0; top < kRowsAtOnce; top += kQuadRows) {
        const uint32_t quad = (first_row + top) / kQuadRows * sheet.columns + lane;
        const Quad bits = strip.bits[quad];
        const Quad sides = strip.sides[quad];
        DOWSER_UNROLL
        for (int i = 0; i < kQuadRows; ++i) {
          const auto above = [&](uint32_t k) {
            const uint32_t row = first_row + top + i;
            if (row < k) return 0U;
            const uint32_t index = sheet.word_index(lane, row - k);
            return square_counts(word_at(strip.bits, index), word_at(strip.sides, index));
          };
          const uint32_t counts = square_counts(bits.words[i], sides.words[i]);
          shares[top + i][lane] = windows[lane].share(counts, above, scorer.mask);
        }
      }
    });
    PerLane<uint32_t> flags;
    each_lane([&](int lane) {
      DOWSER_UNROLL
      for (int i = 0; i < kRowsAtOnce; ++i) {
        const auto across = [&](int k) {
          return k == 0 ? shares[i][lane] : shares[i].from(lane + k);
        };
        flags[lane] = (flags[lane] >> 1) + windows[lane].flags(across, scorer.mask, window_needed);
      }
    });
    return flags;
  }

  // Scores those of a square's positions that have enough slime. Returns false if the scan has
  // failed.
  DOWSER_HD bool look_closer(const Strip& strip, const Square& square) const {
    const auto [column, row, side, is_right] = square;
    PerLane<uint32_t> counts = count_under_masks(strip, column, row, side);
    const uint32_t positions = lanes_where([&](int lane) { return counts[lane] >= mask_needed; }) &
                               kLeftSquare << kSquareSide * is_right;
    return positions == 0 || score_positions(strip, column, row, side, positions);
  }

  // For each of a word's positions, one to a lane.
  DOWSER_HD PerLane<uint32_t> count_under_masks(const Strip& strip, uint32_t column, uint32_t row,
                                                uint32_t side) const {
    const int columns = Window::columns(scorer.mask);
    const int words = columns * Window::rows(scorer.mask);
    PerLane<uint32_t> counts;
    for (int first = 0; first < words; first += kWarpLanes) {
      PerLane<uint32_t> window;
      each_lane([&](int lane) {
        const int word = first + lane;
        if (word >= words) return;
        const uint32_t index = sheet.word_index(column + word % columns, row + word / columns);
        window[lane] = word_at(strip.bits, index) & (word_at(strip.sides, index) ^ (side - 1));
      });
      each_lane([&](int lane) {
        for (int word = first; word < words && word < first + kWarpLanes; ++word) {
          counts[lane] += count_bits(window.from(word) & position_masks[word * kWarpLanes + lane]);
        }
      });
    }
    return counts;
  }

  DOWSER_HD bool score_positions(const Strip& strip, uint32_t column, uint32_t row, uint32_t side,
                                 uint32_t positions) const {
    const uint32_t pair = strip.plane / sheet.layers;
    const uint32_t layer = strip.plane % sheet.layers;
    if (side == 1 && !sheet.has_second_side(pair, layer)) return true;
    const Shift along_x = sheet.column_shift(pair, side);
    const Shift along_z = sheet.row_shift(layer);
    const uint64_t seed = sheet.seeds.at(strip.seed_index) + along_x.seeds + along_z.seeds;
    for (; positions != 0; positions &= positions - 1) {
      const int bit = lowest_bit(positions);
      const Chunk chunk{
          sheet.chunks.x0 + int64_t{strip.column + column} * kWordWidth + bit % kWordWidth,
          sheet.chunks.z0 + int64_t{strip.row + row} * kWordHeight + bit / kWordWidth};
      if (!sheet.chunks.contains(chunk)) continue;
      scorer.score(static_cast<int64_t>(seed),
                   {chunk.x + along_x.chunks, chunk.z + along_z.chunks});
    }
    return !scorer.overflowed();
  }

  DOWSER_HD static uint32_t word_at(const Quad* quads, uint32_t index) {
    return reinterpret_cast<const uint32_t*>(quads)[index];
  }

  DOWSER_HD static uint32_t least(uint32_t one, uint32_t other) {
    return one < other ? one : other;
  }
};

}  // namespace dowser::density::gpu
