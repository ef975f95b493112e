#include "bench/harness.h"
#include "core/races/plan.h"
#include "worker/races/engines.h"

namespace dowser::races {
namespace {

const bool kAdded = bench::add({
    .name = "races (1000 digits a line)",
    .work_name = "races",
    .plan =
        [] {
          return std::make_unique<RacesPlan>(std::vector<Race>(100, {"9876543210", "1234567890"}));
        },
    .engines = races_engines(),
});

}  // namespace
}  // namespace dowser::races
