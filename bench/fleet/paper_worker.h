#pragma once

#include <atomic>
#include <cstdint>
#include <deque>
#include <future>
#include <mutex>

#include "dowser/v1/worker_service.grpc.pb.h"
#include "net/endpoint.h"

namespace dowser::bench {

struct FleetCounters {
  std::atomic<uint64_t> welcomed_workers = 0;
  std::atomic<uint64_t> acknowledged_reports = 0;
  std::atomic<uint64_t> finished_leases = 0;
  std::atomic<uint64_t> broken_streams = 0;
};

// A GPU on a connection of its own, which follows the protocol and searches nothing. Thread-safe.
class PaperWorker final : public grpc::ClientBidiReactor<v1::WorkRequest, v1::WorkResponse> {
 public:
  PaperWorker(const Endpoint& endpoint, int number, FleetCounters& counters);
  ~PaperWorker() override;

  // Reports one second's work.
  void tick();

  // From now on it reports each lease as finished the moment it arrives.
  void hurry();

 private:
  struct Held {
    v1::Lease terms;
    uint64_t units_per_second = 1;
    uint64_t sequence = 0;
  };

  void OnReadDone(bool read) override;
  void OnWriteDone(bool written) override;
  void OnDone(const grpc::Status& status) override;

  // These two need the mutex.
  void report(uint64_t seconds);
  void send(v1::WorkRequest request);

  FleetCounters& counters_;
  std::unique_ptr<v1::WorkerService::Stub> stub_;
  grpc::ClientContext context_;
  v1::WorkResponse response_;
  std::promise<void> done_;

  std::mutex mutex_;
  std::deque<Held> leases_;
  std::deque<v1::WorkRequest> unsent_;
  bool hurrying_ = false;
};

}  // namespace dowser::bench
