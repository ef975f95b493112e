#include <algorithm>
#include <atomic>
#include <memory>
#include <utility>

#include "core/finders/clump/drawing.h"
#include "core/world/caching_probe.h"
#include "core/world/rules.h"
#include "worker/clump/anchors.h"
#include "worker/clump/cpu/flood.h"
#include "worker/clump/cpu/shrinker.h"
#include "worker/clump/cpu/words.h"
#include "worker/clump/engines.h"
#include "worker/clump/outline.h"
#include "worker/clump/retry_search.h"
#include "worker/clump/strips.h"
#include "worker/device/cpu/thread_pool.h"
#include "worker/fields/cpu/retry_sieve.h"

// The search for clumps on a CPU. A thread goes down a strip 16 rows at a time: it draws the cells,
// shrinks them, and follows what survives to a candidate. See docs/methods/clump.md.
namespace dowser::clump {
namespace {

constexpr StripShape kStripShape{kMaxRowWords - 16, 2048};

// For the old nether, whose words are exact but for retries, and whose cells are dear: reads one
// window's cells from the ring where it can.
template <CellProbe Fallback>
class RingProbe {
 public:
  RingProbe(const WordRing& ring, Cell origin, int window, Fallback& fallback)
      : ring_(ring), origin_(origin), window_(window), fallback_(fallback) {}

  bool holds(Key key, int32_t x, int32_t z) const {
    const auto column = static_cast<int32_t>(x - origin_.x);
    const auto row = static_cast<int32_t>(z - origin_.z);
    if (!ring_.knows(column, row)) return fallback_.holds(key, x, z);
    return ((ring_.row(row).words[column] >> window_) & 1) != 0;
  }

 private:
  const WordRing& ring_;
  Cell origin_;
  int window_;
  Fallback& fallback_;
};

struct Workspace {
  explicit Workspace(const Field& field) : source(field) {}

  WordSource source;
  WordRing ring;
  RowShrinker shrinker;
  std::vector<SurvivorWord> survivors;
  std::array<SurvivorWord, kMaxRowWords> last_survivors;  // Of each column.
  std::vector<Candidate> candidates;
};

// One strip, on one thread. A visitor of visit_drawing().
class StripSweep {
 public:
  StripSweep(const Monitor& monitor, const Bundle& bundle, uint32_t bundle_index,
             const Strip& strip, uint32_t least_size, Workspace& space)
      : monitor_(monitor),
        bundle_(bundle),
        bundle_index_(bundle_index),
        strip_(strip),
        least_size_(least_size),
        steps_(steps_for(least_size)),
        space_(space) {}

  template <class Rule>
  void by_cell(const Rule& rule) {
    sweep([&](int) { return rule; });
  }

  template <class Rule>
  void chunk_walks(const Rule& rule) {
    const RetryScan scan{bedrock::RetryIndex::get().tables(), bedrock::kOldNetherLastStep};
    CachingProbe exact(rule);
    sweep([&](int window) {
      const Window& place = bundle_.windows[window];
      return RingProbe(space_.ring, {place.x + strip_.x0, place.z}, window, exact);
    });
    scan.run<Kinship::kNone>(bundle_, retry_share(bundle_, strip_), nullptr, 0, 1,
                             [&](int window, Chunk chunk) { survey(exact, window, chunk); });
  }

  template <class Rule>
  void copies(const Rule& rule) {
    sweep([&](int) { return bedrock::UnretriedProbe<Rule>{rule.jumps}; });
    const RetryScan scan{rule.retries, rule.last_step()};
    CachingProbe exact(rule);
    for (const auto& [window, chunk] : sieve_retries(scan, bundle_, retry_share(bundle_, strip_))) {
      survey(exact, window, chunk);
    }
  }

 private:
  template <CellProbe Probe>
  void survey(Probe& exact, int window, Chunk chunk) {
    ChunkSurvey::Starts starts;
    for (ChunkSurvey survey(chunk, exact, starts); !survey.finished();) {
      survey.step(exact, least_size_, [&](int32_t x, int32_t z, uint32_t most_size) {
        if (bundle_.owned(window).contains({x, z})) add(window, x, z, most_size);
      });
    }
  }

  // Survivors wait for the next block, so that the ring has all that a flood looks at.
  template <class MakeProbe>
  void sweep(MakeProbe probe_of) {
    constexpr int32_t kBlockRows = WordRing::kBlockRows;
    static_assert(kFloodRows - kFloodRowsAbove <= kBlockRows + 1 && kFloodRowsAbove <= kBlockRows);
    static_assert(kFloodRowsAbove + kMaxSteps <= WordRing::kRows - 2 * kBlockRows);
    const int columns = (strip_.x1 - strip_.x0 + steps_ + 15) / 16 * 16;
    space_.source.aim_at(bundle_);
    space_.ring.restart(strip_.z0, columns);
    space_.shrinker.restart(steps_, columns);
    space_.survivors.clear();
    space_.last_survivors.fill({});
    for (int32_t z = strip_.z0; z < strip_.z1 + steps_; z += kBlockRows) {
      monitor_.check_stop();
      space_.source.fill(strip_.x0, z, columns, space_.ring.add_block());
      follow_survivors(probe_of);
      for (int32_t row = z; row < z + kBlockRows; ++row) {
        space_.shrinker.feed(space_.ring.row(row), row, space_.survivors);
      }
    }
    space_.ring.finish();
    follow_survivors(probe_of);
  }

  template <class MakeProbe>
  void follow_survivors(MakeProbe probe_of) {
    for (const auto [column, z, windows] : space_.survivors) {
      if (strip_.x0 + column >= strip_.x1 || z < strip_.z0 || z >= strip_.z1) continue;
      const SurvivorWord last = std::exchange(space_.last_survivors[column], {column, z, windows});
      for (uint32_t left = windows; left != 0; left &= left - 1) {
        const int window = lowest_bit(left);
        const bool covered = last.z == z - 1 && ((last.windows >> window) & 1) != 0;
        const uint32_t anchors = covered ? 1U << steps_ : (2U << steps_) - 1;
        if (!may_anchor_clump(space_.ring, window, column, z, anchors, least_size_)) continue;
        const Window& place = bundle_.windows[window];
        follow(probe_of(window), window,
               {.x = place.x + strip_.x0 + column, .z = place.z + z, .covered = covered});
      }
    }
    space_.survivors.clear();
  }

  template <CellProbe Probe>
  void follow(Probe probe, int window, const Survivor& survivor) {
    const Key key = bundle_.windows[window].key;
    const CellRect owned = bundle_.owned(window);
    for (uint32_t left = possible_anchors(probe, key, owned, survivor, steps_); left != 0;
         left &= left - 1) {
      const int32_t x = survivor.x;
      const int32_t z = survivor.z + lowest_bit(left);
      AnchorWalk walk;
      while (!walk.advance(probe, key, x, z)) continue;
      if (walk.most_size() >= least_size_) add(window, x, z, walk.most_size());
    }
  }

  void add(int window, int32_t x, int32_t z, uint32_t most_size) {
    space_.candidates.push_back(
        {x, z, most_size, bundle_index_ * kWordBits + static_cast<uint32_t>(window)});
  }

  const Monitor& monitor_;
  const Bundle& bundle_;
  uint32_t bundle_index_;
  Strip strip_;
  uint32_t least_size_;
  int steps_;
  Workspace& space_;
};

class CpuSweeper final : public Sweeper {
 public:
  CpuSweeper(const Field& field, ThreadPool& pool, size_t capacity)
      : field_(field), pool_(pool), capacity_(capacity) {
    spaces_.reserve(pool.thread_count());
    while (spaces_.size() < pool.thread_count()) spaces_.emplace_back(field);
  }

  std::optional<std::vector<Candidate>> sweep(std::span<const Bundle> bundles, uint32_t least_size,
                                              Monitor& monitor) override {
    const StripShape shape = shape_for(bundles, least_size);
    const std::vector<uint32_t> first_strips = count_strips(bundles, shape);
    for (Workspace& space : spaces_) space.candidates.clear();
    std::atomic<size_t> found = 0;
    pool_.for_each(first_strips.back(), [&](uint64_t task, size_t thread) {
      if (found > capacity_) return;
      const auto strip = static_cast<uint32_t>(task);
      const uint32_t index = bundle_of_task(first_strips.data(), bundles.size(), strip);
      Workspace& space = spaces_[thread];
      const size_t before = space.candidates.size();
      visit_drawing(
          field_, host_tables(field_),
          StripSweep(monitor, bundles[index], index,
                     shape.strip(bundles[index], strip - first_strips[index]), least_size, space));
      found += space.candidates.size() - before;
    });
    if (found > capacity_) return std::nullopt;

    std::vector<Candidate> candidates;
    for (const Workspace& space : spaces_) {
      candidates.insert(candidates.end(), space.candidates.begin(), space.candidates.end());
    }
    return candidates;
  }

  ThreadPool& host_threads() override { return pool_; }

 private:
  // Shorter strips where that keeps all threads busy, or keeps a strip's candidates few.
  StripShape shape_for(std::span<const Bundle> bundles, uint32_t least_size) const {
    if (least_size < 8) return {kStripShape.width, 64};
    return shorten(kStripShape, bundles, pool_.thread_count() == 1 ? 1 : 8 * pool_.thread_count());
  }

  Field field_;
  ThreadPool& pool_;
  size_t capacity_;
  std::vector<Workspace> spaces_;
};

}  // namespace

std::unique_ptr<Sweeper> make_cpu_sweeper(const ClumpPlan& plan, ThreadPool& pool,
                                          size_t capacity) {
  return std::make_unique<CpuSweeper>(plan.field(), pool, capacity);
}

}  // namespace dowser::clump
