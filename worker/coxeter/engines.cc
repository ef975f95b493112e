#include "worker/coxeter/engines.h"

namespace dowser {

EngineMakers coxeter_engines() { return {}; }

}  // namespace dowser
