// libFuzzer's way in. $DOWSER_FUZZ_TARGET names the target; without it, the names are printed.
// The target's samples are written to the folder $DOWSER_FUZZ_SAMPLES, if that is set.
#include <fmt/core.h>

#include <cstdint>
#include <cstdlib>
#include <fstream>

#include "tests/fuzz/targets.h"

namespace dowser::fuzz {
namespace {

Target chosen_target;

void choose_target() {
  const char* name = std::getenv("DOWSER_FUZZ_TARGET");
  for (const Target& target : all_targets()) {
    if (name == nullptr) {
      fmt::print("{}\n", target.name);
    } else if (target.name == name) {
      chosen_target = target;
      return;
    }
  }
  if (name != nullptr) fmt::print(stderr, "there is no fuzz target named {}\n", name);
  std::exit(name == nullptr ? 0 : 2);
}

void write_samples(const std::string& folder) {
  for (size_t i = 0; i < chosen_target.samples.size(); ++i) {
    std::ofstream(fmt::format("{}/sample-{}", folder, i), std::ios::binary)
        << chosen_target.samples[i];
  }
}

}  // namespace

extern "C" int LLVMFuzzerInitialize(int* /*argc*/, char*** /*argv*/) {
  choose_target();
  if (const char* folder = std::getenv("DOWSER_FUZZ_SAMPLES")) write_samples(folder);
  return 0;
}

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  accepts(chosen_target, {reinterpret_cast<const char*>(data), size});
  return 0;
}

}  // namespace dowser::fuzz
