#include "harness/gtest/names.h"

#include <format>

#include "base/text/text.h"
#include "base/text/unicode.h"

namespace lockstep {
namespace {

std::string SanitizeTestName(std::string_view text) {
  std::string name;
  while (!text.empty()) {
    const char32_t c = TakeCodePoint(text);
    const bool is_allowed =
        c == '/' || (c >= '0' && c <= '9') || (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z');
    name += c < 0x80 ? std::string(1, is_allowed ? static_cast<char>(c) : '_')
                     : std::format("u{:04X}", static_cast<unsigned>(c));
  }
  // GoogleTest does not run a test whose name has this prefix.
  return ReplaceAll(name, "DISABLED_", "Disabled_");
}

}  // namespace

const std::string& TestNameGenerator::GetSuiteName(const std::string& suite) {
  std::string& name = suite_names_[suite];
  if (name.empty()) name = MakeUniqueName("", suite == "." ? "root" : SanitizeTestName(suite));
  return name;
}

std::string TestNameGenerator::MakeTestName(const std::string& suite_name, const std::string& case_name,
                                            const std::string& runner_name) {
  return MakeUniqueName(suite_name + ".", SanitizeTestName(case_name + "/" + runner_name));
}

std::string TestNameGenerator::MakeUniqueName(const std::string& scope, const std::string& name) {
  const int count = ++use_counts_[scope + name];
  return count == 1 ? name : MakeUniqueName(scope, SanitizeTestName(name + "_" + std::to_string(count)));
}

}  // namespace lockstep
