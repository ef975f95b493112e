#include "core/kinds/registry.h"

namespace dowser {

const Kind* claims_kind() { return nullptr; }

}  // namespace dowser
