#include "core/finders/clump/clump_plan.h"

#include <fmt/core.h>

#include <algorithm>

#include "core/base/error.h"
#include "core/base/limits.h"
#include "core/finders/clump/drawing.h"
#include "core/finders/clump/measure.h"
#include "core/finders/clump/rarity.h"
#include "core/job/filter_pace.h"
#include "core/job/spiral.h"
#include "core/world/field_reader.h"

namespace dowser::clump {
namespace {

// What follows from how fast a field is drawn. Units must keep their shapes.
struct Pace {
  int64_t unit_width;  // In cells.
  int64_t unit_height;
  double cpu_rate;  // Cells a second.
  double gpu_rate;
};
constexpr double kCopiesGpuRate = 2e13;
constexpr double kFewCopies = 4.8;

Pace pace_of(const Field& field) {
  switch (drawing_of(field)) {
    case Drawing::kCopies:
      return {65536, 32768, 4e9, 6e12};
    case Drawing::kWideCopies:
      return {32768, 32768, 3e9, 4e12};
    case Drawing::kChunkWalks:
      return {8192, 8192, 3e8, 5e11};
    case Drawing::kByCell:
      break;
  }
  const bool quick = !field.row().dear && field.depth() == Field::kSparseDepth;
  return quick ? Pace{16384, 16384, 1.2e9, 1.3e12} : Pace{2048, 2048, 1e7, 2e10};
}

// From 59% on, one clump spans the world, and they grow huge well before that.
void check_sparse(const Field& field) {
  if (field.density() > 0.5) {
    refuse(
        fmt::format("{} at y = {} is too dense to fall into clumps", field.describe(), field.y()));
  }
}

bool within_limits(const Record& record) {
  const CellRect limits = CellRect{0, 0, 1, 1}.grown(kMaxCoordinate);
  return limits.contains({record.x, record.z});
}

// The cells that a sweep of the area looks at, with the margins that a small area pays for.
double swept_cells(const std::vector<CellRect>& rects) {
  double cells = 0;
  for (const CellRect& rect : rects) cells += rect.grown(kChunkBlocks).size();
  return cells;
}

std::vector<CellRect> cell_rects(const Search& search) {
  return search.scope.area.cell_rects(search.field);
}

double cell_count(const Search& search) {
  double cells = 0;
  for (const CellRect& rect : cell_rects(search)) cells += rect.size();
  return cells;
}

// A small unit holds some tens of thousands of clumps in all.
constexpr int64_t kFineSide = 512;
constexpr CopiesShape kFineCopiesShape{.unit_columns = 1};
constexpr BandShape kFineBandShape{kFineSide, kFineSide, 128, kChunkBlocks};
constexpr RingStyle kRingStyle{.least_thickness = 64};

BandShape band_shape(const Search& search, Layout layout) {
  constexpr uint64_t kSeedsPerWord = 32;
  const Pace pace = pace_of(search.field);
  BandShape shape{pace.unit_width, pace.unit_height, /*band_units=*/16, /*alignment=*/kChunkBlocks};
  if (layout == Layout::kFineBands) shape = kFineBandShape;
  // A small area takes as many seeds as make up a unit's worth of cells.
  const auto seeds = static_cast<uint64_t>(
      static_cast<double>(shape.unit_width * shape.unit_height) / swept_cells(cell_rects(search)));
  shape.unit_seeds =
      seeds < kSeedsPerWord ? std::max<uint64_t>(seeds, 1) : seeds / kSeedsPerWord * kSeedsPerWord;
  return shape;
}

// The parts of a widened area are thin. Units there are made longer, so that each still holds
// enough copies to fill its bundles.
BandShape part_shape(const Search& search) {
  BandShape shape = band_shape(search, Layout::kBands);
  int64_t thickness = 1024;
  for (const CellRect& rect : cell_rects(search)) {
    thickness = std::max(thickness, std::min(rect.width(), rect.height()));
  }
  if (!draws_copies(search.field) || thickness >= shape.unit_height) return shape;
  const int64_t length = shape.unit_width * shape.unit_height / thickness;
  shape.unit_width = shape.unit_height = length - length % kChunkBlocks;
  return shape;
}

bool suits_copies(const Search& search) {
  return drawing_of(search.field) == Drawing::kCopies && CopiesLayout::suits(search.scope.area);
}

bool has_few_copies(const Search& search) {
  return drawing_of(search.field) == Drawing::kCopies &&
         CopiesLayout::suits(search.scope.area, kFewCopies);
}

// A GPU's table takes as long for 5 copies as for 16, and is still the quicker way. But it serves
// only sizes from 37.
bool suits_few_copies(const Search& search) {
  constexpr int64_t kLeastTabledSize = 37;
  if (!has_few_copies(search) || search.field.is_open()) return false;
  const Ranking& ranking = search.scope.ranking;
  const int64_t likely_cutoff =
      size_reached_by(search.field, static_cast<double>(ranking.top), cell_count(search) / 10);
  return std::max(likely_cutoff, ranking.min_score.value_or(1)) >= kLeastTabledSize;
}

// What a cell costs for as long as a filter keeps a cut-off from forming; 0 if none does.
double filtered_cell_seconds(const Search& search) {
  constexpr double kMeasureSeconds = 2e-6;
  const double seconds = opening_filter_seconds(search.scope);
  const double clumps =
      clumps_reaching(search.field, search.scope.ranking.min_score.value_or(1), 1);
  return seconds == 0 ? 0 : clumps * (seconds + kMeasureSeconds);
}

// Whether one large unit would give so many records that its checkpoint takes many seconds.
bool wants_small_units(const Search& search) {
  constexpr double kMostRecords = 200'000;
  const Pace pace = pace_of(search.field);
  const Ranking& ranking = search.scope.ranking;
  const auto seeds = static_cast<double>(search.scope.seeds.count());
  const double unit_cells =
      std::min(static_cast<double>(pace.unit_width * pace.unit_height), cell_count(search) * seeds);
  const double small_units = swept_cells(cell_rects(search)) * seeds / (kFineSide * kFineSide);
  const bool list_is_slow =
      static_cast<double>(ranking.top) > kMostRecords &&
      clumps_reaching(search.field, ranking.min_score.value_or(1), unit_cells) > kMostRecords;
  return small_units < 0x1p48 && (list_is_slow || unit_cells * filtered_cell_seconds(search) > 1);
}

bool fits(Layout layout, const Search& search) {
  if ((layout == Layout::kOutward) != search.scope.ranking.nearest.has_value()) return false;
  switch (layout) {
    case Layout::kSpiral:
      return search.batch_tiles != 0;
    case Layout::kBands:
    case Layout::kFineBands:
    case Layout::kOutward:
      return search.batch_tiles == 0;
    case Layout::kCopies:
    case Layout::kFineCopies:
      return search.batch_tiles == 0 && suits_copies(search);
    case Layout::kFewCopies:
      return search.batch_tiles == 0 && has_few_copies(search);
  }
  return false;
}

}  // namespace

Layout best_layout(const Search& search) {
  if (search.batch_tiles != 0) return Layout::kSpiral;
  if (search.scope.ranking.nearest) return Layout::kOutward;
  const bool fine = wants_small_units(search);
  if (suits_copies(search)) return fine ? Layout::kFineCopies : Layout::kCopies;
  if (!fine && suits_few_copies(search)) return Layout::kFewCopies;
  return fine ? Layout::kFineBands : Layout::kBands;
}

Interval tiles_of_batch(Interval tiles, uint64_t batch_tiles, int64_t batch) {
  const uint64_t first = static_cast<uint64_t>(batch) * batch_tiles;
  return tiles.clipped({first, first + batch_tiles});
}

ClumpPlan::ClumpPlan(const Search& search, Layout layout)
    : search_(search),
      has_small_units_(layout == Layout::kFineBands || layout == Layout::kFineCopies) {
  check_sparse(search.field);
  if (!fits(layout, search)) {
    refuse("the job has a layout that this release of Dowser does not know; upgrade it");
  }
  if (layout == Layout::kBands || layout == Layout::kFineBands) {
    bands_.emplace(cell_rects(search), search.scope.seeds.count(), band_shape(search, layout));
  }
  if (layout == Layout::kCopies || layout == Layout::kFewCopies) copies_.emplace(search.scope.area);
  if (layout == Layout::kFineCopies) copies_.emplace(search.scope.area, kFineCopiesShape);
  if (layout == Layout::kOutward) {
    rings_.emplace(cell_rects(search), search.scope.seeds.count(), kFineBandShape,
                   search.scope.ranking.nearest.value(), field().cell_blocks(), kRingStyle);
  }
}

ClumpPlan::ClumpPlan(const Search& search, const BandShape& shape) : search_(search) {
  bands_.emplace(cell_rects(search), search.scope.seeds.count(), shape);
}

ClumpPlan::ClumpPlan(const Search& search, const CopiesShape& shape)
    : search_(search), copies_(std::in_place, search.scope.area, shape) {}

std::vector<ClumpPlan::SeededRect> ClumpPlan::pieces(Interval units) const {
  if (bands_) return bands_->pieces(units);
  if (rings_) return rings_->pieces(units);
  const uint64_t first_tile = search_.scope.area.tiles()->first;
  std::vector<SeededRect> found;
  for (const TileRect& tiles : spiral_rects({first_tile + units.first, first_tile + units.end})) {
    found.push_back({field().cells_touching(blocks_of(tiles)), {0, 1}});
  }
  return found;
}

uint64_t ClumpPlan::tile_of_anchor(Cell anchor) const {
  return spiral_index(tile_of(field().low_block(anchor)));
}

int64_t ClumpPlan::batch_of_unit(uint64_t unit) const {
  if (!batched()) return 0;
  return static_cast<int64_t>((search_.scope.area.tiles()->first + unit) / search_.batch_tiles);
}

int64_t ClumpPlan::batch_of_anchor(Cell anchor) const {
  return batched() ? static_cast<int64_t>(tile_of_anchor(anchor) / search_.batch_tiles) : 0;
}

Interval ClumpPlan::units_of_batch(int64_t batch) const {
  if (!batched()) return {0, unit_count()};
  const Interval all = *search_.scope.area.tiles();
  const Interval tiles = tiles_of_batch(all, search_.batch_tiles, batch);
  return {tiles.first - all.first, tiles.end - all.first};
}

uint64_t ClumpPlan::unit_count() const {
  if (bands_) return bands_->unit_count();
  if (rings_) return rings_->unit_count();
  return copies_ ? copies_->unit_count() : search_.scope.area.tiles()->size();
}

double ClumpPlan::work_in(Interval units) const {
  if (bands_) return bands_->work_in(units);
  if (rings_) return rings_->work_in(units);
  if (copies_) return copies_->work_in(units);
  return static_cast<double>(units.size()) *
         field().cells_touching(blocks_of(TileRect{0, 0, 1, 1})).size();
}

double ClumpPlan::nominal_rate(Backend backend) const {
  const Pace pace = pace_of(field());
  if (copies_ && backend == Backend::kCuda) return kCopiesGpuRate;
  return (backend == Backend::kCpu ? pace.cpu_rate : pace.gpu_rate) * cell_count(search_) /
         swept_cells(cell_rects(search_));
}

// A GPU's first step is better left large: what it finds then spares all later ones.
double ClumpPlan::opening_rate(Backend backend) const {
  if (const double seconds = filtered_cell_seconds(search_); seconds > 0) {
    return std::min(nominal_rate(backend), 1 / seconds);
  }
  if (!has_small_units_ || backend != Backend::kCpu) return nominal_rate(backend);
  const double records_a_cell = clumps_reaching(field(), floor().score, 1);
  return std::min(nominal_rate(backend), 1 / (records_a_cell * record_seconds()));
}

std::vector<Footprint> ClumpPlan::footprint(Interval units) const {
  std::vector<Footprint> found;
  if (copies_) {
    for (const BlockRect& blocks : copies_->footprint(units)) found.push_back({blocks, {0, 1}});
    return found;
  }
  for (const SeededRect& piece : pieces(units)) {
    found.push_back({field().blocks_of(piece.cells), piece.seeds});
  }
  return found;
}

int64_t ClumpPlan::first_open_batch(uint64_t end_unit) const {
  return end_unit < unit_count() ? batch_of_unit(end_unit) : batch_of_unit(end_unit - 1) + 1;
}

Cutoff ClumpPlan::audit_cutoff(Interval units) const {
  return Cutoff::at_score(size_reached_by(field(), 20, work_in(units)));
}

std::optional<uint64_t> ClumpPlan::unit_of(const Record& record) const {
  const std::optional<uint64_t> seed_index = search_.scope.seeds.index_of(record.seed);
  if (!seed_index || !within_limits(record)) return std::nullopt;
  if (bands_) return bands_->unit_of({record.x, record.z}, *seed_index);
  if (rings_) return rings_->unit_of({record.x, record.z}, *seed_index);
  if (copies_) return copies_->unit_of({record.x, record.z});
  const Interval tiles = *search_.scope.area.tiles();
  const uint64_t tile = tile_of_anchor({record.x, record.z});
  return tiles.contains(tile) ? std::optional(tile - tiles.first) : std::nullopt;
}

Verdict ClumpPlan::verify(const Record& record) const {
  const Cell anchor{record.x, record.z};
  const bool well_formed = unit_of(record) && record.score >= 1 && record.variant == 0 &&
                           record.detail.empty() && record.batch == batch_of_anchor(anchor);
  if (!well_formed) return Verdict::kFalse;
  FieldReader reader(field(), record.seed);
  return size_anchored_at(reader, anchor) == record.score ? Verdict::kTrue : Verdict::kFalse;
}

LaidOutPlan ClumpPlan::part(const Area& area, const Seeds& seeds,
                            std::optional<uint32_t> layout) const {
  const Search search{field(), {area, seeds, scope().ranking, scope().filter}};
  const Layout chosen = layout ? static_cast<Layout>(*layout) : best_layout(search);
  return {chosen == Layout::kBands ? std::make_unique<ClumpPlan>(search, part_shape(search))
                                   : std::make_unique<ClumpPlan>(search, chosen),
          static_cast<uint32_t>(chosen)};
}

}  // namespace dowser::clump
