#pragma once

#include <memory>

#include "core/density/task.h"
#include "worker/cpu/thread_pool.h"
#include "worker/density/engine.h"

namespace dowser::density {

// The task and the pool outlive it.
std::unique_ptr<Scanner> make_cpu_scanner(const Task& task, ThreadPool& pool);

}  // namespace dowser::density
