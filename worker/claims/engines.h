#pragma once

#include "worker/engine.h"

namespace dowser {

EngineMakers claims_engines();

}  // namespace dowser
