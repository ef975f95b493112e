#include "worker/selftest.h"

#include <google/protobuf/text_format.h>
#include <gtest/gtest.h>

#include <algorithm>
#include <memory>
#include <set>
#include <string>
#include <vector>

#include "core/kinds/kind.h"
#include "tests/support/engine_test.h"
#include "worker/device/cuda/kernel_roll.h"
#include "worker/engines.h"

namespace dowser {
namespace {

struct Job {
  std::string text;  // Its spec.
  std::vector<int64_t> cutoff_scores = {};
  std::string input = {};
};

// Large searches, of the sorts that pick other kernels than small ones do.
std::vector<Job> large_jobs() {
  const std::string world = " area { world: true }";
  const std::string tiles = " area { tiles { end: 1000 } }";
  const std::string seed = " seeds { one: 5 }";
  const std::string seeds = " area { chunks { x1: 99 z1: 99 } } seeds { range { end: 9000000 } }";
  const std::string bedrock = "game { edition: EDITION_BEDROCK }";
  std::vector<Job> jobs{{"clump {}" + world, {30, 40, 50, 60}},
                        {"clump { game { version: '1.16' } }" + tiles, {20, 25, 30, 40, 50}},
                        {"clump {} area { tiles { end: 1000000 } }", {30, 40, 50, 60}},
                        {"prison {}" + world, {10, 12, 17}},
                        {"clump { layer: 'slime' }" + world + seed, {18}},
                        {"clump { layer: 'slime' " + bedrock + " }" + world, {15}},
                        {"squares { size: 1 }" + world + seed},
                        {"squares { size: 4 }" + seeds},
                        {"squares { size: 3 " + bedrock + " }" + world},
                        {"pattern { rows: '##/#.' layer: 'nether-roof' }" + tiles},
                        {"coxeter { groups: 'E6' }"},
                        {"claims {}", {}, "#1 @ 0,0: 2x2\n"},
                        {"races {}", {}, "Time: 7\nDistance: 9\n"}};
  for (const std::string game :
       {"game { version: '1.12' }", "game { version: '1.13' }", "game { version: '1.21' }"}) {
    const std::string scope = game + " }" + world + seed;
    jobs.push_back({"clump { layer: 'nether-roof' " + scope, {40}});
    jobs.push_back({"prison { dimension: DIMENSION_NETHER " + scope, {12}});
    jobs.push_back({"formation { cells: 'y=123\\n#.##\\n.###' any_rotation: true " + scope});
    jobs.push_back({"formation { cells: 'y=123\\n####\\n####\\n####' mistakes: 2 " + scope});
  }
  jobs.push_back({"clump {}" + world + seed, {40}});
  jobs.push_back({"formation { cells: 'y=-60\\n####\\n####' }" + world + seed});
  for (const std::string kind : {"cluster {", "cluster { mask: '5x4'", "farm { fewest: true"}) {
    jobs.push_back({kind + " }" + world + seed});
    jobs.push_back({kind + " }" + tiles + seed});
    jobs.push_back({kind + " " + bedrock + " }" + world});
  }
  for (const KnownAnswer& known : find_kind("recover")->known_answers()) {
    const std::string hashed = known.spec.recover().has_hashed_seed() ? "hashed_seed: 1" : "";
    jobs.push_back({"recover { " + hashed + " }", {}, known.input});
  }
  return jobs;
}

struct PlannedJob {
  explicit PlannedJob(const Job& job) {
    EXPECT_TRUE(google::protobuf::TextFormat::ParseFromString(job.text, &spec));
    const Kind& kind = kind_of(spec);
    const NormalJob normal = kind.normalize(spec, job.input);
    spec = normal.spec;
    plan = kind.plan(spec, normal.layout, job.input);
  }

  v1::JobSpec spec;
  std::unique_ptr<Plan> plan;
};

// Stands for a device that quietly finds nothing.
class BlindDevice : public Device {
 public:
  uint64_t memory_bytes() const override { return 0; }
  const DeviceInfo& info() const override { return info_; }

  std::unique_ptr<Engine> make_engine(const Plan& /*plan*/,
                                      const EngineMakers& /*makers*/) override {
    struct BlindEngine : Engine {
      Findings search(const Step& /*step*/, Monitor& /*monitor*/) override { return {}; }
    };
    return std::make_unique<BlindEngine>();
  }

 private:
  DeviceInfo info_;
};

TEST(SelfTests, CatchADeviceThatFindsNothingBeforeAnyJob) {
  BlindDevice device;
  SelfTest self_test(device);
  for (const SelfTestResult& result : self_test.run_all())
    EXPECT_NE(result.fault.find("missed"), std::string::npos) << result.search;
  for (const Job& job : large_jobs()) {
    const PlannedJob planned(job);
    EXPECT_THROW(require_passed(device, self_test.run_for(planned.spec, *planned.plan)),
                 FailedSelfTest)
        << job.text;
  }
}

TEST(SelfTests, TryAJobsOwnRuleAndOnlyOnce) {
  const OpenDevices cpu = open_devices({Backend::kCpu});
  SelfTest self_test(*cpu.devices.front());
  const PlannedJob job({"clump {} area { world: true } seeds { one: 5 }"});
  const std::vector<SelfTestResult> results = self_test.run_for(job.spec, *job.plan);
  ASSERT_EQ(results.size(), 1U);
  EXPECT_NE(results.front().search.find("1.18"), std::string::npos) << results.front().search;
  EXPECT_TRUE(self_test.run_for(job.spec, *job.plan).empty());
}

class SelfTestOnDevice : public test::EngineTest {
 protected:
  void expect_within(const std::set<std::string>& kernels, const std::set<std::string>& proved) {
    EXPECT_TRUE(GetParam() == Backend::kCpu || !kernels.empty());
    for (const std::string& kernel : kernels) {
      EXPECT_TRUE(GetParam() == Backend::kCpu || proved.contains(kernel))
          << "no known answer goes through " << kernel;
    }
  }
};

TEST_P(SelfTestOnDevice, PassesThroughEveryKernel) {
  const cuda::KernelTrace trace;
  const std::vector<SelfTestResult> results = SelfTest(device()).run_all();
  EXPECT_GE(results.size(), all_kinds().size());
  for (const SelfTestResult& result : results) EXPECT_EQ(result.fault, "") << result.search;
  expect_within(cuda::enrolled_kernels(), trace.launched());
}

TEST_P(SelfTestOnDevice, GoesThroughAllThatAJobLaunches) {
  if (GetParam() == Backend::kCpu) GTEST_SKIP() << "it has no kernels";
  for (const Job& job : large_jobs()) {
    SCOPED_TRACE(job.text);
    const auto [spec, plan] = PlannedJob(job);
    std::set<std::string> proved;
    {
      const cuda::KernelTrace trace;
      require_passed(device(), SelfTest(device()).run_for(spec, *plan));
      proved = trace.launched();
    }
    const cuda::KernelTrace trace;
    const std::unique_ptr<Engine> engine = device().make_engine(*plan, engine_makers(plan->kind()));
    std::vector<Cutoff> cutoffs;
    for (const int64_t score : job.cutoff_scores) cutoffs.push_back(Cutoff::at_score(score));
    if (cutoffs.empty()) cutoffs.push_back(plan->floor());
    Monitor monitor;
    for (const Cutoff& cutoff : cutoffs) {
      for (const uint64_t unit : {uint64_t{0}, plan->unit_count() / 2})
        engine->search({{unit, unit + 1}, cutoff, plan->keep()}, monitor);
    }
    if (!spec.has_recover() || !trace.launched().empty()) expect_within(trace.launched(), proved);
  }
}

DOWSER_ON_EACH_BACKEND(SelfTestOnDevice);

}  // namespace
}  // namespace dowser
