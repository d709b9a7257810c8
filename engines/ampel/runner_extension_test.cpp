#include "engines/ampel/runner_extension.h"

#include <gmock/gmock.h>

#include "base/testing/sandbox.h"
#include "model/version_skip.h"

namespace lockstep::ampel {
namespace {

Outcome InterpretEngineError(const std::string& reason) {
  Outcome outcome = Outcome::Refusal("compile", reason);
  GetRunnerExtension().InterpretOutcome(outcome);
  return outcome;
}

TEST(AmpelRunnerExtensionTest, LaterVersionErrorIsVersionSkip) {
  const Outcome outcome = InterpretEngineError(
      "the policy needs a later version of AMPEL: it asks for v1.7 or later and this is v1.6.0");
  EXPECT_EQ(outcome.kind, Outcome::Kind::kUnsupported);
  EXPECT_EQ(outcome.phase, MakeVersionSkip("").phase);
}

TEST(AmpelRunnerExtensionTest, WorkTreeReferenceErrorIsNotNetworkFailure) {
  EXPECT_EQ(
      InterpretEngineError(R"(fetching remote resources: unable to handle referenced URI "$/a.json")").kind,
      Outcome::Kind::kRefusal);
  EXPECT_EQ(InterpretEngineError("fetching remote resources: cloning repository").kind,
            Outcome::Kind::kCrash);
}

TEST(AmpelRunnerExtensionTest, CodeQuotedInCompileErrorDoesNotReclassifyIt) {
  for (const std::string code :
       {"{tls: true}.tls", "'HTTP error'", "'the policy needs a later version of AMPEL'",
        R"('repository type unknown: "x"')"}) {
    const std::string reason =
        "executing tenet #0: compiling CEL code ERROR: <input>:1:19: Syntax error\n | " + code + " &&";
    EXPECT_EQ(InterpretEngineError(reason).kind, Outcome::Kind::kRefusal) << code;
  }
  EXPECT_EQ(InterpretEngineError("collecting attestations: tls: handshake failure").kind,
            Outcome::Kind::kCrash);
}

TEST(AmpelRunnerExtensionTest, ExplainsOnlySyntaxThatCausedErrorOnThatVersion) {
  const test::Sandbox sandbox;
  const fs::path policy =
      sandbox.Write("p.hjson", "{meta: {name: 'n'}, when: {expression: 'ampel.development'}}");
  const auto explain_error = [&](const std::string& version, const std::string& reason) {
    return GetRunnerExtension().ExplainEngineError({Value::Map{{"policy", policy.string()}}}, version,
                                                   reason);
  };
  const std::string parse_error = "unable to parse a policy, group or policySet from data";
  EXPECT_THAT(explain_error("v1.3.3", parse_error),
              testing::HasSubstr("uses `when`, `meta.name`, which requires AMPEL v1.4.0"));
  EXPECT_THAT(explain_error("v1.3.7", parse_error), testing::HasSubstr("uses `when`, which"));
  EXPECT_EQ(explain_error("v1.4.0", parse_error), "");
  EXPECT_THAT(explain_error("v1.4.0", "undeclared reference to 'ampel'"),
              testing::HasSubstr("`ampel-version: v1.4.2`"));
  EXPECT_EQ(explain_error("v1.3.3", "context value n is required"), "");
}

}  // namespace
}  // namespace lockstep::ampel
