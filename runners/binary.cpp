#include "runners/binary.h"

#include <format>

#include "base/io/digest.h"
#include "base/io/files.h"
#include "base/process/process.h"
#include "base/text/text.h"
#include "lockstep/error.h"
#include "model/inexpressible.h"

namespace lockstep {
namespace {

class BinaryInstance : public Instance {
 public:
  explicit BinaryInstance(Binary binary)
      : binary_(std::move(binary)),
        display_placeholders_(
            MakeProgramPlaceholders(binary_.path, binary_.overrides.args, binary_.profile_directory)),
        placeholders_(display_placeholders_),
        command_{.environment = MakeProcessEnvironment(binary_.environment, binary_.overrides)} {
    if (!binary_.call.command.Uses("output")) return;
    output_file_ = output_directory_.emplace().path() / "output";
    placeholders_.Set("output", output_file_.string());
  }

  Outcome Run(const Input& input, Deadline deadline) override {
    const BinaryCall& call = binary_.call;
    const CallValues values{input.fields, placeholders_, binary_.capabilities, input.folder};
    for (const auto& [name, value] : input.fields.map()) {
      if (call.command.Uses(name) && !call.command.UsesWithCapabilities(name, binary_.capabilities) &&
          !call.input.HasPlaceholder(name))
        return MakeInexpressibleOutcome(std::format("needs the field \"{}\"", name));
    }
    try {
      command_.argv = call.command.Expand(values);
      command_.input = ExpandStdinTemplate(call.input, values);
    } catch (const Error& error) {
      return Outcome::Crash(error.what());
    }
    command_.directory = input.folder;
    Outcome outcome = ParseResult(RunProcess(command_, deadline));
    // The output directory is temporary, so the reproduction command omits the arguments that refer to it.
    if (output_directory_)
      command_.argv =
          call.command.Expand({input.fields, display_placeholders_, binary_.capabilities, input.folder});
    outcome.command = FormatShellCommand(command_, binary_.environment, binary_.overrides);
    return outcome;
  }

 private:
  // Reads and deletes the output file, so that a later case cannot pass with this case's result. Returns
  // std::nullopt if the file is missing or exceeds kMaxDocumentBytes.
  std::optional<std::string> TakeOutputFile() const {
    if (!output_directory_ || !IsFile(output_file_)) return std::nullopt;
    std::optional<std::string> content;
    if (fs::file_size(output_file_) <= kMaxDocumentBytes) content = ReadFile(output_file_);
    fs::remove(output_file_);
    return content;
  }

  Outcome ParseResult(ProcessResult result) const {
    if (result.termination != ProcessResult::Termination::kExited)
      return MakeFailureOutcome(result, "the engine");
    const std::string both_streams = TruncateOutput(result.out, result.err);
    std::optional<std::string> out;
    if (result.is_out_complete) out = std::move(result.out);
    std::optional<std::string> err;
    if (result.is_err_complete) err = result.err;
    CallOutput output({std::move(out), std::move(err), TakeOutputFile()});
    Outcome outcome = binary_.call.outcome.ParseOutcome(result.code, output);
    // If there is an output file, stdout only duplicates the result.
    outcome.output = output_directory_ && outcome.is_answer() ? TruncateOutput("", result.err) : both_streams;
    return outcome;
  }

  Binary binary_;
  // Without {output}.
  Value display_placeholders_;
  Value placeholders_;
  Command command_;
  std::optional<TemporaryDirectory> output_directory_;
  fs::path output_file_;
};

}  // namespace

std::string FormatCallWithVariable(const Binary& binary, const Input& input, const std::string& variable) {
  // A token that needs no shell quoting and cannot occur in the input.
  const std::string token = ComputeSha256(ToJson(input.fields));
  const Value placeholders = MakeProgramPlaceholders(token, binary.overrides.args, binary.profile_directory);
  const CallValues values{input.fields, placeholders, binary.capabilities, input.folder};
  const Command command{.argv = binary.call.command.Expand(values),
                        .input = ExpandStdinTemplate(binary.call.input, values)};
  return ReplaceAll(FormatShellCommand(command, binary.environment, binary.overrides), token,
                    std::format("\"${}\"", variable));
}

std::unique_ptr<Instance> StartBinary(Binary binary) {
  return std::make_unique<BinaryInstance>(std::move(binary));
}

}  // namespace lockstep
