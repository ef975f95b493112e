#pragma once

#include <filesystem>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

// Files that tests read and write.
namespace dowser::test {

// A path in the repository, such as "tests/data/text_seeds.tsv".
std::filesystem::path source_path(std::string_view relative);

// A file of other people's published data, which the repository does not hold. It is looked for in
// $DOWSER_PUBLIC_DATA, or else in shared/public beside the checkout. Tests skip without it.
std::optional<std::filesystem::path> public_data_path(std::string_view name);

std::string read_file(const std::filesystem::path& path);
void write_file(const std::filesystem::path& path, std::string_view bytes);

// The rows of a tab-separated file, by the names in its header. Lines that start with # are
// skipped.
using TsvRow = std::map<std::string, std::string>;
std::vector<TsvRow> read_tsv(const std::filesystem::path& path);

// A new empty folder, removed with all that it holds.
class TemporaryFolder {
 public:
  TemporaryFolder();
  TemporaryFolder(const TemporaryFolder&) = delete;
  TemporaryFolder& operator=(const TemporaryFolder&) = delete;
  ~TemporaryFolder();

  const std::filesystem::path& path() const { return path_; }
  std::string file(std::string_view name) const { return path_ / name; }

 private:
  std::filesystem::path path_;
};

}  // namespace dowser::test
