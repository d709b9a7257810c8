#pragma once

#include <chrono>
#include <memory>
#include <string>
#include <vector>

#include "lockstep/input.h"
#include "lockstep/outcome.h"

namespace lockstep {

using Deadline = std::chrono::steady_clock::time_point;

/// One running instance of an engine. Calls on an instance are serialized, but may come from different
/// threads.
class Instance {
 public:
  virtual ~Instance() = default;

  /// Runs `input` and returns the outcome. Must return by `deadline`, because lockstep cannot stop a thread.
  /// An exception is reported as a crash. lockstep destroys the instance after a crash or a timeout.
  virtual Outcome Run(const Input& input, Deadline deadline) = 0;

  /// Signals the end of input and returns how the instance terminated: kValues with no values for a clean
  /// exit. lockstep then destroys the instance. Called only through Conversation::Finish.
  virtual Outcome Finish(Deadline /*deadline*/) { return Outcome::Unsupported("needs a worker"); }
};

/// The properties of a runner, as determined by Runner::Prepare.
struct RunnerInfo {
  /// If this is not a version number, the runner is ordered after every release.
  std::string version;
  /// A human-readable description of where the runner was obtained.
  std::string origin;
  /// "name@v2" also satisfies the requirements "name@v1" and "name". "prefix:*" satisfies each requirement
  /// with that prefix for which Runner::Confirm returns true.
  std::vector<std::string> capabilities;
  /// Whether the runner is immutable, like a release, so that `lockstep watch` can reuse its instances across
  /// runs.
  bool is_fixed = false;
  /// The name of the runner's engine. Empty means the engine of the suite.
  std::string engine;
};

/// One version of one engine, and a factory for its instances. Derive from this class to implement a custom
/// runner. Its instances run on threads of the test program; use <lockstep/library.h> for code that may crash
/// or hang.
class Runner {
 public:
  /// The head runner is the version under development, and is named "head" by default. A case whose
  /// capabilities no runner has is an error on it, not a skip.
  explicit Runner(std::string name) : name_(std::move(name)), is_head_(name_ == "head") {}
  Runner(std::string name, bool is_head) : name_(std::move(name)), is_head_(is_head) {}
  virtual ~Runner() = default;

  const std::string& name() const { return name_; }
  bool is_head() const { return is_head_; }

  /// Performs slow initialization, such as a download, and returns the runner's properties. Called before the
  /// other virtual methods in a run. If it throws, the runner is reported as missing.
  virtual RunnerInfo Prepare() { return {}; }

  /// Returns whether the runner meets `requirement`, which matches only a wildcard capability. Called once
  /// for each distinct requirement, possibly concurrently.
  virtual bool Confirm(const std::string& /*requirement*/) { return true; }

  /// Returns a new instance, which the caller owns. Called concurrently, so it must be thread-safe.
  virtual std::unique_ptr<Instance> Start() = 0;

  /// Returns the warm runner for --warm: a faster substitute with the same version, or nullptr if there is
  /// none. A case that fails or differs on the warm runner is rerun on this one.
  virtual std::shared_ptr<Runner> StandIn() { return nullptr; }

  /// Returns the runner's part of the outcome cache key for --reuse. It must change whenever the engine or
  /// its invocation does. An empty string disables caching.
  virtual std::string Identity() { return ""; }

  /// Returns whether the outcome of `input` may be cached: that is, whether it depends only on Identity(),
  /// `input` and the contents of `input.files`.
  virtual bool IsRepeatable(const Input& /*input*/) { return false; }

 private:
  std::string name_;
  bool is_head_;
};

}  // namespace lockstep
