#include "tests/server/test_server.h"

#include <grpcpp/channel.h>
#include <spdlog/spdlog.h>

#include <algorithm>
#include <chrono>

#include "core/kinds/wire.h"
#include "dowser/v1/worker_service.grpc.pb.h"
#include "net/channel.h"

namespace dowser::test {

struct RemoteWorker::Call {
  std::shared_ptr<const Plan> read_plan(int64_t job) const {
    grpc::ClientContext read_context;
    v1::ReadJobRequest request;
    request.set_job_id(job);
    const auto reader = stub->ReadJob(&read_context, request);
    v1::ReadJobResponse whole;
    for (v1::ReadJobResponse piece; reader->Read(&piece);) whole.MergeFrom(piece);
    return reader->Finish().ok() ? fake_kind().plan(whole.spec(), whole.layout(), {}) : nullptr;
  }

  void run(const FakeWorker::Traits& traits, int lease_limit) {
    FakeWorker worker(traits, [this](int64_t job) { return read_plan(job); });
    const auto stream = stub->Work(&context);
    stream->Write(worker.greet());
    for (v1::WorkResponse message; stream->Read(&message);) {
      if (message.has_lease() && lease_limit-- <= 0) continue;
      worker.hear(message);
      for (const v1::WorkRequest& request : worker.work(1e9)) stream->Write(request);
    }
    status = stream->Finish();
  }

  Endpoint endpoint;
  std::unique_ptr<v1::WorkerService::Stub> stub =
      v1::WorkerService::NewStub(open_channel(endpoint));
  grpc::ClientContext context;
  grpc::Status status;
};

RemoteWorker::RemoteWorker(const Endpoint& endpoint, FakeWorker::Traits traits, int lease_limit)
    : call_(new Call{endpoint}), thread_([this, traits = std::move(traits), lease_limit] {
        call_->run(traits, lease_limit);
      }) {}

RemoteWorker::~RemoteWorker() {
  call_->context.TryCancel();
  if (thread_.joinable()) thread_.join();
}

Error RemoteWorker::ending() {
  thread_.join();
  return to_error(call_->status, call_->endpoint);
}

testing::AssertionResult fails(const std::function<void()>& action, ErrorCode code,
                               std::string_view words) {
  try {
    action();
  } catch (const Error& error) {
    if (error.code() == code && std::string_view(error.what()).find(words) != std::string::npos) {
      return testing::AssertionSuccess();
    }
    return testing::AssertionFailure()
           << "it threw error " << static_cast<int>(error.code()) << ": " << error.what();
  }
  return testing::AssertionFailure() << "it did not throw";
}

bool eventually(const std::function<bool()>& condition) {
  const auto deadline = std::chrono::steady_clock::now() + std::chrono::seconds(30);
  while (!condition()) {
    if (std::chrono::steady_clock::now() > deadline) return false;
    std::this_thread::sleep_for(std::chrono::milliseconds(5));
  }
  return true;
}

std::vector<Record> list_all(JobApi& api, v1::ListRecordsRequest request) {
  std::vector<Record> records;
  do {
    const v1::ListRecordsResponse page = api.list_records(request);
    for (const v1::Record& record : page.records()) records.push_back(from_wire(record));
    request.set_page_token(page.next_page_token());
  } while (!request.page_token().empty());
  return records;
}

ServerTest::ServerTest()
    : options_{.database = folder_.file("dowser.db"), .listen = "", .stand_in_kind = &fake_kind()} {
  spdlog::set_level(spdlog::level::off);
}

Server& ServerTest::start() {
  server_.reset();
  return server_.emplace(options_);
}

v1::Job ServerTest::submit(const v1::JobSpec& spec, const std::string& name) {
  v1::SubmitJobRequest request;
  *request.mutable_spec() = spec;
  request.set_name(name);
  return api().submit_job(request).job();
}

v1::Job ServerTest::wait_for(const v1::Job& job) {
  auto request = about<v1::WaitJobRequest>(job);
  request.set_timeout_ms(10'000);
  v1::Job latest;
  eventually([&] {
    latest = api().wait_job(request).job();
    return latest.state() != v1::JOB_STATE_RUNNING;
  });
  return latest;
}

v1::Job ServerTest::search(const v1::JobSpec& spec) {
  const v1::Job job = submit(spec);
  const RemoteWorker worker(server_->endpoint());
  return wait_for(job);
}

void ServerTest::wait_for_workers(int count) {
  ASSERT_TRUE(eventually([&] {
    const v1::ListWorkersResponse list = api().list_workers({});
    return std::count_if(list.workers().begin(), list.workers().end(),
                         [](const v1::Worker& worker) { return worker.connected(); }) == count;
  }));
}

}  // namespace dowser::test
