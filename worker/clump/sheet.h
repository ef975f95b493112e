#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "core/base/portable.h"
#include "worker/clump/outline.h"
#include "worker/fields/bundle.h"
#include "worker/fields/bundling.h"

// A cell of the old nether costs a walk through its chunk. So a GPU first draws whole bundles into
// its memory, a sheet at a time, and both the sweep and the outlines then read their words.
namespace dowser::clump {

// One bundle's words, row by row, with a margin for all that a sweep or an outline looks at.
struct SheetPart {
  static constexpr int32_t kMargin = 32;
  static constexpr int32_t kWestMargin = 16;
  static_assert(kMargin > kReach + kStride && kWestMargin > kStride);
  static constexpr uint32_t kChunkWords = 256;

  DOWSER_HD explicit SheetPart(const Bundle& bundle)
      : columns((bundle.width + 15) / 16 * 16 + kWestMargin + kMargin),
        rows((bundle.height + 15) / 16 * 16 + 2 * kMargin) {}

  uint64_t chunk_count() const { return uint64_t{columns} * rows / kChunkWords; }

  // Of the word at (x, z) from the windows' corners.
  DOWSER_HD uint32_t index_of(int32_t x, int32_t z) const {
    return static_cast<uint32_t>(z + kMargin) * columns + static_cast<uint32_t>(x + kWestMargin);
  }

  uint32_t columns;
  uint32_t rows;
};

// The old nether has no seed, so a window's key is free to say where in the sheet it lies.
struct SheetPlace {
  uint32_t origin;  // The index that the world's (0, 0) would have, modulo 2^32.
  uint32_t columns;
  uint32_t window;

  DOWSER_HD static SheetPlace of(Key key) {
    return {static_cast<uint32_t>(key.low), static_cast<uint32_t>(key.low >> 32),
            static_cast<uint32_t>(key.high)};
  }
  Key key() const { return {uint64_t{columns} << 32 | origin, window}; }

  DOWSER_HD uint32_t index_of(int32_t x, int32_t z) const {
    return origin + static_cast<uint32_t>(z) * columns + static_cast<uint32_t>(x);
  }
};

struct SheetProbe {
  const uint32_t* words;

  DOWSER_HD bool holds(Key key, int32_t x, int32_t z) const {
    const SheetPlace place = SheetPlace::of(key);
    return (words[place.index_of(x, z)] >> place.window & 1) != 0;
  }
};

// Bundles that own what the given ones do, cut and shared out among sheets of `most_chunks`.
struct Sheets {
  Sheets(std::span<const Bundle> whole, uint32_t most_chunks) {
    for (const Bundle& bundle : whole) add(bundle, most_chunks);
    first_bundles.push_back(static_cast<uint32_t>(bundles.size()));
  }

  std::vector<Bundle> bundles;
  std::vector<uint32_t> first_chunks{0};   // How many come before each bundle, and are in all.
  std::vector<uint32_t> first_bundles{0};  // Likewise, for each sheet.

  size_t count() const { return first_bundles.size() - 1; }
  uint32_t chunks_in(size_t sheet) const {
    return first_chunks[first_bundles[sheet + 1]] - first_chunks[first_bundles[sheet]];
  }

 private:
  void add(Bundle bundle, uint32_t most_chunks) {
    const SheetPart part(bundle);
    if (Bundle first, second;
        part.chunk_count() > most_chunks && split_bundle(bundle, first, second)) {
      add(first, most_chunks);
      return add(second, most_chunks);
    }
    const auto chunks = static_cast<uint32_t>(part.chunk_count());
    if (first_chunks.back() - first_chunks[first_bundles.back()] + chunks > most_chunks)
      first_bundles.push_back(static_cast<uint32_t>(bundles.size()));
    const uint32_t first_word =
        (first_chunks.back() - first_chunks[first_bundles.back()]) * SheetPart::kChunkWords;
    for (uint32_t i = 0; i < kWordBits; ++i) {
      Window& window = bundle.windows[i];
      window.key =
          SheetPlace{first_word + part.index_of(-window.x, -window.z), part.columns, i}.key();
    }
    bundles.push_back(bundle);
    first_chunks.push_back(first_chunks.back() + chunks);
  }
};

}  // namespace dowser::clump
