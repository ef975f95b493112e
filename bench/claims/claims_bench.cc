#include <random>

#include "bench/harness.h"
#include "core/claims/plan.h"
#include "worker/claims/engines.h"

namespace dowser::claims {
namespace {

// Anywhere on the sheet, and of a size that leaves some of a million intact.
std::unique_ptr<Plan> random_plan(uint32_t count) {
  std::mt19937 random(1);
  const auto bits = [&random](int width) {
    return static_cast<uint32_t>(random() >> (32 - width));
  };
  std::vector<Claim> claims;
  for (uint32_t id = 0; id < count; ++id) {
    claims.push_back({id, {bits(32), bits(32), bits(22), bits(22)}});
  }
  return std::make_unique<ClaimsPlan>(std::move(claims));
}

bench::Search random_claims(uint32_t count) {
  return {.name = "claims (" + std::to_string(count) + " at random)",
          .work_name = "claims",
          .plan = [count] { return random_plan(count); },
          .engines = claims_engines()};
}

const bool kAdded = bench::add(random_claims(100'000)) && bench::add(random_claims(1'000'000));

}  // namespace
}  // namespace dowser::claims
