#include "worker/formation/setup.h"

namespace dowser::formation {

Reading reading_of(const FormationPlan& plan) {
  const Field& layer = plan.target().layers.front();
  if (follows<OverworldReader::Rule>(layer)) return Reading::kOverworld;
  if (follows<NetherReader::Rule>(layer)) return Reading::kNether;
  if (!has_copies(plan.target())) return Reading::kDrawn;
  return plan.copies() != nullptr ? Reading::kFarCopies : Reading::kNearCopies;
}

void make_bundles(const FormationPlan& plan, const Sieve& sieve, Interval units,
                  const BundleSink& sink) {
  if (plan.copies() != nullptr)
    return bundle_far_copies(*plan.copies(), units, plan.scope().area.bounds(), sink);
  const Field& sampled = plan.target().layers[sieve.samples.front().layer];
  for (const auto& [cells, seeds] : plan.pieces(units)) {
    if (has_copies(plan.target())) {
      bundle_near_copies(cells, sink);
    } else {
      bundle_stacks(sampled, plan.scope().seeds, seeds, cells, {kChunkBlocks}, sink);
    }
  }
}

void for_each_part(const Bundle& bundle, double most_cells, const BundleSink& sink) {
  if (static_cast<double>(bundle.width) * bundle.height <= most_cells) return sink(bundle);
  std::vector<Bundle> halves(2);
  split_bundle(bundle, halves[0], halves[1]);
  for (const Bundle& half : halves) for_each_part(half, most_cells, sink);
}

ChunkRun retry_chunks(const Sieve& sieve, const Bundle& bundle) {
  const ChunkRect chunks = sieve.chunks_read(bundle);
  return {static_cast<int32_t>(chunks.x0 * kChunkBlocks),
          static_cast<int32_t>(chunks.z0 * kChunkBlocks), static_cast<uint32_t>(chunks.width()), 0,
          static_cast<uint32_t>(chunks.size())};
}

}  // namespace dowser::formation
