#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <vector>

#include "core/finders/clump/clump_plan.h"
#include "worker/clump/candidate.h"
#include "worker/device/cpu/thread_pool.h"
#include "worker/engine.h"
#include "worker/fields/bundling.h"

// Finds the largest clumps without labelling the field. A device wears the field down until small
// clumps vanish (shrink.h), looks for an anchor near what is left (anchors.h), and walks around it
// for a bound on the size (outline.h). The host then counts the cells of those few.
//
// Each stage may pass too much, but never drops a clump that is large enough. docs/methods/clump.md
// has a worked example.
namespace dowser::clump {

// The part of the search that runs on a device: words, shrinking, outlines and retries.
class Sweeper {
 public:
  static constexpr size_t kDefaultCapacity = size_t{1} << 21;

  Sweeper() = default;
  Sweeper(const Sweeper&) = delete;
  Sweeper& operator=(const Sweeper&) = delete;
  virtual ~Sweeper() = default;

  // A candidate for every clump of `least_size` or more whose anchor the bundles own, and no
  // candidate that they do not own. There may be repeats. Nothing if they overflow its capacity.
  // Calls come one at a time, and for a GPU from any thread.
  virtual std::optional<std::vector<Candidate>> sweep(std::span<const Bundle> bundles,
                                                      uint32_t least_size, Monitor& monitor) = 0;

  // Whether far copies are quicker than near ones, from that size.
  virtual bool gains_by_far_copies(uint32_t /*least_size*/) const { return false; }

  // How many times faster it is than the plan expects.
  virtual double speed_up() const { return 1; }

  // Threads that can measure its candidates. A GPU's host starts some once a long list needs them.
  virtual ThreadPool& host_threads();

 private:
  std::optional<ThreadPool> host_threads_;
};

// Bundles that between them own each position of those units once.
void make_bundles(const ClumpPlan& plan, Interval units, bool wants_far_copies,
                  const BundleSink& sink);

// The engine over any sweeper: it picks the least size worth sweeping for, measures the candidates
// exactly, and sweeps again for less where too few were found.
std::unique_ptr<Engine> make_finder(const ClumpPlan& plan, Backend backend,
                                    std::unique_ptr<Sweeper> sweeper);

}  // namespace dowser::clump
