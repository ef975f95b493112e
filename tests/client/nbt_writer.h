#pragma once

#include <zlib.h>

#include <cstdint>
#include <string>

// Writes the pieces of a level.dat.
namespace dowser::test {

inline std::string big_endian(uint64_t value, int bytes) {
  std::string text;
  while (bytes-- > 0) text += static_cast<char>(value >> (8 * bytes));
  return text;
}

inline std::string tag(char type, const std::string& name, const std::string& payload) {
  return type + big_endian(name.size(), 2) + name + payload;
}

inline std::string compound(const std::string& name, const std::string& members) {
  return tag(10, name, members + '\0');
}

inline std::string long_tag(const std::string& name, int64_t value) {
  return tag(4, name, big_endian(static_cast<uint64_t>(value), 8));
}

inline std::string version_tag(const std::string& version) {
  return compound("Version", tag(8, "Name", big_endian(version.size(), 2) + version));
}

inline std::string gzip(std::string plain) {
  z_stream stream{};
  deflateInit2(&stream, Z_BEST_SPEED, Z_DEFLATED, 16 + MAX_WBITS, 8, Z_DEFAULT_STRATEGY);
  std::string packed(deflateBound(&stream, plain.size()), '\0');
  stream.next_in = reinterpret_cast<Bytef*>(plain.data());
  stream.avail_in = static_cast<uInt>(plain.size());
  stream.next_out = reinterpret_cast<Bytef*>(packed.data());
  stream.avail_out = static_cast<uInt>(packed.size());
  deflate(&stream, Z_FINISH);
  packed.resize(stream.total_out);
  deflateEnd(&stream);
  return packed;
}

inline std::string level_dat(const std::string& data) {
  return gzip(compound("", compound("Data", data)));
}

}  // namespace dowser::test
