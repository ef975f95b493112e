#pragma once

#include <string>

#include "server/web/feed.h"

namespace dowser::web {

// In Prometheus's text format. Alerts rely on the names and labels, which docs/dashboard.md lists.
std::string metrics_text(const Snapshot& snapshot);

}  // namespace dowser::web
