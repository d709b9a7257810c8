#include "tests/testing/ampel_fixture.h"

#include "base/testing/paths.h"
#include "base/text/regex.h"
#include "base/text/text.h"
#include "fetch/go/go_tool.h"
#include "suites/directory_walk.h"

namespace lockstep::test {
namespace {

std::string ReadBuildAttestation() {
  return ReadFile(GetSourceDirectory() / "tests/testdata/edge_cases/evidence/build.json");
}

}  // namespace

fs::path AmpelTest::GetModuleDirectory(const std::string& version) {
  return go::Download("github.com/carabiner-dev/ampel", version).directory;
}

fs::path AmpelTest::GetRenamedModuleDirectory() {
  fs::path directory = GetBuildDirectory() / "renamed-ampel-v1.3.3";
  if (IsDirectory(directory)) return directory;
  const TemporaryDirectory staging(GetBuildDirectory());
  const fs::path copy = staging.path() / "module";
  CopyWritable(GetModuleDirectory("v1.3.3"), copy);
  for (const fs::path& file : ListFilesRecursively(copy)) {
    if (file.extension() == ".go" || file.filename() == "go.mod")
      WriteFile(file,
                ReplaceAll(ReadFile(file), "github.com/carabiner-dev/ampel", "github.com/policylabs/ampel"));
  }
  // The rename fails if a concurrent test process has created the directory first.
  std::error_code ignored;
  fs::rename(copy, directory, ignored);
  return directory;
}

fs::path AmpelTest::GetReleaseBinary(const std::string& version) {
  const Sandbox project;
  project.Write("policy.json", R"({"tenets": [{"code": "true"}]})");
  project.Write("build.json", ReadBuildAttestation());
  project.Write(".ptests.yaml",
                "tests: [{name: a, policy: policy.json, attestations: [build.json], expect: FAIL}]");
  const CommandResult run = RunInDirectory(
      project.path(), {"lockstep", "run", "--report", "json=report.json"}, {{"LOCKSTEP_RUNNERS", version}});
  // The reproduction command of the mismatching cell names the binary.
  const auto path = Regex(R"((/\S+/ampel) verify )")
                        .Find(ReadCell(project / "report.json", "a " + version)["command"].text());
  EXPECT_TRUE(path) << run;
  return path.value_or("");
}

Environment AmpelTest::MakeOfflineGoEnvironment() {
  // Building every runner once downloads all required modules.
  static const CommandResult built =
      RunInDirectory(GetBuildDirectory(), {"lockstep", "runners", GetSourceDirectory() / "examples/policies"},
                     {{"LOCKSTEP_RUNNERS", kRunners}});
  EXPECT_EQ(built.exit_code, 0) << built;
  const fs::path cache = GetModuleDirectory("v1.3.3").parent_path().parent_path().parent_path();
  return {{"GOPROXY", "file://" + (cache / "cache/download").string()}, {"GOSUMDB", "off"}};
}

std::string AmpelTest::MakeLongRunningPolicy() {
  std::string code = "true";
  for (int depth = 0; depth < 12; ++depth)
    code.insert(0, "[0, 1, 2, 3, 4, 5, 6, 7, 8, 9].all(x, ").append(")");
  return "{ tenets: [{ code: '" + code + "' }] }";
}

void AmpelTest::WriteSingleCaseSuite(const std::string& policy, const std::string& keys) const {
  sandbox.Write("policy.hjson", policy);
  sandbox.Write("build.json", ReadBuildAttestation());
  sandbox.Write(".ptests.yaml",
                "tests: [{name: a, policy: policy.hjson, attestations: [build.json], " + keys + "}]");
}

CommandResult AmpelTest::RunSuites(const std::string& runners, Environment environment) const {
  environment["LOCKSTEP_RUNNERS"] = runners;
  return Run({}, std::move(environment));
}

std::string AmpelTest::ReadCellStatuses() const {
  const Value json = ReadReport();
  std::vector<std::string> cell_statuses;
  for (const Value& cell : json["cells"].list()) cell_statuses.push_back(cell["status"].text());
  return Join(cell_statuses, " ");
}

}  // namespace lockstep::test
