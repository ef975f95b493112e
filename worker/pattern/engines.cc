#include "worker/pattern/engines.h"

namespace dowser {

EngineMakers pattern_engines() { return {}; }

}  // namespace dowser
