// A FAIL that no policy code decided, and other typos that must not result in a passing run.
#include <format>
#include <ranges>

#include "base/data/json.h"
#include "tests/testing/ampel_fixture.h"

namespace lockstep::test {
namespace {

using testing::AllOf;
using testing::HasSubstr;

class VacuousVerdictTest : public AmpelTest {
 protected:
  static constexpr const char* kLibraryAndBinary = "head@v1.3.3,v1.3.1";

  VacuousVerdictTest() {
    sandbox.Write("e.json", MakeStatement('a', "coverage"));
    sandbox.Write("other.json", MakeStatement('a', "other"));
    WritePolicy("p.json", "predicate.data.lines > 80.0");
  }

  static std::string MakeStatement(char digest_digit, const std::string& type) {
    return std::format(
        R"({{"_type": "https://in-toto.io/Statement/v1", "subject": [{{"digest": {{"sha256": "{}"}}}}], )"
        R"("predicateType": "https://example.com/{}", "predicate": {{"lines": 91}}}})"
        "\n",
        std::string(64, digest_digit), type);
  }

  void WritePolicy(const std::string& file, const std::string& code, const std::string& meta = "") const {
    sandbox.Write(file, std::format(R"({{"id": "p", "meta": {{{}}}, "tenets": [{{"code": "{}", )"
                                    R"("predicates": {{"types": ["https://example.com/coverage"]}}}}]}})",
                                    meta, code));
  }

  // Writes a suite with one case for each item of `keys_by_case`, named by its index.
  void WriteCases(const std::vector<std::string>& keys_by_case, const fs::path& directory = ".") const {
    std::string suite = "tests:\n";
    for (size_t index = 0; const std::string& keys : keys_by_case)
      suite +=
          std::format("- {{name: c{}, subject: 'sha256:{}', {}}}\n", index++, std::string(64, 'a'), keys);
    sandbox.Write(directory / ".ptests.yaml", suite);
  }

  CommandResult RunLockstep(std::vector<std::string> arguments, const std::string& runners = "v1.3.3") const {
    arguments.insert(arguments.begin(), "lockstep");
    return RunInDirectory(sandbox.path(), arguments, {{"LOCKSTEP_RUNNERS", runners}});
  }
};

TEST_F(VacuousVerdictTest, EachCauseIsMismatchWithoutReasonOrAcceptingCase) {
  WritePolicy("typo.json", "predicate.data.linez > 80.0");
  WritePolicy("expired.json", "true", R"("expiration": "2020-01-01T00:00:00Z")");
  WritePolicy("unenforced.json", "predicate.data.linez > 80.0", R"("enforce": "OFF")");
  const std::vector<std::pair<std::string, std::string>> causes_by_keys = {
      {"policy: p.json, attestations: other.json, expect: FAIL", "no evidence matched"},
      {"policy: typo.json, attestations: e.json, expect: FAIL", "evaluation error"},
      {"policy: p.json, attestations: e.json, signers: 'sigstore::https://example.com::a', expect: FAIL",
       "identity validation failed"},
      {"policy: expired.json, attestations: e.json, expect: FAIL", "policy expired"},
      {"policy: unenforced.json, attestations: e.json, expect: SOFTFAIL", "evaluation error"}};
  WriteCases(causes_by_keys | std::views::keys | std::ranges::to<std::vector>());
  const CommandResult run = RunSuites(kLibraryAndBinary);
  const Value cells = ReadReport()["cells"];
  ASSERT_EQ(cells.list().size(), 2 * causes_by_keys.size()) << run;
  for (size_t index = 0; const Value& cell : cells.list()) {
    EXPECT_EQ(cell["status"].text(), "mismatch") << index;
    EXPECT_EQ(cell["vacuous"].text(), causes_by_keys[index++ / 2].second);
  }
}

TEST_F(VacuousVerdictTest, AcceptingCaseCountsIfUnselectedAndThroughSymlink) {
  fs::create_symlink("p.json", sandbox / "link.json");
  WriteCases({"policy: ../p.json, attestations: ../other.json, expect: FAIL"}, "rejected");
  EXPECT_EQ(RunLockstep({"run", "rejected"}).exit_code, 1);
  WriteCases({"policy: ../link.json, attestations: ../e.json, expect: pass"}, "accepted");
  const CommandResult run = RunLockstep({"run", "rejected"});
  EXPECT_EQ(run.exit_code, 0) << run;
  EXPECT_THAT(run.out, HasSubstr("no evidence matched"));

  for (const char* shard : {"1", "2"})
    RunLockstep(
        {"run", "--shard", std::format("{}/2", shard), "--report", std::format("json={}.json", shard)});
  const CommandResult merge = RunLockstep({"merge", "1.json", "2.json"});
  EXPECT_EQ(merge.exit_code, 0) << merge;
  EXPECT_THAT(merge.out, HasSubstr("no evidence matched"));
}

TEST_F(VacuousVerdictTest, AcceptingCaseInSymlinkedSuiteResolvesPolicyAgainstLinkTarget) {
  WritePolicy("project/p.json", "true");
  sandbox.Write("project/lockstep.yaml", "engine: ampel");
  WriteCases({"policy: ../p.json, attestations: ../../other.json, expect: FAIL"}, "project/rejected");
  // This case accepts the p.json outside the project.
  WriteCases({"policy: ../p.json, attestations: ../e.json, expect: PASS"}, "accepted");
  fs::create_directory_symlink("../accepted", sandbox / "project/link");
  const CommandResult run = RunLockstep({"run", "project/rejected"});
  EXPECT_EQ(run.exit_code, 1) << run;
  EXPECT_THAT(run.out, HasSubstr("no evidence matched"));
}

TEST_F(VacuousVerdictTest, UnreadEvidenceIsMismatchDespiteAcceptingCaseAndReason) {
  const std::string statement = MakeStatement('a', "coverage");
  const std::string other = MakeStatement('a', "other");
  const std::vector<std::pair<std::string, std::string>> contents_by_file = {
      {"e.json.gz", "\x1f\x8b\x08"},
      {"e.sigstore", statement},
      {"lockstep.sigstore", statement},
      {"LICENSE.sigstore", statement},
      {"e.JSON", statement},
      {"array.json", "[" + statement + "]"},
      {"bom.json", "\xEF\xBB\xBF" + statement},
      {"truncated.json", statement.substr(0, 50)},
      {"empty.jsonl", ""}};
  std::vector<std::string> cases = {"policy: p.json, attestations: e.json, expect: PASS"};
  std::vector<std::string> unread_paths;
  const auto add_case = [&](const std::string& source, const std::string& unread_path) {
    cases.push_back("policy: p.json, expect: FAIL, reason: attestations missing, " + source);
    unread_paths.push_back(unread_path);
  };
  for (const auto& [file, content] : contents_by_file) {
    const std::string directory = std::format("source{}", cases.size());
    sandbox.Write(directory + "/a.json", other);
    sandbox.Write(fs::path(directory) / file, content);
    add_case("collectors: fs:" + directory, fs::path(directory) / file);
  }
  sandbox.Write("partial.jsonl", other + statement.substr(0, 50));
  add_case("collectors: jsonl:partial.jsonl", "partial.jsonl");
  sandbox.Write("nested/sub/e.json", statement);
  add_case("attestations: nested", "nested/sub");
  CreateDirectories(sandbox / "linked");
  fs::create_directory_symlink("../nested", sandbox / "linked/link");
  add_case("collectors: fs:linked", "linked/link");
  WriteCases(cases);

  // v1.3.1 reports an error for malformed JSON, which v1.3.3 ignores.
  const CommandResult run = RunSuites("head@v1.3.3,v1.3.3");
  const Value cells = ReadReport()["cells"];
  ASSERT_EQ(cells.list().size(), 2 * cases.size()) << run;
  for (size_t index = 2; index < cells.list().size(); ++index) {
    const Value& cell = cells.list()[index];
    EXPECT_EQ(cell["status"].text(), "mismatch") << cases[index / 2];
    EXPECT_THAT(cell["note"].text(),
                HasSubstr("did not load the evidence in " + unread_paths[index / 2 - 1]));
  }
  EXPECT_THAT(run.out, HasSubstr("bom.json starts with a byte order mark"));
}

TEST_F(VacuousVerdictTest, LoadedEvidenceOfOtherSubjectOrTypeSatisfiesExpectFail) {
  sandbox.Write("source/other-subject.json", MakeStatement('b', "coverage"));
  sandbox.Write("source/deep/both.jsonl", MakeStatement('b', "coverage") + MakeStatement('a', "other"));
  sandbox.Write("source/README.md", "Evidence for the tests.");
  sandbox.Write("source/LICENSE", "The license.");
  sandbox.Write("source/README.txt", "Evidence for the tests.");
  WritePolicy("source/unused-policy.json", "true");
  sandbox.Write("empty/.gitkeep", "");
  WriteCases({"policy: p.json, attestations: e.json, expect: PASS",
              "policy: p.json, collectors: fs:source, expect: FAIL",
              "policy: p.json, collectors: fs:empty, expect: FAIL"});
  const CommandResult run = RunSuites(kLibraryAndBinary);
  EXPECT_EQ(ReadCellStatuses(), "ok ok ok ok ok ok") << run;
}

TEST_F(VacuousVerdictTest, UnknownPluginIsErrorWithoutHeadButKnownPluginIsSkip) {
  WritePolicy("known.json", "true", R"("runtime": "cel@v1?plugin:osv=v1")");
  WritePolicy("misspelled.json", "true", R"("runtime": "cel@v1?plugin:ovs=v1")");
  WriteCases({"policy: known.json, attestations: e.json, expect: PASS",
              "policy: misspelled.json, attestations: e.json, expect: PASS",
              "policy: misspelled.json, attestations: e.json, expect: PASS, ampel-version: v9"});
  const CommandResult run = RunSuites("v1.3.1");
  EXPECT_EQ(ReadCellStatuses(), "skipped error skipped");
  EXPECT_THAT(run.out, AllOf(HasSubstr("plugin:ovs@v1"), HasSubstr("check the spelling")));
  RunSuites("v1.3.3,v1.3.1");
  EXPECT_EQ(ReadCellStatuses(), "ok skipped error error skipped skipped");
  RunLockstep({"run", "--only", "v1.3.1", "--report", "json=report.json"}, kLibraryAndBinary);
  EXPECT_EQ(ReadCellStatuses(), "skipped error skipped");
}

TEST(RejectsKeyTest, SuiteDefaultAndCaseKeyReverseDirectionOfDifference) {
  const Sandbox sandbox;
  sandbox.Write("tool.yaml",
                "name: tool\nfields: {n: text}\ncall: ['{n}']\noutcome: [{exit: 0, value: stdout}]\n");
  sandbox.WriteScript("old", "echo true");
  sandbox.WriteScript("new", "echo false");
  sandbox.Write("lockstep.yaml", "engine: ./tool.yaml\nrunners: [./old, ./new]");
  sandbox.Write(".ptests.yaml",
                "rejects: true\ntests: [{name: deny, n: a, expect: SAME}, {name: allow, n: a, expect: SAME, "
                "rejects: false}]");
  const CommandResult run =
      RunInDirectory(sandbox.path(), {"lockstep", "run", "--report", "json=report.json"});
  const Value cases = ParseJson(ReadFile(sandbox / "report.json"))["cases"];
  ASSERT_EQ(cases.list().size(), 2U) << run;
  EXPECT_EQ(cases.list()[0]["differences"].list().at(0)["kind"].text(), "now accepts");
  EXPECT_EQ(cases.list()[1]["differences"].list().at(0)["kind"].text(), "now rejects");
}

}  // namespace
}  // namespace lockstep::test
