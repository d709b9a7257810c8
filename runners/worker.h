#pragma once

#include <variant>

#include "base/process/process.h"
#include "lockstep/runner.h"
#include "runners/program.h"
#include "runners/protocol.h"

namespace lockstep {

/// The parameters of a worker process.
struct WorkerLaunch {
  /// A command to execute, or a linked library to serve from a forked process.
  std::variant<WorkerCommand, Library> target;
  /// The variables that the profile sets.
  Environment environment;
  RunnerOverrides overrides;
};

/// A long-lived process that implements the worker protocol. At most one request is in flight, so a crash is
/// attributed to exactly one case.
class Worker : public Instance {
 public:
  /// Starts the process and waits for its handshake. Throws Error if the handshake is missing or malformed.
  explicit Worker(WorkerLaunch launch);
  ~Worker() override;

  const RunnerInfo& handshake() const { return handshake_.info; }

  Outcome Run(const Input& input, Deadline deadline) override;
  Outcome Finish(Deadline deadline) override;

  /// Closes the worker's stdin and waits until `deadline` for it to exit.
  ProcessResult Stop(Deadline deadline);

 private:
  Outcome SendRequest(const std::string& request, Deadline deadline);

  WorkerLaunch launch_;
  Command command_;
  Process process_;
  protocol::Handshake handshake_;
  // Not 0 or 1, so that a worker that numbers its replies instead of echoing the id fails on the first one.
  int64_t last_id_ = 100;
  bool needs_graceful_stop_ = true;
};

}  // namespace lockstep
