#include "runners/worker.h"

#include <algorithm>
#include <format>

#include "base/log/log.h"
#include "base/process/deadline.h"
#include "lockstep/error.h"
#include "runners/library_host.h"
#include "runners/protocol.h"

namespace lockstep {
namespace {

using namespace std::chrono_literals;
using Clock = std::chrono::steady_clock;

constexpr std::chrono::seconds kHandshakeTimeout{30};

// The argv is empty for a linked library.
Command MakeWorkerCommand(const WorkerLaunch& launch) {
  Command command{.environment = MakeProcessEnvironment(launch.environment, launch.overrides)};
  if (const auto* worker = std::get_if<WorkerCommand>(&launch.target)) {
    command.argv = worker->argv;
    command.directory = worker->directory;
  }
  return command;
}

ChildHandle StartWorkerProcess(const WorkerLaunch& launch, const Command& command) {
  if (const auto* library = std::get_if<Library>(&launch.target))
    return Fork([&] { ServeLibrary(*library, command.environment); });
  // ComputeWorkerDigest covers the program that FindTool selects.
  Command resolved = command;
  resolved.argv.at(0) = FindTool(command.argv.at(0)).value_or(command.argv.at(0));
  log::Debug("$ {}", QuoteCommand(resolved.argv));
  return Spawn(resolved);
}

}  // namespace

Worker::Worker(WorkerLaunch launch)
    : launch_(std::move(launch)),
      command_(MakeWorkerCommand(launch_)),
      process_(StartWorkerProcess(launch_, command_)) {
  const Deadline deadline = MakeDeadline(kHandshakeTimeout);
  const auto line = process_.Exchange("", deadline);
  if (!line) {
    const ProcessResult result = process_.Finish("", std::min(deadline, Clock::now() + 1s));
    const std::string output = TruncateOutput(result.out, result.err);
    throw Error(std::format("the worker {} before its handshake{}", result.FormatTermination(),
                            output.empty() ? "" : ":\n" + output),
                "write the handshake to stdout before reading a request, and flush stdout");
  }
  handshake_ = protocol::DecodeHandshake(*line);
}

Worker::~Worker() {
  // A healthy worker gets a grace period for its cleanup.
  try {
    if (needs_graceful_stop_) Stop(Clock::now() + 200ms);
  } catch (const std::exception& error) {
    log::Debug("stopping a worker: {}", error.what());
  }
}

ProcessResult Worker::Stop(Deadline deadline) {
  needs_graceful_stop_ = false;
  return process_.Finish("", deadline);
}

Outcome Worker::Run(const Input& input, Deadline deadline) {
  try {
    command_.input = protocol::EncodeRequest(++last_id_, input, handshake_.accepts_tags);
  } catch (const Error& error) {
    return Outcome::Crash(error.what());
  }
  log::Debug("> {}", command_.input);
  Outcome outcome = SendRequest(command_.input + "\n", deadline);
  if (!command_.argv.empty())
    outcome.command = FormatShellCommand(command_, launch_.environment, launch_.overrides);
  return outcome;
}

Outcome Worker::Finish(Deadline deadline) {
  const ProcessResult result = Stop(deadline);
  return result.succeeded() ? Outcome::OfValues({})
                            : MakeFailureOutcome(result, "at the end of its input, the worker");
}

Outcome Worker::SendRequest(const std::string& request, Deadline deadline) {
  const auto line = process_.Exchange(request, deadline);
  if (!line) {
    // The worker may still be running after it closed stdout or exceeded the line size limit.
    const bool is_before_deadline = !HasExpired(deadline);
    const ProcessResult result = Stop(std::min(deadline, Clock::now() + 1s));
    Outcome outcome = MakeFailureOutcome(result, "the worker");
    if (is_before_deadline && outcome.kind == Outcome::Kind::kTimeout) {
      outcome.kind = Outcome::Kind::kCrash;
      outcome.reason = "the worker closed its stdout, or exceeded the line size limit";
    }
    if (!is_before_deadline) outcome.kind = Outcome::Kind::kTimeout;
    return outcome;
  }
  Outcome outcome;
  try {
    outcome = protocol::DecodeReply(*line, last_id_);
  } catch (const Error& error) {
    outcome = Outcome::Crash(error.what());
    needs_graceful_stop_ = false;
  }
  outcome.output = TruncateOutput(needs_graceful_stop_ ? std::string_view() : *line, process_.TakeStderr());
  return outcome;
}

}  // namespace lockstep
