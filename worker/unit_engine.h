#pragma once

#include <functional>
#include <memory>
#include <utility>

#include "worker/engine.h"

namespace dowser {

// The engine of a kind whose units each give one record, in a batch of its own, and share nothing.
class UnitEngine final : public Engine {
 public:
  using Solver = std::function<Record(uint64_t unit, Monitor& monitor)>;

  explicit UnitEngine(Solver solve) : solve_(std::move(solve)) {}

  Findings search(const Step& step, Monitor& monitor) override {
    Findings findings;
    for (uint64_t unit = step.units.first; unit < step.units.end; ++unit) {
      monitor.check_stop();
      Record record = solve_(unit, monitor);
      if (step.cutoff.admits(record)) findings.records.push_back(std::move(record));
    }
    return findings;
  }

 private:
  Solver solve_;
};

}  // namespace dowser
