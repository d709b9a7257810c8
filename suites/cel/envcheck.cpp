#include "suites/cel/envcheck.h"

#include <algorithm>
#include <format>
#include <map>

#include "base/io/files.h"
#include "base/text/regex.h"
#include "base/text/text.h"
#include "suites/cel/probe_input.h"
#include "suites/cel/probes.h"
#include "suites/cel/textproto.h"

namespace lockstep::cel {
namespace {

constexpr const char* kPresent = "PRESENT";
constexpr const char* kMissing = "MISSING";

struct Settings {
  ProbeInput input;
  DefaultArguments default_arguments;
  // The phases that precede name resolution. An engine error in one of them says nothing about the name.
  std::vector<std::string> inconclusive_phases;
  // For an engine that reports evaluation errors as FAIL: matches the reason for an undefined name.
  std::optional<Regex> missing_pattern;
};

bool HasEnvcheckFileName(const fs::path& file) {
  const std::string name = "." + ToLower(file.filename().native());
  return name.ends_with(".envcheck.textproto") || name.ends_with(".envcheck.yaml") ||
         name.ends_with(".envcheck.yml");
}

struct ProbeProcedure {
  Input call;
  std::vector<std::pair<std::string, Input>> arguments;
  std::vector<std::string> inconclusive_phases;
  std::optional<Regex> missing_pattern;

  Outcome Evaluate(Conversation& runner, const Input& input) const {
    Outcome outcome = runner.Ask(input);
    if (!missing_pattern || outcome.verdict != "FAIL") return outcome;
    outcome.kind = Outcome::Kind::kRefusal;
    outcome.phase = missing_pattern->Matches(outcome.reason) ? "missing" : "evaluate";
    return outcome;
  }

  bool IsConclusive(const Outcome& outcome) const {
    return outcome.is_answer() || (outcome.kind == Outcome::Kind::kRefusal &&
                                   !std::ranges::contains(inconclusive_phases, outcome.phase));
  }

  Outcome operator()(Conversation& runner) const {
    // Evaluate each argument separately first, so that its error is not attributed to the call.
    for (const auto& [text, input] : arguments) {
      Outcome argument_outcome = Evaluate(runner, input);
      if (!IsConclusive(argument_outcome)) return argument_outcome;
      if (!argument_outcome.is_answer())
        return Outcome::Unsupported(
            std::format("evaluation of the argument {} failed: {}", text, argument_outcome.reason));
    }
    Outcome outcome = Evaluate(runner, call);
    if (!IsConclusive(outcome)) return outcome;
    const bool is_engine_error = !outcome.is_answer();
    if (is_engine_error && outcome.phase == "missing") return Outcome::OfVerdict(kMissing, outcome.reason);
    // The result goes in `output`, because reasons that vary between runners would count as a difference.
    Outcome present = Outcome::OfVerdict(kPresent);
    present.output =
        outcome.output + (is_engine_error ? "engine error: " + outcome.reason : "evaluated without error");
    return present;
  }
};

class EnvcheckFormat : public SuiteFormat {
 public:
  EnvcheckFormat(const FormatContext& context, Settings settings)
      : context_(context), settings_(std::move(settings)), input_reader_(context) {}

  // A plain .textproto file is inspected only if cel-simple is enabled, because that format then reports the
  // files that cannot be parsed.
  bool MatchesFile(const fs::path& path) const override {
    return context_.schema.formats.contains("cel-simple") ? HasDeclarations(context_.root / path)
                                                          : HasEnvcheckFileName(path);
  }

  std::vector<Case> Read(const fs::path& file, Diagnostics& diagnostics) override {
    std::map<std::string, int> lines_by_name;
    std::vector<Case> cases;
    for (const Probe& probe : ReadProbes(file, settings_.default_arguments, diagnostics)) {
      if (const auto [first, is_new] = lines_by_name.try_emplace(probe.name, probe.where.line); !is_new) {
        diagnostics.Add(Fault{probe.where,
                              std::format("\"{}\" is already declared on line {}", probe.name, first->second),
                              "remove the duplicate declaration"});
        continue;
      }
      Case& test = cases.emplace_back(probe.expression.empty() ? MakeUnsupportedCase(probe)
                                                               : MakeProbeCase(probe, diagnostics));
      test.suite = file.lexically_relative(context_.root);
      test.name = probe.name;
      test.expect = {.verdict = kPresent};
    }
    return cases;
  }

 private:
  static Case MakeUnsupportedCase(const Probe& probe) {
    return {.where = probe.where,
            .input = {.files = {probe.where.file}},
            .procedure =
                [reason = probe.unsupported_reason](Conversation&) { return Outcome::Unsupported(reason); },
            .optional = true};
  }

  Case MakeProbeCase(const Probe& probe, Diagnostics& diagnostics) {
    const auto make_case = [&](const std::string& expression) {
      return settings_.input.MakeCase(expression, probe.where, context_, input_reader_);
    };
    Case test = make_case(probe.expression);
    ProbeProcedure procedure{.call = test.input,
                             .inconclusive_phases = settings_.inconclusive_phases,
                             .missing_pattern = settings_.missing_pattern};
    for (const std::string& argument : probe.fallible_arguments)
      procedure.arguments.emplace_back(argument, make_case(argument).input);
    test.procedure = std::move(procedure);
    test.provides = probe.capability;
    test.listing = probe.expression;

    const Probe& first = providers_.try_emplace(probe.capability, probe).first->second;
    if (first.expression != probe.expression) {
      diagnostics.Add(Fault{probe.where,
                            std::format("{} is already declared for a different call at {}", probe.capability,
                                        Describe(first.where)),
                            "use a unique overload_id for each overload"});
    }
    return test;
  }

  const FormatContext& context_;
  Settings settings_;
  InputReader input_reader_;
  std::map<std::string, Probe> providers_;
};

DefaultArguments ReadDefaultArguments(const YamlField& map) {
  DefaultArguments default_arguments = GetDefaultArguments();
  std::vector<std::string> types;
  for (auto& [type, argument] : default_arguments) {
    types.push_back(type);
    if (map[type].is_present()) argument = map.GetRequired(type, argument).ReadString();
  }
  map.ValidateKeys(types);
  return default_arguments;
}

}  // namespace

bool HasDeclarations(const fs::path& file) {
  if (HasEnvcheckFileName(file)) return true;
  if (ToLower(file.extension().native()) != ".textproto") return false;
  try {
    return FindFirstMessageName(ReadFile(file), file) == "decl";
  } catch (const Error&) {
    return false;  // The cel-simple format reports the error.
  }
}

FormatFactory ReadEnvcheckFormat(const YamlField& settings) {
  settings.ValidateKeys({"input", "files", "zeros", "inconclusive", "missing"});
  const Settings parsed{ProbeInput(settings), ReadDefaultArguments(settings["zeros"]),
                        settings["inconclusive"].is_present() ? settings["inconclusive"].ReadStrings()
                                                              : std::vector<std::string>{"parse"},
                        settings["missing"] ? ReadRegex(settings["missing"]) : std::nullopt};
  return [parsed](const FormatContext& context) { return std::make_unique<EnvcheckFormat>(context, parsed); };
}

}  // namespace lockstep::cel
