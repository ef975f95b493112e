#include "worker/clump/engines.h"

namespace dowser {

EngineMakers clump_engines() {
  return clump::engines_with_capacity<clump::Sweeper::kDefaultCapacity>();
}

}  // namespace dowser
