#pragma once

#include <array>
#include <cstdint>
#include <vector>

#include "core/base/portable.h"
#include "core/world/bedrock/cycle.h"

// Tables that find the retries among all far copies of a chunk with two look-ups. The marks of
// those copies differ only in their top 13 bits. So the low 19 pick a short list of the marks that
// a chunk with a retry may start just before, and each of those is the mark of one copy.
namespace dowser::bedrock {

inline constexpr int kFarSharedMarkBits = 19;

// The top bits of up to eight marks, two to a word. An odd one out fills both halves of its word.
// A half in use has its top bit set, so the list ends at a word of 0.
struct alignas(16) FarMarks {
  std::array<uint32_t, 4> pairs{};

  DOWSER_HD static bool is_full(uint32_t pair) { return pair >> 16 != (pair & 0xFFFF); }

  // True of one list in 5,000, which may then have left marks out.
  DOWSER_HD bool is_full() const { return is_full(pairs.back()); }
};

struct alignas(16) TabledLocator {
  TabledLocator() = default;
  explicit TabledLocator(uint32_t low)
      : locator(low), inverse_half_slope(inverse_of_odd(locator.slope() / 2)) {}

  CycleLocator locator;
  uint32_t inverse_half_slope = 0;
};

// A view of a FarRetryIndex, in host or device memory.
struct FarRetryTables {
  const TabledLocator* locators = nullptr;  // By a state's low 17 bits.
  const FarMarks* marks = nullptr;          // By the bits that the marks share.
};

class FarRetryIndex {
 public:
  // Built at the first call, in 10 MB.
  static const FarRetryIndex& get();

  FarRetryTables tables() const { return {locators_.data(), marks_.data()}; }

  const std::vector<TabledLocator>& locators() const { return locators_; }
  const std::vector<FarMarks>& marks() const { return marks_; }

 private:
  FarRetryIndex();

  std::vector<TabledLocator> locators_;
  std::vector<FarMarks> marks_;
};

}  // namespace dowser::bedrock
