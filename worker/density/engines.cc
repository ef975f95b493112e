#include "worker/density/engines.h"

namespace dowser {

EngineMakers density_engines() { return {}; }

}  // namespace dowser
