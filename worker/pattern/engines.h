#pragma once

#include "worker/engine.h"

namespace dowser {

EngineMakers pattern_engines();

}  // namespace dowser
