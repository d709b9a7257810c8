#include "engines/ampel/runner_extension.h"

#include <format>

#include "base/data/json.h"
#include "base/data/version.h"
#include "base/io/files.h"
#include "base/text/regex.h"
#include "base/text/text.h"
#include "engines/ampel/evidence_probe.h"
#include "engines/ampel/policy.h"
#include "engines/ampel/policy_requirements.h"
#include "engines/ampel/result.h"
#include "engines/ampel/subject.h"
#include "model/version_skip.h"

namespace lockstep::ampel {
namespace {

// Replaces `outcome` with `replacement`, but retains the process output and the reproduction command.
void ReplaceOutcome(Outcome& outcome, Outcome replacement) {
  replacement.output = std::move(outcome.output);
  replacement.command = std::move(outcome.command);
  outcome = std::move(replacement);
}

bool IsNetworkError(const std::string& reason) {
  static const Regex transport_error(
      "dial (tcp|udp)|connection (refused|reset)|no such host|i/o timeout|TLS handshake|tls: |"
      "Client\\.Timeout|HTTP (request )?error");
  // The engine uses the same prefix for `$/` references, which are local files.
  return transport_error.Matches(reason) ||
         (reason.contains("fetching remote resources") && !reason.contains("$/"));
}

// Reclassifies an engine error that is not caused by the input, so that it cannot satisfy `expect: ERROR`.
void ReclassifyEngineError(Outcome& outcome) {
  static const Regex unsupported_feature(
      R"(repository type unknown: ".*"|no evaluator defined for class ".*"|)"
      R"(plugin \S+ is required but (?:not available in this engine|this engine only has \S+)|)"
      R"(version \S+ is not supported by this engine \(supports \S+\))");
  // Protobuf randomizes the space characters in its errors for each build.
  outcome.reason = ReplaceAll(outcome.reason, "\u00a0", " ");
  // The remainder of a CEL compile error quotes the policy's code, which can match any pattern.
  const std::string engine_text = outcome.reason.substr(0, outcome.reason.find("compiling CEL code"));
  if (engine_text.contains("the policy needs a later version of AMPEL")) {
    ReplaceOutcome(outcome, MakeVersionSkip(outcome.reason));
  } else if (IsNetworkError(engine_text)) {
    outcome.kind = Outcome::Kind::kCrash;
  } else if (unsupported_feature.Matches(engine_text)) {
    outcome.kind = Outcome::Kind::kUnsupported;
  }
}

// Returns a policy that passes unless the engine rejects the requirement "`type`:`name`". The engine checks
// `meta.runtime` always, but other specifiers only if evidence matches.
Value MakeProbePolicy(std::string_view type, std::string_view name) {
  Value policy = ParseJson(R"({"id": "probe", "tenets": [{"code": "true"}]})");
  const auto [base_name, level] = SplitOnce(name, '@');
  if (type == "transformer")
    policy.Set("transformers", Value::List(1, Value::Map{{"id", std::format("internal:{}", base_name)}}));
  if (type == "runtime") policy.Set("meta", Value::Map{{"runtime", std::string(name)}});
  if (type == "plugin") {
    policy.Set(
        "meta",
        Value::Map{{"runtime", std::format("cel@v1?plugin:{}={}", base_name, level.empty() ? "v0" : level)}});
  }
  return policy;
}

Value MakeProbeStatement(std::string_view subject) {
  const auto [algorithm, digest] = SplitOnce(subject, ':');
  const Value digests = Value::Map{{std::string(algorithm), std::string(digest)}};
  return Value::Map{{"_type", "https://in-toto.io/Statement/v1"},
                    {"subject", Value::List(1, Value::Map{{"digest", digests}})},
                    {"predicateType", "https://example.com/probe"},
                    {"predicate", Value::Map()}};
}

class AmpelRunnerExtension : public RunnerExtension {
 public:
  // The worker parses the same YAML text as the binaries, with the same parser.
  std::optional<Input> ConvertWorkerInput(const Input& input) const override {
    if (!input.fields.Find("context")) return std::nullopt;
    Input converted{input.fields, input.folder};
    converted.fields.Set("context", ToFlowYaml(input.fields["context"]));
    return converted;
  }

  void InterpretOutcome(Outcome& outcome) const override {
    if (outcome.kind == Outcome::Kind::kRefusal) ReclassifyEngineError(outcome);
    if (outcome.kind != Outcome::Kind::kValues) return;
    const Value document = outcome.values.size() == 1 ? std::move(outcome.values.front()) : Value();
    ReplaceOutcome(outcome,
                   document.Find("compiled") ? Outcome::OfValue(document) : ParseResultSet(document));
  }

  // The engine's error for syntax that is newer than `version` does not name the field or a version.
  std::string ExplainEngineError(const Input& input, const std::string& version,
                                 const std::string& reason) const override {
    const std::optional<Version> engine_version = Version::Parse(version);
    std::vector<std::string> names;
    std::string_view highest_floor;
    for (const SyntaxFeature& feature :
         ListSyntaxFeatures(ReadPolicyClosure(input.fields["policy"].text()).documents)) {
      // An unknown version compares less than any floor.
      if (!reason.contains(feature.engine_error) || engine_version >= Version::Parse(feature.version_floor))
        continue;
      if (names.empty()) highest_floor = feature.version_floor;
      AppendUnique(names, std::format("`{}`", feature.name));
    }
    if (names.empty()) return "";
    return std::format(
        "the policy uses {0}, which requires AMPEL {1} or later; to skip older versions, add `ampel-version: "
        "{1}` to the case",
        Join(names, ", "), highest_floor);
  }

  std::string ParseMissingCapability(const std::string& reason) const override {
    static const Regex plugin(R"(plugin (\S+) is required but)");
    static const Regex runtime(R"(version ([^\s?]+)\S* is not supported by this engine)");
    if (const auto name = plugin.Find(reason)) return "plugin:" + *name;
    if (const auto name = runtime.Find(reason)) return "runtime:" + *name;
    return "";
  }

  std::string FindUnreadEvidence(const Input& input, const Outcome& outcome, const ProbeFunction& run_probe,
                                 ProbeCache& cache) const override {
    return CanResultFromUnreadEvidence(outcome) ? ProbeEvidenceSources(input, run_probe, cache) : "";
  }

  bool IsUnsupportedResult(const Outcome& probe_outcome) const override {
    return RunnerExtension::IsUnsupportedResult(probe_outcome) ||
           probe_outcome.vacuous_cause == kNoneAdmittedCause ||
           probe_outcome.reason.contains("unknown transformer");
  }

  std::optional<Input> MakeProbeInput(const std::string& requirement,
                                      const fs::path& directory) const override {
    const auto [type, name] = SplitOnce(requirement, ':');
    if (!IsOneOf(type, {"plugin", "runtime", "transformer", "subject", "unsigned-evidence"}))
      return std::nullopt;
    const std::string subject = MakeProbeSubject(type == "subject" ? name : "sha256");
    const std::string policy = directory / "policy.json";
    const fs::path evidence = directory / "evidence/statement.json";
    WriteFile(policy, ToJson(MakeProbePolicy(type, name)));
    WriteFile(evidence, ToJson(MakeProbeStatement(subject)) + "\n");
    Input input{Value::Map{{"policy", policy}, {"subject", subject}}, directory};
    if (type == "unsigned-evidence") {
      const fs::path path = name == "fs" ? evidence.parent_path() : evidence;
      input.fields.Set("collectors", Value::List(1, std::format("{}:{}", name, path.native())));
    } else {
      input.fields.Set("attestations", Value::List(1, evidence.string()));
    }
    return input;
  }
};

}  // namespace

const RunnerExtension& GetRunnerExtension() {
  static const AmpelRunnerExtension extension;
  return extension;
}

}  // namespace lockstep::ampel
