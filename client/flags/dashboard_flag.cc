#include "client/flags/dashboard_flag.h"

namespace dowser {

FlagGroup dashboard_flags() {
  return {
      "Dashboard",
      {{"--http", "HOST:PORT", "Serve the dashboard, /metrics and /healthz there (default: off)"}}};
}

std::optional<HostPort> read_dashboard_address(const Arguments& arguments) {
  return arguments.read("--http", parse_host_port);
}

std::unique_ptr<Dashboard> open_dashboard(Server& server, const std::optional<HostPort>& address,
                                          Console& console) {
  if (!address) return nullptr;
  auto dashboard = std::make_unique<Dashboard>(server, *address);
  console.notice("The dashboard is at " + dashboard->url() + "/");
  return dashboard;
}

}  // namespace dowser
