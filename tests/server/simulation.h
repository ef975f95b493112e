#pragma once

#include <gtest/gtest.h>

#include <deque>
#include <functional>
#include <map>
#include <random>

#include "server/api/catalog.h"
#include "server/scheduler/scheduler.h"
#include "tests/server/fake_kind.h"
#include "tests/server/fake_worker.h"

namespace dowser::test {

// The real scheduler and the real store, with fake workers, under a simulated clock and network.
// Its seed decides everything.
class Simulation {
 public:
  // Chances, for each message.
  struct Network {
    double loss = 0;
    double repeat = 0;
    double lateness = 0;  // It arrives seconds late, after later ones.
    double delay_seconds = 0;
  };

  struct Host {
    FakeWorker worker;
    server::StreamId stream = 0;  // 0 while it is not connected.
    double down_until = 0;        // It neither works nor connects.
    double idle_seconds = 0;      // Connected with no lease.
    std::optional<Error> refusal;
  };

  explicit Simulation(uint64_t seed = 1, double audit_share = 0.01, double tick_seconds = 0.05);

  Host& add_worker(FakeWorker::Traits traits = {});
  server::JobId submit(const v1::JobSpec& spec, int32_t priority = 0);

  void run_for(double seconds);
  // Returns how long it took, or infinity if the limit came first.
  double run_until(const std::function<bool()>& condition, double limit_seconds = 600);
  double run_until_stopped(server::JobId id);

  // --- Faults.

  // The coordinator hears of it only if `noticed`.
  void kill(Host& host, double down_seconds, bool noticed = true);
  void stop_gently(Host& host, double down_seconds);
  // The next round is lost before its commit, as in a crash or on a full disk.
  void crash_coordinator() { crash_is_due_ = true; }
  void jump_clock(double seconds) { clock_error_seconds_ += seconds; }

  // --- Looking.

  // Runs a client's command, and commits it.
  void command(const std::function<void(server::Scheduler&)>& action);

  server::JobRow job(server::JobId id) { return store.job(id); }
  server::DeviceRow device(const Host& host);

  // It is done, each unit counts exactly once, and it lists what a plain search finds.
  testing::AssertionResult has_right_answer(server::JobId id);

  double now() const { return now_; }
  bool chance(double probability);
  double uniform(double low, double high);

  server::Store store;
  server::Scheduler scheduler;
  Network network;
  std::deque<Host> hosts;

 private:
  template <class Message>
  using InFlight = std::multimap<double, std::pair<server::StreamId, Message>>;

  // What the coordinator has received of a stream, and not yet dealt with.
  struct Backlog {
    std::deque<std::optional<v1::WorkRequest>> messages;  // None is the end of the stream.
    std::optional<server::RecordCheck> check;
  };

  template <class Message>
  void send(InFlight<Message>& in_flight, server::StreamId stream, Message message);
  void tick();
  void run_host(Host& host);
  void receive(server::StreamId stream, Backlog& backlog);
  void end_round();
  Host* host_of(server::StreamId stream);

  const server::Catalog catalog_{&fake_kind()};
  const double tick_seconds_;
  std::mt19937_64 random_;
  double now_ = 0;
  double clock_error_seconds_ = 0;
  bool crash_is_due_ = false;
  server::StreamId stream_count_ = 0;
  std::map<server::JobId, std::shared_ptr<const Plan>> plans_;
  InFlight<std::optional<v1::WorkRequest>> requests_;
  InFlight<v1::WorkResponse> responses_;
  std::map<server::StreamId, Backlog> backlogs_;
};

}  // namespace dowser::test
