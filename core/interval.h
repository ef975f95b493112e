#pragma once

#include <cstdint>

namespace dowser {

// The numbers from `first` to `end` - 1.
struct Interval {
  uint64_t first = 0;
  uint64_t end = 0;

  constexpr bool empty() const { return end <= first; }
  constexpr uint64_t size() const { return empty() ? 0 : end - first; }
  constexpr bool contains(uint64_t number) const { return first <= number && number < end; }

  constexpr Interval clipped(Interval other) const {
    return {first > other.first ? first : other.first, end < other.end ? end : other.end};
  }

  friend bool operator==(const Interval&, const Interval&) = default;
};

}  // namespace dowser
