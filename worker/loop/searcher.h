#pragma once

#include <cstdint>
#include <functional>
#include <list>
#include <memory>
#include <string>

#include "core/plan.h"
#include "worker/device.h"
#include "worker/loop/link.h"
#include "worker/loop/session.h"

namespace dowser {

// A job, ready to be searched.
struct LoadedJob {
  std::unique_ptr<Plan> plan;
  EngineMakers engines;
};

using JobLoader = std::function<LoadedJob(const JobDefinition&)>;

// Through the kinds and engines of this release.
LoadedJob load_job(const JobDefinition& definition);

// Searches one session's leases on one device, in order.
class Searcher {
 public:
  Searcher(Session& session, Device& device, JobLoader loader = load_job);

  // Until the session is over or, with `until_no_jobs`, no job is running. An engine's error fails
  // only its lease. It throws if the device is lost or a job cannot be fetched.
  void run(bool until_no_jobs);

 private:
  struct KnownJob {
    int64_t id = 0;
    LoadedJob loaded;
    double rate = 0;  // Work in a second.
  };

  void take(const HeldLease& lease);
  void search(const HeldLease& lease);
  void give_up(const HeldLease& lease, const std::string& failure);

  Session& session_;
  Device& device_;
  JobLoader loader_;
  std::list<KnownJob> jobs_;        // The most recently leased first.
  std::unique_ptr<Engine> engine_;  // Only for the first, since engines hold the memory.
};

}  // namespace dowser
