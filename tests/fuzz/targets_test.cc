#include "tests/fuzz/targets.h"

#include <gtest/gtest.h>

namespace dowser::fuzz {
namespace {

TEST(FuzzTargets, AcceptTheirSamplesAndSurviveEveryCutOfThem) {
  for (const Target& target : all_targets()) {
    for (const std::string& sample : target.samples) {
      SCOPED_TRACE(std::string(target.name) + " on " + testing::PrintToString(sample));
      EXPECT_TRUE(accepts(target, sample));
      for (size_t size = 0; size < sample.size(); ++size) {
        EXPECT_NO_THROW(accepts(target, sample.substr(0, size))) << size << " bytes";
      }
    }
  }
}

}  // namespace
}  // namespace dowser::fuzz
