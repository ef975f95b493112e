#include "worker/races/engines.h"

namespace dowser {

EngineMakers races_engines() { return {}; }

}  // namespace dowser
