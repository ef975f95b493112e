#pragma once

#include <array>
#include <cstdint>

#include "core/portable.h"
#include "core/slime/chunks.h"
#include "core/slime/draws.h"
#include "worker/cuda/density/mark.h"
#include "worker/cuda/density/sheet.h"

// Fills a sheet that has no copies. Every bit belongs to the first side.
namespace dowser::density::gpu {

// A thread fills a column of words, 32 chunks tall, so that what depends on x alone is made once.
inline constexpr int kStackWords = 8;

// Java Edition. A word in which any first draw is retried is all slime, which errs on the safe
// side.
//
// A chunk is slime if the top t of its state, twice the draw plus a bit, leaves r = 0 or 1 modulo
// 20. With c = (2^32 + 4) / 20, t / 4 - c t is t / 20 - r 2^32 / 20 modulo 2^32, less under 1 for
// rounding. For those two r, that is within a twentieth of a turn of zero.
struct JavaField {
  static constexpr uint32_t kTwentieth = ((uint64_t{1} << 32) + 4) / 20;
  static constexpr uint32_t kMargin = (kTwentieth | 0xFFFF) + 1;
  using Marker = RangeMarker<(kMargin + kTwentieth) / 0x10000>;

  // slime::state_top, as a chain of three multiply-adds.
  DOWSER_HD static uint32_t state_top(uint64_t sum) {
    constexpr uint64_t kFactor = java::kMultiplier << 16;
    const auto low = static_cast<uint32_t>(sum ^ slime::kSumScramble);
    const auto high = static_cast<uint32_t>((sum ^ slime::kSumScramble) >> 32);
    uint32_t top =
        opaque<uint32_t>((low * (kFactor & UINT32_MAX) + (java::kIncrement << 16)) >> 32);
    top = opaque(top + low * static_cast<uint32_t>(kFactor >> 32));
    return opaque(top + high * static_cast<uint32_t>(kFactor));
  }

  using Columns = std::array<uint64_t, kWordWidth>;

  DOWSER_HD static Columns columns(Chunk corner) {
    Columns terms;
    DOWSER_UNROLL
    for (int i = 0; i < kWordWidth; ++i) terms[i] = opaque(slime::x_term(corner.x + i));
    return terms;
  }

  DOWSER_HD static uint32_t word(const Columns& terms, uint64_t seed, Chunk corner, int index) {
    std::array<uint64_t, kWordHeight> rows;
    DOWSER_UNROLL
    for (int i = 0; i < kWordHeight; ++i) {
      rows[i] = opaque(seed + slime::z_term(corner.z + index * kWordHeight + i));
    }
    uint32_t highest = 0;
    const uint32_t bits = Marker::word([&](int bit) {
      const uint32_t top = state_top(rows[bit / kWordWidth] + terms[bit % kWordWidth]);
      highest = top > highest ? top : highest;
      return top / 4 + opaque(top * -kTwentieth + (kMargin + Marker::kBias));
    });
    return highest < slime::kFirstRetriedTop ? bits : UINT32_MAX;
  }
};

// Bedrock Edition, at 397 multiplications a chunk.
struct BedrockField {
  struct Columns {};

  DOWSER_HD static Columns columns(Chunk /*corner*/) { return {}; }

  DOWSER_HD static uint32_t word(Columns /*none*/, uint64_t /*seed*/, Chunk corner, int index) {
    uint32_t bits = 0;
    DOWSER_NO_UNROLL
    for (int bit = 0; bit < kWordWidth * kWordHeight; ++bit) {
      const Chunk chunk{corner.x + bit % kWordWidth,
                        corner.z + index * kWordHeight + bit / kWordWidth};
      if (slime::is_bedrock_chunk(chunk)) bits |= 1U << bit;
    }
    return bits;
  }
};

// A Bedrock Edition chunk depends on a 32-bit key alone, and a world has each key 3,000 times. A
// large search therefore tabulates them once, a bit for each, in 512 MiB.
struct TabulateBedrock {
  static constexpr uint32_t kWords = uint32_t{1} << 27;

  uint32_t* table = nullptr;

  DOWSER_HD static uint32_t thread_count() { return kWords; }
  DOWSER_HD void operator()(uint32_t thread) const { table[thread] = word(thread); }

  DOWSER_HD static uint32_t word(uint32_t index) {
    uint32_t bits = 0;
    DOWSER_NO_UNROLL
    for (uint32_t bit = 0; bit < 32; ++bit) {
      if (slime::first_mt19937_output(index * 32 + bit) % 10 == 0) bits |= 1U << bit;
    }
    return bits;
  }
};

// Bedrock Edition from that table, or from anything else that gives its words by index.
template <class Table>
struct TabulatedBedrockField {
  using Columns = std::array<uint32_t, kWordWidth>;  // 32 chunks along z.

  Table table;

  DOWSER_HD Columns columns(Chunk corner) const {
    const int64_t skipped = floor_mod(corner.z, 32);
    Columns bits;
    DOWSER_UNROLL
    for (int i = 0; i < kWordWidth; ++i) {
      const uint64_t first = aligned_column({corner.x + i, corner.z - skipped});
      const uint64_t second = aligned_column({corner.x + i, corner.z - skipped + 32});
      bits[i] = static_cast<uint32_t>((second << 32 | first) >> skipped);
    }
    return bits;
  }

  DOWSER_HD static uint32_t word(const Columns& columns, uint64_t /*seed*/, Chunk /*corner*/,
                                 int index) {
    uint32_t bits = 0;
    DOWSER_UNROLL
    for (int i = 0; i < kWordWidth; ++i) {
      // The product has bit r of the four at bit 8 r.
      bits |= ((columns[i] >> index * kWordHeight & 0xF) * 0x204081 & 0x01010101) << i;
    }
    return bits;
  }

  // z enters the key by xor, so 32 chunks from a multiple of 32 are one word with its bits swapped.
  DOWSER_HD uint32_t aligned_column(Chunk first) const {
    const uint32_t key = slime::bedrock_key(first);
    uint32_t bits = table[key / 32];
    DOWSER_UNROLL
    for (uint32_t distance = 1; distance < 32; distance *= 2) {
      const uint32_t lower = UINT32_MAX / ((1U << distance) + 1);  // 0x55555555, 0x33333333, ...
      if ((key & distance) != 0) bits = (bits & lower) << distance | (bits >> distance & lower);
    }
    return bits;
  }
};

template <class Field>
struct FillPlain {
  Sheet sheet;
  Field field;

  DOWSER_HD uint32_t stacks() const { return (sheet.rows + kStackWords - 1) / kStackWords; }
  DOWSER_HD uint32_t thread_count() const { return sheet.seeds.count * stacks() * sheet.columns; }

  DOWSER_HD void operator()(uint32_t thread) const {
    const uint32_t column = thread % sheet.columns;
    const uint32_t first_row = thread / sheet.columns % stacks() * kStackWords;
    const uint32_t seed_index = thread / sheet.columns / stacks();
    const uint64_t seed = sheet.seeds.at(seed_index);
    const Chunk corner{sheet.corner.x + int64_t{column} * kWordWidth,
                       sheet.corner.z + int64_t{first_row} * kWordHeight};
    const typename Field::Columns columns = field.columns(corner);
    DOWSER_NO_UNROLL
    for (int index = 0; index < kStackWords && first_row + index < sheet.rows; ++index) {
      const uint32_t quad = sheet.word_index(column, first_row + index) / kQuadRows;
      sheet.sides(seed_index)[quad].words[index % kQuadRows] = 0;
      sheet.plane(seed_index, 0)[quad].words[index % kQuadRows] =
          field.word(columns, seed, corner, index);
    }
  }
};

}  // namespace dowser::density::gpu
