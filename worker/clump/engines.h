#pragma once

#include "worker/engine.h"

namespace dowser {

EngineMakers clump_engines();

}  // namespace dowser
