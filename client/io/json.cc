#include "client/io/json.h"

#include <nlohmann/json.hpp>

namespace dowser {

std::string json_string(std::string_view text) {
  // Most strings are seeds, a million at a time, and the library is slow to set up for each.
  if (text.find_first_not_of("-0123456789") == std::string_view::npos) {
    return '"' + std::string(text) + '"';
  }
  return nlohmann::json(text).dump(-1, ' ', /*ensure_ascii=*/true,
                                   nlohmann::json::error_handler_t::replace);
}

}  // namespace dowser
