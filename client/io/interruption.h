#pragma once

#include <atomic>
#include <chrono>
#include <optional>
#include <stop_token>

namespace dowser {

// Thrown by a command that stopped because of a signal.
struct Interrupted {};

// How a signal reaches a command. Any thread may use it.
class Interruption {
 public:
  // A signal ends the process at once, even while it waits for input. A command with something to
  // close calls this first, and from then on a signal asks it to stop.
  void watch() { watched_ = true; }

  // Watches too.
  std::stop_token token() {
    watch();
    return source_.get_token();
  }

  // Returns whether a command is watching.
  bool raise(int signal) {
    signal_ = signal;
    source_.request_stop();
    return watched_;
  }

  // The signal that arrived, or 0.
  int signal() const { return signal_; }

  void throw_if_raised() const {
    if (signal_ != 0) throw Interrupted();
  }

  // Sleeps, but throws Interrupted as soon as a signal arrives.
  void sleep(std::chrono::milliseconds time);

 private:
  std::stop_source source_;
  std::atomic<int> signal_ = 0;
  std::atomic<bool> watched_ = false;
};

// Blocks until a stop is requested, or for at most `seconds`. Returns whether one was.
bool wait_for_stop(const std::stop_token& stop, std::optional<double> seconds);

constexpr int exit_status_after(int signal) { return 128 + signal; }

// Hands SIGINT, SIGTERM and SIGHUP to `interruption`, which must live as long as the process. A
// command that has not ended soon after, or by a second Ctrl-C, is ended by force. Call it before
// any thread starts.
void forward_signals(Interruption& interruption);

}  // namespace dowser
