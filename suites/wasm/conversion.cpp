#include "suites/wasm/conversion.h"

#include <algorithm>
#include <format>
#include <limits>
#include <numeric>

#include "base/io/files.h"
#include "base/process/interrupt.h"
#include "base/process/process.h"
#include "base/text/encoding.h"
#include "base/text/regex.h"
#include "base/text/text.h"
#include "suites/input_schema.h"
#include "suites/wasm/proposal_syntax.h"
#include "suites/wasm/steps_file.h"

namespace lockstep::wasm {
namespace {

using ProposalNames = std::vector<std::string>;

constexpr std::string_view kConvertedFileName = "module.json";
// Holds the proposals of a converted file, or the line and the cause of a failure.
constexpr std::string_view kResultFileName = "result.json";

Value::List ReadConvertedCommands(const fs::path& directory) {
  return ExtractCommands(ParseJson(ReadFile(directory / kConvertedFileName)));
}

// Returns a script with the binary form of each module in `directory` that must be valid.
std::string FormatValidModules(const fs::path& directory) {
  constexpr std::string_view kHexDigits = "0123456789abcdef";
  std::string text = "(module)\n";
  for (const Value& command : ReadConvertedCommands(directory)) {
    if (!IsOneOf(command["type"].text(), {"module", "assert_unlinkable", "assert_uninstantiable"}) ||
        command["module_type"].text() == "text")
      continue;
    text += "(module binary \"";
    for (const unsigned char byte : ReadFile(directory / command["filename"].text()))
      text += {'\\', kHexDigits[byte / 16], kHexDigits[byte % 16]};
    text += "\")\n";
  }
  return text;
}

// Runs wast2json on one file.
class WastConverter {
 public:
  // `known_proposals` are the profile's capabilities.
  WastConverter(fs::path wast2json, fs::path file, const ProposalNames& known_proposals)
      : wast2json_(std::move(wast2json)), file_(std::move(file)), help_(RunWast2json({"--help"}).out) {
    for (const std::string& name : known_proposals) {
      if (name != "all" &&
          (help_.contains(std::format("--enable-{} ", name)) || IsEnabledByDefault(name, help_)))
        supported_.push_back(name);
    }
  }

  // Writes the converted files to `directory`, and returns the content of kResultFileName.
  Value Convert(const ProposalNames& configured, const fs::path& directory) const {
    const ProposalNames proposals = InferProposals(configured);
    const ProcessResult result = ConvertFile(file_, proposals, directory);
    if (result.succeeded()) {
      WriteStepsFile(directory, ReadConvertedCommands(directory));
      return Value::Map{{"proposals", proposals}};
    }
    static const Regex line_pattern(R"(^:(\d+):\d+: error: )");
    static const Regex message_pattern(R"(^:\d+:\d+: error: (.*))");
    const std::string stderr_text = ReplaceAll(result.err, file_.native(), "");
    const auto message = message_pattern.Find(stderr_text);
    // A crash or a timeout may be transient, so it is not cached.
    if (!message) {
      throw Error(Location{file_},
                  std::format("wast2json cannot convert this file: the process {}\n{}",
                              result.FormatTermination(), TruncateMiddle(Trim(result.err), 400)),
                  "specify another release in lockstep.yaml: `tools: {wast2json: SPEC}`");
    }
    return Value::Map{{"line", ParseInteger(line_pattern.Find(stderr_text).value_or("")).value_or(0)},
                      {"error", TruncateMiddle(Trim(*message), 400)}};
  }

 private:
  static constexpr size_t kConversionFailedErrorCount = std::numeric_limits<size_t>::max();

  ProcessResult RunWast2json(const std::vector<std::string>& arguments) const {
    Command command{{wast2json_}, MakeEngineEnvironment()};
    command.argv.append_range(arguments);
    ProcessResult result = RunProcess(command, std::chrono::minutes(5));
    ThrowIfInterrupted();
    return result;
  }

  // Enables only `proposals`, so that the result does not depend on the defaults of the release.
  ProcessResult ConvertFile(const fs::path& file, const ProposalNames& proposals,
                            const fs::path& directory) const {
    std::vector<std::string> arguments = {file, "-o", directory / kConvertedFileName};
    for (const std::string& name : supported_) {
      if (IsEnabledByDefault(name, help_) && !std::ranges::contains(proposals, name))
        arguments.push_back("--disable-" + name);
    }
    for (const std::string& name : proposals) {
      if (!IsEnabledByDefault(name, help_)) arguments.push_back("--enable-" + name);
    }
    return RunWast2json(arguments);
  }

  // Returns the number of validation errors with `proposals`, or kConversionFailedErrorCount. The exit status
  // does not suffice: 1.0.40 prints some errors and exits with 0. The modules are also checked in binary
  // form, because the text parser accepts some proposals without their flags.
  size_t CountErrors(const ProposalNames& proposals) const {
    static const Regex error_pattern(": error: ");
    const TemporaryDirectory directory;
    const ProcessResult text = ConvertFile(file_, proposals, directory.path());
    if (!text.succeeded()) return kConversionFailedErrorCount;
    const fs::path modules = directory.path() / "modules.wast";
    WriteFile(modules, FormatValidModules(directory.path()));
    const ProcessResult binary = ConvertFile(modules, proposals, directory.path());
    return error_pattern.FindAll(text.err + binary.err).size() + (binary.succeeded() ? 0 : 1);
  }

  // Returns `configured` plus a minimal set, because a proposal also makes modules valid that a file may
  // assert to be invalid. If no set converts the file, returns all proposals, so that the error is not about
  // a flag.
  ProposalNames InferProposals(const ProposalNames& configured) const {
    const size_t initial_error_count = CountErrors(configured);
    if (initial_error_count == 0) return configured;
    ProposalNames proposals = configured;
    // With only `exceptions`, 1.0.40 accepts a typed reference, but encodes it as an untyped one.
    if (std::ranges::contains(supported_, "function-references") && ReadFile(file_).contains("(ref "))
      AppendUnique(proposals, "function-references");
    const size_t required_count = proposals.size();
    for (const std::string& name : supported_) AppendUnique(proposals, name);
    const size_t error_count = CountErrors(proposals);
    if (error_count >= initial_error_count)
      return initial_error_count == kConversionFailedErrorCount ? proposals : configured;
    RemoveUnneededProposals(required_count, proposals.size(), error_count, proposals);
    return proposals;
  }

  // Bisects the index range [begin, end) of `proposals`, and removes those without which there are still at
  // most `max_errors` errors.
  void RemoveUnneededProposals(size_t begin, size_t end, size_t max_errors, ProposalNames& proposals) const {
    ProposalNames reduced = proposals;
    reduced.erase(reduced.begin() + static_cast<ptrdiff_t>(begin),
                  reduced.begin() + static_cast<ptrdiff_t>(end));
    if (CountErrors(reduced) <= max_errors) {
      proposals = std::move(reduced);
    } else if (end - begin > 1) {
      // The second half is first, so that indexes stay valid, and gc is removed before function-references,
      // which it implies.
      RemoveUnneededProposals(std::midpoint(begin, end), end, max_errors, proposals);
      RemoveUnneededProposals(begin, std::midpoint(begin, end), max_errors, proposals);
    }
  }

  fs::path wast2json_;
  fs::path file_;
  std::string help_;
  ProposalNames supported_;
};

}  // namespace

std::expected<Script, Fault> ConvertWast(const fs::path& file, const std::vector<std::string>& proposals,
                                         const fs::path& wast2json, const FormatContext& context) {
  const std::string text = ReadFile(file);
  ValidateEncoding(text, file, {Encoding::kInvalidUtf8});
  const ProposalNames& known_proposals = context.schema.capabilities;
  const auto convert = [&](const fs::path& directory) {
    WriteFile(directory / kResultFileName,
              ToJson(WastConverter(wast2json, file, known_proposals).Convert(proposals, directory)));
  };
  const fs::path directory =
      context.get_generated_directory(Join({"wast with proposals", wast2json, GetFileFingerprint(wast2json),
                                            Join(proposals, " "), Join(known_proposals, " "), text},
                                           "\n"),
                                      convert);
  const Value result = ParseJson(ReadFile(directory / kResultFileName));
  if (!result.Find("error")) {
    return Script{.commands = ReadConvertedCommands(directory),
                  .steps_file = directory / kStepsFileName,
                  .source = file,
                  .proposals = result["proposals"].texts()};
  }
  const Location where{file, static_cast<int>(result["line"].number().value_or(0))};
  if (const auto proposal = FindUnsupportedSyntax(text, where.line)) {
    return std::unexpected(Fault{where, std::format("needs a wast2json that reads {}: line {}: {}", *proposal,
                                                    where.line, result["error"].text())});
  }
  throw Error(where, "wast2json cannot convert this file: " + result["error"].text(),
              "correct the file, or list it in `ignore` under `formats: wasm:` in lockstep.yaml");
}

bool IsEnabledByDefault(const std::string& proposal, std::string_view help) {
  return help.contains("--disable-" + proposal);
}

}  // namespace lockstep::wasm
