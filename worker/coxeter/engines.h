#pragma once

#include "worker/engine.h"

namespace dowser {

EngineMakers coxeter_engines();

}  // namespace dowser
