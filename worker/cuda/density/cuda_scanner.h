#pragma once

#include <memory>

#include "core/density/task.h"
#include "worker/cuda/device.h"
#include "worker/density/engine.h"

namespace dowser::density {

// The task outlives it.
std::unique_ptr<Scanner> make_cuda_scanner(const Task& task, const CudaDevice& device);

}  // namespace dowser::density
