#pragma once

#include <string>
#include <string_view>

namespace dowser {

// A JSON string, quotes included. It is all ASCII, so no terminal acts on it.
std::string json_string(std::string_view text);

}  // namespace dowser
