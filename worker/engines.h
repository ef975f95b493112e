#pragma once

#include <string_view>

#include "worker/engine.h"

namespace dowser {

// Throws for a kind that this release lacks.
EngineMakers engine_makers(std::string_view kind);

}  // namespace dowser
