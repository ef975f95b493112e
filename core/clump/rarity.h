#pragma once

#include <cstdint>

#include "core/clump/field.h"

namespace dowser::clump {

// About the greatest size that `count` clumps reach among that many cells; at least 1. It is an
// estimate, which steers how much work a search takes and never what it finds.
int64_t size_reached_by(const Field& field, double count, double cells);

}  // namespace dowser::clump
