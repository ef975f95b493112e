#include <algorithm>
#include <memory>
#include <utility>
#include <vector>

#include "bench/harness.h"
#include "core/base/limits.h"
#include "core/finders/clump/drawing.h"
#include "core/finders/clump/prison.h"
#include "core/world/rules.h"
#include "worker/clump/engines.h"

namespace dowser::clump {
namespace {

using bedrock::Era;

constexpr int64_t kSeed = 8675309;

// The scalar baseline: work out each cell, and join it to its neighbours with union-find.
class Labeller {
 public:
  static constexpr int32_t kSide = 512;

  template <class IsSet>
  uint32_t largest_clump(IsSet is_set) {
    uint32_t largest = 0;
    for (int32_t z = 0; z < kSide; ++z) {
      for (int32_t x = 0; x < kSide; ++x) {
        const auto cell = static_cast<uint32_t>(z * kSide + x);
        parents_[cell] = cell;
        sizes_[cell] = is_set(x, z) ? 1 : 0;
        if (sizes_[cell] == 0) continue;
        if (x > 0 && sizes_[cell - 1] != 0) join(cell - 1, cell);
        if (z > 0 && sizes_[cell - kSide] != 0) join(cell - kSide, cell);
        largest = std::max(largest, sizes_[root(cell)]);
      }
    }
    return largest;
  }

 private:
  uint32_t root(uint32_t cell) {
    while (parents_[cell] != cell) cell = parents_[cell] = parents_[parents_[cell]];
    return cell;
  }

  void join(uint32_t one, uint32_t other) {
    one = root(one);
    other = root(other);
    if (one == other) return;
    parents_[other] = one;
    sizes_[one] += sizes_[other];
  }

  std::vector<uint32_t> parents_ = std::vector<uint32_t>(size_t{kSide} * kSide);
  std::vector<uint32_t> sizes_ = parents_;
};

// Jumps to each block's draw, with no regard for retries.
class Baseline {
 public:
  explicit Baseline(const Field& field) : field_(field) {}

  double operator()() {
    if (!labeller_) labeller_ = std::make_shared<Labeller>();
    x0_ += Labeller::kSide;
    visit_drawing(field_, host_tables(field_), *this);
    return Labeller::kSide * Labeller::kSide;
  }

  template <class Rule>
  void copies(const Rule& rule) {
    by_cell(bedrock::UnretriedProbe<Rule>{rule.jumps});
  }

  template <class Probe>
  void by_cell(Probe probe) {
    const Key key = AnyRule(field_, {}).key_of(kSeed);
    bench::keep(labeller_->largest_clump(
        [&](int32_t x, int32_t z) { return probe.holds(key, x0_ + x, z); }));
  }

  // Rows meet each chunk's columns in their order, so a state for each chunk across is enough.
  template <class Rule>
  void chunk_walks(const Rule& rule) {
    std::vector<bedrock::WalkState> states(Labeller::kSide / 16);
    bench::keep(labeller_->largest_clump([&](int32_t x, int32_t z) {
      bedrock::WalkState& state = states[static_cast<size_t>(x / 16)];
      if (((x | z) & 15) == 0) state = bedrock::old_nether_first_state(chunk_of({x0_ + x, z}));
      return bedrock::next_old_nether_column(state, rule.is_roof(), Rule::kSweptDepth) != 0;
    }));
  }

 private:
  Field field_;
  int32_t x0_ = 0;
  std::shared_ptr<Labeller> labeller_;
};

struct Row {
  std::string flags;
  Search search;
  int64_t cutoff_size = 0;  // What the job's cut-off is for most of its run.
  bool on_cpu = true;
};

Search prisons(const Field& open, const Area& area) {
  return {open,
          {area,
           open.seeded() ? Seeds::one(kSeed) : Seeds(),
           {},
           std::make_shared<PrisonFilter>(open)}};
}

Search million_tiles(const Field& field, size_t top = 10, uint64_t batch_tiles = 0) {
  const Seeds seeds = field.seeded() ? Seeds::one(kSeed) : Seeds();
  return {field, {Area::of_tiles({28'000'000, 29'000'000}), seeds, {top}}, batch_tiles};
}

std::vector<Row> rows() {
  const std::string tiles = "--tiles 28000000:29000000";
  const std::string seed = " --seed " + std::to_string(kSeed);
  const Field newest(Layer::kOverworld, Era::kFrom1_18);
  const Field slime{Layer::kSlime};
  const Field bedrock_slime = Field::slime(Edition::kBedrock);
  const Area spawn = Area::of_chunks({-100, -100}, {99, 99});
  return {
      {"--tiles 0:1000", {{}, {Area::of_tiles({0, 1000}), {}, {}}}, 37},
      {"--tiles 28000000:28500000", {{}, {Area::of_tiles({28'000'000, 28'500'000}), {}, {10}}}, 48},
      {tiles, million_tiles({}), 50},
      {tiles + " --top 10000", million_tiles({}, 10'000), 37, false},
      {tiles + " --batch 1", million_tiles({}, 1, 1)},
      {"--tiles 28000000:30000000",
       {{}, {Area::of_tiles({28'000'000, 30'000'000}), {}, {10}}},
       50,
       false},
      {"--world", {{}, {Area::world(), {}, {}}}, 58, false},
      {"--world --min-size 50 --top all", {{}, {Area::world(), {}, {kMaxRecords}}}, 50, false},
      {tiles + " --mc 1.12 --layer nether-roof", million_tiles(Field(Layer::kNetherRoof)), 42},
      {tiles + " --mc 1.12 --layer nether-floor", million_tiles(Field(Layer::kNetherFloor)), 42},
      {tiles + " --mc 1.13", million_tiles(Field(Layer::kOverworld, Era::k1_13)), 62},
      {"--tiles 28000000:30000000 --mc 1.16",
       {Field(Layer::kOverworld, Era::k1_14To1_17),
        {Area::of_tiles({28'000'000, 30'000'000}), {}, {10}}},
       50},
      {tiles + seed, million_tiles(newest), 50},
      {tiles + seed + " --layer nether-roof",
       million_tiles(Field(Layer::kNetherRoof, Era::kFrom1_18)), 50},
      {"--world" + seed, {newest, {Area::world(), Seeds::one(kSeed), {}}}, 58, false},
      {"--radius 5000 --seeds 0:10000",
       {newest, {Area::of_blocks({-5000, -5000}, {5000, 5000}), Seeds::range(0, 10'000), {}}},
       42},
      {"--layer slime --world" + seed, {slime, {Area::world(), Seeds::one(kSeed), {}}}, 22},
      {"--layer slime --chunks -100,-100,99,99 --seeds 0:50000000",
       {slime, {spawn, Seeds::range(0, 50'000'000), {}}},
       22},
      {"--layer slime --world --edition bedrock", {bedrock_slime, {Area::world(), {}, {}}}, 18},
      {"--world", prisons(Field(Layer::kOpenOverworld), Area::world()), 18, false},
      {tiles, prisons(Field(Layer::kOpenOverworld), million_tiles({}).scope.area), 16},
      {"--world" + seed, prisons(Field(Layer::kOpenOverworld, Era::kFrom1_18), Area::world()), 18},
  };
}

const bool kAdded = [] {
  for (const Row& row : rows()) {
    const Search search = row.search;
    bench::add(
        {.name = (search.field.is_open() ? "prison " : "clump ") + row.flags,
         .work_name = search.field.is_slime() ? "chunks" : "blocks",
         .plan = [search] { return std::make_unique<ClumpPlan>(search, best_layout(search)); },
         .engines = clump_engines(),
         .cutoff = Cutoff::at_score(row.cutoff_size),
         .baseline = Baseline(search.field),
         .on_cpu = row.on_cpu});
  }
  return true;
}();

}  // namespace
}  // namespace dowser::clump
