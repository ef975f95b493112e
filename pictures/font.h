#pragma once

#include <cstdint>
#include <string_view>

// A small font of square dots. It is compiled in, since a GPU host has no fonts installed.
namespace dowser::pictures {

inline constexpr int kLineDots = 9;  // Seven above the base line, and two below.

struct Glyph {
  std::string_view rows;  // From the top, each ended by a space; '#' is a dot.

  int width() const { return static_cast<int>(rows.find(' ')); }

  bool has_dot(int column, int row) const {
    const auto at = static_cast<size_t>(row) * (width() + 1) + column;
    return at < rows.size() && rows[at] == '#';
  }
};

// Letters, digits, and the punctuation that scenes use. Anything else is a hollow box.
Glyph glyph_of(char letter);

// In dots, with the gaps between the letters.
int64_t width_of(std::string_view text);

}  // namespace dowser::pictures
