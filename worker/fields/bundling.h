#pragma once

#include <cstdint>
#include <functional>
#include <span>
#include <vector>

#include "core/base/interval.h"
#include "core/job/copies_layout.h"
#include "core/world/field.h"
#include "core/world/seeds.h"
#include "worker/fields/bundle.h"

// Each of the first four hands over bundles that between them own each position once.
namespace dowser {

using BundleSink = std::function<void(const Bundle&)>;

// They may also own positions that lie within the area's bounds but outside it.
void bundle_far_copies(const CopiesLayout& layout, Interval units, const BlockRect& bounds,
                       const BundleSink& sink);

// The same positions, for a sweep that gains nothing from far copies. Where those would leave its
// words half empty, it fills them with near copies.
void bundle_as_near_copies(const CopiesLayout& layout, Interval units, const BlockRect& bounds,
                           const BundleSink& sink);

void bundle_near_copies(const CellRect& cells, const BundleSink& sink);

struct StackShape {
  int64_t alignment = 1;  // Windows start on its multiples. It is 1 or 16.
  int64_t most_height = 2048;
};

// Windows lie one above the other, in each of those seeds.
void bundle_stacks(const Field& field, const Seeds& seeds, Interval seed_indexes,
                   const CellRect& cells, const StackShape& shape, const BundleSink& sink);

bool are_far_copies(const Bundle& bundle);

inline constexpr int kMostPartCopies = kWordBits / 2;

struct PartedBundles {
  std::vector<Bundle> bundles;
  std::vector<int> part_copies;  // Of each; 0 for one that is whole.
};

// Fills the words of each bundle of at most `most_copies` by cutting its windows in two. Their
// upper halves come first and then the lower, which overlap by a chunk if the height is odd.
PartedBundles in_parts(std::span<const Bundle> whole, int most_copies);

// Two bundles that own what this one does. False if it is one window of one chunk's size.
bool split_bundle(const Bundle& whole, Bundle& first, Bundle& second);

}  // namespace dowser
