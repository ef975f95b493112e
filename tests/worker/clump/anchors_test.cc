// The step from survivors to anchors, on fields that are shrunk and flooded plainly.

#include "worker/clump/anchors.h"

#include <gtest/gtest.h>

#include <random>
#include <set>
#include <utility>
#include <vector>

namespace dowser::clump {
namespace {

// Ordered by x and then z, so that a clump's first cell is its anchor.
using Spot = std::pair<int32_t, int32_t>;
using Spots = std::set<Spot>;

constexpr CellRect kAllOwned{-100, -100, 1000, 1000};

struct SpotProbe {
  const Spots& spots;

  bool holds(Key /*key*/, int32_t x, int32_t z) const { return spots.contains({x, z}); }
};

Spots shrunk(Spots spots, int steps) {
  for (int step = 0; step < steps; ++step) {
    const auto at = [&](int32_t x, int32_t z) { return spots.contains({x, z}) ? 1U : 0U; };
    Spots next;
    for (const auto& [set_x, z] : spots) {
      for (const int32_t x : {set_x - 1, set_x}) {
        if (shrink(at(x, z), at(x + 1, z), at(x, z + 1), at(x + 1, z + 1)) != 0) next.emplace(x, z);
      }
    }
    spots = std::move(next);
  }
  return spots;
}

Spots anchors_by_flooding(Spots spots, uint32_t least_size) {
  Spots anchors;
  while (!spots.empty()) {
    std::vector<Spot> clump = {spots.extract(spots.begin()).value()};
    for (size_t i = 0; i < clump.size(); ++i) {
      const auto [x, z] = clump[i];
      for (const Spot& beside : {Spot{x - 1, z}, Spot{x + 1, z}, Spot{x, z - 1}, Spot{x, z + 1}}) {
        if (spots.erase(beside) != 0) clump.push_back(beside);
      }
    }
    if (clump.size() >= least_size) anchors.insert(clump.front());
  }
  return anchors;
}

Remnant remnant_at(const Spots& survivors, int32_t x, int32_t z) {
  const auto at = [&](int32_t dx, int32_t dz) {
    return survivors.contains({x + dx, z + dz}) ? 1U : 0U;
  };
  const SurvivorsAround around{at(1, 0), at(0, 1), at(1, -1), at(1, 1), at(2, 0), at(0, 2)};
  if (around.may_be_long() != 0) return kLong;
  return around.not_lone() != 0 ? kShort : kLone;
}

Spots anchors_from_survivors(const Spots& spots, uint32_t least_size,
                             const CellRect& owned = kAllOwned) {
  const int steps = steps_for(least_size);
  const Spots survivors = shrunk(spots, steps);
  SpotProbe probe{spots};
  Spots anchors;
  for (const auto& [x, z] : survivors) {
    const Remnant remnant = remnant_at(survivors, x, z);
    if (remnant != kLong && !may_fill_triangle(probe, {}, x, z, steps + 1 + remnant, least_size))
      continue;
    const Survivor survivor{x, z, survivors.contains({x, z - 1})};
    for_each_bit(possible_anchors(probe, {}, owned, survivor, steps), [&](uint32_t row) {
      anchors.emplace(survivor.x, survivor.z + static_cast<int32_t>(row));
    });
  }
  return anchors;
}

// Those that are left when each cell with x + z < side is dropped with that chance.
Spots worn_triangle(int32_t side, double wear, std::mt19937& random) {
  Spots spots;
  for (int32_t x = 0; x < side; ++x) {
    for (int32_t z = 0; x + z < side; ++z) {
      if (!std::bernoulli_distribution(wear)(random)) spots.emplace(x, z);
    }
  }
  return spots;
}

size_t expect_none_missed(const Spots& spots, uint32_t least_size) {
  const Spots found = anchors_from_survivors(spots, least_size);
  const Spots wanted = anchors_by_flooding(spots, least_size);
  for (const Spot& anchor : wanted) {
    EXPECT_TRUE(found.contains(anchor))
        << anchor.first << "," << anchor.second << " at least " << least_size;
  }
  return wanted.size();
}

TEST(Anchors, NoneIsMissedInARandomField) {
  std::mt19937 random(1);
  for (uint32_t least_size = 1; least_size <= 70; ++least_size) {
    EXPECT_GT(expect_none_missed(worn_triangle(70, 0.47, random), least_size), 0U);
  }
}

// These leave so few survivors that their triangles may rule them out.
TEST(Anchors, NoneIsMissedOfAClumpThatLargelyFillsItsTriangle) {
  std::mt19937 random(1);
  size_t clumps = 0;
  for (int32_t side = 1; side <= kMaxSteps + 3; ++side) {
    for (int trial = 0; trial < 150; ++trial) {
      const Spots spots = worn_triangle(side, 0.08 * (1 + trial % 4), random);
      clumps += expect_none_missed(spots, static_cast<uint32_t>(spots.size()));
    }
  }
  EXPECT_GT(clumps, 600U);
}

TEST(Anchors, NoneIsMissedOfAnyShapeInASquareOfFour) {
  for (uint32_t cells = 1; cells < 1U << 16; ++cells) {
    Spots spots;
    for_each_bit(cells, [&](uint32_t cell) { spots.emplace(cell % 4, cell / 4); });
    const auto size = static_cast<uint32_t>(spots.size());
    if (!anchors_by_flooding(spots, size).empty()) expect_none_missed(spots, size);
  }
}

TEST(Anchors, ASmallRemnantIsDroppedIfItsTriangleHasTooFewCells) {
  Spots bar = {{0, 0}, {1, 0}, {2, 0}, {3, 0}, {4, 0}};
  ASSERT_EQ(shrunk(bar, steps_for(11)), (Spots{{0, 0}}));
  EXPECT_EQ(anchors_from_survivors(bar, 11), Spots{});

  bar.insert({{5, 0}, {0, 1}, {1, 1}, {0, 2}});
  ASSERT_EQ(shrunk(bar, steps_for(14)), (Spots{{0, 0}, {1, 0}}));
  EXPECT_EQ(anchors_from_survivors(bar, 13), (Spots{{0, 0}}));
  EXPECT_EQ(anchors_from_survivors(bar, 14), Spots{});
}

TEST(Anchors, OnlyOwnedCellsAreAnchors) {
  const Spots hook = {{0, 2}, {1, 2}, {1, 1}, {1, 0}, {2, 0}, {3, 0}, {4, 0}};
  EXPECT_EQ(anchors_from_survivors(hook, 7, {0, 2, 1, 3}), (Spots{{0, 2}}));
  EXPECT_EQ(anchors_from_survivors(hook, 7, {0, -9, 1, 2}), Spots{});
  EXPECT_EQ(anchors_from_survivors(hook, 7, {0, 3, 1, 9}), Spots{});
}

}  // namespace
}  // namespace dowser::clump
