#include "core/world/bedrock/retries.h"

#include <numeric>
#include <utility>

#include "core/base/error.h"

namespace dowser::bedrock {
namespace {

constexpr uint64_t kLap = java::kStateMask + 1;
constexpr size_t kBuckets = kLap >> RetryTables::kBucketShift;

std::vector<uint64_t> retry_positions() {
  std::vector<uint64_t> positions;
  for (uint64_t low = 0; low < (1U << 17); ++low) {
    const CycleLocator locator(low);
    for (uint32_t draw = java::first_retried_draw(5); draw < (1U << 31); ++draw) {
      positions.push_back(locator.position(locator.next_mark(draw)));
    }
  }
  return positions;
}

}  // namespace

const RetryIndex& RetryIndex::get() {
  static const RetryIndex index;
  return index;
}

RetryIndex::RetryIndex()
    : bucket_starts_(kBuckets + 1),
      coarse_filter_(CoarseFilter::kWords),
      fine_filter_(FineEntry::First::kWords) {
  // A counting sort into the buckets, which are so short that an insertion sort finishes at once.
  const std::vector<uint64_t> unsorted = retry_positions();
  for (const uint64_t position : unsorted) ++bucket_starts_[position >> RetryTables::kBucketShift];
  std::partial_sum(bucket_starts_.begin(), bucket_starts_.end(), bucket_starts_.begin());
  positions_.resize(unsorted.size() + kMaxRetries + 1);
  for (const uint64_t position : unsorted) {
    positions_[--bucket_starts_[position >> RetryTables::kBucketShift]] = position;
  }
  for (size_t next = 1; next < unsorted.size(); ++next) {
    for (size_t i = next; i > 0 && positions_[i] < positions_[i - 1]; --i) {
      std::swap(positions_[i], positions_[i - 1]);
    }
  }
  for (size_t i = unsorted.size(); i < positions_.size(); ++i) {
    positions_[i] = positions_[i - unsorted.size()] + kLap;
  }

  for (size_t i = 0; i < unsorted.size(); ++i) {
    if (positions_[i + kMaxRetries] - positions_[i] < kMaxChunkSteps) {
      throw Error(ErrorCode::kFailed, "a chunk can hold more retries than the model allows");
    }
  }
  for_each_mark([&](uint32_t mark) {
    coarse_filter_[CoarseFilter::index(mark)] |= CoarseFilter::bits(mark);
    FineEntry& entry = fine_filter_[FineEntry::First::index(mark)];
    entry.first |= FineEntry::First::bits(mark);
    entry.second |= FineEntry::Second::bits(mark);
  });
}

}  // namespace dowser::bedrock
