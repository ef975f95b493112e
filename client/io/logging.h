#pragma once

#include "client/io/console.h"

namespace dowser {

// Sends what the coordinator and the worker log, from `least` up, to the console.
//
// The logger is the process's, so the newest of these gets every line until it is destroyed.
class LogForwarder {
 public:
  LogForwarder(Console& console, Console::Level least);
  LogForwarder(const LogForwarder&) = delete;
  LogForwarder& operator=(const LogForwarder&) = delete;
  ~LogForwarder();

  void forward(Console::Level level, std::string_view message) const;

 private:
  Console& console_;
  Console::Level least_;
};

}  // namespace dowser
