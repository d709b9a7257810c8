#include "fetch/go/worker_builder.h"

#include <algorithm>
#include <format>
#include <optional>
#include <ranges>

#include "base/data/version.h"
#include "base/io/digest.h"
#include "base/io/files.h"
#include "base/log/log.h"
#include "base/process/environment.h"
#include "base/process/interrupt.h"
#include "base/text/text.h"
#include "fetch/go/go_mod.h"
#include "fetch/go/go_tool.h"
#include "fetch/go/import_paths.h"
#include "fetch/release_template.h"

namespace lockstep {
namespace {

// Returns a digest that changes with the paths listed in the "inputs" file of the cache entry `entry`. For a
// directory, it covers the source files directly inside.
std::string ComputeInputFingerprint(const fs::path& entry) {
  std::string fingerprints;
  for (const std::string& input : Split(ReadFile(entry / "inputs"), '\n')) {
    if (!IsDirectory(input)) fingerprints += input + GetFileFingerprint(input);
    for (const fs::path& file : ListDirectory(input)) {
      if (IsOneOf(file.extension().native(), {".go", ".s", ".h", ".syso"}))
        fingerprints += file.native() + GetFileFingerprint(file);
    }
  }
  return ComputeSha256(fingerprints);
}

// Returns `stable` if it can be determined and is newer than `version`.
std::optional<std::string> FindNewerStable(const std::string& version,
                                           const GoWorkerBuilder::StableVersionGetter& get_stable_version) {
  try {
    if (std::string stable = get_stable_version(); Version::Parse(stable) > Version::Parse(version))
      return stable;
  } catch (const Error& error) {
    ThrowIfInterrupted();
    log::Debug("cannot compare head with stable: {}", error.what());
  }
  return std::nullopt;
}

}  // namespace

GoWorkerBuilder::SourceSelection GoWorkerBuilder::SelectDefault(
    const fs::path& project_directory, const StableVersionGetter& get_stable_version) const {
  if (const auto dependency =
          FindGoDependency(project_directory, recipe_.module.paths(), GetEnv("GOWORK").value_or(""))) {
    return {dependency->tree, "selected by " + FormatDisplayPath(dependency->selected_by)};
  }
  std::string reason = "pinned by lockstep.lock";
  const auto resolve_version = [&]() -> std::vector<std::string> {
    const SourceSelection upstream = SelectUpstream(get_stable_version);
    reason = upstream.reason;
    return {upstream.tree.version};
  };
  const GoTree tree = MakeVersionTree(pins_->GetOrResolveVersions("head", resolve_version).front());
  return {tree, reason, true};
}

GoWorkerBuilder::SourceSelection GoWorkerBuilder::SelectUpstream(
    const StableVersionGetter& get_stable_version) const {
  try {
    const GoTree tree = MakeVersionTree(ResolveRef(recipe_.branch));
    // Under a former module path, a proxy can still serve the branch as it was before the rename.
    const bool may_be_stale = tree.module != recipe_.module.paths().front();
    if (may_be_stale && FindNewerStable(tree.version, get_stable_version))
      throw Error(std::format("the module proxy returned {}, which is older than stable", tree.version));
    return {tree, "upstream's " + recipe_.branch, true};
  } catch (const Error& error) {
    ThrowIfInterrupted();
    if (recipe_.fallback.empty()) throw;
    const std::optional<std::string> stable = FindNewerStable(recipe_.fallback, get_stable_version);
    const GoTree tree = MakeVersionTree(stable.value_or(recipe_.fallback));
    log::Warning("head falls back to {} ({}), because upstream's {} cannot be resolved: {}", tree.version,
                 stable ? "stable" : "the profile's `fallback`", recipe_.branch,
                 error.faults().front().message);
    return {tree, "fallback for upstream's " + recipe_.branch, true};
  }
}

GoWorkerBuilder::SourceSelection GoWorkerBuilder::SelectRef(const std::string& ref) const {
  if (const auto version = Version::Parse(ref); version && version->precision() == 3)
    return {MakeVersionTree(ref)};
  const auto resolve_version = [&]() -> std::vector<std::string> { return {ResolveRef(ref)}; };
  return {MakeVersionTree(pins_->GetOrResolveVersions("head@" + ref, resolve_version).front()), "at " + ref,
          true};
}

GoWorkerBuilder::SourceSelection GoWorkerBuilder::SelectCheckout(const fs::path& directory) const {
  GoTree tree{.module = recipe_.module.paths().front(), .directory = directory};
  // A go.work file in the checkout itself is part of its source.
  if (const fs::path go_work = directory / "go.work";
      IsFile(go_work) && GetEnv("GOWORK") != "off" &&
      std::ranges::contains(ReadGoModFile(go_work).used_directories, directory)) {
    tree.workspace = go_work;
  }
  return {tree};
}

GoWorker GoWorkerBuilder::Build(const SourceSelection& selection) const {
  const GoTree& tree = selection.tree;
  const bool is_fork = !std::ranges::contains(recipe_.module.paths(), tree.module);
  // A fork has its own version numbers, and a pseudo-version only gives a lower bound.
  if (recipe_.versions && !is_fork && tree.IsTagged() && !IsInRange(*recipe_.versions, tree.version)) {
    throw Error(std::format("the {} worker does not support {}: the profile's `head.versions` is \"{}\"",
                            identity_.engine, tree.version, recipe_.versions->text()),
                std::format("use the release binary: --runner {}", tree.version));
  }
  std::vector<std::string> origin = {is_fork ? "library of " + tree.module : "library"};
  if (!tree.directory.empty()) origin.emplace_back("from a checkout");
  AppendUnique(origin, selection.reason);
  if (tree.directory.empty()) return {BuildVersion(tree), tree.version, Join(origin, ", ")};
  return {BuildCheckout(tree), FormatDisplayPath(tree.directory), Join(origin, ", ")};
}

GoTree GoWorkerBuilder::MakeVersionTree(const std::string& version) const {
  const std::string tag = version.starts_with('v') ? version : "v" + version;
  return {.module = recipe_.module.GetPath(tag), .version = tag};
}

// A failure to resolve the default branch is cached too, so that not every run waits for it.
std::string GoWorkerBuilder::ResolveRef(const std::string& ref) const {
  const auto query_proxy = [&]() -> Value {
    try {
      return Value::Map{{"version", go::ResolveRef(recipe_.module.paths(), ref)}};
    } catch (const Error& error) {
      if (GetInterruptSignal() != 0 || ref != recipe_.branch || !FindTool("go")) throw;
      return Value::Map{{"error", error.faults().front().message}};
    }
  };
  const std::string query = recipe_.module.paths().front() + "@" + ref;
  const Value result =
      options_.GetCachedOrQuery("version of " + query, query, GetEnv("GOPROXY").value_or(""), query_proxy);
  if (!result["error"].is_null()) throw Error(result["error"].text());
  return result["version"].text();
}

// Writes the worker's source files for `tree.directory` and returns the paths of those to compile.
std::vector<std::string> GoWorkerBuilder::WriteSources(const GoTree& tree,
                                                       const fs::path& output_directory) const {
  const GoModFile go_mod = ReadGoModFile(tree.directory / "go.mod");
  const auto write_source = [&](const std::string& name, const std::string& source) {
    WriteFile(output_directory / name, RewriteImportPaths(source, recipe_.module.paths(), go_mod));
    return (output_directory / name).string();
  };
  std::vector<std::string> files = {write_source("worker.go", recipe_.source)};
  for (const auto& [index, source] : std::views::enumerate(recipe_.optional_sources)) {
    const std::string file = write_source(std::format("optional{}.go", index + 1), source);
    try {
      go::ListLocalInputs(tree, {file}, options_.offline);  // Throws if an import cannot be resolved.
      files.push_back(file);
    } catch (const Error& error) {
      ThrowIfInterrupted();
      log::Debug("omitting item {} of `head.optional-sources`: {}", index + 1, error.what());
    }
  }
  return files;
}

std::string GoWorkerBuilder::ConcatenateSources() const {
  return recipe_.source + Join(recipe_.optional_sources, "");
}

fs::path GoWorkerBuilder::BuildVersion(const GoTree& tree) const {
  const std::string description = std::format("the {} {} library", identity_.engine, tree.version);
  // Embed only a tagged version: the engine would treat an embedded pseudo-version as the release before that
  // commit.
  const std::string linker_flags = tree.IsTagged()
                                       ? recipe_.linker_flags.Fill(MakeReleasePlaceholders(
                                             identity_, tree.version.substr(1), GetHostPlatform()))
                                       : "";
  const FetchRequest request{.expected_digest =
                                 GetHostDigest(pins_->GetDigests(tree.version)[Pins::kLibrary])};
  const auto is_valid = [&](const InstalledProgram& cached) { return request.MatchesDigest(cached.digest); };
  const auto build_worker = [&](const fs::path& entry) {
    options_.RequireNetwork(description);
    const log::ProgressScope progress("building " + description);
    const go::Module module = go::Download(tree, recipe_.module.paths());
    request.VerifyDigest(tree.module + "@" + tree.version, module.sum);
    const GoTree downloaded{.directory = module.directory, .is_downloaded = true};
    go::Build(downloaded, WriteSources(downloaded, entry), entry / "worker", linker_flags);
    return InstalledProgram{entry / "worker", module.sum, "library worker"};
  };
  const InstalledProgram worker = options_.cache.programs.GetOrInstall(
      {identity_.engine, tree.version, tree.module + ConcatenateSources() + linker_flags}, is_valid,
      build_worker);
  pins_->Record(tree.version, Pins::kLibrary, {{kEveryPlatform, worker.digest}});
  return worker.program;
}

fs::path GoWorkerBuilder::BuildCheckout(const GoTree& tree) const {
  const fs::path go_mod = tree.directory / "go.mod";
  if (!IsFile(go_mod) || !std::ranges::contains(recipe_.module.paths(), ReadGoModFile(go_mod).module)) {
    throw Error(std::format("{} is not a checkout of {}", FormatDisplayPath(tree.directory),
                            Join(recipe_.module.paths(), " or ")),
                "specify the directory that contains the module's go.mod");
  }
  const auto is_valid = [](const InstalledProgram& cached) {
    return cached.digest == ComputeInputFingerprint(cached.program.parent_path());
  };
  const auto build_worker = [&](const fs::path& entry) {
    const log::ProgressScope progress(
        std::format("building the {} library in {}", identity_.engine, FormatDisplayPath(tree.directory)));
    const std::vector<std::string> sources = WriteSources(tree, entry);
    WriteFile(entry / "inputs", Join(go::ListLocalInputs(tree, sources, options_.offline), "\n"));
    // Computed before the build, so that an edit during the build triggers a rebuild.
    const std::string fingerprint = ComputeInputFingerprint(entry);
    go::Build(tree, sources, entry / "worker");
    return InstalledProgram{entry / "worker", fingerprint, "library worker from " + tree.directory.string()};
  };
  const ProgramCache::Key key{identity_.engine, "checkout",
                              tree.directory.native() + tree.workspace.native() + ConcatenateSources()};
  return options_.cache.programs.GetOrInstall(key, is_valid, build_worker).program;
}

}  // namespace lockstep
