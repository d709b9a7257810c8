#include "fetch/go/go_tool.h"

#include <algorithm>
#include <format>
#include <functional>
#include <mutex>

#include "base/data/json.h"
#include "base/io/files.h"
#include "base/process/interrupt.h"
#include "base/process/process.h"
#include "base/text/redactor.h"
#include "base/text/regex.h"
#include "base/text/text.h"
#include "fetch/go/go_mod.h"
#include "fetch/source.h"

namespace lockstep::go {
namespace {

using namespace std::chrono_literals;

Command MakeGoCommand(std::vector<std::string> arguments, const GoTree& tree) {
  const auto program = FindTool("go");
  if (!program) throw Error("Go is not installed", "install Go, or add its directory to PATH");
  // The zip file of a module for Go < 1.24 has vendor/modules.txt without the vendored packages.
  if (tree.is_downloaded) arguments.insert(arguments.begin() + 1, "-mod=readonly");
  arguments.insert(arguments.begin(), *program);
  Command command{
      .argv = std::move(arguments), .environment = MakeToolEnvironment(), .directory = tree.directory};
  // Otherwise a go.work file in a parent directory could substitute another tree.
  command.environment["GOWORK"] = tree.workspace.empty() ? "off" : tree.workspace.string();
  // Require no C compiler, never prompt for a password, and always build for the host platform.
  command.environment["CGO_ENABLED"] = "0";
  command.environment["GIT_TERMINAL_PROMPT"] = "0";
  command.environment.erase("GOOS");
  command.environment.erase("GOARCH");
  return command;
}

// Go verifies each module against go.sum or its checksum database, and reports "checksum mismatch".
[[noreturn]] void ThrowGoError(const Error& error) {
  if (std::string_view(error.what()).contains("checksum mismatch")) throw DigestMismatchError(error.faults());
  throw Error(error);
}

// Runs a command that prints JSON about a module, outside the user's modules and workspace.
Value QueryModule(const std::vector<std::string>& arguments, std::chrono::seconds timeout) {
  const TemporaryDirectory empty_directory;
  Command command = MakeGoCommand(arguments, {.directory = empty_directory.path()});
  command.environment["GOFLAGS"] += " -mod=mod";
  const ProcessResult result = RunProcess(command, timeout);
  ThrowIfInterrupted();
  Value info = TryParseJson(result.out).value_or(Value());
  if (result.succeeded() && info.As<Value::Map>()) return info;
  const std::string& message = info["Error"].text().empty() ? result.err : info["Error"].text();
  ThrowGoError(Error(std::format("`go {}` {}: {}", QuoteCommand(arguments), result.FormatTermination(),
                                 TruncateMiddle(Trim(RedactUrlCredentials(message)), 600))));
}

// Returns whether `error` is a proxy's statement that a module does not exist, as opposed to a server error.
bool IsModuleAbsent(const Error& error) {
  static const Regex absent(R"(/@v/list: (?:404|410|no such file)|: no matching versions)");
  return absent.Matches(error.what());
}

// Returns the result of `query` for the first of `module_paths` for which it does not throw Error. If there
// is none, throws one Error with all the messages.
template <typename Query>
std::invoke_result_t<Query, std::string> QueryFirstPath(const std::vector<std::string>& module_paths,
                                                        const Query& query) {
  std::vector<std::string> messages;
  std::string fix;
  for (const std::string& module : module_paths) {
    try {
      return query(module);
    } catch (const DigestMismatchError&) {
      throw;
    } catch (const Error& error) {
      ThrowIfInterrupted();
      AppendUnique(messages, error.faults().front().message);
      if (fix.empty()) fix = error.faults().front().fix;
    }
  }
  throw Error(Join(messages, "; "), fix);
}

}  // namespace

std::vector<std::string> ListVersions(const std::vector<std::string>& module_paths) {
  std::vector<std::string> versions;
  std::vector<Error> errors;
  for (const std::string& module : module_paths) {
    try {
      versions.append_range(
          QueryModule({"list", "-m", "-json", "-versions", module}, 15s)["Versions"].texts());
    } catch (const Error& error) {
      ThrowIfInterrupted();
      errors.push_back(error);
    }
  }
  if (versions.empty() && !errors.empty()) throw Error(errors.front());
  if (const auto server_error = std::ranges::find_if_not(errors, IsModuleAbsent);
      server_error != errors.end())
    throw PartialListError(*server_error, versions);
  return versions;
}

std::string ResolveRef(const std::vector<std::string>& module_paths, const std::string& ref) {
  return QueryFirstPath(module_paths, [&](const std::string& module) {
    return std::string(QueryModule({"list", "-m", "-json", module + "@" + ref}, 60s)["Version"].text());
  });
}

Module Download(const std::string& module, const std::string& version) {
  const Value info = QueryModule({"mod", "download", "-json", module + "@" + version}, 10min);
  // Go resolves "v1.3" to the newest v1.3.x.
  if (info["Version"].text() != version) {
    throw Error(std::format("{} has no version {}", module, version),
                std::format("did you mean {}?", info["Version"].text()));
  }
  return {info["Dir"].text(), info["Sum"].text()};
}

Module Download(const GoTree& tree, const std::vector<std::string>& module_paths) {
  std::vector<std::string> candidates = module_paths;
  const auto preferred = std::ranges::find(candidates, tree.module);
  if (tree.IsTagged() || candidates.size() == 1 || preferred == candidates.end())
    return Download(tree.module, tree.version);
  std::ranges::rotate(candidates, preferred);
  return QueryFirstPath(candidates, [&](const std::string& module) {
    // A proxy serves a commit under both paths, with different checksums. Accepting only the declared path
    // makes the checksum in a lock file reproducible.
    Module downloaded = Download(module, tree.version);
    if (const std::string declared = ReadGoModFile(downloaded.directory / "go.mod").module;
        declared != module)
      throw Error(std::format("{}@{} declares its path as {}", module, tree.version, declared));
    return downloaded;
  });
}

void Build(const GoTree& tree, const std::vector<std::string>& targets, const fs::path& output,
           const std::string& linker_flags) {
  // Builds are serialized: one build uses every core, and the next reuses most of its compiled packages.
  static std::mutex build_mutex;
  const std::scoped_lock lock(build_mutex);
  // Inside the cache entry, so that the temporary files of a killed build are pruned with it.
  const TemporaryDirectory work_directory(output.parent_path());
  // "-s -w" omits debug information, which halves the link time.
  Command command = MakeGoCommand(
      {"build", "-trimpath", "-buildvcs=false", "-ldflags=-s -w " + linker_flags, "-o", output}, tree);
  command.argv.append_range(targets);
  command.environment["GOTMPDIR"] = work_directory.path();
  try {
    RunTool(command, 1h);
  } catch (const Error& error) {
    ThrowGoError(error);
  }
}

std::vector<std::string> ListLocalInputs(const GoTree& tree, const std::vector<std::string>& targets,
                                         bool offline) {
  constexpr const char* kListFormat =
      R"({{$dir := .Dir}}{{if and .Module (or .Module.Main .Module.Replace)}}{{.Dir}}
{{.Module.GoMod}}
{{range .EmbedFiles}}{{$dir}}/{{.}}
{{end}}{{end}})";
  Command command = MakeGoCommand({"list", "-buildvcs=false", "-deps", "-f", kListFormat}, tree);
  command.argv.append_range(targets);
  if (offline) command.environment["GOPROXY"] = "off";
  std::vector<std::string> inputs = Split(RunTool(command, 1h), '\n');
  for (const char* name : {"go.mod", "go.sum", "vendor/modules.txt"}) inputs.push_back(tree.directory / name);
  if (!tree.workspace.empty()) {
    inputs.insert(inputs.end(), {tree.workspace, tree.workspace.parent_path() / "vendor/modules.txt"});
    // Every workspace module affects version selection, even if none of its packages is imported.
    for (const fs::path& directory : ReadGoModFile(tree.workspace).used_directories)
      inputs.push_back(directory / "go.mod");
  }
  std::erase(inputs, "");
  std::ranges::sort(inputs);
  inputs.erase(std::ranges::unique(inputs).begin(), inputs.end());
  return inputs;
}

}  // namespace lockstep::go
