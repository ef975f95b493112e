#include <fmt/core.h>

#include <algorithm>
#include <span>

#include "client/commands/commands.h"
#include "client/flags/common_flags.h"
#include "client/io/files.h"
#include "client/io/quantities.h"
#include "client/remote/connection.h"
#include "core/clump/field_reader.h"
#include "core/import/record_file.h"
#include "core/kinds/wire.h"
#include "core/text.h"

namespace dowser {
namespace {

constexpr size_t kLinesPerRequest = 5000;

// A line of the file beside what is really at its block.
struct Measurement {
  RecordLine line;
  std::optional<Record> found;

  // The older finder cut clumps at the edges of tiles, so a true one may be larger than it said.
  bool holds() const { return found && line.size > 0 && found->score >= line.size; }
  bool differs() const { return !holds() || found->score != line.size; }
};

std::vector<RecordLine> read_record_file(const std::string& path, Console& console) {
  const std::string bytes = read_input(path, console);
  try {
    return parse_record_file(bytes);
  } catch (const Error& error) {
    throw error_in_input(path, error);
  }
}

std::vector<Measurement> measure(const std::vector<RecordLine>& lines) {
  clump::FieldReader bedrock(clump::Field{}, 0);  // That finder knew only the 1.12 overworld.
  std::vector<Measurement> measurements;
  for (const RecordLine& line : lines) {
    const clump::Clump clump = bedrock.clump_at({line.block.x, line.block.z});
    measurements.push_back({line, std::nullopt});
    if (clump.size() == 0 || std::max(-clump.anchor.x, std::abs(clump.anchor.z)) > kMaxCoordinate) {
      continue;
    }
    measurements.back().found =
        Record{.score = clump.size(), .x = clump.anchor.x, .z = clump.anchor.z};
  }
  return measurements;
}

v1::ImportRecordsRequest import_request(std::span<const Measurement> measurements) {
  v1::ImportRecordsRequest request;
  request.mutable_spec()->mutable_clump();
  for (const Measurement& measurement : measurements) {
    if (measurement.found) *request.add_records() = to_wire(*measurement.found);
    const Interval tiles = measurement.line.tiles.clipped({0, kMaxEndTile});
    if (tiles.empty()) continue;
    v1::ImportedRange& range = *request.add_ranges();
    range.set_first_tile(tiles.first);
    range.set_end_tile(tiles.end);
  }
  return request;
}

Row measurement_row(const Measurement& measurement) {
  const auto& [line, found] = measurement;
  return {static_cast<int64_t>(line.number),
          std::string(measurement.holds() ? "confirmed" : "refuted"),
          static_cast<int64_t>(line.tiles.first),
          static_cast<int64_t>(line.tiles.end),
          line.size,
          line.block.x,
          line.block.z,
          found ? found->score : 0,
          found ? Value(found->x) : Value(),
          found ? Value(found->z) : Value()};
}

void import_file(const Arguments& arguments, Console& console) {
  const std::vector<Measurement> measurements =
      measure(read_record_file(arguments.operands().front(), console));

  const std::shared_ptr<JobApi> api = connect(arguments, console, DatabaseUse::kCreate);
  size_t new_records = 0;
  size_t new_ranges = 0;
  for (std::span rest(measurements); !rest.empty();) {
    const size_t count = std::min(rest.size(), kLinesPerRequest);
    console.interruption().throw_if_raised();
    const v1::ImportRecordsResponse kept = api->import_records(import_request(rest.first(count)));
    new_records += kept.new_record_count();
    new_ranges += kept.new_range_count();
    rest = rest.subspan(count);
  }

  const Format format = read_format(arguments);
  const auto rows = make_row_writer(format,
                                    {"line", "verdict", "first_tile", "end_tile", "claimed_size",
                                     "claimed_x", "claimed_z", "size", "x", "z"},
                                    console);
  for (const Measurement& measurement : measurements) {
    if (format != Format::kTable || measurement.differs()) rows->add(measurement_row(measurement));
  }
  rows->finish();

  const auto confirmed =
      static_cast<size_t>(std::ranges::count_if(measurements, &Measurement::holds));
  const std::string summary = fmt::format(
      "{}: {} confirmed, {} refuted. Added {} and {}.", counted(measurements.size(), "record"),
      confirmed, measurements.size() - confirmed, counted(new_records, "new clump"),
      counted(new_ranges, "new range"));
  if (format != Format::kTable) {
    console.notice(summary);
  } else {
    console.print((std::ranges::any_of(measurements, &Measurement::differs) ? "\n" : "") + summary +
                  "\n");
  }
}

}  // namespace

Command import_command() {
  return {.name = "import",
          .summary = "Check and keep the older clump finder's records",
          .description =
              "FILE is its recordFile.txt. Each record is measured again in the 1.12 overworld, "
              "and kept with its true size and "
              "anchor. The table lists those that differ from the file; csv and json list all. "
              "'dowser best --kind clump' shows them as imported. Importing twice changes nothing.",
          .operands = Operands::one("FILE"),
          .groups = {connection_flags(DatabaseUse::kCreate), output_flags(Output::kList)},
          .examples = {{"Bring in an old search", "dowser import recordFile.txt"}},
          .action = import_file};
}

}  // namespace dowser
