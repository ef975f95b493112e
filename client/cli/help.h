#pragma once

#include <string>
#include <string_view>

#include "client/cli/command.h"

namespace dowser {

// What --help prints, wrapped to fit a terminal.
std::string help_text(const CommandPath& path);

// dowser(1), in roff.
std::string man_page(const Command& root, std::string_view version);

// A script for bash to source.
std::string bash_completion(const Command& root);

}  // namespace dowser
