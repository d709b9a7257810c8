// Tests how `head` is selected and built for an engine that is a Go library.
#include <format>

#include <gmock/gmock.h>

#include "base/text/text.h"
#include "fetch/testing/go_proxy.h"
#include "tests/testing/ampel_fixture.h"
#include "tests/testing/test_project.h"

namespace lockstep {
namespace {

using test::CommandResult;
using testing::AllOf;
using testing::HasSubstr;
using testing::Not;

// Uses a small library that moved from example.invalid/old to example.invalid/new in v1.4.0. Its worker
// returns the name of the tree that it was built in, followed by the version stamp.
class GoHeadTest : public test::ProjectTest {
 protected:
  static constexpr const char* kOldModule = "example.invalid/old/lib";
  static constexpr const char* kNewModule = "example.invalid/new/lib";
  // A commit after the rename and before the first tag under the new path.
  static constexpr const char* kPseudoVersion = "v1.3.4-0.20261001120000-0123456789ab";

  GoHeadTest() {
    environment_variables = proxy.MakeEnvironment();
    environment_variables["LOCKSTEP_CACHE_DIR"] = cache.path();
    environment_variables["GOWORK"] = "auto";
    sandbox.Write("lockstep.yaml", "engine: lib.yaml\nrunners: [head]");
    sandbox.Write("lib.yaml", R"yaml(name: lib
fields: {input: "text?"}
sources:
  - go: &module {"<1.4.0-0": example.invalid/old/lib, ">=1.4.0-0": example.invalid/new/lib}
head:
  go-worker: worker.go
  optional-sources: [extra.go]
  module: *module
  versions: ">=1.1.0"
  ldflags: "-X main.stamp={tag}"
  fallback: v1.3.3
)yaml");
    sandbox.Write("worker.go", R"go(package main

import (
	"encoding/json"
	"os"

	"example.invalid/old/lib"
)

var stamp = "devel"

func main() {
	decoder, encoder := json.NewDecoder(os.Stdin), json.NewEncoder(os.Stdout)
	encoder.Encode(map[string]any{"protocol": 1, "version": stamp})
	var request struct{ ID int }
	for decoder.Decode(&request) == nil {
		encoder.Encode(map[string]any{"id": request.ID, "value": lib.Name + " " + stamp})
	}
}
)go");
    sandbox.Write("extra.go",
                  "package main\n\nimport \"example.invalid/old/lib/extra\"\n\n"
                  "func init() { stamp += extra.Suffix }\n");
    WriteSuiteExpecting("unused");
  }

  static std::string MakeGoMod(const std::string& module) { return "module " + module + "\ngo 1.27\n"; }

  static std::string MakeLibrarySource(const std::string& name) {
    return std::format("package lib\n\nconst Name = \"{}\"\n", name);
  }

  void PublishLibrary(const std::string& module, const std::string& version, const std::string& name) const {
    proxy.Publish(module, version, {{"lib.go", MakeLibrarySource(name)}});
  }

  void WriteCheckout(const std::string& directory, const std::string& module) const {
    sandbox.Write(directory + "/go.mod", MakeGoMod(module));
    sandbox.Write(directory + "/lib.go", MakeLibrarySource(directory));
  }

  void WriteSuiteExpecting(const std::string& value) const {
    sandbox.Write(".ptests.yaml", std::format("tests: [{{name: a, expect: {{value: '{}'}}}}]", value));
  }

  // Expects the worker of `spec` to return `value`.
  CommandResult CheckWorkerValue(const std::string& spec, const std::string& value,
                                 const Environment& environment = {}) const {
    WriteSuiteExpecting(value);
    CommandResult run = Run({"--runner", spec}, environment);
    EXPECT_EQ(run.exit_code, 0) << run;
    EXPECT_THAT(run.out, HasSubstr("1 ok"));
    return run;
  }

  // Returns the version that `spec` selects, without building it and without using cached queries.
  std::string ResolveVersion(const std::string& spec, const Environment& environment = {}) const {
    fs::remove_all(cache / "notes");
    const CommandResult matrix = RunProgram({"lockstep", "matrix", "--runner", spec}, environment);
    EXPECT_EQ(matrix.exit_code, 0) << matrix;
    return ParseJson(matrix.out)["include"].list().at(0)["version"].text();
  }

  test::GoProxy proxy;
  test::Sandbox cache;
};

TEST_F(GoHeadTest, BuildsTagsUnderBothModulePathsWithVersionStamp) {
  PublishLibrary(kOldModule, "v1.3.3", "old");
  proxy.Publish(kNewModule, "v1.4.0",
                {{"lib.go", MakeLibrarySource("new")},
                 {"extra/extra.go", "package extra\n\nconst Suffix = \" with extra\"\n"}});
  CheckWorkerValue("head@v1.3.3", "old v1.3.3");
  CheckWorkerValue("head@v1.4.0", "new v1.4.0 with extra");

  sandbox.Write("lib.yaml", ReplaceAll(ReadFile(sandbox / "lib.yaml"), "={tag}", "={version}"));
  CheckWorkerValue("head@v1.3.3", "old 1.3.3");
}

TEST_F(GoHeadTest, BuildsPseudoVersionUnderItsDeclaredPathWithoutVersionStamp) {
  PublishLibrary(kNewModule, kPseudoVersion, "main");
  proxy.SetRef(kNewModule, "main", kPseudoVersion);
  // A proxy also serves the commit under the former path.
  proxy.Publish(kOldModule, kPseudoVersion,
                {{"go.mod", MakeGoMod(kNewModule)}, {"lib.go", MakeLibrarySource("alias")}});
  ASSERT_EQ(RunProgram({"lockstep", "lock"}).exit_code, 0);
  EXPECT_THAT(CheckWorkerValue("head", "main devel").out, HasSubstr("pinned by lockstep.lock"));
}

TEST_F(GoHeadTest, ResolvesRefsUnderEitherModulePath) {
  PublishLibrary(kOldModule, "v1.3.3", "old");
  PublishLibrary(kNewModule, "v1.4.0", "new");
  proxy.SetRef(kOldModule, "release", "v1.3.3");
  proxy.SetRef(kOldModule, "main", "v1.3.3");
  proxy.SetRef(kNewModule, "main", "v1.4.0");
  EXPECT_EQ(ResolveVersion("head@release"), "v1.3.3");
  EXPECT_EQ(ResolveVersion("head@main"), "v1.4.0");
  EXPECT_EQ(ResolveVersion("head"), "v1.4.0");
  EXPECT_THAT(RunProgram({"lockstep", "matrix", "--runner", "head@unknown"}).err,
              AllOf(HasSubstr("new/lib@unknown"), HasSubstr("old/lib@unknown")));
}

TEST_F(GoHeadTest, FallsBackToNewerOfStableAndProfileFallback) {
  EXPECT_EQ(ResolveVersion("head"), "v1.3.3") << "stable is unknown";
  PublishLibrary(kOldModule, "v1.3.1", "old");
  EXPECT_EQ(ResolveVersion("head"), "v1.3.3") << "stable is older";
  PublishLibrary(kNewModule, "v1.5.0", "new");
  EXPECT_EQ(ResolveVersion("head"), "v1.5.0") << "stable is newer";
  proxy.SetRef(kOldModule, "main", "v1.3.1");
  EXPECT_EQ(ResolveVersion("head"), "v1.5.0") << "only the former module path has the branch";
}

TEST_F(GoHeadTest, IsMissingIfStableFallbackDoesNotBuild) {
  PublishLibrary(kOldModule, "v1.3.3", "old");
  proxy.Publish(kNewModule, "v1.5.0", {{"lib.go", "package lib\n"}});
  const CommandResult run = Run();
  EXPECT_EQ(run.exit_code, 3) << run;
  EXPECT_THAT(run.err,
              AllOf(HasSubstr("head falls back to v1.5.0 (stable)"), HasSubstr("undefined: lib.Name")));
}

TEST_F(GoHeadTest, RejectsUnsupportedVersionBeforeDownloading) {
  const CommandResult run = Run({"--runner", "head@v1.0.0"});
  EXPECT_EQ(run.exit_code, 3) << run;
  EXPECT_THAT(run.err, AllOf(HasSubstr("the lib worker does not support v1.0.0"), HasSubstr(">=1.1.0"),
                             Not(HasSubstr("go mod download"))));
}

TEST_F(GoHeadTest, FollowsGoModAndGoWork) {
  sandbox.Write("go.mod", MakeGoMod("example.invalid/project") + "require example.invalid/old/lib v1.3.1\n");
  EXPECT_EQ(ResolveVersion("head"), "v1.3.1");
  sandbox.Write("tools/go.mod",
                MakeGoMod("example.invalid/tools") + "require example.invalid/new/lib v1.4.2 // indirect\n");
  sandbox.Write("go.work", "go 1.27\nuse (\n\t.\n\t./tools\n)\n");
  EXPECT_EQ(ResolveVersion("head"), "v1.4.2");
  EXPECT_EQ(ResolveVersion("head", {{"GOWORK", "off"}}), "v1.3.1");
}

TEST_F(GoHeadTest, ExplicitCheckoutIgnoresParentWorkspace) {
  WriteCheckout("member", kNewModule);
  WriteCheckout("other", kNewModule);
  sandbox.Write("go.work", "go 1.27\nuse ./member\n");
  EXPECT_THAT(CheckWorkerValue("head", "member devel").out, HasSubstr("selected by go.work"));
  CheckWorkerValue("head@./other", "other devel", {{"GOWORK", sandbox / "go.work"}});
}

TEST_F(GoHeadTest, WorkspaceMemberIsRebuiltWhenAnotherMemberChanges) {
  WriteCheckout("lib", kOldModule);
  sandbox.Write("lib/lib.go", "package lib\n\nimport \"example.invalid/dep\"\n\nconst Name = dep.Name\n");
  sandbox.Write("dep/go.mod", MakeGoMod("example.invalid/dep"));
  sandbox.Write("go.work", "go 1.27\nuse ./lib\nuse ./dep\n");
  for (const std::string name : {"original", "edited"}) {
    sandbox.Write("dep/dep.go", ReplaceAll(MakeLibrarySource(name), "package lib", "package dep"));
    CheckWorkerValue("head", name + " devel");
  }
}

TEST_F(GoHeadTest, RejectsCheckoutOfAnotherModule) {
  WriteCheckout("unrelated", "example.invalid/unrelated");
  const CommandResult run = Run({"--runner", "head@./unrelated"});
  EXPECT_EQ(run.exit_code, 3) << run;
  EXPECT_THAT(run.err, HasSubstr("is not a checkout of example.invalid/new/lib or example.invalid/old/lib"));
}

using AmpelHeadTest = test::AmpelTest;

TEST_F(AmpelHeadTest, BuildsRenamedModuleThatGoModSelects) {
  WriteSingleCaseSuite("{ tenets: [{ code: 'true' }] }",
                       "subject: 'sha256:" + std::string(64, 'a') + "', expect: PASS");
  sandbox.Write("go.mod", std::format("module example.invalid/policies\n"
                                      "require github.com/policylabs/ampel v1.5.0 // indirect\n"
                                      "replace github.com/policylabs/ampel => \"{}\"\n",
                                      GetRenamedModuleDirectory().string()));
  const CommandResult run = RunSuites("head");
  EXPECT_EQ(ReadCellStatuses(), "ok") << run;
  EXPECT_THAT(run.out, HasSubstr("library, from a checkout, selected by go.mod"));
}

}  // namespace
}  // namespace lockstep
