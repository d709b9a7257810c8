#include "engines/ampel/case_extension.h"

#include <gmock/gmock.h>

#include "base/data/json.h"
#include "base/io/digest.h"
#include "base/testing/sandbox.h"
#include "suites/discovery.h"

namespace lockstep {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;
using testing::UnorderedElementsAre;

class AmpelCaseExtensionTest : public testing::Test {
 protected:
  AmpelCaseExtensionTest() {
    sandbox.Write("s/p.hjson", "{}");
    sandbox.Write("s/e.json", statement);
  }

  // Reads a case that has `keys` in addition to its name, its policy and `expect`. Throws Error if it is
  // invalid.
  Case ReadCase(const std::string& keys = "attestations: [e.json]",
                const std::string& expect = "PASS") const {
    sandbox.Write("s/.ptests.yaml",
                  "tests: [{name: a, policy: p.hjson, expect: " + expect + ", " + keys + "}]");
    Diagnostics diagnostics;
    const YamlDocument fields(
        "{policy: file, subject: 'text?', attestations: 'files?', collectors: 'texts?', "
        "signers: 'texts?', context: 'value?', context-files: 'value?'}",
        "", diagnostics);
    const InputSchema schema{.fields = ReadFieldSchemas(fields.root()),
                             .verdicts = {"PASS", "FAIL"},
                             .make_case_extension = ampel::MakeCaseExtension};
    const std::vector<Case> cases = DiscoverCases({sandbox.path(), schema}, diagnostics);
    diagnostics.ThrowIfAny();
    return cases.at(0);
  }

  std::string GetSuiteErrors(const std::string& keys) const {
    return test::GetThrownMessage([&] { ReadCase(keys); });
  }

  static std::string MakeEnvelope(const std::string& payload) {
    return R"({"payload": ")" + EncodeBase64(payload) + "\"}";
  }

  test::Sandbox sandbox;
  const std::string digest = std::string(64, 'a');
  const std::string statement = R"({"subject": [{"digest": {"gitCommit": "11", "sha256": ")" + digest +
                                R"("}}, {"digest": {"sha256": "cd"}}]})";
};

TEST_F(AmpelCaseExtensionTest, ReadsSubjectFromStatementEnvelopeOrBundle) {
  for (const std::string& evidence :
       {statement, MakeEnvelope(statement), R"({"dsseEnvelope": )" + MakeEnvelope(statement) + "}"}) {
    sandbox.Write("s/e.json", evidence);
    EXPECT_EQ(ReadCase().input.fields["subject"], Value("sha256:" + digest)) << evidence;
  }
}

TEST_F(AmpelCaseExtensionTest, AddsRequirementForEachNonPortableSubjectProperty) {
  const auto get_requirements = [&](const std::string& subject) {
    return ReadCase("attestations: [e.json], subject: '" + subject + "'").requirements;
  };
  EXPECT_THAT(get_requirements("sha384:" + std::string(96, 'a')), ElementsAre("subject:sha384"));
  EXPECT_THAT(get_requirements("gitCommit:" + std::string(64, 'a')), ElementsAre("subject:gitCommit"));
  EXPECT_THAT(get_requirements("sha256:" + std::string(64, 'A')), ElementsAre("subject:not-lower-case-hex"));
  EXPECT_THAT(get_requirements("sha256:abc123"), ElementsAre("subject:any-length"));
  EXPECT_THAT(get_requirements("md5:xyz"),
              ElementsAre("subject:md5", "subject:not-hex", "subject:any-length"));
  EXPECT_THAT(ReadCase().requirements, IsEmpty());
}

TEST_F(AmpelCaseExtensionTest, MergesContextWithLibraryPrecedence) {
  sandbox.Write("s/1.json",
                "\xEF\xBB\xBF"
                R"({"a": "first", "b": 1000000})");
  sandbox.Write("s/2.YML", "{b: second, c: no}");
  const Case test = ReadCase(
      "attestations: [e.json], context: [{name: a, value: 1}, {name: a, value: [2]}], "
      "context-files: [{path: 1.json}, {path: 2.YML}]");
  EXPECT_EQ(ToFlowYaml(test.input.fields["context"]), R"({"a": [2], "b": 1000000.0, "c": "no"})");
  EXPECT_THAT(test.input.files, testing::Contains((sandbox / "s/2.YML").string()));
}

TEST_F(AmpelCaseExtensionTest, ResolvesCollectorPathsAgainstSuiteOrRoot) {
  sandbox.Write("at-root.jsonl", "");
  const Case test = ReadCase(
      "subject: 'sha256:ab', collectors: ['fs:.', 'jsonl:at-root.jsonl', 'results:e.json', "
      "'github:acme/app']");
  EXPECT_THAT(test.input.fields["collectors"].texts(),
              ElementsAre("fs:" + (sandbox / "s").string(), "jsonl:" + (sandbox / "at-root.jsonl").string(),
                          "results:" + (sandbox / "s/e.json").string(), "github:acme/app"));
}

TEST_F(AmpelCaseExtensionTest, RejectsContextNameThatNearlyMatchesDeclaredName) {
  sandbox.Write(".git", "gitdir: elsewhere");
  sandbox.Write("part.json", "{context: {builderId: {}}}");
  sandbox.Write("s/p.hjson", R"({common: {context: {minLines: {}}}, policies: [{context: {key1: {}}},
    {source: {location: {uri: "$/part.json"}}}]})");
  const auto get_inline_errors = [&](const std::string& name) {
    return GetSuiteErrors("attestations: [e.json], context: [{name: " + name + ", value: 1}]");
  };
  const auto get_file_errors = [&](const std::string& content) {
    sandbox.Write("s/c.yaml", content);
    return GetSuiteErrors("attestations: [e.json], context-files: c.yaml");
  };
  for (const std::string name : {"minlines", "MIN_LINES", "minLine", "mniLines", "minLinnes"}) {
    EXPECT_THAT(get_inline_errors(name), HasSubstr(R"(did you mean "minLines"?)")) << name;
    EXPECT_THAT(get_file_errors(name + ": 1"), HasSubstr(R"(did you mean "minLines"?)")) << name;
  }
  EXPECT_THAT(get_inline_errors("bildrId"), HasSubstr(R"(did you mean "builderId"?)"));
  EXPECT_EQ(get_inline_errors("minLines"), "no error");
  EXPECT_EQ(get_inline_errors("owner"), "no error");
  EXPECT_EQ(get_file_errors("{maxLines: 1, key1: 1, key2: 2}"), "no error");
}

TEST_F(AmpelCaseExtensionTest, ReadsSpecifiersOnlyFromRuntimeKeys) {
  sandbox.Write("s/p.hjson", R"({
    # runtime: "cel@v1?plugin:comment=v1"
    meta: { runtime: "cel@v1?plugin:set=v1", description: "cel@v1?plugin:text=v1" }
    policies: [{ meta: { runtime: "cel@v1" }, tenets: [{ runtime: "cel@v2?transformer:tenet=v0&plugin:set=v1" }] }]
    chain: [{ alternatives: [{ predicate: { runtime: "cel@v1?plugin:alternative=v1" } }] }]
    groups: [{ blocks: [{ when: { runtime: "cel@v1?plugin:when=v1" }, policies: [{ meta: { runtime: "cel@v1?plugin%3Agroup=v3" } }] }] }]
  })");
  EXPECT_THAT(ReadCase().requirements,
              UnorderedElementsAre("plugin:set@v1", "runtime:cel@v2", "transformer:tenet@v0",
                                   "plugin:group@v3", "plugin:alternative@v1", "plugin:when@v1"));
}

TEST_F(AmpelCaseExtensionTest, ReadsSignedPolicyFromItsEnvelope) {
  sandbox.Write("s/p.hjson", MakeEnvelope(R"({"predicate": {"meta": {"runtime": "cel@v1?plugin:osv=v1"}}})"));
  EXPECT_THAT(ReadCase().requirements, ElementsAre("plugin:osv@v1"));
}

TEST_F(AmpelCaseExtensionTest, AddsEncodingHintForMalformedPolicy) {
  sandbox.Write("s/p.hjson", "\xEF\xBB\xBF{ broken");
  EXPECT_THAT(ReadCase().hint, HasSubstr("byte order mark"));
}

TEST_F(AmpelCaseExtensionTest, RejectsInvalidEvidenceSubjectAndContext) {
  sandbox.Write("s/list.json", "[1]");
  EXPECT_THAT(GetSuiteErrors("subject: 'sha256:ab'"), HasSubstr("this case has no evidence"));
  EXPECT_THAT(GetSuiteErrors("subject: 'sha256:ab', collectors: ['fs:nowhere']"),
              HasSubstr("\"nowhere\" does not exist"));
  EXPECT_THAT(GetSuiteErrors("collectors: ['fs:.']"), HasSubstr("needs a subject"));
  EXPECT_THAT(GetSuiteErrors("attestations: [list.json]"), HasSubstr("cannot read a subject from"));
  sandbox.Write("s/huge.json", R"({"a": 1e999})");
  EXPECT_THAT(GetSuiteErrors("attestations: [e.json], context-files: huge.json"),
              HasSubstr("context value 1e999 is out of range"));
  EXPECT_THAT(GetSuiteErrors("attestations: [e.json], subject: abcd"), HasSubstr("is not a subject"));
  EXPECT_THAT(GetSuiteErrors("attestations: [e.json], context: {a: 1}"),
              HasSubstr("must have a name and a value"));
  EXPECT_THAT(GetSuiteErrors("attestations: [e.json], context: [{name: a, vaule: 1}]"),
              HasSubstr("did you mean \"value\"?"));
  EXPECT_THAT(GetSuiteErrors("attestations: [e.json], context-files: [{path: list.json}]"),
              HasSubstr("must contain a map"));
}

TEST_F(AmpelCaseExtensionTest, ConvertsAmpelVersionToRequirement) {
  const Case test = ReadCase("attestations: [e.json], ampel-version: v1.5.1-0");
  EXPECT_THAT(test.requirements, ElementsAre(">=v1.5.1-0"));
  EXPECT_EQ(test.input.fields.Find("ampel-version"), nullptr);
  EXPECT_THAT(ReadCase("attestations: [e.json], ampel-version: 1.10").requirements, ElementsAre(">=v1.10"));
  EXPECT_THAT(ReadCase("attestations: [e.json], ampel-version: V1.4").requirements, ElementsAre(">=v1.4"));
  EXPECT_THAT(GetSuiteErrors("attestations: [e.json], ampel-version: latest"),
              HasSubstr("ampel-version: \"latest\" is not a version"));
}

TEST_F(AmpelCaseExtensionTest, FollowsWorkTreeReferencesTransitivelyThroughCycles) {
  sandbox.Write(".git", "gitdir: elsewhere");
  sandbox.Write("s/p.hjson",
                R"({meta: {min_ampel_version: "v1.6"}, groups: [{source: {location: {uri: "$/g.json"}}}]})");
  const fs::path group = sandbox.Write("g.json", R"({blocks: [{policies: [
    {source: {location: {uri: "$/lib/a.json"}}}, {source: {location: {uri: "$/g.json"}}},
    {source: {location: {uri: "$/deleted.json"}}}, {source: {location: {uri: "$/../outside.json"}}}]}]})");
  const fs::path policy =
      sandbox.Write("lib/a.json", R"({meta: {minAmpelVersion: "v1.10.0", runtime: "cel@v1?plugin:osv=v1"}})");
  const Case test = ReadCase();
  EXPECT_THAT(test.requirements, UnorderedElementsAre("plugin:osv@v1", "release>=v1.10.0"));
  EXPECT_THAT(test.input.files, UnorderedElementsAre(sandbox / "s/p.hjson", sandbox / "s/e.json", group,
                                                     policy, sandbox / "deleted.json"));
  EXPECT_EQ(test.more_requirements, nullptr);
  EXPECT_EQ(ampel::MakeCaseExtension(sandbox.path())->ListWorkTreeReferences(sandbox / "s/p.hjson"),
            (std::map<fs::path, fs::path>{{"g.json", group}, {"lib/a.json", policy}}));

  sandbox.Write("lib/a.json", R"({source: {location: {uri: "https://example.com/p.json"}}})");
  EXPECT_NE(ReadCase().more_requirements, nullptr);
}

TEST_F(AmpelCaseExtensionTest, ExpectErrorWithoutReasonRequiresVersionThatParsesPolicy) {
  const std::map<std::string, std::vector<std::string>> requirements_by_policy = {
      {"{meta: {name: 'n'}}", {">=v1.3.7"}},
      {"{meta: {name: 'n'}, policies: [{}]}", {">=v1.4.0"}},
      {"{meta: {name: 'n'}, when: {expression: 'ampel.development'}}", {">=v1.4.2"}},
      {"{context: {a: {expression: '1'}}}", {">=v1.2.0"}},
      {"{tenets: [{outputs: {o: {code: 'size(chain)'}}}]}", {">=v1.5.1-0"}},
      {R"({tenets: [{code: "predicate.data.chain == 'ampel.started()'"}]})", {}}};
  for (const auto& [policy, expected] : requirements_by_policy) {
    sandbox.Write("s/p.hjson", policy);
    EXPECT_EQ(ReadCase("attestations: [e.json]", "ERROR").requirements, expected) << policy;
    EXPECT_THAT(ReadCase("attestations: [e.json], reason: parse", "ERROR").requirements, IsEmpty());
    EXPECT_THAT(ReadCase().requirements, IsEmpty());
  }
}

TEST_F(AmpelCaseExtensionTest, RequiresUnsignedEvidenceOnlyIfDroppingItCouldSatisfyExpectation) {
  const std::string keys = "collectors: ['fs:in'], subject: 'sha256:" + digest + "'";
  const auto get_requirements = [&](const std::string& more_keys) {
    return ReadCase(keys + more_keys, "FAIL").requirements;
  };
  sandbox.Write("s/p.hjson", "{policies: [{identities: [{}], tenets: []}, {tenets: []}]}");
  sandbox.Write("s/in/bundle.json",
                R"({"verificationMaterial": {}, "dsseEnvelope": )" + MakeEnvelope(statement) + "}");
  sandbox.Write("s/in/other-subject.json", R"({"subject": [{"digest": {"sha256": "ef"}}]})");
  EXPECT_THAT(get_requirements(""), IsEmpty());
  for (const std::string& evidence : {statement, MakeEnvelope(statement)}) {
    sandbox.Write("s/in/nested/unsigned.jsonl", "{}\n" + evidence);
    EXPECT_THAT(get_requirements(", reason: too low"), ElementsAre("unsigned-evidence:fs"));
  }
  EXPECT_THAT(ReadCase(keys, "PASS").requirements, IsEmpty());
  EXPECT_THAT(get_requirements(", reason: no verified attestations"), IsEmpty());
  EXPECT_THAT(get_requirements(", reason: required attestations missing"), IsEmpty());
  EXPECT_THAT(get_requirements(", signers: [someone]"), IsEmpty());
  sandbox.Write("s/p.hjson", "{policies: [{identities: [{}], tenets: []}]}");
  EXPECT_THAT(get_requirements(""), IsEmpty());
}

}  // namespace
}  // namespace lockstep
