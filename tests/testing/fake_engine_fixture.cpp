#include "tests/testing/fake_engine_fixture.h"

#include "base/text/text.h"

namespace lockstep::test {
namespace {

constexpr const char* kFakeProfile = R"yaml(name: fake
fields: {action: text, file: "file?"}
verdicts: [PASS, FAIL]
sources: [{github: acme/fake, asset: fake}]
version: {args: [version], pattern: 'fake (\S+)'}
capabilities: {modern: {versions: ">=2"}}
call: ["{action}", "{args}", "{file}"]
outcome:
  - {exit: 0, verdict: stdout}
  - {exit: 3, error: load}
)yaml";

constexpr const char* kFakeEngineScript = R"sh(
case $1 in
  version) echo "fake VERSION" ;;
  new) case VERSION in 1.*) echo FAIL; echo "too old" >&2 ;; *) echo PASS ;; esac ;;
  error) echo "cannot load this" >&2; exit 3 ;;
  crash) echo "about to abort" >&2; kill -ABRT $$ ;;
  hang) sleep 100 & echo $! > hung.tmp; mv hung.tmp hung; wait ;;
  alternate) if rmdir flipped-VERSION 2>/dev/null; then echo PASS; else mkdir flipped-VERSION; echo FAIL; fi ;;
  barrier) mkdir -p started/$$; until [ "$(ls started | wc -l)" -ge 2 ]; do sleep 0.01; done; echo PASS ;;
  env) echo "${FAKE_VERDICT:-FAIL}" ;;
  args) echo "${2:-FAIL}" ;;
  *) echo "$1"; [ ! -f "$2" ] || cat "$2" >&2 ;;
esac)sh";

}  // namespace

FakeEngineTest::FakeEngineTest() {
  environment_variables = {{"GITHUB_API_URL", github.url()}, {"LOCKSTEP_CACHE_DIR", cache.path()}};
  sandbox.Write("fake.yaml", kFakeProfile);
  PublishRelease("1.0");
  PublishRelease("2.0");
  WriteConfig("runners: [new=./bin/2.0, old=./bin/1.0]");
  WriteSuite({"name: a, action: PASS, expect: PASS"});
}

void FakeEngineTest::WriteSuite(const std::vector<std::string>& cases, const std::string& directory) const {
  sandbox.Write(directory + "/.ptests.yaml", "tests:\n  - {" + Join(cases, "}\n  - {") + "}\n");
}

void FakeEngineTest::WriteConfig(const std::string& extra_yaml) const {
  sandbox.Write("lockstep.yaml", "engine: fake.yaml\n" + extra_yaml + "\n");
}

void FakeEngineTest::PublishRelease(const std::string& version) {
  github.Publish({"v" + version,
                  {{"fake", ReadFile(sandbox.WriteScript(
                                "bin/" + version, ReplaceAll(kFakeEngineScript, "VERSION", version)))}}});
}

std::vector<std::string> FakeEngineTest::ReadReportRunners() const {
  const Value json = ReadReport();
  std::vector<std::string> labels;
  for (const Value& runner : json["runners"].list())
    labels.push_back(runner["name"].text() + "=" + runner["version"].text());
  return labels;
}

}  // namespace lockstep::test
