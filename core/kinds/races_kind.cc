#include "core/kinds/registry.h"

namespace dowser {

const Kind* races_kind() { return nullptr; }

}  // namespace dowser
