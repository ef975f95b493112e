#include "worker/density/cpu/patch_sweeper.h"

#include <algorithm>
#include <array>
#include <bit>
#include <utility>

#include "core/finders/density/common_chunks.h"
#include "core/world/simd/columns.h"

namespace dowser::density {
namespace {

constexpr int kUnionRows = 4;

// The runs that cover the masks of `rows` positions, one below another.
std::vector<Run> runs_of(const Mask& mask, int rows) {
  std::vector<Run> runs;
  for (int column = 0; column < mask.width; ++column) {
    for (int row = 0; row < mask.height; ++row) {
      if (!mask.holds(column, row)) continue;
      if (runs.empty() || runs.back().column != column || runs.back().end < row) {
        runs.push_back({column, row});
      }
      runs.back().end = row + rows;
    }
  }
  return runs;
}

}  // namespace

PatchSweeper::PatchSweeper(const Task& task) : task_(task) {}

auto PatchSweeper::test_for(int rows, int64_t score) const -> CountTest {
  const Scoring& scoring = task_.scoring;
  if (!scoring.wants_fewest()) return {runs_of(scoring.mask(), rows), scoring.chunks_needed(score)};
  const CommonChunks common = common_chunks(scoring, 1, rows, score);
  if (common.most_slime >= UINT8_MAX) return {{}, 1};  // Counts stop there, so all must pass.
  return {runs_of(common.chunks, 1), common.most_slime + 1};
}

void PatchSweeper::find(const CountTest& test, int64_t row, size_t first_group,
                        std::span<uint64_t> found) const {
  sums_.find(row, first_group, test.runs, test.count, found);
  if (!task_.scoring.wants_fewest()) return;
  for (uint64_t& group : found) group = ~group;
}

void PatchSweeper::sweep(int64_t seed, const ChunkRect& chunks, const HitTest& wanted,
                         size_t capacity, std::vector<Hit>& hits) {
  const Mask& mask = task_.scoring.mask();
  if (std::exchange(tested_score_, wanted.cutoff.score) != wanted.cutoff.score) {
    one_row_ = test_for(1, wanted.cutoff.score);
    four_rows_ = test_for(kUnionRows, wanted.cutoff.score);
  }
  const ChunkRect first_mask = mask.bounds_at({chunks.x0, chunks.z0});
  const int64_t columns = chunks.width() + mask.width - 1;

  const auto sweep_group = [&](int64_t row, size_t group) {
    uint64_t found = 0;
    find(one_row_, row, group, {&found, 1});
    for (; found != 0; found &= found - 1) {
      const auto column =
          static_cast<int64_t>(group * ColumnSums::kGroup + std::countr_zero(found));
      if (column >= chunks.width()) return;
      task_.scoring.add_hits(sums_.slime_rows(row, column, mask.height), seed,
                             {chunks.x0 + column, chunks.z0 + row}, wanted, hits);
    }
  };

  std::array<uint64_t, ColumnSums::kMaxGroups> flags{};
  const std::span groups(flags.data(), ceil_div(chunks.width(), ColumnSums::kGroup));
  int64_t rows_added = 0;
  for (int64_t row = 0; row < chunks.height() && hits.size() <= capacity; row += kUnionRows) {
    const int64_t end_row = std::min(row + kUnionRows, chunks.height());
    for (; rows_added < end_row + mask.height - 1; rows_added += ColumnSums::kBandRows) {
      fill_columns(task_.field, seed, {first_mask.x0, first_mask.z0 + rows_added},
                   std::span(band_).first(columns));
      sums_.add_band(rows_added, band_, columns);
    }
    // Fewer rows than the union covers may end in sums that were never added.
    if (end_row - row == kUnionRows) {
      find(four_rows_, row, 0, groups);
    } else {
      flags.fill(1);
    }
    for (size_t group = 0; group < groups.size(); ++group) {
      if (groups[group] == 0) continue;
      for (int64_t each = row; each < end_row; ++each) sweep_group(each, group);
    }
  }
}

}  // namespace dowser::density
