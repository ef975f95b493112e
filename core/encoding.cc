#include "core/encoding.h"

#include <utf8.h>

#include <algorithm>

#include "core/error.h"
#include "core/text.h"

namespace dowser {
namespace {

std::string decode_utf16(std::string_view bytes, bool big_endian) {
  const std::string broken = "the file starts as UTF-16 but is damaged; save it again as UTF-8";
  if (bytes.size() % 2 != 0) refuse(broken);
  std::u16string units(bytes.size() / 2, u'\0');
  for (size_t i = 0; i < units.size(); ++i) {
    const auto high = static_cast<unsigned char>(bytes[2 * i + (big_endian ? 0 : 1)]);
    const auto low = static_cast<unsigned char>(bytes[2 * i + (big_endian ? 1 : 0)]);
    units[i] = static_cast<char16_t>(high << 8 | low);
  }
  try {
    return utf8::utf16to8(units);
  } catch (const utf8::exception&) {
    refuse(broken);
  }
}

}  // namespace

CodePoint first_code_point(std::string_view utf8) {
  const std::string_view head = utf8.substr(0, 4);
  if (utf8::find_invalid(head.begin(), head.end()) == head.begin()) return {};
  const char* next = head.data();
  const char32_t code = utf8::next(next, head.data() + head.size());
  return {code, static_cast<size_t>(next - head.data()), true};
}

bool is_utf8(std::string_view text) { return utf8::is_valid(text.begin(), text.end()); }

std::u16string to_utf16(std::string_view utf8) {
  if (!is_utf8(utf8)) refuse(quote(utf8) + " is not UTF-8 text");
  return utf8::utf8to16(std::string(utf8));
}

std::string decode_text(std::string_view bytes) {
  if (bytes.starts_with("\xEF\xBB\xBF")) return std::string(bytes.substr(3));
  if (bytes.starts_with("\xFF\xFE")) return decode_utf16(bytes.substr(2), false);
  if (bytes.starts_with("\xFE\xFF")) return decode_utf16(bytes.substr(2), true);
  return std::string(bytes);
}

bool LineReader::next() {
  while (!rest_.empty()) {
    const auto* const stop = std::find_if(rest_.begin(), rest_.end(),
                                          [](char byte) { return byte == '\n' || byte == '\r'; });
    const auto length = static_cast<size_t>(stop - rest_.begin());
    line_ = trim(rest_.substr(0, length));
    rest_.remove_prefix(length);
    rest_.remove_prefix(rest_.starts_with("\r\n") ? 2 : std::min<size_t>(rest_.size(), 1));
    ++number_;
    if (!line_.empty()) return true;
  }
  return false;
}

}  // namespace dowser
