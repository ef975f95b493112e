#include "worker/density/engine.h"

#include <algorithm>
#include <utility>

#include "core/density/sites.h"
#include "core/top_records.h"

namespace dowser::density {
namespace {

// Two halves, of which the first wins ties where the piece allows. Cuts through a rectangle come
// last, since sites near a cut cost more to decide.
std::pair<Piece, Piece> halve(const Piece& piece) {
  if (piece.copies.of_seeds == 1 && piece.seeds.size() > 1) return halve_seeds(piece);
  return piece.copies.count() > 1 ? halve_copies(piece) : halve_chunks(piece);
}

// Raises the cut-off where the whole piece would lose a tie. With a small mask the cut-off soon
// has the highest score there is; then only ties are left, and the piece shrinks to those that win.
// Returns whether any of it is left.
bool narrow(const Task& task, Piece& piece, Cutoff& cutoff) {
  const int64_t top_score = task.shape.max_score();
  if (cutoff.score > top_score) return false;
  const int64_t first_seed = task.scope.seeds.at(piece.seeds.first);
  const int64_t last_x = task.shape.chunk_at(cutoff.x, 0).x;
  if (first_seed > cutoff.seed || (first_seed == cutoff.seed && piece.chunks.x0 > last_x)) {
    cutoff = Cutoff::at_score(cutoff.score + 1);
  } else if (cutoff.score == top_score && first_seed == cutoff.seed) {
    piece.seeds.end = piece.seeds.first + 1;
    piece.copies.of_seeds = 1;
    while (piece.moved(piece.copies.along_x - 1, 0).x0 > last_x) --piece.copies.along_x;
    if (piece.copies.along_x == 1 && piece.chunks.x1 > last_x) piece.chunks.x1 = last_x + 1;
  }
  return cutoff.score <= top_score;
}

std::vector<Hit> best_hits(std::vector<Hit> hits, size_t keep) {
  std::sort(hits.begin(), hits.end(), [](const Hit& a, const Hit& b) { return outranks(a, b); });
  hits.erase(std::unique(hits.begin(), hits.end()), hits.end());
  hits.resize(std::min(hits.size(), keep));
  return hits;
}

class DensityEngine final : public Engine {
 public:
  DensityEngine(const DensityPlan& plan, std::unique_ptr<Scanner> scanner, size_t hit_capacity)
      : plan_(plan), task_(plan.task()), scanner_(std::move(scanner)), capacity_(hit_capacity) {}

  // A guess only saves time: if it leaves too few records, the step is swept again with a lower.
  Findings search(const Step& step, Monitor& monitor) override {
    constexpr double kBackOff = 4;
    const std::vector<Piece> pieces = plan_.layout().pieces(step.units);
    const double chunk_count = plan_.layout().work_in(step.units);
    std::optional<int64_t> too_high;
    for (auto wanted = static_cast<double>(step.keep);; wanted *= kBackOff) {
      const int64_t guess = task_.likely_score(chunk_count, wanted);
      if (guess == too_high) continue;
      Cutoff cutoff = step.cutoff;
      cutoff.tighten(Cutoff::at_score(guess));
      std::vector<Record> records = sweep(pieces, cutoff, step.keep, monitor);
      if (records.size() == step.keep || cutoff == step.cutoff || guess == 0) {
        return {std::move(records)};
      }
      too_high = guess;
    }
  }

 private:
  std::vector<Record> sweep(const std::vector<Piece>& pieces, const Cutoff& cutoff, size_t keep,
                            const Monitor& monitor) {
    TopRecords best(keep, cutoff);
    std::vector<Piece> waiting(pieces.rbegin(), pieces.rend());
    while (!waiting.empty()) {
      Piece piece = waiting.back();
      waiting.pop_back();
      HitFilter filter{best.cutoff(), task_.scope.area.bounds(), !task_.overlapping};
      if (!narrow(task_, piece, filter.cutoff)) continue;

      std::optional<std::vector<Hit>> hits;
      if (may_fit(piece, filter)) hits = scanner_->scan(piece, filter, capacity_, monitor);
      if (!hits) {
        const auto [first, second] = halve(piece);
        waiting.insert(waiting.end(), {second, first});
        continue;
      }
      const std::vector<Hit> found =
          task_.overlapping
              ? best_hits(std::move(*hits), keep)
              : best_sites(task_, piece, std::move(*hits), keep, [&] { monitor.check_stop(); });
      for (const Hit& hit : found) {
        best.add({.score = hit.score, .seed = hit.seed, .x = hit.x, .z = hit.z});
      }
      if (found.size() == keep) best.settle();
    }
    return std::move(best).take();
  }

  bool may_fit(const Piece& piece, const HitFilter& filter) const {
    const double likely_hits =
        piece.chunk_count() * task_.shape.share_reaching(filter.cutoff.score);
    return likely_hits <= static_cast<double>(capacity_);
  }

  const DensityPlan& plan_;
  const Task& task_;
  std::unique_ptr<Scanner> scanner_;
  size_t capacity_;
};

}  // namespace

std::unique_ptr<Engine> make_engine(const DensityPlan& plan, std::unique_ptr<Scanner> scanner,
                                    size_t hit_capacity) {
  return std::make_unique<DensityEngine>(plan, std::move(scanner), hit_capacity);
}

}  // namespace dowser::density
