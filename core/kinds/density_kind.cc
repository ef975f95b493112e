#include "core/kinds/registry.h"

namespace dowser {

const Kind* cluster_kind() { return nullptr; }
const Kind* farm_kind() { return nullptr; }

}  // namespace dowser
