#pragma once

#include <memory>
#include <optional>

#include "client/cli/arguments.h"
#include "client/cli/command.h"
#include "client/io/console.h"
#include "net/endpoint.h"
#include "server/web/dashboard.h"

namespace dowser {

// --http
FlagGroup dashboard_flags();

// Read it before anything starts, so that a typing error leaves nothing behind.
std::optional<HostPort> read_dashboard_address(const Arguments& arguments);

// Null without an address. Says where the page is.
std::unique_ptr<Dashboard> open_dashboard(Server& server, const std::optional<HostPort>& address,
                                          Console& console);

}  // namespace dowser
