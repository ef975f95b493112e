#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "core/world/bedrock/far_retries.h"
#include "core/world/rules.h"

namespace dowser {

// A copy of some fields' RuleTables in a GPU's memory. `Buffer` is as cuda::DeviceBuffer.
template <template <class> class Buffer>
class DeviceTables {
 public:
  explicit DeviceTables(const Field& field) : DeviceTables(std::span(&field, 1)) {}

  explicit DeviceTables(std::span<const Field> fields) : jumps_(fields.size()) {
    for (size_t index = 0; index < fields.size(); ++index) {
      if (host_tables(fields[index]).jumps == nullptr) continue;
      const std::span<const bedrock::DrawJump> jumps = bedrock::column_jumps_of(fields[index]);
      jumps_[index] = Buffer<bedrock::DrawJump>(std::vector(jumps.begin(), jumps.end()));
      if (positions_.size() != 0) continue;
      const bedrock::RetryIndex& retries = bedrock::RetryIndex::get();
      positions_ = Buffer<uint64_t>(retries.positions());
      bucket_starts_ = Buffer<uint32_t>(retries.bucket_starts());
      fine_filter_ = Buffer<bedrock::FineEntry>(retries.fine_filter());
    }
  }

  // Of the field at that index.
  RuleTables view(size_t index = 0) const {
    return {{positions_.data(), bucket_starts_.data(), nullptr, fine_filter_.data()},
            jumps_[index].data()};
  }

 private:
  Buffer<uint64_t> positions_;
  Buffer<uint32_t> bucket_starts_;
  Buffer<bedrock::FineEntry> fine_filter_;
  std::vector<Buffer<bedrock::DrawJump>> jumps_;
};

// Likewise of the FarRetryIndex, which is sent when it is first asked for.
template <template <class> class Buffer>
class DeviceFarRetries {
 public:
  bedrock::FarRetryTables view() {
    if (marks_.size() == 0) {
      const bedrock::FarRetryIndex& index = bedrock::FarRetryIndex::get();
      locators_ = Buffer<bedrock::TabledLocator>(index.locators());
      marks_ = Buffer<bedrock::FarMarks>(index.marks());
    }
    return {locators_.data(), marks_.data()};
  }

 private:
  Buffer<bedrock::TabledLocator> locators_;
  Buffer<bedrock::FarMarks> marks_;
};

}  // namespace dowser
