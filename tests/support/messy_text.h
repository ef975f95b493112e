#pragma once

#include <cctype>
#include <string>
#include <string_view>
#include <vector>

namespace dowser::test {

// The same ASCII text as editors and people save it. Each must read as the clean one does.
inline std::vector<std::string> messy_forms(const std::string& clean) {
  const auto respelled = [&clean](auto spell) {
    std::string text;
    for (const char letter : clean) text += spell(letter);
    return text;
  };
  const auto replaced = [&](char old, std::string_view with) {
    return respelled([&](char one) { return one == old ? std::string(with) : std::string{one}; });
  };
  return {
      replaced('\n', "\r\n"),
      replaced('\n', "\r"),
      "\n \n" + replaced('\n', " \t\n\n  "),
      replaced(' ', "\t"),
      replaced(' ', "   "),
      replaced(' ', "\xC2\xA0"),
      replaced(':', " : "),
      clean.substr(0, clean.size() - 1),
      respelled([](char one) { return static_cast<char>(std::toupper(one)); }),
      respelled([](char one) { return static_cast<char>(std::tolower(one)); }),
      "\xEF\xBB\xBF" + clean,
      "\xFF\xFE" + respelled([](char one) {
        return std::string{one, '\0'};
      }),
      "\xFE\xFF" + respelled([](char one) {
        return std::string{'\0', one};
      }),
  };
}

}  // namespace dowser::test
