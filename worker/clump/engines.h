#pragma once

#include <cstddef>
#include <memory>
#include <vector>

#include "core/finders/clump/clump_plan.h"
#include "worker/clump/finder.h"
#include "worker/engine.h"

namespace dowser {

EngineMakers clump_engines();

namespace clump {

// `capacity` is the most candidates of one sweep, and at least some hundreds.
std::unique_ptr<Sweeper> make_cpu_sweeper(const ClumpPlan& plan, ThreadPool& pool, size_t capacity);
std::unique_ptr<Sweeper> make_cuda_sweeper(const ClumpPlan& plan, const CudaDevice& device,
                                           size_t capacity);
std::vector<Detour> cuda_detours(const Plan& plan);
bool shares_kernels(const Plan& job, const Plan& known);

template <size_t kCapacity>
EngineMakers engines_with_capacity() {
  EngineMakers makers;
  makers.cpu = [](const Plan& any_plan, ThreadPool& pool) {
    const auto& plan = dynamic_cast<const ClumpPlan&>(any_plan);
    return make_finder(plan, Backend::kCpu, make_cpu_sweeper(plan, pool, kCapacity));
  };
#ifdef DOWSER_WITH_CUDA
  makers.cuda = [](const Plan& any_plan, const CudaDevice& device) {
    const auto& plan = dynamic_cast<const ClumpPlan&>(any_plan);
    return make_finder(plan, Backend::kCuda, make_cuda_sweeper(plan, device, kCapacity));
  };
  makers.detours = cuda_detours;
#endif
  makers.shares_kernels = shares_kernels;
  return makers;
}

}  // namespace clump
}  // namespace dowser
