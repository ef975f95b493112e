#include "worker/density/engine.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include "core/finders/density/sites.h"
#include "core/job/filter_pace.h"
#include "core/job/top_records.h"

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
  const int64_t top_score = task.scoring.max_score();
  if (cutoff.score > top_score) return false;
  const int64_t first_seed = task.scope.seeds.at(piece.seeds.first);
  const int64_t last_x = task.scoring.chunk_at(cutoff.x, 0).x;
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

void add_all(std::vector<Hit> hits, TopRecords& best, const Monitor& monitor) {
  std::sort(hits.begin(), hits.end(), [](const Hit& a, const Hit& b) { return outranks(a, b); });
  hits.erase(std::unique(hits.begin(), hits.end()), hits.end());
  size_t added = 0;
  for (const Hit& hit : hits) {
    if (!admits(best.cutoff(), hit)) break;
    monitor.check_stop();
    best.add(record_of(hit));
    if (++added % best.keep() == 0) best.settle();
  }
}

class DensityEngine final : public Engine {
 public:
  DensityEngine(const DensityPlan& plan, std::unique_ptr<Scanner> scanner, size_t hit_capacity)
      : plan_(plan), task_(plan.task()), scanner_(std::move(scanner)), capacity_(hit_capacity) {}

  // A guess only saves time: if it leaves too few records, the step is swept again with a lower.
  Findings search(const Step& step, Monitor& monitor) override {
    constexpr double kBackOff = 4;
    constexpr double kLeastShare = 1e-6;
    const std::vector<Piece> pieces = plan_.pieces(step.units);
    const double chunk_count = plan_.work_in(step.units);
    std::optional<int64_t> too_high;
    const double passing = std::max(filter_pace(plan_.filter()).share, kLeastShare);
    for (double wanted = static_cast<double>(step.keep) / passing;; wanted *= kBackOff) {
      const int64_t guess = task_.likely_score(chunk_count, wanted);
      if (guess == too_high) continue;
      Cutoff cutoff = step.cutoff;
      cutoff.tighten(Cutoff::at_score(guess));
      std::vector<Record> records = sweep(pieces, cutoff, step.keep, monitor);
      if (records.size() == step.keep || cutoff == step.cutoff ||
          guess == task_.scoring.min_score()) {
        return {std::move(records)};
      }
      too_high = guess;
    }
  }

 private:
  struct Waiting {
    Piece piece;
    bool may_skim = true;
  };

  std::vector<Record> sweep(const std::vector<Piece>& pieces, const Cutoff& cutoff, size_t keep,
                            const Monitor& monitor) {
    TopRecords best = plan_.collector(keep, cutoff);
    waiting_.clear();
    for (auto piece = pieces.rbegin(); piece != pieces.rend(); ++piece)
      waiting_.push_back({*piece});
    while (!waiting_.empty()) {
      const Waiting next = waiting_.back();
      waiting_.pop_back();
      take_on(next, best, monitor);
    }
    return std::move(best).take();
  }

  // Adds the best records of the piece, or of part of it, and leaves the rest waiting.
  //
  // A list that wants nearly every site would make a hit of nearly every position. The piece is
  // then skimmed for high scores alone, since a lower site can lie only in a gap between those.
  void take_on(Waiting next, TopRecords& best, const Monitor& monitor) {
    constexpr double kSkimmedShare = 0.1;
    constexpr double kHitsForAGap = 200;  // A gap takes about as long as so many hits.
    Piece& piece = next.piece;
    HitTest wanted{best.cutoff(), task_.bounds(), !task_.overlapping};
    if (!narrow(task_, piece, wanted.cutoff)) return;
    if (next.may_skim && is_mostly_ties() && piece.copies.count() == 1 && may_fit(piece, wanted)) {
      monitor.check_stop();
      const std::vector<Piece> gaps = gaps_between_ties(task_, piece);
      for (auto gap = gaps.rbegin(); gap != gaps.rend(); ++gap) waiting_.push_back({*gap, false});
      return;
    }
    const int64_t skimmed_score = task_.scoring.score_reached_by(kSkimmedShare);
    const bool skim = next.may_skim && !task_.overlapping && piece.copies.count() == 1 &&
                      wanted.cutoff.score < skimmed_score;
    if (skim) wanted.cutoff = Cutoff::at_score(skimmed_score);

    std::optional<std::vector<Hit>> hits;
    if (may_fit(piece, wanted)) hits = scanner_->scan(piece, wanted, capacity_, monitor);
    if (!hits) {
      const auto [first, second] = halve(piece);
      waiting_.insert(waiting_.end(), {{second, next.may_skim}, {first, next.may_skim}});
      return;
    }
    if (task_.overlapping) return add_all(std::move(*hits), best, monitor);
    if (skim) {
      const auto most = static_cast<size_t>(piece.chunk_count() / kHitsForAGap);
      const std::optional<std::vector<Piece>> gaps = gaps_between(task_, piece, *hits, most);
      for (const Piece& gap : gaps.value_or(std::vector{piece})) waiting_.push_back({gap, false});
      if (!gaps) return;
    }
    add_sites(task_, piece, *hits, best, [&] { monitor.check_stop(); });
  }

  bool is_mostly_ties() const {
    constexpr double kCommonShare = 0.3;
    const Scoring& scoring = task_.scoring;
    return scoring.wants_fewest() && !task_.overlapping &&
           std::pow(1 - scoring.density(), scoring.mask().chunk_count()) > kCommonShare;
  }

  bool may_fit(const Piece& piece, const HitTest& wanted) const {
    const double share = task_.scoring.share_reaching(wanted.cutoff.score);
    return piece.chunk_count() * share * task_.hits_in_a_chunk() <= static_cast<double>(capacity_);
  }

  const DensityPlan& plan_;
  const Task& task_;
  std::unique_ptr<Scanner> scanner_;
  size_t capacity_;
  std::vector<Waiting> waiting_;  // The next is last.
};

}  // namespace

std::unique_ptr<Engine> make_engine(const DensityPlan& plan, std::unique_ptr<Scanner> scanner,
                                    size_t hit_capacity) {
  return std::make_unique<DensityEngine>(plan, std::move(scanner), hit_capacity);
}

}  // namespace dowser::density
