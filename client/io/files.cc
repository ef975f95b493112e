#include "client/io/files.h"

#include <fmt/core.h>
#include <unistd.h>

#include <cerrno>
#include <cstdlib>
#include <system_error>

#include "core/error.h"
#include "core/text.h"

namespace dowser {
namespace {

namespace fs = std::filesystem;

std::string last_system_error() { return std::generic_category().message(errno); }

std::string read_stream(std::istream& stream, const std::string& name, size_t max_bytes) {
  std::string bytes;
  std::string piece(size_t{1} << 16, '\0');
  while (stream.good()) {
    stream.read(piece.data(), static_cast<std::streamsize>(piece.size()));
    bytes.append(piece, 0, static_cast<size_t>(stream.gcount()));
    if (bytes.size() > max_bytes) {
      refuse(fmt::format("{} is larger than the limit of {} MiB; give a smaller file", name,
                         max_bytes >> 20));
    }
  }
  if (!stream.eof()) {
    refuse(fmt::format("cannot read {}: {}; check the path", name, last_system_error()));
  }
  return bytes;
}

// Only `delete` drops results, so a slip of the hand must not.
void refuse_database(const fs::path& path) {
  std::error_code ignored;
  if (!fs::is_regular_file(path, ignored)) return;
  constexpr std::string_view kMagic = "SQLite format 3";
  std::string start(kMagic.size(), '\0');
  std::ifstream(path, std::ios::binary).read(start.data(), kMagic.size());
  if (start == kMagic) refuse(fmt::format("{} is a database; name another file", quote_path(path)));
}

}  // namespace

std::string read_file(const fs::path& path, size_t max_bytes) {
  std::ifstream stream(path, std::ios::binary);
  return read_stream(stream, quote_path(path), max_bytes);
}

std::string read_input(const std::string& path, Console& console) {
  if (path == "-") return read_stream(console.in(), "standard input", kMaxInputBytes);
  return read_file(path);
}

Error error_in_input(const std::string& path, const Error& error) {
  return {error.code(), fmt::format("{}: {}", path == "-" ? "standard input" : path, error.what())};
}

std::string quote_path(const fs::path& path) { return "'" + printable(path.string()) + "'"; }

OutputFile::OutputFile(const fs::path& path) : path_(path) {
  if (path == "-") refuse("standard output is for the results here; name a file");
  refuse_database(path);
  std::error_code ignored;
  const fs::file_status status = fs::symlink_status(path, ignored);
  if (!fs::exists(status) || fs::is_regular_file(status)) {
    draft_path_ = fmt::format("{}.{}.part", path.string(), getpid());
  }
  stream_.open(draft_path_.empty() ? path_ : draft_path_, std::ios::binary);
  if (!stream_) {
    refuse(
        fmt::format("cannot write {}: {}; check the path", quote_path(path), last_system_error()));
  }
}

OutputFile::~OutputFile() {
  std::error_code ignored;
  if (!draft_path_.empty()) fs::remove(draft_path_, ignored);
}

void OutputFile::write(std::string_view bytes) {
  stream_ << bytes;
  check();
}

void OutputFile::commit() {
  stream_.close();
  check();
  if (draft_path_.empty()) return;
  refuse_database(path_);  // The command itself may have made one there since.
  fs::rename(draft_path_, path_);
  draft_path_.clear();
}

void OutputFile::check() const {
  if (stream_.good()) return;
  throw Error(ErrorCode::kFailed, fmt::format("cannot write {}: {}; choose another place",
                                              quote_path(path_), last_system_error()));
}

TemporaryFolder::TemporaryFolder(const Environment& environment) {
  constexpr size_t kMaxParentBytes = 70;  // A socket's whole path must fit 107.
  for (const std::string& parent : {environment("TMPDIR").value_or(""), std::string("/tmp")}) {
    if (!parent.starts_with('/') || parent.size() > kMaxParentBytes) continue;
    std::string name = parent + "/dowser-XXXXXX";
    if (mkdtemp(name.data()) == nullptr) continue;
    path_ = name;
    return;
  }
  throw Error(ErrorCode::kFailed,
              fmt::format("cannot make a temporary folder: {}; set TMPDIR to a short path that "
                          "you can write to",
                          last_system_error()));
}

TemporaryFolder::~TemporaryFolder() {
  std::error_code ignored;
  fs::remove_all(path_, ignored);
}

}  // namespace dowser
