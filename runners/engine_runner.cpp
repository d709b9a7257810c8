#include "runners/engine_runner.h"

#include <format>
#include <functional>

#include "base/io/digest.h"
#include "base/io/files.h"
#include "runners/preparation.h"
#include "runners/program_digest.h"
#include "runners/release_checks.h"
#include "runners/self_test/execution.h"
#include "runners/validating_instance.h"

namespace lockstep {
namespace {

// Returns the names and values of the variables in `overrides`, as one flat list.
Value::List ListVariables(const RunnerOverrides& overrides) {
  Value::List variables;
  for (const Environment* environment : {&overrides.environment, &overrides.passed_variables}) {
    for (const auto& [name, value] : *environment) variables.insert(variables.end(), {name, value});
  }
  return variables;
}

}  // namespace

EngineRunner::EngineRunner(std::string name, bool is_head, Setup setup)
    : Runner(std::move(name), is_head), setup_(std::move(setup)) {}

RunnerInfo EngineRunner::Prepare() {
  if (is_prepared_) return info_;
  program_ = setup_.acquire_program();
  info_ = {program_.version, program_.origin, {}, program_.is_immutable, profile().identity.engine};
  probes_ = std::make_unique<Probes>(
      setup_.profile, program_, overrides(), setup_.cache.metadata, setup_.probe_timeout,
      [this](const Input& input, Deadline deadline) { return Start()->Run(input, deadline); });
  if (info_.version.empty() && std::holds_alternative<ProgramFile>(program_.target))
    info_.version = probes_->ProbeVersion();

  launch_ = MakeLaunch(profile().GetInvocation(info_.version));
  if (auto* binary = std::get_if<Binary>(&launch_)) {
    if (IsRelease()) VerifyReportedVersion(probes_->ProbeVersion());
    // A probe's command line can depend on the capabilities found before it.
    probes_->AddCapabilities(info_.version, binary->capabilities);
    info_.capabilities = binary->capabilities;
  } else {
    announced_version_.reset();
    idle_worker_ = StartWorker();
    announced_version_ = idle_worker_->handshake().version;
    if (IsRelease()) VerifyReportedVersion(idle_worker_->handshake().version);
    info_.capabilities = idle_worker_->handshake().capabilities;
    if (info_.version.empty()) info_.version = idle_worker_->handshake().version;
    probes_->AddCapabilities(info_.version, info_.capabilities);
  }
  const bool is_exempt = std::holds_alternative<Library>(program_.target) && !profile().self_tests_libraries;
  if (profile().has_self_test && !is_exempt) RunSelfTest(profile(), MakeSelfTestTarget(), setup_.cache);
  is_prepared_ = true;
  return info_;
}

// A library worker is excluded: lockstep builds it from the verified source of its version.
bool EngineRunner::IsRelease() const {
  return program_.is_immutable && std::holds_alternative<ProgramFile>(program_.target);
}

void EngineRunner::VerifyReportedVersion(const std::string& reported) const {
  if (!HasVersionConflict(profile(), program_.version, reported)) return;
  // Otherwise a corrected release would never be downloaded.
  setup_.cache.programs.Invalidate(GetProgramPath());
  throw PrepareException(
      PrepareError::Cause::kIncompatible,
      Error(std::format("release {} ({}) reports version {}", program_.version, program_.origin, reported),
            "correct the source; if the publisher did not update the number, list it in the profile's "
            "`version.misreported`"));
}

EngineRunner::Launch EngineRunner::MakeLaunch(const Invocation& invocation) const {
  if (const auto* library = std::get_if<Library>(&program_.target))
    return WorkerLaunch{*library, invocation.environment, overrides()};
  if (const auto* worker = std::get_if<WorkerCommand>(&program_.target)) {
    WorkerCommand command = *worker;
    command.argv.append_range(overrides().args);
    return WorkerLaunch{std::move(command), invocation.environment, overrides()};
  }
  const std::string path = GetProgramPath();
  const fs::path& directory = profile().identity.directory;
  if (const auto* call = std::get_if<BinaryCall>(&invocation.call))
    return Binary{path, directory, *call, invocation.environment, overrides()};
  if (const auto* call = std::get_if<WorkerCall>(&invocation.call)) {
    const Value placeholders = MakeProgramPlaceholders(path, overrides().args, directory);
    return WorkerLaunch{WorkerCommand{call->command.Expand({Value(), placeholders, {}})},
                        invocation.environment, overrides()};
  }
  throw Error(
      std::format("the profile of {} does not specify how to run a binary", profile().identity.engine),
      "add `call:` or `worker:` to the profile");
}

SelfTestTarget EngineRunner::MakeSelfTestTarget() {
  const Binary* const program = binary();
  const std::string code_digest =
      program ? GetCachedFileDigest(program->path, setup_.cache.metadata)
              : ComputeWorkerDigest(std::get<WorkerLaunch>(launch_), setup_.cache.metadata);
  // One executable can contain several libraries, which differ only in their runners' names.
  const std::string library_name = std::holds_alternative<Library>(program_.target) ? name() : "";
  return {
      .digest = ToJson(Value::List{code_digest, library_name, info_.version, info_.capabilities,
                                   ListVariables(overrides())}),
      .start_instance =
          [this, program] {
            if (!program) return Start();
            // A binary's `args` apply to the user's cases, and could change the expected results of the
            // self-test.
            Binary without_args = *program;
            without_args.overrides.args.clear();
            return WrapInstance(StartBinary(std::move(without_args)));
          },
      .meets_requirement = [this](const std::string& text) { return MeetsRequirement(*this, info_, text); }};
}

bool EngineRunner::Confirm(const std::string& requirement) {
  return !probes_ || probes_->IsSupported(requirement);
}

std::string EngineRunner::GetProgramPath() const {
  const auto* file = std::get_if<ProgramFile>(&program_.target);
  return file ? file->path : "";
}

std::unique_ptr<Worker> EngineRunner::StartWorker() const {
  auto worker = std::make_unique<Worker>(std::get<WorkerLaunch>(launch_));
  if (announced_version_ && worker->handshake().version != *announced_version_) {
    throw Error(std::format("the worker announced version {}, but now announces {}", *announced_version_,
                            worker->handshake().version));
  }
  return worker;
}

std::unique_ptr<Instance> EngineRunner::Start() {
  if (const Binary* program = binary()) return WrapInstance(StartBinary(*program));
  std::unique_ptr<Worker> worker;
  {
    const std::scoped_lock lock(mutex_);
    worker = std::move(idle_worker_);
  }
  return WrapInstance(worker ? std::move(worker) : StartWorker());
}

std::unique_ptr<Instance> EngineRunner::WrapInstance(std::unique_ptr<Instance> raw) const {
  const Binary* const program = binary();
  return MakeValidatingInstance(std::move(raw), setup_.profile, program ? &program->call : nullptr,
                                info_.version, probe_cache_);
}

// A library worker cannot take a binary's arguments, and a user's own binary may differ from the release
// whose version it reports.
std::shared_ptr<Runner> EngineRunner::StandIn() {
  if (is_worker() || !program_.is_immutable || !setup_.build_worker || !overrides().args.empty())
    return nullptr;
  Setup setup = setup_;
  setup.acquire_program = std::bind_front(setup_.build_worker, info_.version);
  return std::make_shared<EngineRunner>(name(), false, std::move(setup));
}

std::string EngineRunner::Identity() {
  // A script, a user's worker, or a file named by an argument can change without a change of the digest.
  std::string file;
  const auto* worker = std::get_if<WorkerCommand>(&program_.target);
  if (const Binary* program = binary()) {
    file = program->path;
  } else if (worker && worker->argv.size() == 1 && profile().go_worker &&
             (program_.is_immutable || is_head())) {
    file = worker->argv.front();
  }
  if (file.empty() || !profile().volatile_fields || !overrides().args.empty() ||
      !(program_.is_immutable || IsSelfContained(file)))
    return "";
  return ComputeSha256(ToJson(Value::List{GetCachedFileDigest(file, setup_.cache.metadata),
                                          profile().fingerprint, ListVariables(overrides())}));
}

bool EngineRunner::IsRepeatable(const Input& input) { return !volatility_.IsVolatile(input); }

}  // namespace lockstep
