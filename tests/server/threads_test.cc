// The coordinator's threads with no gRPC between them. ThreadSanitizer cannot see the locks inside
// a gRPC that was built without it, so this is the test to run under it.
#include <spdlog/spdlog.h>

#include <deque>
#include <list>

#include "server/api/live_api.h"
#include "server/store/database.h"
#include "tests/server/test_server.h"

namespace dowser::test {
namespace {

// A worker on a thread of its own.
class LocalLink final : public server::WorkerLink {
 public:
  void send(v1::WorkResponse response) override {
    update([&] { responses_.push_back(std::move(response)); });
  }
  void read_next() override {
    update([&] { wanted_ = true; });
  }
  void end(const std::optional<Error>& /*reason*/) override {
    update([&] { ended_ = true; });
  }

  void work(server::Coordinator& coordinator, server::StreamId stream, FakeWorker worker) {
    std::deque<v1::WorkRequest> unsent{worker.greet()};
    while (true) {
      std::unique_lock lock(mutex_);
      changed_.wait(lock,
                    [&] { return ended_ || !responses_.empty() || (wanted_ && !unsent.empty()); });
      if (ended_) return;
      const std::vector<v1::WorkResponse> responses = std::exchange(responses_, {});
      const bool may_send = !unsent.empty() && std::exchange(wanted_, false);
      lock.unlock();
      if (may_send) {
        coordinator.receive(stream, std::move(unsent.front()));
        unsent.pop_front();
      }
      for (const v1::WorkResponse& response : responses) worker.hear(response);
      for (v1::WorkRequest& request : worker.work(1e9)) unsent.push_back(std::move(request));
    }
  }

 private:
  void update(const std::function<void()>& change) {
    const std::lock_guard lock(mutex_);
    change();
    changed_.notify_one();
  }

  std::mutex mutex_;
  std::condition_variable changed_;
  std::vector<v1::WorkResponse> responses_;
  bool wanted_ = false;
  bool ended_ = false;
};

void follow_a_job(JobApi& api, const v1::JobSpec& spec) {
  v1::SubmitJobRequest request;
  *request.mutable_spec() = spec;
  const v1::Job job = api.submit_job(request).job();
  auto wait = about<v1::WaitJobRequest>(job);
  wait.set_timeout_ms(2);
  EXPECT_TRUE(eventually([&] {
    api.list_workers({});
    api.list_jobs({});
    api.get_job_map(about<v1::GetJobMapRequest>(job));
    return api.wait_job(wait).job().state() == v1::JOB_STATE_DONE;
  }));
  EXPECT_EQ(list_all(api, about<v1::ListRecordsRequest>(job)), plain_answer(spec).records);
}

TEST(Threads, OfWorkersCheckersAndClientsAllRunAtOnce) {
  spdlog::set_level(spdlog::level::off);
  const TemporaryFolder folder;
  const server::DatabaseLock lock(folder.file("dowser.db"));
  server::Store store(server::open_for_writing(folder.file("dowser.db")));
  const auto readers = std::make_shared<server::ReaderPool>(folder.file("dowser.db"));
  const server::Catalog catalog(&fake_kind());
  const auto make_plan = [&](server::Reader& reader, const server::JobRow& job) {
    return catalog.plan(reader, job);
  };
  server::Coordinator coordinator(store, {.make_plan = make_plan});
  server::LiveApi api(readers, catalog, coordinator);

  const auto find_plan = [&](int64_t job) {
    const server::ReaderPool::Snapshot reader = readers->snapshot();
    return make_plan(*reader, reader->job(job));
  };
  std::list<std::jthread> workers;
  for (server::StreamId stream = 1; stream <= 4; ++stream) {
    const auto link = std::make_shared<LocalLink>();
    coordinator.connect(stream, link, std::nullopt);
    const Conduct conduct = stream == 1 ? Conduct::kInventsRecords : Conduct::kHonest;
    workers.emplace_back(
        &LocalLink::work, link, std::ref(coordinator), stream,
        FakeWorker({.name = std::to_string(stream), .conduct = conduct}, find_plan));
  }
  std::list<std::jthread> clients;
  for (const v1::JobSpec& spec :
       {top_list_spec(4000, 500), tally_spec(4000), batch_spec(4000, 9)}) {
    clients.emplace_back(follow_a_job, std::ref(api), spec);
  }
  clients.clear();
  coordinator.stop();
}

}  // namespace
}  // namespace dowser::test
