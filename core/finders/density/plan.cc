#include "core/finders/density/plan.h"

#include <algorithm>
#include <utility>

#include "core/base/error.h"
#include "core/finders/density/farm.h"
#include "core/finders/density/sites.h"
#include "core/job/filter_pace.h"

namespace dowser::density {

namespace {

constexpr double kHitsASecond = 5e5;

// About how many hits an engine with no cut-off lists among so many chunks.
double opening_hits(const Task& task, double chunks) {
  const Ranking& ranking = task.scope.ranking;
  const int64_t score =
      std::max(task.least_score(), task.likely_score(chunks, static_cast<double>(ranking.keep())));
  return chunks * task.scoring.share_reaching(score) * task.hits_in_a_chunk();
}

// What a chunk costs while a filter keeps a cut-off from forming. 0 if there is none, or if a sweep
// of that many chunks fills the list at once. It does so only from the top of its sites: the lower
// ones have hundreds of hits around them.
double filtered_chunk_seconds(const Task& task, double chunks) {
  constexpr double kSitesInAChunk = 1e-3;
  constexpr double kTopShare = 0.05;
  constexpr double kFewSites = 300;
  constexpr double kManySites = 30'000;
  const Scope& scope = task.scope;
  if (!scope.filter) return 0;
  const double hits = task.scoring.share_reaching(task.least_score()) * task.hits_in_a_chunk();
  const double records = task.overlapping ? hits : std::min(hits, kSitesInAChunk);
  const double top_sites = std::clamp(kTopShare * records * chunks, kFewSites, kManySites);
  const bool is_slow = opening_filter_seconds(scope) > 0 ||
                       (!task.overlapping && records_to_fill(scope) > top_sites);
  return is_slow ? hits / kHitsASecond + records * filter_pace(scope.filter.get()).seconds : 0;
}

std::variant<ZoneLayout, OutwardLayout> layout_of(const Task& task, Grain grain) {
  if ((grain == Grain::kOutward) != task.scope.ranking.nearest.has_value()) {
    refuse("the job has a layout that this release of Dowser does not know; upgrade it");
  }
  if (grain == Grain::kOutward) return outward_layout(task);
  return ZoneLayout(task, grain);
}

}  // namespace

Grain best_grain(const Task& task) {
  if (task.scope.ranking.nearest) return Grain::kOutward;
  constexpr size_t kLongList = 1000;
  const double most_hits = task.overlapping ? 2e5 : 1e5;
  const ZoneLayout coarse(task);
  const double unit_chunks = coarse.work_in({0, 1});
  const bool unit_is_small = !task.overlapping && unit_chunks < 1e6;
  const bool can_be_numbered = coarse.work_in({0, coarse.unit_count()}) < 0x1p62;
  const bool list_is_slow = task.scope.ranking.top > kLongList && !unit_is_small &&
                            opening_hits(task, unit_chunks) > most_hits;
  const bool filter_is_slow = unit_chunks * filtered_chunk_seconds(task, unit_chunks) > 1;
  return can_be_numbered && (list_is_slow || filter_is_slow) ? Grain::kFine : Grain::kCoarse;
}

DensityPlan::DensityPlan(Task task, Grain grain)
    : task_(std::move(task)), grain_(grain), layout_(layout_of(task_, grain)) {}

std::vector<Piece> DensityPlan::pieces(Interval units) const {
  if (rings() == nullptr) return std::get<ZoneLayout>(layout_).pieces(units);
  std::vector<Piece> found;
  for (const auto& [cells, seeds] : rings()->pieces(units))
    found.push_back({rect_cast<Chunk>(cells), seeds});
  return found;
}

uint64_t DensityPlan::unit_count() const {
  return std::visit([](const auto& layout) { return layout.unit_count(); }, layout_);
}

double DensityPlan::work_in(Interval units) const {
  return std::visit([&](const auto& layout) { return layout.work_in(units); }, layout_);
}

double DensityPlan::nominal_rate(Backend backend) const {
  const bool cpu = backend == Backend::kCpu;
  double rate = cpu ? 1e9 : 1e12;
  if (!task_.is_java_slime()) {
    rate = cpu ? 2e7 : task_.has_more_chunks_than_bedrock_keys() ? 5e11 : 2e10;
  } else if (!cpu && pieces({0, 1}).front().copies.count() >= 16) {
    rate = 4e12;
  }
  // On a small or thin area, most of the time goes to the chunks around it.
  constexpr int64_t kMargin = 24;
  const ChunkRect chunks = chunks_touching(task_.bounds());
  return rate * chunks.size() / chunks.grown(kMargin).size();
}

// A GPU's first step is better left large, since what it finds spares all later ones, unless the
// job is too small for that to make hits rare.
double DensityPlan::opening_rate(Backend backend) const {
  constexpr double kRareShare = 1e-4;
  constexpr double kFirstStepSeconds = 0.2;
  const double rate = nominal_rate(backend);
  const double chunks = std::min(rate, work_in({0, unit_count()}));
  if (const double seconds =
          filtered_chunk_seconds(task_, std::min(chunks, rate * kFirstStepSeconds));
      seconds > 0) {
    return std::min(rate, 1 / seconds);
  }
  const double share = opening_hits(task_, chunks) / chunks;
  if (backend != Backend::kCpu && share < kRareShare) return rate;
  if (grain_ == Grain::kCoarse) return std::min(rate, kHitsASecond / share);
  return std::min(rate, kHitsASecond / task_.hits_in_a_chunk());
}

std::vector<Footprint> DensityPlan::footprint(Interval units) const {
  const BlockRect bounds = task_.scope.area.bounds();
  std::vector<Footprint> found;
  for (const Piece& piece : pieces(units)) {
    for (uint32_t copy = 0; copy < piece.copies.count(); ++copy) {
      const Patch patch = piece.copy(copy);
      const BlockRect blocks = task_.field.blocks_of(rect_cast<Cell>(patch.chunks));
      found.push_back({task_.scoring.is_farm() ? blocks.clipped(bounds) : blocks, patch.seeds});
    }
  }
  return found;
}

// Deciding a site about doubles the time, as does weighing a farm's chunks. But Bedrock Edition's
// chunks are so dear to draw that their weights hardly count.
double DensityPlan::record_seconds() const {
  const double java_seconds = task_.scoring.is_farm() ? 2e-5 : 1e-5;
  return (task_.is_java_slime() ? java_seconds : 2e-4) * (task_.overlapping ? 1 : 2);
}

Cutoff DensityPlan::audit_cutoff(Interval units) const {
  constexpr double kAuditRecords = 20;
  return Cutoff::at_score(task_.likely_score(work_in(units), kAuditRecords));
}

std::optional<uint64_t> DensityPlan::unit_of(const Record& record) const {
  const std::optional<uint64_t> seed_index = task_.scope.seeds.index_of(record.seed);
  if (!seed_index) return std::nullopt;
  if (task_.scoring.is_farm() && !task_.scope.area.contains({record.x, record.z})) {
    return std::nullopt;
  }
  const Chunk chunk = task_.scoring.chunk_at(record.x, record.z);
  return std::visit(
      [&](const auto& layout) {
        return layout.unit_of({chunk.x, chunk.z}, *seed_index);
      },
      layout_);
}

Verdict DensityPlan::verify(const Record& record) const {
  if (!unit_of(record) || record.variant != 0 || record.batch != 0 || !record.detail.empty()) {
    return Verdict::kFalse;
  }
  const Scoring& scoring = task_.scoring;
  FieldReader slime(task_.field, record.seed);
  const int count = scoring.is_farm() ? farm_blocks(slime, {record.x, record.z}, scoring.range())
                                      : cluster_count(slime, scoring.mask(), {record.x, record.z});
  const int score = scoring.sign() * count;
  if (score != record.score) return Verdict::kFalse;
  // A true count that is no site would push a site off the list, and frame an honest auditor.
  const Hit hit{record.seed, static_cast<int32_t>(record.x), static_cast<int32_t>(record.z), score};
  return task_.overlapping || is_site(task_, hit) ? Verdict::kTrue : Verdict::kFalse;
}

// A farm's positions are blocks, but it too is searched by whole chunks.
PartRules DensityPlan::part_rules() const {
  const int64_t cell_blocks = task_.field.cell_blocks();
  return {cell_blocks, task_.overlapping ? 0 : kSiteRadiusChunks * cell_blocks};
}

// A part keeps the whole area, by which sites are chosen.
LaidOutPlan DensityPlan::part(const Area& area, const Seeds& seeds,
                              std::optional<uint32_t> layout) const {
  Task task = task_;
  task.scope.seeds = seeds;
  task.part = area;
  const Grain grain = layout ? static_cast<Grain>(*layout) : best_grain(task);
  return {std::make_unique<DensityPlan>(std::move(task), grain), static_cast<uint32_t>(grain)};
}

}  // namespace dowser::density
