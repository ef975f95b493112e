#include "core/finders/density/sites.h"

#include <algorithm>
#include <bit>
#include <numeric>
#include <span>

#include "core/finders/density/simd/neighbourhood.h"
#include "core/world/field_reader.h"

namespace dowser::density {
namespace {

// The positions that compete with a hit, as far as the area's bounds go.
BlockRect rivals_of(const Task& task, const Hit& hit) {
  const BlockRect own = task.scoring.is_farm()
                            ? BlockRect{hit.x, hit.z, hit.x + 1, hit.z + 1}
                            : blocks_of(ChunkRect{hit.x, hit.z, hit.x + 1, hit.z + 1});
  return own.grown(kSiteRadiusChunks * kChunkBlocks).clipped(task.bounds());
}

// Tries every position of the area in `blocks`, which touch at most 33 x 33 chunks.
bool is_outranked_in(const Task& task, const Hit& hit, const BlockRect& blocks) {
  static_assert(Neighbourhood::kMostPositions == 2 * kSiteRadiusChunks + 1);
  const ChunkRect chunks = chunks_touching(blocks);
  const Neighbourhood near(task.field, hit.seed, task.scoring, chunks);
  const Neighbourhood::PositionBits rivals = near.may_reach(hit.score);
  HitTest better{rank_of(hit), blocks, true};
  better.cutoff.variant = -1;  // Turns away the hit itself.
  std::vector<Hit> found;
  for (int64_t row = 0; row < chunks.height(); ++row) {
    for (uint64_t left = rivals[row]; left != 0; left &= left - 1) {
      const Chunk chunk{chunks.x0 + std::countr_zero(left), chunks.z0 + row};
      if (!task.has_chunk(chunk)) continue;  // An area of several rectangles has whole chunks.
      task.scoring.add_hits(near.slime_around(chunk), hit.seed, chunk, better, found);
      if (!found.empty()) return true;
    }
  }
  return false;
}

// A piece's hits, by the square that they lie in, whose side is the site radius. Only the best hit
// of a square can be a site, and all that competes with it lies in the 3 x 3 squares around.
//
// A long list has many hits for each site, on one thread, so they are hashed into buckets rather
// than sorted. A bucket may hold several squares.
class HitGrid {
 public:
  HitGrid(const Task& task, const std::vector<Hit>& hits)
      : task_(task),
        side_bits_(task.scoring.is_farm() ? 8 : 4),
        starts_(std::bit_ceil(hits.size() / 2 + 1) + 1),
        hits_(hits.size()) {
    for (const Hit& hit : hits) ++starts_[bucket_of(square_of(hit))];
    std::partial_sum(starts_.begin(), starts_.end(), starts_.begin());
    for (const Hit& hit : hits) hits_[--starts_[bucket_of(square_of(hit))]] = hit;
  }

  std::vector<Hit> best_of_each_square() const {
    std::vector<Hit> best;
    for (size_t bucket = 0; bucket < bucket_count(); ++bucket) {
      const auto first = static_cast<ptrdiff_t>(best.size());
      for (const Hit& hit : hits_in(bucket)) {
        const auto known = std::find_if(best.begin() + first, best.end(), [&](const Hit& other) {
          return square_of(other) == square_of(hit);
        });
        if (known == best.end()) {
          best.push_back(hit);
        } else if (outranks(hit, *known)) {
          *known = hit;
        }
      }
    }
    return best;
  }

  // Whether a position of the piece outranks the hit. Any that does passes the same cut-off, so
  // its chunk has a hit, though perhaps at a block that is too far away to compete.
  bool is_outranked(const Hit& hit, const BlockRect& rivals) const {
    std::vector<BlockRect> unsure;
    const Square own = square_of(hit);
    for (int index = 0; index < 9; ++index) {
      const Square square{own.seed, own.x + index / 3 - 1, own.z + index % 3 - 1};
      for (const Hit& other : hits_in(bucket_of(square))) {
        if (!outranks(other, hit) || square_of(other) != square) continue;
        const Chunk chunk = task_.scoring.chunk_at(other.x, other.z);
        const BlockRect shared =
            blocks_of(ChunkRect{chunk.x, chunk.z, chunk.x + 1, chunk.z + 1}).clipped(rivals);
        if (shared.empty()) continue;
        if (!task_.scoring.is_farm() || shared.contains({other.x, other.z})) return true;
        unsure.push_back(shared);
      }
    }
    return std::any_of(unsure.begin(), unsure.end(), [&](const BlockRect& blocks) {
      return is_outranked_in(task_, hit, blocks);
    });
  }

 private:
  struct Square {
    int64_t seed;
    int32_t x;
    int32_t z;

    friend bool operator==(const Square&, const Square&) = default;
  };

  Square square_of(const Hit& hit) const {
    return {hit.seed, hit.x >> side_bits_, hit.z >> side_bits_};
  }

  size_t bucket_count() const { return starts_.size() - 1; }  // A power of two.

  // Squares along z take buckets in turn, so that neighbours are near in memory.
  size_t bucket_of(const Square& square) const {
    constexpr uint64_t kOdd = 0x9E3779B97F4A7C15;
    const uint64_t strip =
        uint64_t{static_cast<uint32_t>(square.x)} << 32 | static_cast<uint32_t>(square.z >> 6);
    uint64_t mixed = (static_cast<uint64_t>(square.seed) * kOdd ^ strip);
    mixed = (mixed ^ mixed >> 32) * kOdd;
    return ((mixed >> 32) + static_cast<uint32_t>(square.z)) & (bucket_count() - 1);
  }

  std::span<const Hit> hits_in(size_t bucket) const {
    return std::span(hits_).first(starts_[bucket + 1]).subspan(starts_[bucket]);
  }

  const Task& task_;
  int side_bits_;
  std::vector<uint32_t> starts_;  // Of each bucket in `hits_`, and the end of the last.
  std::vector<Hit> hits_;
};

// Whether a whole chunk of the area in that column has no slime under its mask.
bool has_empty_position(const Task& task, FieldReader& slime, const ChunkRect& column) {
  const BlockRect bounds = task.bounds();
  for (Chunk chunk{column.x0, column.z0}; chunk.z < column.z1; ++chunk.z) {
    const BlockRect blocks = blocks_of(ChunkRect{chunk.x, chunk.z, chunk.x + 1, chunk.z + 1});
    if (blocks.clipped(bounds) == blocks && task.has_chunk(chunk) &&
        cluster_count(slime, task.scoring.mask(), chunk) == 0)
      return true;
  }
  return false;
}

}  // namespace

bool is_site(const Task& task, const Hit& hit) {
  return !is_outranked_in(task, hit, rivals_of(task, hit));
}

void add_sites(const Task& task, const Piece& piece, const std::vector<Hit>& hits, TopRecords& best,
               const std::function<void()>& check_stop) {
  const HitGrid grid(task, hits);
  std::vector<Hit> candidates = grid.best_of_each_square();
  std::sort(candidates.begin(), candidates.end(), outranks);

  size_t added = 0;
  for (const Hit& hit : candidates) {
    if (!admits(best.cutoff(), hit)) break;
    check_stop();
    const BlockRect rivals = rivals_of(task, hit);
    if (grid.is_outranked(hit, rivals)) continue;
    const BlockRect swept = blocks_of(piece.copy_near(task.scoring.chunk_at(hit.x, hit.z)));
    if (rivals.clipped(swept) != rivals && !is_site(task, hit)) continue;
    best.add(record_of(hit));
    if (++added % best.keep() == 0) best.settle();
  }
}

std::optional<std::vector<Piece>> gaps_between(const Task& task, const Piece& piece,
                                               const std::vector<Hit>& hits, size_t most) {
  // Any two positions of squares that touch are in range of each other.
  constexpr int64_t kSide = kSiteRadiusChunks / 2;
  const ChunkRect& chunks = piece.chunks;
  const CellRect squares{0, 0, ceil_div(chunks.width(), kSide), ceil_div(chunks.height(), kSide)};
  std::vector<bool> covered(piece.seeds.size() * squares.x1 * squares.z1);
  for (const Hit& hit : hits) {
    const uint64_t seed = task.scope.seeds.index_of(hit.seed).value_or(0) - piece.seeds.first;
    const Chunk chunk = task.scoring.chunk_at(hit.x, hit.z);
    const Cell own{(chunk.x - chunks.x0) / kSide, (chunk.z - chunks.z0) / kSide};
    const CellRect near = CellRect{own.x, own.z, own.x + 1, own.z + 1}.grown(1).clipped(squares);
    for (int64_t z = near.z0; z < near.z1; ++z) {
      for (int64_t x = near.x0; x < near.x1; ++x) {
        covered[(seed * squares.z1 + z) * squares.x1 + x] = true;
      }
    }
  }

  std::vector<Piece> gaps;
  for (int64_t index = 0; index < static_cast<int64_t>(covered.size()); ++index) {
    if (covered[index]) continue;
    if (gaps.size() == most) return std::nullopt;
    const int64_t x = chunks.x0 + index % squares.x1 * kSide;
    const int64_t z = chunks.z0 + index / squares.x1 % squares.z1 * kSide;
    const uint64_t seed = piece.seeds.first + index / squares.x1 / squares.z1;
    gaps.push_back({ChunkRect{x, z, x + kSide, z + kSide}.clipped(chunks), {seed, seed + 1}});
  }
  return gaps;
}

std::vector<Piece> gaps_between_ties(const Task& task, const Piece& piece) {
  constexpr int64_t kSide = kSiteRadiusChunks;
  const ChunkRect& chunks = piece.chunks;
  std::vector<Piece> gaps;
  for (uint64_t seed = piece.seeds.first; seed < piece.seeds.end; ++seed) {
    FieldReader slime(task.field, task.scope.seeds.at(seed));
    for (int64_t x = chunks.x0; x < chunks.x1; x += kSide) {
      bool follows_gap = false;
      for (int64_t z = chunks.z0; z < chunks.z1; z += kSide) {
        const ChunkRect square = ChunkRect{x, z, x + kSide, z + kSide}.clipped(chunks);
        const bool is_gap = !has_empty_position(task, slime, {x - 1, z, x, square.z1});
        if (is_gap && !follows_gap) gaps.push_back({square, {seed, seed + 1}});
        if (is_gap) gaps.back().chunks.z1 = square.z1;
        follows_gap = is_gap;
      }
    }
  }
  return gaps;
}

}  // namespace dowser::density
