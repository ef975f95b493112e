#pragma once

#include "worker/engine.h"

namespace dowser {

EngineMakers density_engines();

}  // namespace dowser
