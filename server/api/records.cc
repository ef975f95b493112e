#include "server/api/records.h"

#include <fmt/core.h>

#include <iterator>
#include <map>

#include "core/area.h"
#include "core/kinds/wire.h"
#include "core/limits.h"
#include "server/api/paging.h"

namespace dowser::server {
namespace {

constexpr std::string_view kStartToken = "start";

std::string token_after(const Record& record) {
  return fmt::format("{},{},{},{},{},{}", record.batch, record.score, record.seed, record.x,
                     record.z, record.variant);
}

std::optional<Record> record_before(const std::string& token) {
  if (token.empty() || token == kStartToken) return std::nullopt;
  const std::vector<int64_t> numbers = read_page_token(token, 6);
  return Record{.score = numbers[1],
                .seed = numbers[2],
                .x = numbers[3],
                .z = numbers[4],
                .variant = static_cast<int32_t>(numbers[5]),
                .batch = numbers[0]};
}

// The order and the filter of a list.
class Order {
 public:
  Order(const v1::Vicinity* near, int64_t cell_blocks, bool by_batch)
      : near_(near), cell_blocks_(cell_blocks), by_batch_(by_batch) {
    if (near == nullptr) return;
    if (cell_blocks == 0) refuse("these records have no places, so they cannot be near one");
    check_coordinate(floor_div(near->x(), cell_blocks));
    check_coordinate(floor_div(near->z(), cell_blocks));
  }

  bool by_distance() const { return near_ != nullptr && !near_->keep_rank_order(); }

  bool admits(const Record& record) const {
    return near_ == nullptr || !near_->has_within_blocks() ||
           squared_distance(record) <= Uint128{near_->within_blocks()} * near_->within_blocks();
  }

  bool operator()(const Record& one, const Record& other) const {
    if (by_distance()) {
      const Uint128 distance = squared_distance(one);
      const Uint128 other_distance = squared_distance(other);
      if (distance != other_distance) return distance < other_distance;
    } else if (by_batch_) {
      return ranks_before(one, other);
    }
    const Cutoff rank = Cutoff::at(one);
    const Cutoff other_rank = Cutoff::at(other);
    return rank == other_rank ? one.batch < other.batch : rank.stricter_than(other_rank);
  }

 private:
  // Modulo 2^128, which is exact for real records and harmless for a made-up page token.
  Uint128 squared_distance(const Record& record) const {
    const auto wide = [](int64_t number) { return static_cast<Uint128>(number); };
    const Uint128 dx = wide(record.x) * wide(cell_blocks_) - wide(near_->x());
    const Uint128 dz = wide(record.z) * wide(cell_blocks_) - wide(near_->z());
    return dx * dx + dz * dz;
  }

  const v1::Vicinity* near_;
  int64_t cell_blocks_;
  bool by_batch_;
};

// The first distinct records after a token, from lists that come in any order.
class Page {
 public:
  Page(const Order& order, const std::string& token, uint32_t asked_size)
      : order_(order),
        token_(token),
        after_(record_before(token)),
        size_(page_size(asked_size, 1000, 50'000)),
        sources_(order) {}

  const std::optional<Record>& after() const { return after_; }

  // False if the page is full of records that come before this one. A repeat keeps its first job.
  bool offer(const Record& record, JobId job) {
    if (!order_.admits(record) || (after_ && !order_(*after_, record))) return true;
    // It holds one too many, to know whether another page follows.
    if (sources_.size() > size_ && !order_(record, sources_.rbegin()->first)) return false;
    sources_.emplace_hint(sources_.end(), record, job);
    if (sources_.size() > size_ + 1) sources_.erase(std::prev(sources_.end()));
    return true;
  }

  struct Tokens {
    std::string next_page;
    std::string resume;
  };

  template <class Add>
  Tokens emit(const Add& add) const {
    constexpr size_t kMostBytesWithoutDetail = 60;
    size_t count = 0;
    size_t bytes = 0;
    const Record* last = nullptr;
    for (const auto& [record, job] : sources_) {
      bytes += kMostBytesWithoutDetail + record.detail.size();
      if (count == size_ || bytes > kMaxPageBytes) break;
      add(record, job);
      last = &record;
      ++count;
    }
    if (last == nullptr) return {.resume = token_.empty() ? std::string(kStartToken) : token_};
    return {count < sources_.size() ? token_after(*last) : "", token_after(*last)};
  }

 private:
  Order order_;
  std::string token_;
  std::optional<Record> after_;
  size_t size_;
  std::map<Record, JobId, Order> sources_;
};

}  // namespace

v1::ListRecordsResponse list_job_records(Reader& reader, const v1::ListRecordsRequest& request) {
  const JobRow job = reader.job_by_id_or_name(request.job());
  const Order order(request.has_near() ? &request.near() : nullptr, job.cell_blocks,
                    !request.across_batches());
  Page page(order, request.page_token(), request.page_size());
  // In the order of the table's key, a page is one short stretch of it. Any other takes a full
  // scan.
  const bool in_key_order = !order.by_distance() && !(job.batched && request.across_batches());
  const bool leading_only = request.finished_only() && job.done_unit_count < job.unit_count;
  reader.scan_records(job.id, in_key_order ? page.after() : std::nullopt,
                      [&](const Record& record) {
                        if (leading_only && record.batch >= job.first_open_batch) return false;
                        return page.offer(record, job.id) || !in_key_order;
                      });

  v1::ListRecordsResponse response;
  const Page::Tokens tokens = page.emit(
      [&](const Record& record, JobId /*job*/) { *response.add_records() = to_wire(record); });
  response.set_next_page_token(tokens.next_page);
  response.set_resume_token(tokens.resume);
  return response;
}

v1::ListWorldRecordsResponse list_records_of_world(Reader& reader, const Catalog& catalog,
                                                   const v1::ListWorldRecordsRequest& request) {
  const World world = catalog.world(request.spec());
  const Order order(request.has_near() ? &request.near() : nullptr,
                    cell_blocks_of(*world.kind->presenter(world.normal.spec)), false);
  Page page(order, request.page_token(), request.page_size());
  const auto offer = [&](Record record, JobId job) {
    record.batch = 0;
    return (world.seeds && !world.seeds->index_of(record.seed)) || page.offer(record, job);
  };

  v1::ListWorldRecordsResponse response;
  for (const WorldJob& job : catalog.jobs_on(reader, world)) {
    response.set_job_count(response.job_count() + 1);
    if (job.row.state != JobState::kDone) {
      response.set_unfinished_job_count(response.unfinished_job_count() + 1);
    }
    if (job.best_dropped_score && (!response.has_best_dropped_score() ||
                                   *job.best_dropped_score > response.best_dropped_score())) {
      response.set_best_dropped_score(*job.best_dropped_score);
    }
    // Such a job's scores are distances from a point of its own, and mean nothing to the others.
    const bool unscored = job.scope.ranking.nearest.has_value();
    const bool in_key_order = !order.by_distance() && !job.row.batched && !unscored;
    reader.scan_records(job.row.id, in_key_order ? page.after() : std::nullopt, [&](Record record) {
      if (unscored) record.score = 0;
      return offer(std::move(record), job.row.id) || !in_key_order;
    });
  }
  reader.scan_imported_records(world.subject.key, [&](const Record& record) {
    return offer(record, 0) || order.by_distance();
  });

  const Page::Tokens tokens = page.emit([&](const Record& record, JobId job) {
    v1::WorldRecord& entry = *response.add_records();
    *entry.mutable_record() = to_wire(record);
    entry.set_job_id(job);
  });
  response.set_next_page_token(tokens.next_page);
  return response;
}

}  // namespace dowser::server
