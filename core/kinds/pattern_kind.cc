#include "core/kinds/registry.h"

namespace dowser {

const Kind* squares_kind() { return nullptr; }
const Kind* pattern_kind() { return nullptr; }

}  // namespace dowser
