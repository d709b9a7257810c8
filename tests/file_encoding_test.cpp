// In every common encoding and line ending, each kind of file produces either the same result as in plain
// UTF-8, or an error that names the cause.
#include "base/testing/paths.h"
#include "base/text/regex.h"
#include "base/text/text.h"
#include "tests/testing/ampel_fixture.h"
#include "tests/testing/fake_engine_fixture.h"

namespace lockstep::test {
namespace {

using namespace std::string_literals;
using testing::HasSubstr;

std::string WidenAscii(const std::string& ascii, const std::string& before, const std::string& after) {
  std::string bytes;
  for (const char c : ascii) bytes.append(before).append(1, c).append(after);
  return bytes;
}

// Returns `text` in each encoding and whitespace variant, by name. `comment` is the format's comment prefix.
std::map<std::string, std::string> MakeVariants(const std::string& text, const std::string& comment) {
  const std::string crlf = ReplaceAll(text, "\n", "\r\n");
  std::map<std::string, std::string> variants = {
      {"crlf", crlf},
      {"cr", ReplaceAll(text, "\n", "\r")},
      {"mixed line endings", std::string(text).insert(text.find('\n'), "\r")},
      {"no final newline", std::string(Trim(text))},
      {"blank lines", "\n\n" + ReplaceAll(text, "\n", "\n  \n")},
      {"trailing spaces", ReplaceAll(text, "\n", "  \n")},
      {"bom", "\xEF\xBB\xBF" + crlf},
      {"utf-16le", "\xFF\xFE" + WidenAscii(crlf, "", "\0"s)},
      {"utf-16be", "\xFE\xFF" + WidenAscii(text, "\0"s, "")},
      {"utf-16 without bom", WidenAscii(text, "", "\0"s)},
      {"utf-32", "\xFF\xFE\0\0"s + WidenAscii(text, "", "\0\0\0"s)}};
  if (!comment.empty()) variants["latin-1 comment"] = comment + " caf\xE9\n" + text;
  return variants;
}

// The encodings that a file's reader accepts. Each level includes those after it.
enum class Accepted { kUtf16, kUtf8WithBom, kPlainUtf8 };

// Returns the expected substring of the error for `variant`, or an empty string if it must be accepted.
std::string GetExpectedError(const std::string& variant, Accepted accepted) {
  const bool is_utf16_with_bom = variant == "utf-16le" || variant == "utf-16be";
  if (variant.starts_with("utf-") && (accepted != Accepted::kUtf16 || !is_utf16_with_bom))
    return "in UTF-16 or UTF-32";
  return variant == "bom" && accepted == Accepted::kPlainUtf8 ? "byte order mark" : "";
}

// Calls `run` with each variant of `file`. `summarize` must return the same string for every accepted
// variant.
void CheckEveryVariant(const fs::path& file, const std::string& comment, Accepted accepted,
                       const std::function<CommandResult()>& run,
                       const std::function<std::string(const CommandResult&)>& summarize) {
  const std::string text = ReadFile(file);
  const CommandResult baseline = run();
  ASSERT_EQ(baseline.exit_code, 0) << baseline;
  const std::string expected = summarize(baseline);
  for (const auto& [variant, bytes] : MakeVariants(text, comment)) {
    SCOPED_TRACE(file.filename().string() + ", " + variant);
    WriteFile(file, bytes);
    const CommandResult result = run();
    if (const std::string cause = GetExpectedError(variant, accepted); cause.empty()) {
      EXPECT_EQ(result.exit_code == 0 ? summarize(result) : result.combined_output(), expected);
    } else {
      EXPECT_NE(result.exit_code, 0);
      EXPECT_THAT(result.combined_output(),
                  testing::AllOf(HasSubstr(cause), HasSubstr(file.filename().string())));
    }
  }
  WriteFile(file, text);
}

class AmpelEncodingTest : public AmpelTest {
 protected:
  AmpelEncodingTest() {
    const std::string evidence =
        ReadFile(GetSourceDirectory() / "tests/testdata/edge_cases/evidence/build.json");
    sandbox.Write("attestation.json", evidence);
    sandbox.Write("directory/collected.json", evidence);
    sandbox.Write("low.yaml", "minimum: 80\n");
    sandbox.Write("high.json", "{\n  \"minimum\": 90\n}\n");
    sandbox.Write("policy.hjson", R"({
  context: { minimum: { required: true } }
  tenets: [{
    predicates: { types: ["https://example.com/build/v1"] }
    code: predicate.data.coverage >= context.minimum
  }]
}
)");
    sandbox.Write(".ptests.yaml", R"(tests:
  - name: attestation
    policy: policy.hjson
    attestations: [attestation.json]
    context-files: low.yaml
    expect: pass
  - name: collected
    policy: policy.hjson
    subject: sha256:b3e2087f587654ac1c93325104785b14b1b4033f66016a8d56b67abcc62e0b3d
    collectors: fs:directory
    context-files: high.json
    expect: Fail
)");
  }

  CommandResult RunOnLibraryAndBinary() const { return RunSuites("head@v1.3.3,v1.3.3"); }
};

TEST_F(AmpelEncodingTest, HandlesEveryEncodingOfSuitePolicyContextAndEvidence) {
  const auto format_outcomes = [&](const CommandResult&) {
    const Value json = ReadReport();
    std::string text;
    for (const Value& cell : json["cells"].list())
      text += cell["actual"].text() + cell["reason"].text() + "\n";
    return text;
  };
  for (const auto& [file, comment, accepted] : {std::tuple{".ptests.yaml", "#", Accepted::kUtf16},
                                                {"low.yaml", "#", Accepted::kUtf16},
                                                {"high.json", "", Accepted::kUtf8WithBom},
                                                {"policy.hjson", "#", Accepted::kPlainUtf8},
                                                {"attestation.json", "", Accepted::kPlainUtf8},
                                                {"directory/collected.json", "", Accepted::kPlainUtf8}}) {
    CheckEveryVariant(
        sandbox / file, comment, accepted, [&] { return RunOnLibraryAndBinary(); }, format_outcomes);
  }
}

TEST_F(AmpelEncodingTest, EncodingErrorDoesNotSatisfyExpectationWithoutReason) {
  const std::string policy = "\xEF\xBB\xBF" + ReadFile(sandbox / "policy.hjson");
  for (const char* expect : {"expect: ERROR", "expect: SAME"}) {
    WriteSingleCaseSuite(policy, expect);
    const CommandResult run = RunOnLibraryAndBinary();
    EXPECT_EQ(run.exit_code, 2);
    EXPECT_THAT(run.err, HasSubstr("starts with a byte order mark"));
  }
  WriteSingleCaseSuite(policy, "expect: ERROR, reason: policy");
  EXPECT_EQ(RunOnLibraryAndBinary().exit_code, 0);

  sandbox.Write("policy.hjson", "{}");
  sandbox.Write("directory/marked.json", "\xEF\xBB\xBF" + ReadFile(sandbox / "attestation.json"));
  sandbox.Write(".ptests.yaml",
                "tests: [{name: a, policy: policy.hjson, attestations: directory, expect: ERROR}]");
  EXPECT_THAT(RunOnLibraryAndBinary().err, HasSubstr("directory/marked.json starts with a byte order mark"));
}

using ConfigEncodingTest = FakeEngineTest;

TEST_F(ConfigEncodingTest, HandlesEveryEncodingOfConfigProfileLockFileAndMarkedSource) {
  WriteSuite({"name: a, action: new, expect: PASS"});
  WriteConfig(
      "runners: [Stable, EOL]\nknown-differences:\n  - {case: a, versions: <2, outcome: fail, reason: r}\n"
      "formats: {marked: {files: '*.src', fields: {action: PASS}}}");
  sandbox.Write("marked.SRC", "// about it\ncode\n//more // @pass\n//most // @PASS\n");
  ASSERT_EQ(RunProgram({"lockstep", "lock"}).exit_code, 0);
  PublishRelease("3.0");
  const auto format_statuses = [&](const CommandResult&) {
    return Join(ReadReportRunners(), " ") + testing::PrintToString(ReadReportStatuses());
  };
  for (const auto& [file, comment, accepted] : {std::tuple{"lockstep.yaml", "#", Accepted::kUtf16},
                                                {"fake.yaml", "#", Accepted::kUtf16},
                                                {"lockstep.lock", "#", Accepted::kUtf16},
                                                {"marked.SRC", "//", Accepted::kUtf8WithBom}}) {
    CheckEveryVariant(sandbox / file, comment, accepted, [&] { return Run(); }, format_statuses);
  }
}

TEST(SuiteEncodingTest, OtherFormatsListSameCasesInEveryEncoding) {
  const auto remove_line_numbers = [](const CommandResult& result) {
    return Regex(R"( +|:\d+$)").RemoveMatches(result.out);
  };
  for (const auto& [example, file] : {std::pair{"envcheck", "numbers.textproto"},
                                      {"envcheck", "quota.envcheck.textproto"},
                                      {"envcheck-ampel", "plugins.envcheck.yaml"},
                                      {"contracts", "cel.contract.yaml"}}) {
    const Sandbox sandbox;
    sandbox.CopyFrom(GetSourceDirectory() / "examples" / example);
    const auto list_cases = [&] { return RunInDirectory(sandbox.path(), {"lockstep", "list"}); };
    CheckEveryVariant(sandbox / file, "#", Accepted::kUtf16, list_cases, remove_line_numbers);
  }
}

}  // namespace
}  // namespace lockstep::test
