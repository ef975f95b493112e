#include "core/scanner.h"

#include <fmt/core.h>

#include <algorithm>
#include <optional>
#include <string>

#include "core/error.h"
#include "core/text.h"

namespace dowser {
namespace {

bool is_digit(char letter) { return letter >= '0' && letter <= '9'; }

int fold_case(char letter) { return letter >= 'A' && letter <= 'Z' ? letter - 'A' + 'a' : letter; }

}  // namespace

Scanner::Scanner(std::string_view text, std::string_view subject, size_t number,
                 std::string_view hint)
    : rest_(trim(text)), subject_(subject), number_(number), hint_(hint) {}

bool Scanner::at_digit() const { return !at_end() && is_digit(rest_.front()); }

bool Scanner::accept(std::string_view token) {
  const bool found =
      std::ranges::equal(rest_.substr(0, token.size()), token, {}, fold_case, fold_case);
  if (found) skip(token.size());
  return found;
}

void Scanner::expect(std::string_view token) {
  if (!accept(token)) reject(quote(token));
}

void Scanner::expect_end() const {
  if (!at_end()) reject("nothing more");
}

std::string_view Scanner::read_digits(std::string_view what) {
  const std::string_view digits = leading_digits();
  if (digits.empty()) reject(what);
  skip(digits.size());
  return digits;
}

uint32_t Scanner::read_number(std::string_view what, uint32_t least, uint32_t most) {
  const std::string_view digits = leading_digits();
  const std::optional<uint64_t> number = parse_unsigned(digits);
  if (!number || *number < least || *number > most) {
    reject(least == most ? fmt::format("{} {}", what, least)
                         : fmt::format("{} from {} to {}", what, least, with_commas(most)));
  }
  skip(digits.size());
  return static_cast<uint32_t>(*number);
}

void Scanner::reject(std::string_view expected) const {
  refuse(fmt::format("{}{}: expected {}, but found {}; {}", subject_,
                     number_ == 0 ? "" : fmt::format(" {}", number_), expected,
                     at_end() ? "nothing more" : quote(rest_), hint_));
}

std::string_view Scanner::leading_digits() const {
  return {rest_.begin(), std::ranges::find_if_not(rest_, is_digit)};
}

void Scanner::skip(size_t bytes) { rest_ = trim(rest_.substr(bytes)); }

}  // namespace dowser
