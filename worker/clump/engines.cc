#include "worker/clump/engines.h"

namespace dowser {

EngineMakers clump_engines() { return {}; }

}  // namespace dowser
