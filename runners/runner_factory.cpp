#include "runners/runner_factory.h"

#include <unistd.h>

#include <format>

#include "base/data/version.h"
#include "base/io/files.h"
#include "base/log/log.h"
#include "base/text/text.h"
#include "runners/library_host.h"
#include "runners/preparation.h"
#include "runners/release_checks.h"

namespace lockstep {
namespace {

using SpecKind = ParsedRunnerSpec::Kind;

Program MakeFileProgram(const fs::path& file, std::string origin) {
  const std::string display_path = FormatDisplayPath(file);
  if (!IsFile(file))
    throw Error(std::format("there is no file {}", display_path), "correct the runner's path");
  if (access(file.c_str(), X_OK) != 0)
    throw Error(std::format("{} is not executable", display_path), "chmod +x " + QuoteArgument(display_path));
  return {.target = ProgramFile{file}, .origin = std::move(origin)};
}

Program MakeLibraryProgram(const Library& library) {
  return {.target = library, .version = library.version, .origin = "linked library"};
}

// Calls `build`, and reports its failure as that of the user's own checkout.
Program BuildCheckout(const std::function<Program()>& build) {
  try {
    return build();
  } catch (const Error& error) {
    throw PrepareException(PrepareError::Cause::kCheckoutBuildFailure, error);
  }
}

// Returns `spec` with the spec string `absolute_text` and absolute paths in its other fields.
RunnerSpec MakeAbsoluteSpec(RunnerSpec spec, const std::string& absolute_text, const Profile& profile) {
  spec.spec = absolute_text;
  if (!spec.engine.empty() && !profile.file.empty()) spec.engine = profile.file;
  const fs::path base_directory = GetBaseDirectory(spec);
  for (std::string& argument : spec.worker) {
    if (IsFile(base_directory / argument)) argument = ResolvePath(base_directory, argument);
  }
  return spec;
}

}  // namespace

bool HasHead(const Profile& profile) {
  return profile.go_worker || profile.head_build || FindRegisteredLibrary(profile.identity.engine);
}

ParsedRunnerSpec ParseRunnerSpec(const Profile& profile, const RunnerSpec& source) {
  ParsedRunnerSpec spec = ParsedRunnerSpec::Parse(source, profile.identity.tag_prefix);
  const std::string& engine = profile.identity.engine;
  if (spec.kind == SpecKind::kHead && !HasHead(profile)) {
    throw Error(
        std::format("{} has no head runner", engine),
        "link its library into a test program and call RegisterLibrary, or add `head:` to its profile");
  }
  if (spec.kind == SpecKind::kHead && FindRegisteredLibrary(engine) && !source.args.empty())
    throw Error("a linked library takes no arguments", "remove `args`");
  if (spec.kind == SpecKind::kHeadAtCheckout && !profile.go_worker && !profile.head_build) {
    throw Error(std::format("the profile of {} does not specify how to build a checkout", engine),
                "add `head:` to the profile, or use the path of a binary");
  }
  if (spec.kind == SpecKind::kHeadAtRef && !profile.go_worker) {
    throw Error(std::format("{} cannot be built from the ref \"{}\"", engine, spec.target),
                "check out the ref and use head@./DIRECTORY");
  }
  return spec;
}

RunnerFactory::RunnerFactory(std::shared_ptr<const Profile> profile, Settings settings)
    : profile_(std::move(profile)),
      settings_(std::move(settings)),
      catalog_(profile_->identity, profile_->sources, settings_.fetch, settings_.pins) {}

std::vector<std::shared_ptr<EngineRunner>> RunnerFactory::MakeRunners(const ParsedRunnerSpec& spec) {
  const auto self = shared_from_this();
  if (!spec.is_version_set())
    return {MakeRunner(spec, spec.GetRunnerName(), [self, spec] { return self->AcquireProgram(spec); })};
  std::vector<std::string> versions;
  try {
    versions = ResolveVersions(spec);
  } catch (const Error& error) {
    return {MakeRunner(spec, spec.GetRunnerName(), [error]() -> Program { throw Error(error); })};
  }
  std::vector<std::shared_ptr<EngineRunner>> runners;
  runners.reserve(versions.size());
  for (const std::string& version : versions) {
    runners.push_back(MakeRunner(spec, FormatSetMemberName(spec, version, versions.size()),
                                 [self, spec, version] { return self->InstallRelease(spec, version); }));
  }
  return runners;
}

std::shared_ptr<EngineRunner> RunnerFactory::MakeRunner(const ParsedRunnerSpec& spec, const std::string& name,
                                                        std::function<Program()> acquire_program) {
  EngineRunner::Setup setup{profile_, std::move(acquire_program), MakeOverrides(spec), settings_.fetch.cache,
                            settings_.probe_timeout};
  if (profile_->go_worker) {
    setup.build_worker = [self = shared_from_this()](const std::string& version) {
      return self->BuildWorker(self->MakeWorkerBuilder().SelectRef(version));
    };
  }
  return std::make_shared<EngineRunner>(name, spec.is_head() || name == "head", std::move(setup));
}

RunnerOverrides RunnerFactory::MakeOverrides(const ParsedRunnerSpec& spec) const {
  return {spec.source.env, spec.source.args, settings_.passed_variables};
}

fs::path RunnerFactory::LocateBinary(const ParsedRunnerSpec& spec) {
  const Program program = AcquireProgram(spec);
  if (const auto* file = std::get_if<ProgramFile>(&program.target)) return file->path;
  throw Error(spec.source.where, std::format("\"{}\" is not a binary", spec.text), "use a version or a path");
}

std::string RunnerFactory::FormatSetMemberName(const ParsedRunnerSpec& spec, const std::string& version,
                                               size_t set_size) const {
  if (spec.name.empty()) return catalog_.FormatLabel(version);
  return set_size == 1 ? spec.name : std::format("{}-{}", spec.name, catalog_.FormatLabel(version));
}

std::vector<RunnerFactory::ResolvedRunner> RunnerFactory::Resolve(const ParsedRunnerSpec& spec) {
  std::vector<ResolvedRunner> resolved;
  const auto add_runner = [&](const std::string& name, ResolvedRunner runner,
                              const std::string& absolute_text) {
    runner.name = name;
    runner.absolute_spec = MakeAbsoluteSpec(spec.source, absolute_text, *profile_);
    resolved.push_back(std::move(runner));
  };
  const std::string name = spec.GetRunnerName();
  if (spec.kind == SpecKind::kWorker || spec.kind == SpecKind::kLibrary) {
    add_runner(name, {}, "");
  } else if (spec.kind == SpecKind::kBinary || spec.kind == SpecKind::kHeadAtCheckout) {
    const std::string prefix = spec.is_head() ? "head@" : "";
    const bool is_absolute = spec.text.contains("@/") || spec.text.starts_with('/');
    const std::string relative_path = "./" / fs::path(spec.target).lexically_proximate(fs::current_path());
    add_runner(name,
               {.spec = prefix + (is_absolute ? spec.target : relative_path),
                .checkout = spec.is_head() ? spec.target : ""},
               prefix + spec.target);
  } else if (spec.is_head()) {
    const ResolvedRunner head = ResolveHead(spec);
    add_runner(name, head, "head@" + (head.checkout.empty() ? head.version : head.checkout.native()));
  } else {
    const std::vector<std::string> versions = ResolveVersions(spec);
    for (const std::string& version : versions) {
      const std::string label = catalog_.FormatLabel(version);
      add_runner(spec.is_version_set() ? FormatSetMemberName(spec, version, versions.size()) : name,
                 {.spec = label, .version = label, .ref = profile_->identity.tag_prefix + version}, label);
    }
  }
  return resolved;
}

RunnerFactory::ResolvedRunner RunnerFactory::ResolveHead(const ParsedRunnerSpec& spec) {
  if (!profile_->go_worker)
    return {.spec = spec.text, .checkout = profile_->head_build ? settings_.root : ""};
  const GoWorkerBuilder::SourceSelection source = SelectHeadSource(spec);
  return {.spec = source.is_floating ? "head@" + source.tree.version : spec.text,
          .version = source.tree.version,
          .ref = source.tree.GetGitRef(),
          .checkout = source.tree.directory};
}

std::vector<std::string> RunnerFactory::ResolveVersions(const ParsedRunnerSpec& spec) {
  if (spec.kind == SpecKind::kVersion) return {spec.target};
  std::vector<std::string> versions = settings_.pins->GetOrResolveVersions(spec.text, [&] {
    // A range can use a partial version list. The other specs select the newest releases, and need the
    // complete list.
    std::vector<std::string> labels = spec.SelectVersions(
        spec.kind == SpecKind::kRange ? catalog_.ListReachableVersions() : catalog_.ListVersions());
    for (std::string& label : labels) label = catalog_.FormatLabel(label);
    return labels;
  });
  for (std::string& version : versions) version = StripVersionPrefix(version);
  return versions;
}

Program RunnerFactory::AcquireProgram(const ParsedRunnerSpec& spec) {
  const RunnerSpec& source = spec.source;
  if (source.library) return MakeLibraryProgram(*source.library);
  if (spec.kind == SpecKind::kWorker) {
    return {.target = WorkerCommand{source.worker, GetBaseDirectory(source)},
            .origin = "worker " + QuoteCommand(source.worker)};
  }
  if (spec.kind == SpecKind::kBinary) return MakeFileProgram(spec.target, FormatDisplayPath(spec.target));
  return spec.is_head() ? AcquireHead(spec) : InstallRelease(spec, ResolveVersions(spec).front());
}

Program RunnerFactory::InstallRelease(const ParsedRunnerSpec& spec, const std::string& version) {
  const InstalledProgram installed = catalog_.Install(version, [&](const fs::path& program) {
    VerifyProgramStarts(*profile_, program, version, MakeOverrides(spec), settings_.fetch.cache.metadata,
                        settings_.probe_timeout);
  });
  return {.target = ProgramFile{installed.program},
          .version = catalog_.FormatLabel(version),
          .origin = installed.origin,
          .is_immutable = true};
}

Program RunnerFactory::AcquireHead(const ParsedRunnerSpec& spec) {
  const std::string& engine = profile_->identity.engine;
  if (const auto library = FindRegisteredLibrary(engine); library && spec.kind == SpecKind::kHead)
    return MakeLibraryProgram(*library);
  if (const auto& build = profile_->head_build) {
    // The build always runs, since only the engine's build tool can determine what is out of date.
    const fs::path checkout = spec.kind == SpecKind::kHead ? settings_.root : fs::path(spec.target);
    const std::string display_path = FormatDisplayPath(checkout);
    if (!IsDirectory(checkout)) throw Error(std::format("there is no directory {}", display_path));
    const log::ProgressScope progress(std::format("building {} in {}", engine, display_path));
    return BuildCheckout([&] {
      build->steps.WithDirectory(checkout).Run({}, std::chrono::hours(1));
      return MakeFileProgram(checkout / build->path, "built in " + display_path);
    });
  }
  const GoWorkerBuilder::SourceSelection source = SelectHeadSource(spec);
  return source.tree.directory.empty() ? BuildWorker(source)
                                       : BuildCheckout([&] { return BuildWorker(source); });
}

GoWorkerBuilder RunnerFactory::MakeWorkerBuilder() const {
  return {profile_->identity, profile_->go_worker.value_or(GoWorkerRecipe{}), settings_.fetch,
          settings_.pins};
}

GoWorkerBuilder::SourceSelection RunnerFactory::SelectHeadSource(const ParsedRunnerSpec& spec) {
  const GoWorkerBuilder builder = MakeWorkerBuilder();
  if (spec.kind == SpecKind::kHeadAtRef) return builder.SelectRef(spec.target);
  if (spec.kind == SpecKind::kHeadAtCheckout) return builder.SelectCheckout(spec.target);
  return builder.SelectDefault(settings_.suite_directory, [this] {
    if (const auto pinned = settings_.pins->FindVersions("stable"); pinned && !pinned->empty())
      return pinned->front();
    return ParseRunnerSpec(*profile_, "stable").SelectVersions(catalog_.ListVersions()).front();
  });
}

Program RunnerFactory::BuildWorker(const GoWorkerBuilder::SourceSelection& source) const {
  const GoWorker worker = MakeWorkerBuilder().Build(source);
  return {.target = WorkerCommand{.argv = {worker.program}},
          .version = worker.version,
          .origin = worker.origin,
          .is_immutable = source.tree.directory.empty()};
}

}  // namespace lockstep
