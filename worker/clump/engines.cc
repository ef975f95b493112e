#include "worker/clump/engines.h"

namespace dowser {

// A job of far copies takes near ones for small sizes, but not the other way round.
bool clump::shares_kernels(const Plan& job, const Plan& known) {
  return dynamic_cast<const ClumpPlan&>(job).copies() != nullptr ||
         dynamic_cast<const ClumpPlan&>(known).copies() == nullptr;
}

EngineMakers clump_engines() {
  return clump::engines_with_capacity<clump::Sweeper::kDefaultCapacity>();
}

}  // namespace dowser
