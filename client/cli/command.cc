#include "client/cli/command.h"

#include <algorithm>
#include <cctype>

namespace dowser {

const Flag* Command::find_flag(std::string_view spelling) const {
  for (const FlagGroup& group : groups) {
    for (const Flag& flag : group.flags) {
      if (flag.name == spelling || std::ranges::count(flag.aliases, spelling) > 0) return &flag;
    }
  }
  return nullptr;
}

std::vector<CommandPath> all_commands(const Command& root) {
  std::vector<CommandPath> paths = {{&root, root.name}};
  for (size_t at = 0; at < paths.size(); ++at) {
    const CommandPath parent = paths[at];
    auto position = paths.begin() + static_cast<ptrdiff_t>(at);
    for (const Command& subcommand : parent.command->subcommands) {
      position = paths.insert(position + 1, parent.below(subcommand));
    }
  }
  return paths;
}

std::vector<FlagGroup> with_variables(std::vector<FlagGroup> groups) {
  for (FlagGroup& group : groups) {
    for (Flag& flag : group.flags) {
      if (!flag.variable.empty()) continue;
      flag.variable = "DOWSER";
      for (const char letter : flag.name.substr(1)) {
        flag.variable += letter == '-' ? '_' : static_cast<char>(std::toupper(letter));
      }
    }
  }
  return groups;
}

}  // namespace dowser
