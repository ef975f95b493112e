#include <algorithm>
#include <atomic>
#include <memory>
#include <utility>

#include "core/clump/chunk_probes.h"
#include "core/clump/seeded_rules.h"
#include "worker/clump/engines.h"
#include "worker/clump/outline.h"
#include "worker/clump/retry_search.h"
#include "worker/clump/strips.h"
#include "worker/cpu/clump/words.h"
#include "worker/cpu/thread_pool.h"

namespace dowser::clump {
namespace {

constexpr StripShape kStripShape{kMaxRowWords - 16, 2048};

// The newest rows of words, which serve the outlines as well as the shrinking.
struct WordRing {
  static constexpr int32_t kRows = 64;

  WordRow& row(int32_t z) { return rows[z & (kRows - 1)]; }

  std::array<WordRow, kRows> rows;
  int32_t x0 = 0;  // What it holds, from the windows' corners.
  int32_t columns = 0;
  int32_t z0 = 0;
  int32_t z1 = 0;
};

// Reads one window's cells from the ring, and asks `Probe` for those that are not there.
template <class Probe>
class RingProbe {
 public:
  RingProbe(WordRing& ring, const Window& place, int window, Probe& fallback)
      : ring_(ring),
        fallback_(fallback),
        x0_(place.x + ring.x0),
        z0_(place.z + ring.z0),
        window_z_(place.z),
        bit_(1U << window) {}

  bool holds(Key key, int32_t x, int32_t z) const {
    const auto column = static_cast<uint32_t>(x - x0_);
    if (column >= static_cast<uint32_t>(ring_.columns) ||
        static_cast<uint32_t>(z - z0_) >= static_cast<uint32_t>(ring_.z1 - ring_.z0)) [[unlikely]] {
      return ask_fallback(key, x, z);
    }
    return (ring_.row(z - window_z_).words[column] & bit_) != 0;
  }

 private:
  [[gnu::noinline]] bool ask_fallback(Key key, int32_t x, int32_t z) const {
    return fallback_.holds(key, x, z);
  }

  WordRing& ring_;
  Probe& fallback_;
  int32_t x0_;
  int32_t z0_;
  int32_t window_z_;
  uint32_t bit_;
};

struct Workspace {
  WordRing ring;
  RowShrinker shrinker;
  std::vector<SurvivorWord> survivors;
  std::array<SurvivorWord, kMaxRowWords> last_survivors;  // Of each column.
  std::vector<Candidate> candidates;
};

// One strip, on one thread.
class StripSweep {
 public:
  StripSweep(const Field& field, const Bundle& bundle, uint32_t bundle_index, const Strip& strip,
             uint32_t least_size, Workspace& space)
      : field_(field),
        bundle_(bundle),
        bundle_index_(bundle_index),
        strip_(strip),
        least_size_(least_size),
        steps_(steps_for(least_size)),
        space_(space) {}

  void run(const Monitor& monitor) {
    if (!field_.is_drawn_by_chunk()) {
      with_seeded_rule(field_, [&](auto rule) { sweep(monitor, [&](int) { return rule; }); });
      return;
    }
    const RetryScan scan{bedrock::RetryIndex::get().tables(), last_step_of(field_)};
    if (field_.rule() == Rule::kOldNether) {
      sweep_chunks<Kinship::kNone>(monitor, scan, OldNetherProbe({scan.tables, field_.y()}));
    } else {
      const ColumnChunks chunks{scan.tables, schedule_of(field_), column_jumps_of(field_).data()};
      sweep_chunks<Kinship::kNearCopies>(monitor, scan, ExactColumnProbe(chunks));
    }
  }

 private:
  template <Kinship kKinship, class Probe>
  void sweep_chunks(const Monitor& monitor, const RetryScan& scan, Probe exact) {
    sweep(monitor, [&](int window) {
      return RingProbe<Probe>(space_.ring, bundle_.windows[window], window, exact);
    });
    std::array<uint32_t, kWordBits> offsets{};
    for (int i = 0; i < bundle_.window_count; ++i) offsets[i] = bundle_.seed_offset(i);
    scan.run<kKinship>(bundle_, strip_, offsets.data(), 0, 1, [&](int window, Chunk chunk) {
      ChunkSurvey::Starts starts;
      for (ChunkSurvey survey(chunk, exact, starts); !survey.finished();) {
        survey.step(exact, least_size_, [&](int32_t x, int32_t z, uint32_t most_size) {
          if (bundle_.owned(window).contains({x, z})) add(window, x, z, most_size);
        });
      }
    });
  }

  // Survivors wait for 16 more rows, so that most of what lies around them is in the ring.
  template <class MakeProbe>
  void sweep(const Monitor& monitor, MakeProbe probe_of) {
    WordRing& ring = space_.ring;
    ring.x0 = strip_.x0;
    ring.columns = (strip_.x1 - strip_.x0 + steps_ + 15) / 16 * 16;
    space_.shrinker.restart(steps_, ring.columns);
    space_.survivors.clear();
    space_.last_survivors.fill({});
    for (int32_t z = strip_.z0; z < strip_.z1 + steps_; z += 16) {
      monitor.check_stop();
      fill_words(field_, bundle_, ring.x0, z, ring.columns, &ring.row(z));
      ring.z1 = z + 16;
      ring.z0 = std::max(strip_.z0, ring.z1 - WordRing::kRows);
      follow_survivors(probe_of);
      for (int32_t row = z; row < z + 16; ++row) {
        space_.shrinker.feed(ring.row(row), row, space_.survivors);
      }
    }
    follow_survivors(probe_of);
  }

  template <class MakeProbe>
  void follow_survivors(MakeProbe probe_of) {
    for (const auto [column, z, windows] : space_.survivors) {
      if (strip_.x0 + column >= strip_.x1 || z >= strip_.z1) continue;
      const SurvivorWord last = std::exchange(space_.last_survivors[column], {column, z, windows});
      const uint32_t covered = last.z == z - 1 ? last.windows : 0;
      for (uint32_t left = windows; left != 0; left &= left - 1) {
        const int window = lowest_bit(left);
        const Window& place = bundle_.windows[window];
        follow(probe_of(window), window, place.x + strip_.x0 + column, place.z + z,
               ((covered >> window) & 1) != 0);
      }
    }
    space_.survivors.clear();
  }

  template <class Probe>
  void follow(Probe probe, int window, int32_t x, int32_t survivor_z, bool covered) {
    const Key key = bundle_.windows[window].key;
    const CellRect owned = bundle_.owned(window);
    for (uint32_t left = possible_anchors(probe, key, owned, x, survivor_z, steps_, covered);
         left != 0; left &= left - 1) {
      const int32_t z = survivor_z + lowest_bit(left);
      AnchorWalk walk;
      while (!walk.advance(probe, key, x, z)) continue;
      if (walk.most_size() >= least_size_) add(window, x, z, walk.most_size());
    }
  }

  void add(int window, int32_t x, int32_t z, uint32_t most_size) {
    space_.candidates.push_back(
        {x, z, most_size, bundle_index_ * kWordBits + static_cast<uint32_t>(window)});
  }

  const Field& field_;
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
      : field_(field), pool_(pool), capacity_(capacity), spaces_(pool.thread_count()) {}

  std::optional<std::vector<Candidate>> sweep(std::span<const Bundle> bundles, uint32_t least_size,
                                              Monitor& monitor) override {
    const StripShape shape = shape_for(bundles, least_size);
    const std::vector<uint32_t> first_strips = count_strips(bundles, shape);
    for (Workspace& space : spaces_) space.candidates.clear();
    std::atomic<size_t> found = 0;
    pool_.for_each(first_strips.back(), [&](uint64_t task, size_t thread) {
      if (found > capacity_) return;
      const auto strip = static_cast<uint32_t>(task);
      const uint32_t index = bundle_of_strip(first_strips.data(), bundles.size(), strip);
      Workspace& space = spaces_[thread];
      const size_t before = space.candidates.size();
      StripSweep(field_, bundles[index], index,
                 shape.strip(bundles[index], strip - first_strips[index]), least_size, space)
          .run(monitor);
      found += space.candidates.size() - before;
    });
    if (found > capacity_) return std::nullopt;

    std::vector<Candidate> candidates;
    for (const Workspace& space : spaces_) {
      candidates.insert(candidates.end(), space.candidates.begin(), space.candidates.end());
    }
    return candidates;
  }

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
