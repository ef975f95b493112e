#include "core/kinds/registry.h"

namespace dowser {

const Kind* clump_kind() { return nullptr; }

}  // namespace dowser
