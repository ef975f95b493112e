#pragma once

#include <gtest/gtest.h>

#include <functional>
#include <memory>
#include <optional>
#include <thread>

#include "server/job_api.h"
#include "server/server.h"
#include "tests/server/fake_kind.h"
#include "tests/server/fake_worker.h"
#include "tests/support/data.h"

namespace dowser::test {

// A FakeWorker on one real gRPC stream, as fast as the coordinator lets it go.
class RemoteWorker {
 public:
  // After `lease_limit` leases it only listens.
  explicit RemoteWorker(const Endpoint& endpoint, FakeWorker::Traits traits = {},
                        int lease_limit = INT32_MAX);
  RemoteWorker(const RemoteWorker&) = delete;
  RemoteWorker& operator=(const RemoteWorker&) = delete;
  ~RemoteWorker();

  // Waits until the coordinator ends the stream.
  Error ending();

 private:
  struct Call;
  std::unique_ptr<Call> call_;
  std::thread thread_;
};

// For EXPECT_TRUE: the action throws that error, in a message that holds these words.
testing::AssertionResult fails(const std::function<void()>& action, ErrorCode code,
                               std::string_view words = {});

// False if it has not come true in half a minute.
bool eventually(const std::function<bool()>& condition);

template <class Request>
Request about(const v1::Job& job) {
  Request request;
  request.set_job(std::to_string(job.id()));
  return request;
}

// Every page.
std::vector<Record> list_all(JobApi& api, v1::ListRecordsRequest request);

// A real coordinator of the fake kind, with a database of its own.
class ServerTest : public testing::Test {
 protected:
  ServerTest();

  Server& start();  // Or restart.
  JobApi& api() { return (server_ ? *server_ : start()).api(); }

  v1::Job submit(const v1::JobSpec& spec, const std::string& name = {});
  v1::Job now(const v1::Job& job) { return api().get_job(about<v1::GetJobRequest>(job)).job(); }
  v1::Job wait_for(const v1::Job& job);
  v1::Job search(const v1::JobSpec& spec);  // To its end, with a worker of its own.
  void wait_for_workers(int count);

  std::vector<Record> records_of(const v1::Job& job) {
    return list_all(api(), about<v1::ListRecordsRequest>(job));
  }

  const TemporaryFolder folder_;
  ServerOptions options_;
  std::optional<Server> server_;
};

}  // namespace dowser::test
