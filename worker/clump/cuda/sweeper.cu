#include <algorithm>
#include <array>
#include <memory>
#include <string>
#include <utility>
#include <vector>

#include "core/finders/clump/drawing.h"
#include "worker/clump/cuda/far_source.cuh"
#include "worker/clump/cuda/hashed_source.cuh"
#include "worker/clump/cuda/kernels.cuh"
#include "worker/clump/cuda/retry_kernels.cuh"
#include "worker/clump/cuda/sheet_source.cuh"
#include "worker/clump/cuda/tabled_source.cuh"
#include "worker/clump/engines.h"
#include "worker/device/cuda/device.h"
#include "worker/device/cuda/launching.cuh"
#include "worker/fields/cuda/bedrock_table.cuh"
#include "worker/fields/cuda/device_tables.h"

// The search for clumps on a GPU, from the host's side: it picks the kernel that suits the field,
// launches it, and fetches the candidates. See docs/methods/clump.md.
namespace dowser::clump {
namespace {

using namespace gpu;
using cuda::DeviceBuffer;

// The first counters; after them comes one for the strips of each launch.
enum Counter { kCandidateCount, kRetryChunkCount, kSurveyedChunkCount, kFirstStripCounter };

int least_table_steps(const Field& field) {
  return field.is_open() ? kLeastOpenTableSteps : kLeastTableSteps;
}

// All but the capacity are for detours.
struct SweeperOptions {
  size_t capacity;
  int most_steps = kMaxSteps;
  bool by_any_rule = false;
  int most_copies_in_parts = kMostPartCopies;
};

class CudaSweeper final : public Sweeper {
 public:
  CudaSweeper(const ClumpPlan& plan, const CudaDevice& device, const SweeperOptions& options,
              BedrockTable bedrock_table)
      : device_(device),
        options_(options),
        field_(plan.field()),
        drawing_(drawing_of(field_)),
        far_copies_(plan.copies() != nullptr),
        multiprocessors_(static_cast<uint32_t>(device.properties().multiprocessors)),
        shared_bytes_(device.properties().max_shared_bytes_per_block),
        most_warps_(static_cast<uint32_t>(device.free_memory_bytes() / 2 / sizeof(WarpScratch))),
        tables_(field_),
        bedrock_table_(std::move(bedrock_table)),
        retry_chunks_(drawing_ == Drawing::kByCell ? 0 : options.capacity),
        surveyed_chunks_(draws_copies(field_) ? options.capacity : 0),
        candidates_(options.capacity) {}

  double speed_up() const override { return bedrock_table_.words() != nullptr ? kTableSpeedUp : 1; }

  bool gains_by_far_copies(uint32_t least_size) const override {
    return far_copies_ && steps_at(least_size) >= least_table_steps(field_);
  }

  std::optional<std::vector<Candidate>> sweep(std::span<const Bundle> bundles, uint32_t least_size,
                                              Monitor& monitor) override {
    device_.make_current();
    bedrock_table_.fill(monitor);
    const Launcher launcher{*this, bundles, least_size};
    if (bedrock_table_.words() != nullptr) {
      held_rows_.reserve(size_t{multiprocessors_} * kWarps * TabledSource::kHeldRows *
                         TabledSource::kRowWords);
      launch_sweep<TabledSource>(send(bundles, least_size),
                                 {bedrock_table_.words(), held_rows_.data()});
    } else if (options_.by_any_rule) {
      launcher.by_cell(AnyRule(field_, tables_.view()));
    } else {
      visit_drawing(field_, tables_.view(), launcher);
    }

    const std::vector<uint32_t> counts = counters_.download(kFirstStripCounter);
    if (counts[kCandidateCount] > candidates_.size() ||
        counts[kRetryChunkCount] > retry_chunks_.size()) {
      return std::nullopt;
    }
    std::vector<Candidate> candidates = candidates_.download(counts[kCandidateCount]);
    // A window only tells the seed. Where there is none, the bundles may have been cut anew.
    if (!field_.seeded()) {
      for (Candidate& candidate : candidates) candidate.window = 0;
    }
    return candidates;
  }

 private:
  // Where the sweep knows of no retries, other kernels search around them.
  struct Launcher {
    CudaSweeper& sweeper;
    std::span<const Bundle> bundles;
    uint32_t least_size;

    template <class Rule>
    void by_cell(const Rule& rule) const {
      sweeper.launch_sweep<CellSource<Rule>>(sweeper.send(bundles, least_size), rule);
    }

    template <DrawsHalves Rule>
    void by_cell(const Rule& rule) const {
      using Source = HashedSource<Rule>;
      sweeper.launch_sweep<Source>(sweeper.send(bundles, least_size, 1, Source::kWidth), rule);
    }

    template <class Rule>
    void chunk_walks(const Rule& rule) const {
      const Sheets sheets(bundles, sweeper.sheet_chunks());
      const Launch launch = sweeper.send(sheets.bundles, least_size, sheets.count());
      sweeper.launch_sheet_sweeps(launch, sheets, rule.is_roof());
      survey_retries(cuda::kernel<old_nether_retry_kernel<Rule>>(), launch, rule);
    }

    template <class Rule>
    void copies(const Rule& rule) const {
      const Launch launch = sweep_copies(rule);
      survey_retries(cuda::kernel<sift_retries_kernel<Rule>>(), launch, rule);
      survey_retries(cuda::kernel<column_retry_kernel<Rule>>(), launch, rule);
    }

    template <class Rule>
    Launch sweep_copies(const Rule& rule) const {
      if constexpr (Rule::kChunkSide == 16) {
        if (sweeper.gains_by_far_copies(least_size) && std::ranges::all_of(bundles, are_far_copies))
          return sweeper.launch_far_sweeps(bundles, least_size, rule);
      }
      const Launch launch = sweeper.send(bundles, least_size);
      sweeper.launch_sweep_of_copies(launch, rule);
      return launch;
    }

    template <class Kernel, class Rule>
    void survey_retries(Kernel kernel, const Launch& launch, const Rule& rule) const {
      kernel.launch("search around retries", {16 * sweeper.multiprocessors_, kRetryThreads}, launch,
                    rule);
    }
  };

  int steps_at(uint32_t least_size) const {
    return std::min(steps_for(least_size), options_.most_steps);
  }

  // Readies the device for so many launches, and gives the one that would sweep all the bundles.
  Launch send(std::span<const Bundle> bundles, uint32_t least_size, size_t launches = 1,
              int32_t strip_width = kStripWidth) {
    const StripShape shape = shorten({strip_width, kStripHeight}, bundles,
                                     launches * multiprocessors_ * kWarps * kStripsPerWarp);
    host_first_strips_ = count_strips(bundles, shape);
    bundles_.send(bundles);
    first_strips_.send(host_first_strips_);
    counters_.reserve(kFirstStripCounter + launches);
    counters_.zero();
    return {.bundles = bundles_.data(),
            .first_strips = first_strips_.data(),
            .first_bundle = 0,
            .end_bundle = static_cast<uint32_t>(bundles.size()),
            .shape = shape,
            .steps = steps_at(least_size),
            .least_size = least_size,
            .retry_scan = {tables_.view().retries, last_step()},
            .strips_taken = counters_.data() + kFirstStripCounter,
            .retry_chunks = list_in(retry_chunks_, kRetryChunkCount),
            .surveyed_chunks = list_in(surveyed_chunks_, kSurveyedChunkCount),
            .candidates = list_in(candidates_, kCandidateCount)};
  }

  // How far a chunk's generator goes, where retries are searched for apart.
  uint32_t last_step() const {
    if (draws_copies(field_)) return bedrock::schedule_of(field_).last_step();
    return drawing_ == Drawing::kChunkWalks ? bedrock::OldNetherRule::last_step() : 0;
  }

  template <class T>
  OutputList<T> list_in(const DeviceBuffer<T>& buffer, Counter counter) const {
    return {buffer.data(), counters_.data() + counter, static_cast<uint32_t>(buffer.size())};
  }

  template <class Source, int kSteps = kAnySteps>
  void launch_sweep(Launch launch, const typename Source::Setup& setup, size_t table_bytes = 0) {
    const uint32_t strips =
        host_first_strips_[launch.end_bundle] - host_first_strips_[launch.first_bundle];
    const uint32_t blocks = std::min({multiprocessors_, (strips - 1) / Source::kBlockWarps + 1,
                                      std::max(most_warps_ / Source::kBlockWarps, 1U)});
    scratch_.reserve(size_t{blocks} * Source::kBlockWarps);
    launch.scratch = scratch_.data();
    const size_t bytes = sizeof(BlockShared<Source>) + table_bytes;
    cuda::kernel<sweep_kernel<Source, kSteps>>().launch(
        "sweep for clumps", {blocks, Source::kBlockWarps * kWarpLanes, bytes}, launch, setup);
  }

  template <class Rule>
  void launch_sweep_of_copies(const Launch& launch, const Rule& rule) {
    launch_sweep<ColumnSource<Rule>>(launch, rule.jumps);
  }

  // The numbers of steps at which long searches spend their time have kernels of their own.
  void launch_sweep_of_copies(Launch launch, const bedrock::ColumnRule<16>& rule) {
    using Source = ColumnSource<bedrock::ColumnRule<16>, kWarps>;
    launch.steps = std::min(launch.steps, kMostCopySteps);
    switch (launch.steps) {
      case 9:
        return launch_sweep<Source, 9>(launch, rule.jumps);
      case 8:
        return launch_sweep<Source, 8>(launch, rule.jumps);
      case 7:
        return launch_sweep<Source, 7>(launch, rule.jumps);
      case 6:
        return launch_sweep<Source, 6>(launch, rule.jumps);
      default:
        return launch_sweep<ColumnSource<bedrock::ColumnRule<16>>>(launch, rule.jumps);
    }
  }

  // Each bundle has a table and a launch of its own.
  template <class Rule>
  Launch launch_far_sweeps(std::span<const Bundle> whole, uint32_t least_size, const Rule& rule) {
    const auto [bundles, part_copies] =
        in_parts(whole, Rule::kHeights == 2 ? 0 : options_.most_copies_in_parts);
    Launch launch = send(bundles, least_size, bundles.size());
    launch.far_retries = far_retries_.view();
    // Hardly an open column is left after five steps.
    launch.steps = std::min(launch.steps, Rule::kHeights == 2 ? 5 : kMostCopySteps);
    for (const int copies : part_copies) {
      launch.end_bundle = launch.first_bundle + 1;
      if constexpr (Rule::kHeights == 2) {
        launch_far_sweep<FarSource<Rule>, 4, 5>(launch, rule, copies);
      } else if (copies == 0) {
        launch_far_sweep<FarSource<Rule>, 8, 9>(launch, rule, copies);
      } else {
        launch_far_sweep<FarSource<Rule, 2>, 8, 9>(launch, rule, copies);
      }
      ++launch.first_bundle;
      ++launch.strips_taken;
    }
    return launch;
  }

  // The table has as many bins as shared memory holds.
  template <class Source, int... kSteps, class Rule>
  void launch_far_sweep(const Launch& launch, const Rule& rule, int part_copies) {
    constexpr size_t kBinBytes = Rule::kHeights * Source::kBinWords * sizeof(uint32_t);
    const size_t bins = (shared_bytes_ - sizeof(BlockShared<Source>)) / kBinBytes;
    const typename Source::Setup setup{rule.jumps, std::min<uint32_t>(bins, kMostBins),
                                       1U << part_copies, RowWalk::Factors::of(rule.schedule)};
    ((launch.steps == kSteps ? launch_sweep<Source, kSteps>(launch, setup, setup.bins * kBinBytes)
                             : void()),
     ...);
  }

  uint32_t sheet_chunks() {
    if (sheet_bytes_ == 0)
      sheet_bytes_ = std::min<size_t>(kMostSheetBytes, device_.free_memory_bytes() / 8);
    return static_cast<uint32_t>(sheet_bytes_ / sizeof(uint32_t) / SheetPart::kChunkWords);
  }

  void launch_sheet_sweeps(Launch launch, const Sheets& sheets, bool is_roof) {
    const auto draw = field_.is_open()
                          ? cuda::kernel<draw_sheet_kernel<NetherLayer::kOpenColumns>>()
                      : is_roof ? cuda::kernel<draw_sheet_kernel<NetherLayer::kRoof>>()
                                : cuda::kernel<draw_sheet_kernel<NetherLayer::kFloor>>();
    constexpr NetherWalk::Factors kFactors = NetherWalk::factors();
    launch.far_retries = far_retries_.view();
    first_chunks_.send(sheets.first_chunks);
    sheet_.reserve(size_t{std::min(sheet_chunks(), sheets.first_chunks.back())} *
                   SheetPart::kChunkWords);
    for (size_t sheet = 0; sheet < sheets.count(); ++sheet, ++launch.strips_taken) {
      launch.first_bundle = sheets.first_bundles[sheet];
      launch.end_bundle = sheets.first_bundles[sheet + 1];
      const auto blocks = static_cast<uint32_t>(ceil_div(sheets.chunks_in(sheet), kDrawWarps));
      draw.launch("draw the nether", {blocks, kDrawWarps * kWarpLanes}, launch,
                  {first_chunks_.data(), sheet_.data(), kFactors});
      launch_sweep<SheetSource>(launch, sheet_.data());
    }
  }

  const CudaDevice& device_;
  SweeperOptions options_;
  Field field_;
  Drawing drawing_;
  bool far_copies_;
  uint32_t multiprocessors_;
  size_t shared_bytes_;
  uint32_t most_warps_;  // A large GPU that is nearly full has no scratch for all that it can run.
  DeviceTables<DeviceBuffer> tables_;
  DeviceFarRetries<DeviceBuffer> far_retries_;
  BedrockTable bedrock_table_;
  size_t sheet_bytes_ = 0;

  std::vector<uint32_t> host_first_strips_;
  DeviceBuffer<Bundle> bundles_;
  DeviceBuffer<uint32_t> first_strips_;
  DeviceBuffer<uint32_t> counters_;
  DeviceBuffer<WarpScratch> scratch_;
  DeviceBuffer<uint32_t> held_rows_;
  DeviceBuffer<uint32_t> first_chunks_;
  DeviceBuffer<uint32_t> sheet_;
  DeviceBuffer<RetryChunk> retry_chunks_;
  DeviceBuffer<RetryChunk> surveyed_chunks_;
  DeviceBuffer<Candidate> candidates_;
};

template <int kMostSteps, bool kByAnyRule = false, bool kTabled = false, bool kInParts = false>
std::unique_ptr<Engine> make_detour(const Plan& any_plan, const CudaDevice& device) {
  constexpr SweeperOptions kOptions{4096, kMostSteps, kByAnyRule,
                                    kInParts ? kWordBits : kMostPartCopies};
  const auto& plan = dynamic_cast<const ClumpPlan&>(any_plan);
  BedrockTable table = kTabled ? BedrockTable::around(plan.scope().area.bounds()) : BedrockTable();
  return make_finder(plan, Backend::kCuda,
                     std::make_unique<CudaSweeper>(plan, device, kOptions, std::move(table)));
}

}  // namespace

// A known clump survives so many steps that it also serves the kernels for fewer.
std::vector<Detour> cuda_detours(const Plan& any_plan) {
  const auto& plan = dynamic_cast<const ClumpPlan&>(any_plan);
  const Field& field = plan.field();
  if (follows<slime::BedrockSlimeRule>(field)) {
    return {{"swept in the table", make_detour<kMaxSteps, false, true>},
            {"swept by any rule", make_detour<kMaxSteps, true>, false}};
  }
  const bool far = plan.copies() != nullptr;
  if (drawing_of(field) != Drawing::kCopies || (field.is_open() && !far)) return {};
  constexpr int kFewestSteps = 4;
  constexpr std::array<CudaEngineMaker, 5> kMakers{make_detour<4>, make_detour<5>, make_detour<6>,
                                                   make_detour<7>, make_detour<8>};
  const auto least_size = static_cast<uint32_t>(std::max<int64_t>(plan.floor().score, 1));
  const int most_steps = std::min(steps_for(least_size), kMostCopySteps);
  std::vector<Detour> detours;
  for (int steps = far ? least_table_steps(field) : 5; steps < most_steps; ++steps) {
    detours.push_back({"with " + std::to_string(steps) + (far ? " steps in far copies" : " steps"),
                       kMakers[steps - kFewestSteps]});
  }
  if (far && !field.is_open()) {
    detours.push_back({"with 8 steps in two parts", make_detour<8, false, false, true>});
    detours.push_back({"with 9 steps in two parts", make_detour<9, false, false, true>});
  }
  return detours;
}

std::unique_ptr<Sweeper> make_cuda_sweeper(const ClumpPlan& plan, const CudaDevice& device,
                                           size_t capacity) {
  const double tabled_chunks =
      follows<slime::BedrockSlimeRule>(plan.field()) ? plan.work_in({0, plan.unit_count()}) : 0;
  return std::make_unique<CudaSweeper>(plan, device, SweeperOptions{capacity},
                                       BedrockTable::for_search_of(tabled_chunks, device));
}

}  // namespace dowser::clump
