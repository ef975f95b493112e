#pragma once

#include <string>
#include <vector>

#include "core/kinds/kind.h"

// A kind whose answers cost nothing to compute. Each column of the area is a unit, with one record
// at z = 0 whose score is a hash of x and the seed. The spec's kind picks the variety:
//   cluster  a plain top list
//   squares  one with a tally
//   clump    the best of every `batch_tiles` units
//   coxeter  no area: a unit for each group, with output, a need for memory, and unchecked records
namespace dowser::test {

inline constexpr double kFakeUnitsPerSecond = 100;  // For a speed factor of 1.

const Kind& fake_kind();

v1::JobSpec top_list_spec(int64_t unit_count, uint64_t top = 10);
v1::JobSpec tally_spec(int64_t unit_count);
v1::JobSpec batch_spec(int64_t unit_count, uint64_t batch_units);
// Each group is the decimal number of bytes of memory that it needs.
v1::JobSpec output_spec(const std::vector<std::string>& groups);

struct FakeAnswer {
  std::vector<Record> records;  // In rank order.
  Tally tally = 0;
};

// All that there is in those units of a fake plan.
FakeAnswer search_fake(const Plan& plan, Interval units);
std::string fake_output(const Plan& plan, uint64_t unit);

// What a finished job must list.
FakeAnswer plain_answer(const v1::JobSpec& spec);

}  // namespace dowser::test
