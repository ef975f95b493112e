#include "tests/worker/coxeter/table_checks.h"

#include <fmt/core.h>

#include <cmath>
#include <map>
#include <numbers>
#include <stdexcept>

namespace dowser::coxeter {
namespace {

// A point, by its distances from the mirrors. Those of an orbit lie far apart.
using RealVector = std::vector<double>;

struct RoughlyLess {
  bool operator()(const RealVector& one, const RealVector& other) const {
    for (size_t i = 0; i < one.size(); ++i) {
      if (std::abs(one[i] - other[i]) > 1e-5) return one[i] < other[i];
    }
    return false;
  }
};

RealVector reflect(const Diagram& diagram, RealVector point, int s) {
  const double distance = point[s];
  for (int t = 0; t < diagram.rank(); ++t) {
    const uint32_t m = diagram.label(s, t);
    point[t] += 2 * distance * (m == kInfinity ? 1 : std::cos(std::numbers::pi / m));
  }
  return point;
}

bool relation_closes(const Table& table, int s, int t, uint32_t m) {
  const uint32_t* const cells = table.cells.data();
  for (size_t coset = 0, count = table.coset_count(); coset < count; ++coset) {
    size_t at = coset;
    for (uint32_t i = 0; i < m; ++i) at = cells[cells[at * table.rank + s] * table.rank + t];
    if (at != coset) return false;
  }
  return true;
}

}  // namespace

Table read_table(std::string_view csv, int rank) {
  std::string header = "coset";
  for (int s = 1; s <= rank; ++s) header += ",s" + std::to_string(s);
  if (!csv.starts_with(header + "\n") || !csv.ends_with('\n'))
    throw std::runtime_error("no header");

  Table table{.rank = rank};
  const char* at = csv.data() + header.size() + 1;
  for (uint32_t row = 0; at != csv.end(); ++row) {
    for (int column = 0; column <= rank; ++column) {
      const char* const start = at;
      uint32_t number = 0;
      for (; *at >= '0' && *at <= '9'; ++at) number = number * 10 + (*at - '0');
      if (column > 0) table.cells.push_back(at == start ? Table::kEmpty : number);
      if ((column == 0 && number != row) || *at++ != (column == rank ? '\n' : ',')) {
        throw std::runtime_error(fmt::format("row {} is malformed", row));
      }
    }
  }
  return table;
}

testing::AssertionResult is_coset_table(const Table& table, const Problem& problem) {
  const auto fault = [](const std::string& text) { return testing::AssertionFailure() << text; };
  size_t seen = 1;
  for (size_t i = 0; i < table.cells.size(); ++i) {
    if (i / table.rank >= seen) return fault("a coset cannot be reached from coset 0");
    if (table.cells[i] > seen) return fault("a coset appears out of order");
    if (table.cells[i] == seen) ++seen;
  }
  if (seen != table.coset_count()) return fault("a coset has no row");
  for (int s = 0; s < table.rank; ++s) {
    if (contains(problem.subgroup, s) && table.cells[s] != 0) return fault("coset 0 is not fixed");
    // A generator's label with itself is 1, which says that it is an involution.
    for (int t = 0; t <= s; ++t) {
      if (!relation_closes(table, s, t, problem.diagram.label(s, t))) {
        return fault(fmt::format("the relation of s{} and s{} does not close", t + 1, s + 1));
      }
    }
  }
  return testing::AssertionSuccess();
}

std::string fnv1a_of(const Table& table) {
  uint64_t hash = 0xcbf29ce484222325;
  for (const uint32_t cell : table.cells) {
    for (int shift = 0; shift < 32; shift += 8) {
      hash = (hash ^ ((cell >> shift) & 0xFF)) * 0x100000001b3;
    }
  }
  return fmt::format("{:016x}", hash);
}

Table table_by_reflections(const Problem& problem) {
  Table table{.rank = problem.diagram.rank()};
  RealVector origin;
  for (int s = 0; s < table.rank; ++s) origin.push_back(contains(problem.subgroup, s) ? 0 : 1);
  std::vector<RealVector> points = {origin};
  std::vector<uint64_t> lengths = {0};
  std::map<RealVector, uint32_t, RoughlyLess> numbers = {{origin, 0}};
  for (size_t coset = 0; coset < points.size(); ++coset) {
    for (int s = 0; s < table.rank; ++s) {
      const RealVector image = reflect(problem.diagram, points[coset], s);
      auto found = numbers.find(image);
      if (found == numbers.end() && lengths[coset] < problem.max_length.value()) {
        found = numbers.emplace(image, points.size()).first;
        points.push_back(image);
        lengths.push_back(lengths[coset] + 1);
      }
      table.cells.push_back(found == numbers.end() ? Table::kEmpty : found->second);
    }
  }
  return table;
}

}  // namespace dowser::coxeter
