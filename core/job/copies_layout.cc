#include "core/job/copies_layout.h"

#include <algorithm>

#include "core/world/bedrock/lattice.h"

namespace dowser {

bool CopiesLayout::suits(const Area& area, double least_copies) {
  const auto copy_blocks =
      static_cast<double>(bedrock::kFarLattice.period() * kChunkBlocks * kChunkBlocks);
  const BlockRect bounds = area.bounds();
  return area.block_count() >= least_copies * copy_blocks &&
         std::max(bounds.width(), bounds.height()) <= 5 * kWorldRadiusBlocks;
}

CopiesLayout::CopiesLayout(const Area& area, const CopiesShape& shape)
    : area_(area), shape_(shape), groups_(1) {
  for (const ChunkRect& patch : bedrock::kFarLattice.patches(shape.patch_side, shape.patch_side))
    add_groups(patch);
}

void CopiesLayout::add_groups(const ChunkRect& patch) {
  std::vector<double> blocks;
  for (const Chunk move : bedrock::kFarLattice.moves_onto(patch, chunks_touching(area_.bounds()))) {
    const BlockRect copy = blocks_of(bedrock::moved(patch, move));
    double inside = 0;
    for (const BlockRect& rect : area_.block_rects()) inside += copy.clipped(rect).size();
    if (inside == 0) continue;
    moves_.push_back(move);
    blocks.push_back(inside);
  }
  for (size_t first = 0; first < blocks.size(); first += kGroupSize) {
    groups_.back().patch = patch;
    Group next = groups_.back();
    next.first_unit +=
        static_cast<uint64_t>(ceil_div(patch.height(), shape_.unit_rows)) * units_across(patch);
    for (size_t i = first; i < std::min(blocks.size(), first + kGroupSize); ++i) {
      ++next.first_move;
      next.work_before += blocks[i];
    }
    groups_.push_back(next);
  }
}

uint64_t CopiesLayout::units_across(const ChunkRect& patch) const {
  return static_cast<uint64_t>(ceil_div(patch.width(), shape_.unit_columns));
}

std::vector<ChunkRect> CopiesLayout::chunks_of(const Group& group, Interval units) const {
  const ChunkRect& patch = group.patch;
  const auto x_of = [&](uint64_t i) {
    return patch.x0 + static_cast<int64_t>(i) * shape_.unit_columns;
  };
  const auto z_of = [&](uint64_t i) {
    return patch.z0 + static_cast<int64_t>(i) * shape_.unit_rows;
  };
  std::vector<ChunkRect> rects;
  for_each_rectangle({units.first - group.first_unit, units.end - group.first_unit},
                     units_across(patch), [&](Interval down, Interval across) {
                       rects.push_back(patch.clipped({x_of(across.first), z_of(down.first),
                                                      x_of(across.end), z_of(down.end)}));
                     });
  return rects;
}

size_t CopiesLayout::group_of(uint64_t unit) const {
  const auto after = std::upper_bound(
      groups_.begin(), groups_.end(), unit,
      [](uint64_t wanted, const Group& group) { return wanted < group.first_unit; });
  return static_cast<size_t>(after - groups_.begin()) - 1;
}

std::span<const Chunk> CopiesLayout::moves_of(size_t group) const {
  const size_t first = groups_[group].first_move;
  return {moves_.data() + first, groups_[group + 1].first_move - first};
}

double CopiesLayout::work_before(uint64_t unit) const {
  const size_t index = group_of(unit);
  const Group& group = groups_[index];
  if (unit == group.first_unit) return group.work_before;
  double share = 0;
  for (const ChunkRect& chunks : chunks_of(group, {group.first_unit, unit})) {
    share += chunks.size() / group.patch.size();
  }
  return group.work_before + share * (groups_[index + 1].work_before - group.work_before);
}

std::vector<CopiesLayout::MovedPatch> CopiesLayout::pieces(Interval units) const {
  std::vector<MovedPatch> found;
  for (size_t index = group_of(units.first); !units.empty(); ++index) {
    const uint64_t end = std::min(units.end, groups_[index + 1].first_unit);
    for (const ChunkRect& chunks : chunks_of(groups_[index], {units.first, end})) {
      found.push_back({chunks, moves_of(index)});
    }
    units.first = end;
  }
  return found;
}

std::vector<BlockRect> CopiesLayout::footprint(Interval units) const {
  if (units.size() == unit_count()) return area_.block_rects();
  std::vector<BlockRect> found;
  for (const MovedPatch& piece : pieces(units)) {
    for (const Chunk move : piece.moves) {
      for (const BlockRect& rect : area_.block_rects()) {
        const BlockRect inside = blocks_of(bedrock::moved(piece.chunks, move)).clipped(rect);
        if (!inside.empty()) found.push_back(inside);
      }
    }
  }
  return found;
}

std::optional<uint64_t> CopiesLayout::unit_of(Block block) const {
  if (!area_.contains(block)) return std::nullopt;
  const Chunk chunk = chunk_of(block);
  Chunk move;
  for (const ChunkRect& part : bedrock::kFarLattice.domain()) {
    const auto moves =
        bedrock::kFarLattice.moves_onto(part, {chunk.x, chunk.z, chunk.x + 1, chunk.z + 1});
    if (!moves.empty()) move = moves.front();
  }
  const Chunk original{chunk.x - move.x, chunk.z - move.z};
  for (size_t index = 0; index + 1 < groups_.size(); ++index) {
    const Group& group = groups_[index];
    if (!group.patch.contains(original)) continue;
    const std::span<const Chunk> moves = moves_of(index);
    if (std::find(moves.begin(), moves.end(), move) == moves.end()) continue;
    const auto down = static_cast<uint64_t>((original.z - group.patch.z0) / shape_.unit_rows);
    const auto across = static_cast<uint64_t>((original.x - group.patch.x0) / shape_.unit_columns);
    return group.first_unit + down * units_across(group.patch) + across;
  }
  return std::nullopt;
}

}  // namespace dowser
