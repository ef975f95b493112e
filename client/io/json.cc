#include "client/io/json.h"

#include <nlohmann/json.hpp>

namespace dowser {

std::string json_string(std::string_view text) {
  return nlohmann::json(text).dump(-1, ' ', /*ensure_ascii=*/true,
                                   nlohmann::json::error_handler_t::replace);
}

}  // namespace dowser
