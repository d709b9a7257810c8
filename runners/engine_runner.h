#pragma once

#include <chrono>
#include <functional>
#include <memory>
#include <mutex>
#include <optional>
#include <string>
#include <variant>

#include "lockstep/runner.h"
#include "runners/binary.h"
#include "runners/probe_cache.h"
#include "runners/probes.h"
#include "runners/program.h"
#include "runners/self_test/execution.h"
#include "runners/volatility.h"
#include "runners/worker.h"

namespace lockstep {

/// One version of an engine that a profile describes, run as a binary, a worker or a linked library.
/// After Prepare(), all methods are thread-safe.
class EngineRunner : public Runner {
 public:
  struct Setup {
    std::shared_ptr<const Profile> profile;
    /// Downloads, builds or locates the program. Throws Error if it is unavailable.
    std::function<Program()> acquire_program;
    RunnerOverrides overrides;
    Cache cache;
    std::chrono::milliseconds probe_timeout;
    /// Builds the library worker of `version`, for --warm. Empty if the engine has none.
    std::function<Program(const std::string& version)> build_worker;
  };

  EngineRunner(std::string name, bool is_head, Setup setup);

  /// Acquires the program, probes its version and capabilities, and runs the profile's self-test. Use
  /// PrepareRunner() to get the cause of a failure.
  RunnerInfo Prepare() override;
  bool Confirm(const std::string& requirement) override;
  std::unique_ptr<Instance> Start() override;
  std::shared_ptr<Runner> StandIn() override;
  std::string Identity() override;
  bool IsRepeatable(const Input& input) override;

  const Profile& profile() const { return *setup_.profile; }
  const RunnerOverrides& overrides() const { return setup_.overrides; }

  // The following methods require a call of Prepare().

  /// Null for a worker or a linked library.
  const Binary* binary() const { return std::get_if<Binary>(&launch_); }
  bool is_worker() const { return std::holds_alternative<WorkerLaunch>(launch_); }

  /// Returns the path of the release, build or file, even if the profile runs it as a worker. Returns an
  /// empty string for a worker command or a linked library.
  std::string GetProgramPath() const;

  /// Starts a new worker process. Requires is_worker(). Throws Error if the handshake fails, or announces
  /// another version than the first worker did.
  std::unique_ptr<Worker> StartWorker() const;

  /// Adds the extension and the outcome validation of Start()'s instances to `raw`.
  std::unique_ptr<Instance> WrapInstance(std::unique_ptr<Instance> raw) const;

 private:
  using Launch = std::variant<Binary, WorkerLaunch>;

  Launch MakeLaunch(const Invocation& invocation) const;
  bool IsRelease() const;
  void VerifyReportedVersion(const std::string& reported) const;
  SelfTestTarget MakeSelfTestTarget();

  Setup setup_;
  VolatilityChecker volatility_{*setup_.profile};
  bool is_prepared_ = false;
  Program program_;
  Launch launch_;
  RunnerInfo info_;
  // The version in the first handshake.
  std::optional<std::string> announced_version_;
  std::unique_ptr<Probes> probes_;
  std::shared_ptr<ProbeCache> probe_cache_ = std::make_shared<ProbeCache>();

  std::mutex mutex_;
  // The worker that Prepare() started for its handshake. It becomes the first instance.
  std::unique_ptr<Worker> idle_worker_;
};

}  // namespace lockstep
