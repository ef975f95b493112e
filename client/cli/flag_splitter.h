#pragma once

#include <map>
#include <string>
#include <vector>

#include "client/cli/command.h"

namespace dowser {

struct SplitWords {
  std::map<std::string, std::string> values;  // By each flag's main name. A bare switch is "true".
  std::vector<std::string> rest;  // Operands, their flags, unknown flags and "--", in order.
};

// Picks out the command's flags. A value may start with a minus sign. Refuses a flag that lacks
// its value or has two. This is the one place that includes CLI11, which is slow to compile.
SplitWords split_flags(const Command& command, const std::vector<std::string>& words);

}  // namespace dowser
