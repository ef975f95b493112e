#include "tests/client/shell.h"

#include <chrono>
#include <csignal>
#include <stdexcept>
#include <thread>

#include "client/program.h"

namespace dowser::test {

std::vector<std::string> words_of(std::string_view line) {
  std::vector<std::string> words(1);
  bool quoted = false;
  for (const char letter : line) {
    if (letter == '\'') {
      quoted = !quoted;
    } else if (letter == ' ' && !quoted) {
      words.emplace_back();
    } else {
      words.back() += letter;
    }
  }
  std::erase(words, "");
  return words;
}

testing::AssertionResult holds(const std::string& text, std::string_view part) {
  if (text.find(part) != std::string::npos) return testing::AssertionSuccess();
  return testing::AssertionFailure() << "\"" << part << "\" is not in:\n" << text;
}

testing::AssertionResult ends_with_error(const Outcome& outcome, int status,
                                         std::string_view part) {
  if (outcome.status == status) return holds(outcome.err, part);
  return testing::AssertionFailure() << "status " << outcome.status << ", after:\n" << outcome.err;
}

void wait_until(const std::function<bool()>& condition) {
  const auto deadline = std::chrono::steady_clock::now() + std::chrono::minutes(2);
  while (!condition()) {
    if (std::chrono::steady_clock::now() > deadline) throw std::runtime_error("gave up waiting");
    std::this_thread::sleep_for(std::chrono::milliseconds(10));
  }
}

Shell::Task::Task(const Shell& shell, const std::string& name, std::vector<std::string> words)
    : out_path_(shell.file(name + ".out")),
      err_path_(shell.file(name + ".err")),
      in_(shell.input),
      out_(out_path_),
      err_(err_path_),
      console_({.in = in_,
                .out = out_,
                .err = err_,
                .environment =
                    [variables = shell.variables](const std::string& variable) {
                      const auto found = variables.find(variable);
                      return found == variables.end() ? std::nullopt : std::optional(found->second);
                    },
                .out_is_terminal = shell.is_terminal,
                .err_is_terminal = shell.is_terminal}),
      status_(std::async(std::launch::async, run_program, std::move(words), std::ref(console_))) {}

Shell::Task::~Task() { console_.interruption().raise(SIGINT); }

void Shell::Task::wait_for_message(std::string_view part) const {
  wait_until([&] {
    const bool ended = status_.wait_for(std::chrono::seconds(0)) == std::future_status::ready;
    if (holds(err(), part)) return true;
    if (ended) throw std::runtime_error("it ended without that message:\n" + err());
    return false;
  });
}

Outcome Shell::Task::wait() {
  const int status = status_.get();
  out_.flush();
  return {status, out(), err()};
}

Outcome Shell::Task::stop(int signal) {
  console_.interruption().raise(signal);
  return wait();
}

Shell::Shell() {
  variables = {{"XDG_STATE_HOME", folder_.path()},
               {"DOWSER_SERVER", "unix:" + file("nobody.sock")},
               {"DOWSER_LISTEN", "127.0.0.1:0"},
               {"DOWSER_BACKEND", "cpu"},
               {"DOWSER_THREADS", "1"}};
}

std::unique_ptr<Shell::Task> Shell::start(std::string_view line) {
  std::vector<std::string> words = words_of(line);
  for (std::string& word : words) {
    if (word.starts_with("~/")) word = file(word.substr(2));
  }
  return std::make_unique<Task>(*this, "task" + std::to_string(++task_count_), std::move(words));
}

std::string Shell::output(std::string_view line) {
  const Outcome outcome = run(line);
  EXPECT_EQ(outcome.status, 0) << line << "\n" << outcome.err;
  return outcome.out;
}

}  // namespace dowser::test
