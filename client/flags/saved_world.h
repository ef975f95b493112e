#pragma once

#include <cstdint>
#include <filesystem>
#include <optional>
#include <string>

namespace dowser {

struct SavedWorld {
  std::filesystem::path level_dat;
  int64_t seed = 0;
  std::optional<std::string> version;  // Recorded from 1.9.
};

// Takes a level.dat or the folder that holds it, in any layout from 1.7 on. Refuses anything else.
SavedWorld read_saved_world(const std::filesystem::path& path);

}  // namespace dowser
