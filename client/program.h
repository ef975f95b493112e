#pragma once

#include <string>
#include <vector>

#include "client/cli/command.h"
#include "client/io/console.h"

namespace dowser {

// `dowser` and all its commands.
const Command& root_command();

// Carries out the words after the program's name, and returns the exit status: 0 done, 1 failure,
// 2 bad usage or input, or 128 plus the number of a signal. It never throws.
int run_program(std::vector<std::string> words, Console& console);

}  // namespace dowser
