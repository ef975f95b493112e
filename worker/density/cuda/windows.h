#pragma once

#include <array>
#include <cstdint>

#include "core/base/portable.h"
#include "core/finders/density/mask.h"
#include "worker/density/cuda/sheet.h"

// The sieve's first test rules out 16 positions with one count. A word is two squares of 4 x 4
// chunks, and the masks of a square's 16 positions all lie in one window of squares. If the window
// has too few slime chunks, so have they.
//
// A lane walks down a column of words and a window keeps its sums. share() takes the next word's
// counts, and `above(k)` gives those of k rows before, or 0. flags() then has the share() of the
// lane k to the right as `across(k)`, and is for the positions whose window ends in this row: bit 7
// is set if the first side may have a hit in the left square and bit 15 if the second may, and bits
// 23 and 31 likewise for the right.
namespace dowser::density::gpu {

inline constexpr int kSquareSide = 4;
inline constexpr uint32_t kLeftSquare = 0x0F0F0F0F;
inline constexpr uint32_t kFlagBits = 0x80808080;

// A word's slime chunks, a byte each: its left square on either side, then its right square.
DOWSER_HD uint32_t square_counts(uint32_t bits, uint32_t sides) {
  uint32_t counts = count_bits(bits & sides & ~kLeftSquare);
  counts = push_byte(counts, count_bits(bits & ~sides & ~kLeftSquare));
  counts = push_byte(counts, count_bits(bits & sides & kLeftSquare));
  return push_byte(counts, count_bits(bits & ~sides & kLeftSquare));
}

// For masks of 17 x 17 with empty corners: 5 x 5 squares less the four at the corners. The host
// lowers `needed` by the most that a position can gain from those.
class RoundWindow {
 public:
  static constexpr int kSquares = 5;

  DOWSER_HD static int columns(const Mask& /*mask*/) { return kSquares / 2 + 1; }
  DOWSER_HD static int rows(const Mask& /*mask*/) { return kSquares; }

  template <class Above>
  DOWSER_HD static uint32_t share(uint32_t counts, Above /*above*/, const Mask& /*mask*/) {
    return counts;
  }

  // `wide` is at most 240 in each byte and `narrow` at most 96 + 128, so neither overflows. Their
  // sum may, but only in a byte that one of them flags, and a carry can only add flags.
  template <class Across>
  DOWSER_HD uint32_t flags(Across across, const Mask& /*mask*/, uint32_t needed) {
    const uint32_t left = across(0);
    const uint32_t middle = across(1);
    const uint32_t right = across(2);
    const uint32_t three = between(left, middle) + middle + between(middle, right);
    const uint32_t wide = fives_[0] + fives_[1] + fives_[2];
    const uint32_t narrow = threes_[3] + three + (needed < 128 ? 128 - needed : 0) * 0x01010101;
    threes_ = {three, threes_[0], threes_[1], threes_[2]};
    fives_ = {left + three + right, fives_[0], fives_[1]};
    return (wide | narrow | (wide + narrow)) & kFlagBits;
  }

 private:
  std::array<uint32_t, 4> threes_{};  // Sums across three and five squares, newest row first.
  std::array<uint32_t, 3> fives_{};
};

// For any mask: every square that its bounds reach, up to 9 x 9.
class BoxWindow {
 public:
  DOWSER_HD static int columns(const Mask& mask) { return window_columns(mask); }
  DOWSER_HD static int rows(const Mask& mask) { return window_rows(mask); }

  // The sum down the window, at most 144 in each byte.
  template <class Above>
  DOWSER_HD uint32_t share(uint32_t counts, Above above, const Mask& mask) {
    return down_ += counts - above(rows(mask));
  }

  // The sums across need 16 bits, so each side has a word.
  template <class Across>
  DOWSER_HD static uint32_t flags(Across across, const Mask& mask, uint32_t needed) {
    uint32_t first = (0x8000 - needed) * 0x10001;
    uint32_t second = first;
    const auto add = [&](uint32_t counts) {
      first += counts & 0x00FF00FF;
      second += counts >> 8 & 0x00FF00FF;
    };
    const int squares = (mask.width + 2 * (kSquareSide - 1)) / kSquareSide;
    uint32_t word = across(0);
    for (int square = 0; square < squares; square += 2) {
      add(word);
      if (square + 1 == squares) break;
      const uint32_t next = across(square / 2 + 1);
      add(between(word, next));
      word = next;
    }
    return (first & 0x80008000) >> 8 | (second & 0x80008000);
  }

 private:
  uint32_t down_ = 0;
};

}  // namespace dowser::density::gpu
