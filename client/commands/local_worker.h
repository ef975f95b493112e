#pragma once

#include <chrono>
#include <future>
#include <optional>
#include <thread>

#include "server/job_api.h"
#include "worker/worker.h"

namespace dowser {

// The worker of `run`, on a thread of its own. Destroying it hands its leases back.
class LocalWorker {
 public:
  LocalWorker(WorkerOptions options, OpenDevices devices);

  // Throws if the worker has failed, or if it is there and the job still cannot go on: no other
  // worker will ever come.
  void check(const v1::Job& job, JobApi& api);

 private:
  size_t device_count_;
  std::optional<std::chrono::steady_clock::time_point> stuck_since_;
  std::future<void> outcome_;
  std::jthread thread_;
};

}  // namespace dowser
