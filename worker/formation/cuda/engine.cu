#include <algorithm>
#include <optional>
#include <string>
#include <type_traits>
#include <utility>
#include <vector>

#include "worker/device/cuda/launching.cuh"
#include "worker/fields/cuda/device_tables.h"
#include "worker/formation/cuda/kernels.cuh"
#include "worker/formation/engines.h"
#include "worker/formation/setup.h"

namespace dowser::formation {
namespace {

using namespace gpu;
using cuda::DeviceBuffer;

// In instructions, fitted to timings.
SieveCosts costs_of(Reading reading) {
  const bool hashed = reading == Reading::kOverworld || reading == Reading::kNether;
  return {.sample = hashed ? 18.0 : 9.0, .table_quad = 2.25, .tile = 20, .survivor = 500};
}

struct DeviceSieve {
  explicit DeviceSieve(Sieve its_sieve)
      : sieve(std::move(its_sieve)),
        samples(sieve.samples),
        tables(sieve.tables),
        placements(sieve.placements) {}

  Sieve sieve;
  DeviceBuffer<Sample> samples;
  DeviceBuffer<uint32_t> tables;
  DeviceBuffer<Placement> placements;
};

template <class Reader, size_t... kWidths>
auto sweep_kernel_of(size_t width, std::index_sequence<kWidths...>) {
  return std::array{cuda::kernel<
      sweep_kernel<Reader, kSieveWidths[kWidths].quads, kSieveWidths[kWidths].levels>>()...}[width];
}

class CudaEngine final : public Engine {
 public:
  CudaEngine(const FormationPlan& plan, const CudaDevice& device,
             std::optional<size_t> only_width = {}, bool by_any_rule = false)
      : plan_(plan),
        device_(device),
        by_any_rule_(by_any_rule),
        rule_tables_(plan.target().layers),
        arrays_(plan, [&](size_t layer) { return rule_tables_.view(layer); }) {
    constexpr double kCoresInGpu = 500;
    const double blocks = plan.work_in({0, plan.unit_count()}) / kCoresInGpu;
    for (Sieve& sieve :
         design_sieves(plan.target(), costs_of(reading_of(plan)), blocks, only_width))
      sieves_.emplace_back(std::move(sieve));
  }

  Findings search(const Step& step, Monitor& monitor) override {
    StepState state{plan_.collector(step.keep, step.cutoff), monitor};
    for (const DeviceSieve& sieve : sieves_) {
      arrays_.with_reader(sieve.sieve,
                          [&](auto reader) { search_with(reader, sieve, step.units, state); });
    }
    return {std::move(state.top).take(), state.tally};
  }

 private:
  struct StepState {
    TopRecords top;
    const Monitor& monitor;
    Tally tally = 0;
  };

  template <class Reader>
  void search_with(const Reader& reader, const DeviceSieve& sieve, Interval units,
                   StepState& state) {
    constexpr double kMostCellsAtOnce = 1e12;  // So that tasks can be counted in 32 bits.
    std::vector<Bundle> bundles;
    double cells = 0;
    const auto flush = [&] {
      if (bundles.empty()) return;
      bundles_.send(bundles);
      sweep(reader, sieve, bundles, state);
      if constexpr (Reader::kKinship != Kinship::kNone)
        survey_retries(reader, sieve, bundles, state);
      bundles.clear();
      cells = 0;
    };
    make_bundles(plan_, sieve.sieve, units, [&](const Bundle& bundle) {
      bundles.push_back(bundle);
      cells += static_cast<double>(bundle.width) * bundle.height /
               (sieve.sieve.tiling.step_x * sieve.sieve.tiling.step_z) * kWordBits;
      if (bundles.size() == kMostBundlesAtOnce || cells > kMostCellsAtOnce) flush();
    });
    flush();
  }

  void search_with(DrawnReader reader, const DeviceSieve& sieve, Interval units, StepState& state) {
    const std::vector<Field>& layers = plan_.target().layers;
    const BundleSink draw_and_sweep = [&](const Bundle& bundle) {
      bundles_.send({&bundle, 1});
      reader.chunks = sieve.sieve.chunks_read(bundle);
      drawn_rows_.reserve(reader.rows_needed(layers.size()));
      reader.rows = drawn_rows_.data();
      for (uint32_t layer = 0; layer < layers.size(); ++layer) {
        const auto blocks = static_cast<uint32_t>(ceil_div(reader.chunk_count(), kBlockWarps));
        const auto draw = [&]<class Rule>(const Rule& rule) {
          cuda::kernel<draw_kernel<Rule>>().launch("draw bedrock", {blocks, kBlockThreads}, reader,
                                                   rule, bundles_.data(), layer);
        };
        if (by_any_rule_) {
          draw(AnyRule(layers[layer], rule_tables_.view(layer)));
        } else {
          with_drawing_rule(layers[layer], rule_tables_.view(layer), draw);
        }
      }
      sweep(reader, sieve, {&bundle, 1}, state);
    };
    make_bundles(plan_, sieve.sieve, units, [&](const Bundle& whole) {
      for_each_part(whole, kMostDrawnCells / static_cast<double>(layers.size()), draw_and_sweep);
    });
  }

  template <class Reader>
  void sweep(const Reader& reader, const DeviceSieve& sieve, std::span<const Bundle> bundles,
             StepState& state) {
    const Tiling& tiling = sieve.sieve.tiling;
    std::vector<uint32_t> first_tasks{0};
    for (const Bundle& bundle : bundles) {
      const int64_t batches = int64_t{tiling.batches_across(bundle)} * tiling.rows(bundle);
      first_tasks.push_back(first_tasks.back() +
                            static_cast<uint32_t>(ceil_div(batches, kTaskBatches)));
    }
    const auto kernel =
        sweep_kernel_of<Reader>(sieve.sieve.width, std::make_index_sequence<kSieveWidths.size()>());
    run_tasks(kernel, sieve.tables.size() * sizeof(uint32_t), reader, sieve, first_tasks, state);
  }

  template <class Reader>
  void survey_retries(const Reader& reader, const DeviceSieve& sieve,
                      std::span<const Bundle> bundles, StepState& state) {
    std::vector<ChunkRun> runs;
    std::vector<uint32_t> first_tasks{0};
    for (const Bundle& bundle : bundles) {
      const ChunkRun& run = runs.emplace_back(retry_chunks(sieve.sieve, bundle));
      first_tasks.push_back(first_tasks.back() +
                            static_cast<uint32_t>(ceil_div(run.end, kTaskChunks)));
    }
    retry_chunks_.send(runs);
    run_tasks(cuda::kernel<retry_kernel<Reader>>(), 0, reader, sieve, first_tasks, state);
  }

  // A launch whose hits overflow is made again. What it did find is true, and spread over the land,
  // so that shuts out nearly all the rest.
  template <class Kernel, class Reader>
  void run_tasks(Kernel kernel, size_t shared_bytes, const Reader& reader, const DeviceSieve& sieve,
                 const std::vector<uint32_t>& first_tasks, StepState& state) {
    first_tasks_.send(first_tasks);
    const uint32_t blocks = kernel.resident_blocks(device_, kBlockThreads, shared_bytes);
    const uint32_t task_count = first_tasks.back();
    const auto most_turns =
        static_cast<uint32_t>(device_.properties().multiprocessors) * kLaunchTasksPerMultiprocessor;
    for (uint32_t turn = 0; turn < task_count;) {
      state.monitor.check_stop();
      const uint32_t turns = std::min(most_turns, task_count - turn);
      const Cutoff cutoff = state.top.cutoff();
      const Launch launch{.query = arrays_.query(cutoff),
                          .tiling = sieve.sieve.tiling,
                          .poses = sieve.sieve.poses,
                          .groups = sieve.sieve.groups,
                          .samples = sieve.samples.data(),
                          .tables = sieve.tables.data(),
                          .placements = sieve.placements.data(),
                          .placement_count = static_cast<uint32_t>(sieve.placements.size()),
                          .bundles = bundles_.data(),
                          .far_retries = Reader::kKinship == Kinship::kFarCopies
                                             ? far_retries_.view()
                                             : bedrock::FarRetryTables(),
                          .retry_chunks = retry_chunks_.data(),
                          .first_tasks = first_tasks_.data(),
                          .bundle_count = static_cast<uint32_t>(first_tasks.size() - 1),
                          .first_turn = turn,
                          .end_turn = turn + turns,
                          .stride = cuda::scattering_stride(task_count),
                          .counters = counters_.data(),
                          .hits = hits_.data(),
                          .hit_capacity = hits_.size()};
      counters_.zero();
      const auto used_blocks = std::min<uint32_t>(blocks, ceil_div(turns, kBlockWarps));
      kernel.launch("search for a formation", {used_blocks, kBlockThreads, shared_bytes}, launch,
                    reader);
      const Counters counters = counters_.read();
      for (const Cutoff& hit : hits_.download(std::min<uint64_t>(counters.admitted, hits_.size())))
        state.top.add(record_of(hit));
      state.top.settle();
      if (counters.admitted <= hits_.size()) {
        state.tally += counters.tally;
        turn += turns;
      } else {
        hits_.reserve(kHitsPerKeptRecord *
                      (state.top.cutoff() == cutoff ? hits_.size() : state.top.keep()));
      }
    }
  }

  const FormationPlan& plan_;
  const CudaDevice& device_;
  bool by_any_rule_;
  DeviceTables<DeviceBuffer> rule_tables_;
  DeviceFarRetries<DeviceBuffer> far_retries_;
  JobArrays<DeviceBuffer> arrays_;
  std::vector<DeviceSieve> sieves_;

  DeviceBuffer<Bundle> bundles_;
  DeviceBuffer<ChunkRun> retry_chunks_;
  DeviceBuffer<uint32_t> first_tasks_;
  DeviceBuffer<uint16_t> drawn_rows_;
  DeviceBuffer<Counters> counters_{1};
  DeviceBuffer<Cutoff> hits_{kLeastHitCapacity};
};

template <size_t kWidth, bool kByAnyRule = false>
std::unique_ptr<Engine> make_detour(const Plan& plan, const CudaDevice& device) {
  return std::make_unique<CudaEngine>(dynamic_cast<const FormationPlan&>(plan), device, kWidth,
                                      kByAnyRule);
}

template <size_t... kWidths>
std::vector<Detour> detours_by_width(const std::string& sieve, std::index_sequence<kWidths...>) {
  return {{"by " + sieve + " " + std::to_string(kWidths + 1), make_detour<kWidths>}...};
}

}  // namespace

std::vector<Detour> cuda_detours(const Plan& plan) {
  const Reading reading = reading_of(dynamic_cast<const FormationPlan&>(plan));
  std::vector<Detour> detours =
      detours_by_width(reading == Reading::kFarCopies ? "far copies' sieve" : "sieve",
                       std::make_index_sequence<kSieveWidths.size()>());
  if (reading == Reading::kDrawn)
    detours.push_back({"drawn by any rule", make_detour<0, true>, false});
  return detours;
}

std::unique_ptr<Engine> make_cuda_engine(const Plan& plan, const CudaDevice& device) {
  return std::make_unique<CudaEngine>(dynamic_cast<const FormationPlan&>(plan), device);
}

}  // namespace dowser::formation
