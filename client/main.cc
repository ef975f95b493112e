#include <sys/ioctl.h>
#include <unistd.h>

#include <cstdlib>
#include <iostream>

#include "client/program.h"

namespace {

std::optional<std::string> variable(const std::string& name) {
  const char* const value = std::getenv(name.c_str());
  if (value == nullptr || *value == '\0') return std::nullopt;
  return value;
}

size_t terminal_columns() {
  winsize size{};
  for (const int stream : {STDERR_FILENO, STDOUT_FILENO}) {
    if (ioctl(stream, TIOCGWINSZ, &size) == 0 && size.ws_col > 0) return size.ws_col;
  }
  return 80;
}

}  // namespace

int main(int argc, char** argv) {
  // Never destroyed, since a signal may arrive while the process ends.
  static auto* const console = new dowser::Console({.in = std::cin,
                                                    .out = std::cout,
                                                    .err = std::cerr,
                                                    .environment = variable,
                                                    .out_is_terminal = isatty(STDOUT_FILENO) == 1,
                                                    .err_is_terminal = isatty(STDERR_FILENO) == 1,
                                                    .terminal_columns = terminal_columns});
  dowser::forward_signals(console->interruption());
  return dowser::run_program({argv + 1, argv + argc}, *console);
}
