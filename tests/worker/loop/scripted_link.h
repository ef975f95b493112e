#pragma once

#include <chrono>
#include <condition_variable>
#include <deque>
#include <functional>
#include <mutex>

#include "worker/loop/link.h"

namespace dowser {

// The test plays the coordinator. Reports are acknowledged as they arrive.
class ScriptedLink : public Link {
 public:
  static constexpr int64_t kDeletedJob = 99;
  static constexpr std::chrono::milliseconds kHeartbeat{10};

  std::function<void()> during_download = [] {};

  bool send(const v1::WorkRequest& message) override {
    const std::lock_guard lock(mutex_);
    if (message.has_report()) {
      v1::Ack& ack = *to_worker_.emplace_back().mutable_ack();
      ack.set_lease_id(message.report().lease_id());
      ack.set_sequence(message.report().sequence());
    }
    if (message.has_heartbeat()) ++heartbeat_count_;
    if (!message.has_heartbeat() && !message.has_hello()) from_worker_.push_back(message);
    changed_.notify_all();
    return !cancelled_;
  }

  bool receive(v1::WorkResponse& message) override {
    std::unique_lock lock(mutex_);
    changed_.wait(lock, [this] { return cancelled_ || !to_worker_.empty(); });
    if (cancelled_) return false;
    message = to_worker_.front();
    to_worker_.pop_front();
    return true;
  }

  // A job's layout is its id.
  JobDefinition read_job(int64_t job_id) override {
    during_download();
    if (job_id == kDeletedJob) throw Error(ErrorCode::kNotFound, "no such job");
    return {.layout = static_cast<uint32_t>(job_id)};
  }

  void cancel_reads() override {}

  void cancel() override {
    const std::lock_guard lock(mutex_);
    cancelled_ = true;
    changed_.notify_all();
  }

  Error finish() override { return {ErrorCode::kUnavailable, "ended"}; }

  void say(const v1::WorkResponse& message) {
    const std::lock_guard lock(mutex_);
    to_worker_.push_back(message);
    changed_.notify_all();
  }

  void welcome() {
    v1::WorkResponse message;
    message.mutable_welcome()->set_heartbeat_ms(kHeartbeat.count());
    say(message);
  }

  size_t heartbeat_count() {
    const std::lock_guard lock(mutex_);
    return heartbeat_count_;
  }

  // Waits for that many more.
  bool hears_heartbeats(size_t count) {
    std::unique_lock lock(mutex_);
    const size_t wanted = heartbeat_count_ + count;
    return changed_.wait_for(lock, std::chrono::seconds(30),
                             [&] { return heartbeat_count_ >= wanted; });
  }

  v1::WorkRequest hear() {
    std::unique_lock lock(mutex_);
    changed_.wait(lock, [this] { return !from_worker_.empty(); });
    v1::WorkRequest message = from_worker_.front();
    from_worker_.pop_front();
    return message;
  }

 private:
  std::mutex mutex_;
  std::condition_variable changed_;
  std::deque<v1::WorkResponse> to_worker_;
  std::deque<v1::WorkRequest> from_worker_;
  size_t heartbeat_count_ = 0;
  bool cancelled_ = false;
};

}  // namespace dowser
