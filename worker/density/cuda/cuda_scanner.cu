// Launches the kernels, whose work is all in the plain headers beside this file.
#include <algorithm>
#include <array>
#include <string>
#include <utility>

#include "worker/density/cuda/cuda_scanner.h"
#include "worker/density/cuda/sheet_scanner.h"
#include "worker/device/cuda/launching.cuh"
#include "worker/fields/cuda/bedrock_table.cuh"

namespace dowser::density {
namespace {

using gpu::kBlockWarps;
constexpr int kBlockThreads = kBlockWarps * kWarpLanes;

// Blocks on a multiprocessor, which caps the registers of a thread at 128 and at 64.
constexpr int kThreadKernelBlocks = 4;
constexpr int kWarpKernelBlocks = 8;

// Enough for tens of waves of blocks on an H100.
constexpr uint64_t kMaxSheetBytes = uint64_t{1} << 30;

template <class Work>
__global__ void __launch_bounds__(kBlockThreads, kThreadKernelBlocks)
    thread_kernel(const __grid_constant__ Work work, uint64_t count) {
  const uint64_t thread = uint64_t{blockIdx.x} * kBlockThreads + threadIdx.x;
  if (thread < count) work(thread);
}

template <class Work>
__global__ void __launch_bounds__(kBlockThreads, kWarpKernelBlocks)
    warp_kernel(const __grid_constant__ Work work, uint32_t count) {
  // The shuffle shows the compiler that a warp's lanes stay together.
  const uint32_t warp =
      blockIdx.x * kBlockWarps + __shfl_sync(kAllLanes, threadIdx.x / kWarpLanes, 0);
  if (warp < count) work(warp);
}

// A stream that waits for the default stream's copies, and they for it.
class Stream {
 public:
  Stream() { cuda::check(cudaStreamCreate(&stream_), "open a stream"); }
  Stream(const Stream&) = delete;
  Stream& operator=(const Stream&) = delete;
  ~Stream() { cudaStreamDestroy(stream_); }

  cudaStream_t get() const { return stream_; }

 private:
  cudaStream_t stream_ = nullptr;
};

class Cuda {
 public:
  template <class T>
  using Buffer = cuda::DeviceBuffer<T>;

  template <class Work>
  void run_threads(size_t queue, const Work& work) {
    const uint64_t count = work.thread_count();
    const auto blocks = static_cast<uint32_t>(ceil_div(count, kBlockThreads));
    cuda::kernel<thread_kernel<Work>>().launch(
        "generate slime chunks", {blocks, kBlockThreads, 0, streams_[queue].get()}, work, count);
  }

  template <class Work>
  void run_warps(size_t queue, const Work& work) {
    const uint32_t count = work.warp_count();
    const auto blocks = static_cast<uint32_t>(ceil_div(count, kBlockWarps));
    cuda::kernel<warp_kernel<Work>>().launch(
        "count slime chunks", {blocks, kBlockThreads, 0, streams_[queue].get()}, work, count);
  }

 private:
  std::array<Stream, 2> streams_;
};

class CudaScanner final : public Scanner {
 public:
  CudaScanner(const Task& task, const CudaDevice& device, BedrockTable table, bool by_any_rule)
      : table_(std::move(table)),
        sheets_(task, {.sheet_bytes = std::min(kMaxSheetBytes, device.free_memory_bytes() / 8),
                       .bedrock_table = table_.words(),
                       .by_any_rule = by_any_rule}) {}

  std::optional<std::vector<Hit>> scan(const Piece& piece, const HitTest& wanted, size_t capacity,
                                       const Monitor& monitor) override {
    table_.fill(monitor);
    return sheets_.scan(piece, wanted, capacity, monitor);
  }

 private:
  BedrockTable table_;
  gpu::SheetScanner<Cuda> sheets_;
};

template <bool kByAnyRule>
std::unique_ptr<Engine> make_detour(const Plan& any_plan, const CudaDevice& device) {
  const auto& plan = dynamic_cast<const DensityPlan&>(any_plan);
  BedrockTable table =
      kByAnyRule ? BedrockTable() : BedrockTable::around(plan.scope().area.bounds());
  return make_engine(
      plan, std::make_unique<CudaScanner>(plan.task(), device, std::move(table), kByAnyRule));
}

}  // namespace

std::unique_ptr<Scanner> make_cuda_scanner(const Task& task, const CudaDevice& device) {
  const double tabled_chunks = follows<slime::BedrockSlimeRule>(task.field)
                                   ? task.scope.area.block_count() / kChunkPositions
                                   : 0;
  return std::make_unique<CudaScanner>(task, device,
                                       BedrockTable::for_search_of(tabled_chunks, device), false);
}

std::vector<Detour> cuda_detours(const Plan& plan) {
  const Task& task = dynamic_cast<const DensityPlan&>(plan).task();
  if (!follows<slime::BedrockSlimeRule>(task.field)) return {};
  const std::string sieve = task.scoring.wants_fewest()              ? "the fewest"
                            : gpu::SieveTables(task.scoring).round() ? "a round window"
                                                                     : "a box";
  return {{"counted in the table", make_detour<false>},
          {"counted by any rule for " + sieve, make_detour<true>, false}};
}

}  // namespace dowser::density
