#pragma once

#include <gtest/gtest.h>

#include <fstream>
#include <functional>
#include <future>
#include <map>
#include <memory>
#include <sstream>
#include <string>
#include <string_view>
#include <vector>

#include "client/io/console.h"
#include "tests/support/data.h"

// Runs dowser's command lines inside the test's own process.
namespace dowser::test {

struct Outcome {
  int status = 0;
  std::string out;
  std::string err;
};

// Parts a line at its spaces, except inside single quotes.
std::vector<std::string> words_of(std::string_view line);

// For EXPECT_TRUE.
testing::AssertionResult holds(const std::string& text, std::string_view part);
testing::AssertionResult ends_with_error(const Outcome& outcome, int status, std::string_view part);

// Waits for something that another thread does. It gives up only to end a hang.
void wait_until(const std::function<bool()>& condition);

// A folder and an environment. Commands use one CPU thread, and find no coordinator until a test
// names one in DOWSER_SERVER. In a line, "~/" stands for the folder.
class Shell {
 public:
  // A command on a thread of its own. Destroying it interrupts it.
  class Task {
   public:
    Task(const Shell& shell, const std::string& name, std::vector<std::string> words);
    Task(const Task&) = delete;
    Task& operator=(const Task&) = delete;
    ~Task();

    std::string out() const { return read_file(out_path_); }
    std::string err() const { return read_file(err_path_); }
    void wait_for_message(std::string_view part) const;

    Outcome wait();
    Outcome stop(int signal);

   private:
    std::string out_path_;
    std::string err_path_;
    std::istringstream in_;
    std::ofstream out_;
    std::ofstream err_;
    Console console_;
    std::future<int> status_;
  };

  Shell();

  std::string file(std::string_view name) const { return folder_.file(name); }

  std::unique_ptr<Task> start(std::string_view line);
  Outcome run(std::string_view line) { return start(line)->wait(); }

  // The results of a command that must succeed.
  std::string output(std::string_view line);

  std::map<std::string, std::string> variables;
  std::string input;
  bool is_terminal = false;

 private:
  TemporaryFolder folder_;
  int task_count_ = 0;
};

// A console that writes to strings, with nothing in its environment.
struct StringConsole {
  std::istringstream in;
  std::ostringstream out;
  std::ostringstream err;
  Console console{{in, out, err, [](const std::string&) { return std::nullopt; }}};
};

}  // namespace dowser::test
