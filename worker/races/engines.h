#pragma once

#include "worker/engine.h"

namespace dowser {

EngineMakers races_engines();

}  // namespace dowser
