#include "core/kinds/registry.h"

namespace dowser {

const Kind* coxeter_kind() { return nullptr; }

}  // namespace dowser
