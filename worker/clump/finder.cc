#include "worker/clump/finder.h"

#include <algorithm>
#include <future>
#include <iterator>
#include <tuple>
#include <utility>

#include "core/base/error.h"
#include "core/finders/clump/drawing.h"
#include "core/finders/clump/measure.h"
#include "core/finders/clump/rarity.h"
#include "core/job/top_records.h"
#include "core/world/field_reader.h"
#include "worker/fields/bundling.h"

namespace dowser::clump {
namespace {

constexpr size_t kMostBundlesPerSweep = 8192;
constexpr double kSweepSeconds = 0.1;

struct SweepPace {
  double cells_per_sweep;
  bool overlaps;  // Whether the host is free during a sweep.
};

// The size of the clump that a record's position anchors, in any seed.
class ClumpSizer {
 public:
  explicit ClumpSizer(const Field& field) : field_(field), reader_(field, seed_) {}

  int64_t operator()(const Record& record) {
    if (record.seed != seed_) reader_ = FieldReader(field_, seed_ = record.seed);
    return size_anchored_at(reader_, {record.x, record.z});
  }

 private:
  const Field& field_;
  int64_t seed_ = 0;
  FieldReader reader_;
};

// The search of one step.
class StepSearch {
 public:
  StepSearch(const ClumpPlan& plan, Sweeper& sweeper, const SweepPace& pace, const Step& step,
             Monitor& monitor)
      : plan_(plan),
        sweeper_(sweeper),
        pace_(pace),
        step_(step),
        monitor_(monitor),
        first_batch_(plan.batch_of_unit(step.units.first)),
        best_(static_cast<size_t>(plan.batch_of_unit(step.units.end - 1) - first_batch_ + 1),
              plan.collector(step.keep, step.cutoff)) {}

  // After a pass, each open batch holds its best clumps of least_size_ or more. If they are as many
  // as it keeps, no smaller one can matter.
  std::vector<Record> run() && {
    constexpr int64_t kLeastDescent = 3;
    const int64_t floor = std::max<int64_t>(step_.cutoff.score, 1);
    for (std::vector<Interval> open = open_batches(); !open.empty(); open = open_batches()) {
      least_size_ = std::max(floor, std::min(least_size_ - kLeastDescent, guess_size(open)));
      search(open);
      if (least_size_ == floor) break;
    }
    std::vector<Record> records;
    for (TopRecords& batch : best_) {
      std::vector<Record> kept = std::move(batch).take();
      std::move(kept.begin(), kept.end(), std::back_inserter(records));
    }
    return records;
  }

 private:
  using Candidates = std::optional<std::vector<Candidate>>;

  struct Swept {
    std::vector<Bundle> bundles;
    Candidates candidates;
  };

  struct Suspect {
    int64_t batch;
    uint32_t most_size;
    int64_t seed;
    int32_t x;
    int32_t z;

    auto order() const { return std::tuple(batch, -int64_t{most_size}, seed, x, z); }
    Record at_best() const { return {most_size, seed, x, z, 0, batch}; }
  };

  // The step's units of each batch that has too few records.
  std::vector<Interval> open_batches() {
    std::vector<Interval> open;
    for (size_t i = 0; i < best_.size(); ++i) {
      if (best_[i].settle().size() == step_.keep) continue;
      open.push_back(
          plan_.units_of_batch(first_batch_ + static_cast<int64_t>(i)).clipped(step_.units));
    }
    return open;
  }

  // Low enough that a second pass is rare.
  int64_t guess_size(const std::vector<Interval>& open) const {
    const auto shorter = [](Interval a, Interval b) { return a.size() < b.size(); };
    const double cells = plan_.work_in(*std::max_element(open.begin(), open.end(), shorter));
    return size_reached_by(plan_.field(), 1.5 * static_cast<double>(step_.keep) + 3, cells);
  }

  void search(const std::vector<Interval>& open) {
    std::vector<Bundle> bundles;
    double cells = 0;
    // A batch's candidates are best measured together, so its sweeps end between runs.
    const double most_cells = pace_.cells_per_sweep * (plan_.batched() ? 2 : 1);
    const auto start_if_over = [&](double limit) {
      if (bundles.size() < kMostBundlesPerSweep && cells < limit) return;
      start_sweep(std::exchange(bundles, {}), /*is_last=*/false);
      cells = 0;
    };
    const BundleSink sink = [&](const Bundle& bundle) {
      bundles.push_back(bundle);
      cells += bundle.cells();
      start_if_over(most_cells);
    };
    for (auto next = open.begin(); next != open.end();) {
      Interval run = *next;
      while (++next != open.end() && next->first == run.end) run.end = next->end;
      while (!run.empty()) {
        const Interval part =
            plan_.batched() ? units_for_work(plan_, run, pace_.cells_per_sweep) : run;
        make_bundles(plan_, part, sweeper_.gains_by_far_copies(least_size()), sink);
        start_if_over(most_cells / 2);
        run.first = part.end;
      }
    }
    if (!bundles.empty()) start_sweep(std::move(bundles), /*is_last=*/true);
    if (running_.valid()) measure(finish_sweep());
  }

  // While a GPU sweeps, this thread measures what the sweep before it found, and makes the bundles
  // of the next. The least size then lags by a sweep, which can only add candidates.
  void start_sweep(std::vector<Bundle> bundles, bool is_last) {
    const bool is_only = is_last && !running_.valid();
    Swept before = running_.valid() ? finish_sweep() : Swept();
    if (!pace_.overlaps) measure(std::exchange(before, {}));
    running_ = std::async(pace_.overlaps && !is_only ? std::launch::async : std::launch::deferred,
                          [this, bundles = std::move(bundles), least = least_size()]() mutable {
                            Candidates candidates = sweep(bundles, least);
                            return Swept{std::move(bundles), std::move(candidates)};
                          });
    measure(before);
  }

  // No candidate is ever dropped: a sweep that overflows is done again in halves.
  Swept finish_sweep() {
    Swept swept = running_.get();
    if (swept.candidates) return swept;
    sweep_in_halves(swept.bundles);
    return {};
  }

  uint32_t least_size() const {
    const int64_t least = std::max(least_size_, best_.size() == 1 ? best_[0].cutoff().score : 0);
    return static_cast<uint32_t>(std::min<int64_t>(least, Candidate::kAnySize));
  }

  Candidates sweep(std::span<const Bundle> bundles, uint32_t least_size) const {
    monitor_.check_stop();
    return sweeper_.sweep(bundles, least_size, monitor_);
  }

  void sweep_in_halves(std::span<const Bundle> bundles) {
    std::vector<Bundle> halves(2);
    if (bundles.size() == 1) {
      if (!split_bundle(bundles.front(), halves[0], halves[1])) {
        throw Error(ErrorCode::kExhausted, "one chunk has more candidates than the buffer holds");
      }
      bundles = halves;
    }
    for (const auto half :
         {bundles.first(bundles.size() / 2), bundles.subspan(bundles.size() / 2)}) {
      if (const Candidates candidates = sweep(half, least_size())) {
        measure(suspects_of(*candidates, half));
      } else {
        sweep_in_halves(half);
      }
    }
  }

  // Distinct, and the most promising of each batch first.
  std::vector<Suspect> suspects_of(const std::vector<Candidate>& candidates,
                                   std::span<const Bundle> bundles) const {
    std::vector<Suspect> suspects;
    for (const auto& [x, z, most_size, window] : candidates) {
      if (plan_.copies() != nullptr && !plan_.scope().area.contains({x, z})) continue;
      const int64_t seed = bundles[window / kWordBits].windows[window % kWordBits].seed;
      suspects.push_back({plan_.batch_of_anchor({x, z}), most_size, seed, x, z});
    }
    const auto before = [](const Suspect& a, const Suspect& b) { return a.order() < b.order(); };
    const auto same = [](const Suspect& a, const Suspect& b) { return a.order() == b.order(); };
    std::sort(suspects.begin(), suspects.end(), before);
    suspects.erase(std::unique(suspects.begin(), suspects.end(), same), suspects.end());
    return suspects;
  }

  void measure(const Swept& swept) {
    if (swept.candidates) measure(suspects_of(*swept.candidates, swept.bundles));
  }

  void measure(const std::vector<Suspect>& suspects) {
    constexpr size_t kLongList = 4096;
    const bool wants_many = best_.size() == 1 && std::min(step_.keep, suspects.size()) >= kLongList;
    wants_many ? measure_together(suspects) : measure_in_turn(suspects);
    if (best_.size() == 1) best_[0].update_cutoff();
  }

  // The first few fill a short list, whose cut-off then spares the rest.
  void measure_in_turn(std::span<const Suspect> suspects) {
    constexpr size_t kStopCheckPeriod = 1024;
    ClumpSizer size_of(plan_.field());
    for (size_t i = 0; i < suspects.size(); ++i) {
      if (i % kStopCheckPeriod == 0) monitor_.check_stop();
      const Suspect& suspect = suspects[i];
      TopRecords& best = best_[static_cast<size_t>(suspect.batch - first_batch_)];
      if (i > 0 && suspect.most_size != suspects[i - 1].most_size) best.update_cutoff();
      Record record = suspect.at_best();
      if (!best.cutoff().admits(record)) continue;
      record.score = size_of(record);
      if (record.score >= least_size_) best.add(std::move(record));
    }
  }

  // A long list needs nearly all of them, which would take one thread longer than a GPU's sweep.
  void measure_together(std::span<const Suspect> suspects) {
    constexpr size_t kRound = 1 << 16;
    constexpr size_t kSlice = 256;
    TopRecords& best = best_[0];
    for (size_t next = 0; next < suspects.size();) {
      std::vector<Record> records;
      for (; next < suspects.size() && records.size() < kRound; ++next) {
        Record record = suspects[next].at_best();
        if (best.cutoff().admits(record)) records.push_back(std::move(record));
      }
      const auto slices = static_cast<uint64_t>(ceil_div(std::ssize(records), kSlice));
      sweeper_.host_threads().for_each(slices, [&](uint64_t slice, size_t /*thread*/) {
        monitor_.check_stop();
        ClumpSizer size_of(plan_.field());
        const size_t end = std::min((slice + 1) * kSlice, records.size());
        for (size_t i = slice * kSlice; i < end; ++i) records[i].score = size_of(records[i]);
      });
      std::erase_if(records, [&](const Record& record) { return record.score < least_size_; });
      best.add(std::move(records));
    }
  }

  const ClumpPlan& plan_;
  Sweeper& sweeper_;
  SweepPace pace_;
  const Step& step_;
  Monitor& monitor_;
  int64_t first_batch_;
  std::vector<TopRecords> best_;  // For each batch that the step touches.
  int64_t least_size_ = INT64_MAX;
  std::future<Swept> running_;  // Last, so that it is waited for while the rest still lives.
};

// The threads of a CPU look for a stop by themselves. Batches keep the host so busy that a step
// needs many sweeps to hide that.
SweepPace pace_of(const ClumpPlan& plan, Backend backend, const Sweeper& sweeper) {
  const double rate = plan.nominal_rate(backend) * sweeper.speed_up();
  if (backend == Backend::kCpu) return {16 * rate, false};
  return {rate * kSweepSeconds / (plan.batched() ? 12 : 1), true};
}

class Finder final : public Engine {
 public:
  Finder(const ClumpPlan& plan, Backend backend, std::unique_ptr<Sweeper> sweeper)
      : plan_(plan), sweeper_(std::move(sweeper)), pace_(pace_of(plan, backend, *sweeper_)) {}

  Findings search(const Step& step, Monitor& monitor) override {
    return {StepSearch(plan_, *sweeper_, pace_, step, monitor).run()};
  }

 private:
  const ClumpPlan& plan_;
  std::unique_ptr<Sweeper> sweeper_;
  SweepPace pace_;
};

}  // namespace

ThreadPool& Sweeper::host_threads() {
  constexpr size_t kMostThreads = 8;
  if (!host_threads_) host_threads_.emplace(std::min(usable_cpu_count(), kMostThreads));
  return *host_threads_;
}

void make_bundles(const ClumpPlan& plan, Interval units, bool wants_far_copies,
                  const BundleSink& sink) {
  if (plan.copies() != nullptr) {
    const auto bundle = wants_far_copies ? bundle_far_copies : bundle_as_near_copies;
    return bundle(*plan.copies(), units, plan.scope().area.bounds(), sink);
  }
  const Field& field = plan.field();
  // A walk draws whole chunks, and four rows of them around each window, so tall windows pay.
  const StackShape shape =
      drawing_of(field) == Drawing::kChunkWalks ? StackShape{kChunkBlocks, 4096} : StackShape{};
  for (const auto& [cells, seeds] : plan.pieces(units)) {
    if (draws_copies(field)) {
      bundle_near_copies(cells, sink);
    } else {
      bundle_stacks(field, plan.scope().seeds, seeds, cells, shape, sink);
    }
  }
}

std::unique_ptr<Engine> make_finder(const ClumpPlan& plan, Backend backend,
                                    std::unique_ptr<Sweeper> sweeper) {
  return std::make_unique<Finder>(plan, backend, std::move(sweeper));
}

}  // namespace dowser::clump
