// lockstep_fuzz --target=NAME runs libFuzzer on one target, after writing its seeds to corpus/NAME.
// Without that flag it lists the names.
#include <algorithm>
#include <cstdint>
#include <cstdlib>
#include <format>
#include <print>

#include "base/io/files.h"
#include "base/text/text.h"
#include "fuzz/targets.h"

namespace {

const lockstep::fuzz::Target* selected_target = nullptr;

}  // namespace

// NOLINTNEXTLINE(readability-non-const-parameter): libFuzzer fixes the signature.
extern "C" int LLVMFuzzerInitialize(int* argc, char*** argv) {
  const std::vector<std::string> flags(*argv + 1, *argv + *argc);
  for (const lockstep::fuzz::Target& target : lockstep::fuzz::GetTargets()) {
    if (!std::ranges::contains(flags, "--target=" + target.name)) continue;
    selected_target = &target;
    for (size_t i = 0; i < target.seeds.size(); ++i)
      lockstep::WriteFile(std::format("corpus/{}/seed-{}", target.name, i), target.seeds[i]);
    return 0;
  }
  for (const lockstep::fuzz::Target& target : lockstep::fuzz::GetTargets())
    std::print(flags.empty() ? stdout : stderr, "{}\n", target.name);
  std::exit(flags.empty() ? 0 : 2);
}

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  selected_target->Accepts({reinterpret_cast<const char*>(data), size});
  return 0;
}
