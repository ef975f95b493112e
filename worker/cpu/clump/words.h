#pragma once

#include <array>
#include <cstdint>
#include <vector>

#include "core/clump/field.h"
#include "worker/clump/bundle.h"
#include "worker/clump/shrink.h"

// The CPU's vector code: it makes rows of words, and shrinks them. A vector runs along x.
namespace dowser::clump {

inline constexpr int kMaxRowWords = 512;

// With a vector to spare, since a step reads one word past the last.
struct alignas(64) WordRow {
  std::array<uint32_t, kMaxRowWords + 16> words;
};

// Fills `columns` words of 16 rows from (x, z) of the windows on. All three are multiples of 16.
// For a field that is drawn by chunk the words are exact but for retries; for others they may err
// toward set.
void fill_words(const Field& field, const Bundle& bundle, int32_t x, int32_t z, int columns,
                WordRow* rows);

// The windows in which one cell survives.
struct SurvivorWord {
  int32_t column;
  int32_t z;
  uint32_t windows;
};

// Streams rows through some steps of shrinking, keeping one row for each.
struct RowShrinker {
  // For a new strip, which has nothing set above it.
  void restart(int step_count, int column_count);

  // Takes row z, which must stay in place until the next, and adds the survivors of row z - steps.
  // The last `steps` columns lack their neighbours, and mean nothing.
  void feed(const WordRow& row, int32_t z, std::vector<SurvivorWord>& survivors);

  int steps = 0;
  int columns = 0;
  const uint32_t* last_fed = nullptr;
  std::array<uint32_t*, kMaxSteps> held{};  // [0] is spare; [i] is the last row after i steps.
  std::array<WordRow, kMaxSteps + 1> storage;
};

}  // namespace dowser::clump
