#include "bench/harness.h"
#include "core/coxeter/notation.h"
#include "core/coxeter/plan.h"
#include "worker/coxeter/engines.h"

namespace dowser::coxeter {
namespace {

bench::Search whole_group(const std::string& name, bool on_cpu) {
  return {.name = "coxeter " + name,
          .work_name = "cosets",
          .plan =
              [name] {
                return std::make_unique<CoxeterPlan>(std::vector{prepare({parse_group(name)})});
              },
          .engines = coxeter_engines(),
          .on_cpu = on_cpu};
}

const bool kAdded = bench::add(whole_group("E7", true)) && bench::add(whole_group("E8", false));

}  // namespace
}  // namespace dowser::coxeter
