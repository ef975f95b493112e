#include <algorithm>
#include <tuple>

#include "server/scheduler/policy.h"
#include "server/scheduler/scheduler.h"

namespace dowser::server {

void Scheduler::feed_all() {
  // Each idle device gets one lease, GPUs first, before any gets a second.
  for (const Backend backend : {Backend::kCuda, Backend::kCpu}) {
    for (auto& [id, stream] : streams_) {
      if (stream.backend == backend && stream.takes_leases() && stream.leases.empty()) {
        lease_next(stream);
      }
    }
  }
  for (auto& [id, stream] : streams_) feed(stream);
  all_need_feeding_ = false;
}

void Scheduler::feed(Stream& stream) {
  while (is_hungry(stream, now_) && lease_next(stream)) {
  }
  if (!stream.takes_leases() || !stream.leases.empty()) return;
  const bool jobs_running = std::any_of(jobs_.begin(), jobs_.end(),
                                        [](const auto& entry) { return entry.second.running(); });
  if (stream.told_jobs_running != jobs_running) {
    stream.told_jobs_running = jobs_running;
    message_to(stream).mutable_idle()->set_jobs_running(jobs_running);
  }
}

bool Scheduler::lease_next(Stream& stream) {
  std::vector<ActiveJob*> order;
  for (auto& [id, job] : jobs_) {
    if (!job.running() || job.unfinished.empty() || !stream.knows(job.row)) continue;
    // A job saves up no credit while it is paused, outranked or without workers.
    job.virtual_time = std::max(job.virtual_time, virtual_time_);
    order.push_back(&job);
  }
  std::stable_sort(order.begin(), order.end(), [](const ActiveJob* one, const ActiveJob* other) {
    return std::tie(other->row.priority, one->virtual_time, one->last_turn) <
           std::tie(one->row.priority, other->virtual_time, other->last_turn);
  });
  for (ActiveJob* job : order) {
    const bool has_rivals = order.size() > 1 && order[1]->row.priority >= job->row.priority;
    if (!has_just_failed(stream, *job) && lease_from(stream, *job, has_rivals)) return true;
  }
  return false;
}

bool Scheduler::lease_from(Stream& stream, ActiveJob& job, bool has_rivals) {
  Interval units = first_waiting_for(stream, job);
  const bool stolen = units.empty();
  if (stolen) {
    const std::optional<Theft> theft = choose_theft(stream, job, now_);
    if (!theft) return false;
    Lease& victim = *theft->victim;
    units = {theft->first_unit, victim.rest.end};
    if (theft->race) {
      victim.racing = victim.challenged = true;
      grant(stream, job, units).racing = true;
      return true;
    }
    shorten(victim, units.first);
  }
  audit_if_stranger(stream, job);
  units = size_lease(stream, job, units, has_rivals);
  job.waiting.remove(units);
  Lease& lease = grant(stream, job, units);
  lease.paid_seconds = advance_seconds(lease);
  if (!stolen) {
    virtual_time_ = job.virtual_time;
    job.virtual_time += share_cost(stream, lease.paid_seconds);
    job.last_turn = ++turn_count_;
  }
  audit_by_chance(stream, lease);
  return true;
}

// After an engine error, other devices get the next tries, so that one bad GPU fails no job.
bool Scheduler::has_just_failed(const Stream& stream, const ActiveJob& job) const {
  constexpr double kAvoidSeconds = 60;
  const auto failed_lately = [&](const Stream& candidate) {
    const auto failure = job.failure_times.find(candidate.device->row.id);
    return failure != job.failure_times.end() && now_ - failure->second < kAvoidSeconds;
  };
  return failed_lately(stream) &&
         std::any_of(streams_.begin(), streams_.end(), [&](const auto& entry) {
           const Stream& other = entry.second;
           return other.takes_leases() && other.knows(job.row) && !failed_lately(other);
         });
}

// Cuts the leases of jobs that do not outrank this one, so that it starts within about a second.
void Scheduler::make_room_for(const ActiveJob& job) {
  constexpr double kLongestWaitSeconds = 1;
  for (auto& [id, stream] : streams_) {
    if (!stream.knows(job.row)) continue;
    for (size_t index = stream.leases.size(); index-- > 0;) {
      Lease& lease = *stream.leases[index];
      if (lease.audit != nullptr || lease.job->row.priority > job.row.priority ||
          seconds_to_finish(lease, now_) <= 2 * kLongestWaitSeconds) {
        continue;
      }
      const double seconds = now_ - lease.moved_at + kLongestWaitSeconds;
      const double work = rate_of(stream, *lease.job) * seconds;
      shorten(lease, index > 0 ? 0 : units_for_work(*lease.job->plan, lease.rest, work).end);
    }
  }
}

}  // namespace dowser::server
