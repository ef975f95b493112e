#include "worker/claims/engines.h"

namespace dowser {

EngineMakers claims_engines() { return {}; }

}  // namespace dowser
