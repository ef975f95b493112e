#include "core/world/bedrock/far_retries.h"

#include "core/world/bedrock/retries.h"

namespace dowser::bedrock {
namespace {

void list_far_mark(FarMarks& list, uint32_t mark) {
  const uint32_t half = 0x8000 | mark >> kFarSharedMarkBits;
  for (uint32_t& pair : list.pairs) {
    if (FarMarks::is_full(pair)) continue;
    pair = pair == 0 ? half * 0x10001 : pair << 16 | half;
    return;
  }
}

}  // namespace

const FarRetryIndex& FarRetryIndex::get() {
  static const FarRetryIndex index;
  return index;
}

FarRetryIndex::FarRetryIndex() : marks_(size_t{1} << kFarSharedMarkBits) {
  constexpr uint32_t kLowStates = 1U << 17;
  locators_.reserve(kLowStates);
  for (uint32_t low = 0; low < kLowStates; ++low) locators_.emplace_back(low);
  RetryIndex::get().for_each_mark(
      [&](uint32_t mark) { list_far_mark(marks_[mark % marks_.size()], mark); });
}

}  // namespace dowser::bedrock
