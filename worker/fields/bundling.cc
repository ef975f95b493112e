#include "worker/fields/bundling.h"

#include <algorithm>

#include "core/world/bedrock/lattice.h"
#include "core/world/rules.h"

namespace dowser {
namespace {

// Gathers windows of one size into bundles.
class Bundler {
 public:
  Bundler(const CellRect& clip, int64_t width, int64_t height, const BundleSink& sink)
      : bundle_{clip, static_cast<int32_t>(width), static_cast<int32_t>(height)}, sink_(sink) {}

  void add(int64_t x, int64_t z, int64_t seed = 0, Key key = {}, Block clip_move = {}) {
    bundle_.windows[bundle_.window_count++] = {
        static_cast<int32_t>(x),           static_cast<int32_t>(z),          seed, key,
        static_cast<int32_t>(clip_move.x), static_cast<int32_t>(clip_move.z)};
    if (bundle_.window_count == kWordBits) flush();
  }

  void flush() {
    if (bundle_.window_count > 0) sink_(bundle_);
    bundle_.window_count = 0;
  }

 private:
  Bundle bundle_;
  const BundleSink& sink_;
};

void bundle_copies(const ChunkRect& patch, std::span<const Chunk> moves, const CellRect& clip,
                   const BundleSink& sink) {
  const BlockRect blocks = blocks_of(patch);
  Bundler bundler(clip, blocks.width(), blocks.height(), sink);
  for (const Chunk move : moves) {
    bundler.add(blocks.x0 + move.x * kChunkBlocks, blocks.z0 + move.z * kChunkBlocks);
  }
  bundler.flush();
}

// Calls `use` with parts of the rectangle of at most `side` cells a side.
template <class Use>
void for_each_part(const CellRect& cells, int64_t side, Use use) {
  for (int64_t z = cells.z0; z < cells.z1; z += side) {
    for (int64_t x = cells.x0; x < cells.x1; x += side) {
      use(cells.clipped({x, z, x + side, z + side}));
    }
  }
}

// Near copies that cover the rectangle after each of the moves, which keep them so.
void bundle_lattice(const CellRect& cells, std::span<const Chunk> moves, const BundleSink& sink) {
  // Copies stick out of the rectangle by half a patch on average, but small patches have more
  // margin. 31 chunks are a whole number of strips on every device.
  const ChunkRect chunks = chunks_touching(rect_cast<Block>(cells));
  const auto side_for = [](int64_t length) {
    return 31 * std::max<int64_t>(length < 1024 ? 1 : 2, length / (int64_t{31} * 128));
  };
  for (const ChunkRect& patch :
       bedrock::kNearLattice.patches(side_for(chunks.width()), side_for(chunks.height()))) {
    const BlockRect blocks = blocks_of(patch);
    Bundler bundler(cells, blocks.width(), blocks.height(), sink);
    for (const Chunk near : bedrock::kNearLattice.moves_onto(patch, chunks)) {
      for (const Chunk move : moves) {
        const Block corner = low_corner({patch.x0 + near.x + move.x, patch.z0 + near.z + move.z});
        bundler.add(corner.x, corner.z, 0, {}, low_corner(move));
      }
    }
    bundler.flush();
  }
}

void bundle_columns(const CellRect& cells, const BundleSink& sink) {
  const ChunkRect chunks = chunks_touching(rect_cast<Block>(cells));
  const Chunk no_move;
  // Too small or thin to hold many copies of anything: a lone window wastes less.
  if (std::min(chunks.width(), chunks.height()) < 8 ||
      chunks.size() * 4 < static_cast<double>(bedrock::kNearLattice.period())) {
    for_each_part(cells, 65536, [&](const CellRect& part) {
      bundle_copies(chunks_touching(rect_cast<Block>(part)), {&no_move, 1}, part, sink);
    });
    return;
  }
  bundle_lattice(cells, {&no_move, 1}, sink);
}

void bundle_stack(const AnyRule& rule, const Seeds& all_seeds, Interval seeds,
                  const CellRect& cells, const StackShape& shape, const BundleSink& sink) {
  const Cell corner{cells.x0 - floor_mod(cells.x0, shape.alignment),
                    cells.z0 - floor_mod(cells.z0, shape.alignment)};
  const auto seeds_per_word = static_cast<int64_t>(std::min<uint64_t>(seeds.size(), kWordBits));
  const int64_t windows =
      ceil_div(cells.z1 - corner.z, shape.most_height * (kWordBits / seeds_per_word)) *
      (kWordBits / seeds_per_word);
  const int64_t even_height = std::max<int64_t>(ceil_div(cells.z1 - corner.z, windows), 64);
  const int64_t height = std::min(ceil_div(even_height, 16) * 16, cells.z1 - corner.z);

  // A word's worth of seeds go together, so that their windows lie at one place.
  Bundler bundler(cells, cells.x1 - corner.x, height, sink);
  std::array<Window, kWordBits> worlds;
  for (uint64_t first = seeds.first; first < seeds.end; first += kWordBits) {
    const uint64_t count = std::min<uint64_t>(seeds.end - first, kWordBits);
    for (uint64_t i = 0; i < count; ++i) {
      worlds[i].seed = all_seeds.at(first + i);
      worlds[i].key = rule.key_of(worlds[i].seed);
    }
    for (int64_t z = corner.z; z < cells.z1; z += height) {
      for (uint64_t i = 0; i < count; ++i) bundler.add(corner.x, z, worlds[i].seed, worlds[i].key);
    }
  }
  bundler.flush();
}

// Rounded up to whole chunks.
int32_t half_of(int32_t cells) { return (cells + 31) / 32 * 16; }

}  // namespace

void bundle_far_copies(const CopiesLayout& layout, Interval units, const BlockRect& bounds,
                       const BundleSink& sink) {
  for (const CopiesLayout::MovedPatch& piece : layout.pieces(units)) {
    bundle_copies(piece.chunks, piece.moves, rect_cast<Cell>(bounds), sink);
  }
}

void bundle_as_near_copies(const CopiesLayout& layout, Interval units, const BlockRect& bounds,
                           const BundleSink& sink) {
  for (const auto& [chunks, moves] : layout.pieces(units)) {
    if (2 * moves.size() <= kWordBits &&
        chunks.size() >= 2 * static_cast<double>(bedrock::kNearLattice.period())) {
      bundle_lattice(rect_cast<Cell>(blocks_of(chunks)), moves, sink);
    } else {
      bundle_copies(chunks, moves, rect_cast<Cell>(bounds), sink);
    }
  }
}

void bundle_near_copies(const CellRect& cells, const BundleSink& sink) {
  for_each_part(cells, 1 << 24, [&](const CellRect& part) { bundle_columns(part, sink); });
}

void bundle_stacks(const Field& field, const Seeds& seeds, Interval seed_indexes,
                   const CellRect& cells, const StackShape& shape, const BundleSink& sink) {
  const AnyRule rule(field, {});
  for_each_part(cells, kWordBits * shape.most_height, [&](const CellRect& part) {
    bundle_stack(rule, seeds, seed_indexes, part, shape, sink);
  });
}

bool are_far_copies(const Bundle& bundle) {
  constexpr uint32_t kPeriod = bedrock::kFarLattice.period() / bedrock::kNearLattice.period();
  for (int window = 0; window < bundle.window_count; ++window) {
    if (bundle.seed_offset(window) % kPeriod != 0) return false;
  }
  return true;
}

PartedBundles in_parts(std::span<const Bundle> whole, int most_copies) {
  PartedBundles parted;
  for (const Bundle& bundle : whole) {
    if (bundle.window_count > most_copies) {
      parted.bundles.push_back(bundle);
      parted.part_copies.push_back(0);
      continue;
    }
    for (int first = 0; first < bundle.window_count; first += kMostPartCopies) {
      const int copies = std::min(kMostPartCopies, bundle.window_count - first);
      Bundle parts{bundle.clip, bundle.width, half_of(bundle.height), 2 * copies};
      for (int i = 0; i < copies; ++i) {
        parts.windows[i] = parts.windows[copies + i] = bundle.windows[first + i];
        parts.windows[copies + i].z += bundle.height - parts.height;
      }
      parted.bundles.push_back(parts);
      parted.part_copies.push_back(copies);
    }
  }
  return parted;
}

bool split_bundle(const Bundle& whole, Bundle& first, Bundle& second) {
  first = second = whole;
  if (whole.width > std::max<int32_t>(whole.height, kChunkBlocks)) {
    first.width = half_of(whole.width);
    second.width -= first.width;
    for (Window& window : second.windows) window.x += first.width;
  } else if (whole.height > kChunkBlocks) {
    first.height = half_of(whole.height);
    second.height -= first.height;
    for (Window& window : second.windows) window.z += first.height;
  } else {
    second.window_count /= 2;
    first.window_count -= second.window_count;
    std::copy_n(whole.windows.begin() + first.window_count, second.window_count,
                second.windows.begin());
  }
  return second.window_count > 0;
}

}  // namespace dowser
