#include "base/process/process.h"

#include <sys/wait.h>

#include <algorithm>
#include <array>
#include <format>

#include <boost/asio/io_context.hpp>
#include <boost/asio/posix/stream_descriptor.hpp>
#include <boost/asio/write.hpp>
#include <boost/process/v2/process.hpp>

#include "base/io/files.h"
#include "base/log/log.h"
#include "base/process/deadline.h"
#include "base/process/interrupt.h"
#include "base/text/redactor.h"
#include "base/text/text.h"
#include "base/text/unicode.h"
#include "lockstep/error.h"

namespace lockstep {
namespace {

namespace asio = boost::asio;
using Clock = std::chrono::steady_clock;
using Pipe = asio::posix::stream_descriptor;

// The delay between SIGTERM and SIGKILL, and the timeout for a grandchild that keeps a pipe open.
constexpr std::chrono::milliseconds kGracePeriod{200};
constexpr size_t kRetainedBytesPerEnd = 32768;
constexpr size_t kPreallocationThreshold = size_t{8} << 20U;

// Captures one output stream of a child. Above kMaxDocumentBytes, it retains only the start and the end.
class OutputCapture {
 public:
  explicit OutputCapture(asio::io_context& io) : pipe_(io) {}

  void Start(FileDescriptor source) {
    pipe_.assign(source.Release());
    ReadNextChunk();
  }

  bool is_at_eof() const { return is_at_eof_; }
  bool is_complete() const { return dropped_bytes_ == 0; }

  std::optional<std::string> TakeLine() {
    const size_t end = is_complete() ? text_.find('\n', search_offset_) : std::string::npos;
    search_offset_ = end == std::string::npos ? text_.size() : 0;
    if (end == std::string::npos) return std::nullopt;
    std::string line = text_.substr(0, end);
    text_.erase(0, end + 1);
    return line;
  }

  std::string TakeAll() {
    if (!is_complete()) {
      const size_t tail = text_.size() - kRetainedBytesPerEnd;
      text_ = std::format("{}\n[... {} bytes omitted ...]\n{}", head_,
                          dropped_bytes_ + tail - kRetainedBytesPerEnd,
                          GetRedactor().RedactRange(text_, tail, text_.size()));
    }
    dropped_bytes_ = search_offset_ = 0;
    return std::exchange(text_, {});
  }

 private:
  void ReadNextChunk() {
    pipe_.async_read_some(asio::buffer(buffer_), [this](boost::system::error_code error, size_t size) {
      // Geometric growth would need twice the memory while a very large buffer is copied.
      if (text_.size() > kPreallocationThreshold) text_.reserve(kMaxDocumentBytes + buffer_.size());
      text_.append(buffer_.data(), size);
      if (!is_complete() || text_.size() > kMaxDocumentBytes) DropMiddle();
      is_at_eof_ = error.failed();
      if (!is_at_eof_) ReadNextChunk();
    });
  }

  // Retains enough context to redact a secret that crosses either end of the omitted bytes.
  void DropMiddle() {
    const Redactor& redactor = GetRedactor();
    if (is_complete()) head_ = redactor.RedactRange(text_, 0, kRetainedBytesPerEnd);
    const size_t excess =
        text_.size() - std::min(text_.size(), kRetainedBytesPerEnd + redactor.context_bytes());
    text_ = text_.substr(excess);
    dropped_bytes_ += excess;
  }

  Pipe pipe_;
  std::array<char, 32768> buffer_;
  std::string text_;
  size_t search_offset_ = 0;
  // After an overflow: the redacted start of the stream, and the offset of `text_` in the stream.
  std::string head_;
  size_t dropped_bytes_ = 0;
  bool is_at_eof_ = false;
};

}  // namespace

class Process::Impl {
 public:
  explicit Impl(ChildHandle& child)
      : pid_(child.pid),
        parent_death_pipe_(std::move(child.parent_death_pipe)),
        kill_on_interrupt_(pid_),
        child_(io_.get_executor(), pid_) {
    in_.assign(child.in.Release());
    out_.Start(std::move(child.out));
    err_.Start(std::move(child.err));
    child_.async_wait([this](boost::system::error_code error, int /*code*/) {
      exited_ = true;
      // A child with an unknown status must not be reported as successful.
      status_ = error ? SIGKILL : child_.native_exit_code();
      kill(-pid_, SIGKILL);
    });
  }

  Impl(const Impl&) = delete;
  Impl& operator=(const Impl&) = delete;

  ~Impl() {
    if (!exited_) {
      SendSignal(SIGKILL);
      waitpid(pid_, nullptr, 0);
    }
    child_.detach();
  }

  std::optional<std::string> Exchange(std::string request, Deadline deadline) {
    Write(std::move(request), false);
    std::optional<std::string> line;
    const auto is_response_done = [&] {
      if (!line) line = out_.TakeLine();
      return (line && !writing_) || out_.is_at_eof() || !out_.is_complete();
    };
    RunUntil(deadline, [&] { return is_response_done() || exited_; });
    if (exited_) RunUntil(Clock::now() + kGracePeriod, is_response_done);
    return line;
  }

  std::string TakeStderr() {
    // The number of iterations is bounded, because the child may never stop writing.
    for (int step = 0; step < 8 && io_.poll_one() > 0;) ++step;
    return err_.TakeAll();
  }

  ProcessResult Finish(std::string input, Deadline deadline) {
    Write(std::move(input), true);
    const auto has_exited = [this] { return exited_; };
    const bool exited_before_deadline = RunUntil(deadline, has_exited);
    if (!exited_before_deadline) {
      SendSignal(SIGTERM);
      if (!RunUntil(Clock::now() + kGracePeriod, has_exited)) SendSignal(SIGKILL);
      RunUntil(Deadline::max(), has_exited);
    }
    RunUntil(Clock::now() + kGracePeriod, [this] { return out_.is_at_eof() && err_.is_at_eof(); });

    ProcessResult result{.is_out_complete = out_.is_complete(), .is_err_complete = err_.is_complete()};
    if (WIFSIGNALED(status_)) result.termination = ProcessResult::Termination::kSignalled;
    if (!exited_before_deadline) result.termination = ProcessResult::Termination::kTimedOut;
    result.code = WIFSIGNALED(status_) ? WTERMSIG(status_) : WEXITSTATUS(status_);
    result.out = out_.TakeAll();
    result.err = err_.TakeAll();
    return result;
  }

 private:
  void Write(std::string data, bool then_close) {
    if (data.empty() || writing_) {
      if (then_close) in_.close();
      return;
    }
    writing_ = true;
    pending_input_ = std::move(data);
    // A child need not read its input, so write errors are ignored.
    asio::async_write(in_, asio::buffer(pending_input_),
                      [this, then_close](boost::system::error_code, size_t) {
                        writing_ = false;
                        if (then_close) in_.close();
                      });
  }

  bool RunUntil(Deadline deadline, const std::function<bool()>& is_done) {
    io_.restart();
    DeadlineTimer timer(deadline);
    while (!is_done()) {
      if (const Clock::duration remaining = timer.Poll(); remaining.count() > 0) {
        // Without pending operations, the awaited event cannot occur.
        if (io_.stopped()) return false;
        io_.run_one_for(std::min<Clock::duration>(remaining, DeadlineTimer::kPollInterval));
        continue;
      }
      // On a loaded machine, the deadline can pass while the awaited event is already queued.
      for (int step = 0; step < 8 && !is_done() && io_.poll_one() > 0;) ++step;
      return is_done();
    }
    return true;
  }

  // The child itself may have left its group.
  void SendSignal(int signal_number) const {
    kill(-pid_, signal_number);
    kill(pid_, signal_number);
  }

  pid_t pid_;
  std::array<FileDescriptor, 2> parent_death_pipe_;
  KillOnInterrupt kill_on_interrupt_;
  asio::io_context io_{1};
  boost::process::v2::process child_;
  Pipe in_{io_};
  OutputCapture out_{io_};
  OutputCapture err_{io_};
  std::string pending_input_;
  bool writing_ = false;
  bool exited_ = false;
  int status_ = 0;
};

Process::Process(ChildHandle child) {
  try {
    impl_ = std::make_unique<Impl>(child);
  } catch (const boost::system::system_error& error) {
    kill(-child.pid, SIGKILL);
    waitpid(child.pid, nullptr, 0);
    throw Error("cannot monitor a child process: " + error.code().message(),
                "lower --jobs, or raise `ulimit -n`");
  }
}

Process::~Process() = default;

std::optional<std::string> Process::Exchange(std::string request, Deadline deadline) {
  return impl_->Exchange(std::move(request), deadline);
}

std::string Process::TakeStderr() { return impl_->TakeStderr(); }

ProcessResult Process::Finish(std::string input, Deadline deadline) {
  return impl_->Finish(std::move(input), deadline);
}

ProcessResult RunProcess(const Command& command, Clock::duration timeout) {
  return RunProcess(command, MakeDeadline(timeout));
}

ProcessResult RunProcess(const Command& command, Process::Deadline deadline) {
  if (log::IsEnabled(log::Level::kDebug))
    log::Debug("$ {}", RedactUrlCredentials(QuoteCommand(command.argv)));
  return Process(Spawn(command)).Finish(command.input, deadline);
}

std::string RunTool(Command command, std::chrono::seconds timeout) {
  const std::string display_command = TruncateToWidth(RedactUrlCredentials(QuoteCommand(command.argv)), 70);
  const auto program = FindTool(command.argv.at(0));
  if (!program) {
    throw Error(std::format("`{}` is not installed", command.argv[0]),
                "install it, or add its directory to PATH");
  }
  command.argv[0] = *program;
  ProcessResult result = RunProcess(command, timeout);
  ThrowIfInterrupted();
  if (result.succeeded()) return std::move(result.out);
  const std::string tool_output =
      TruncateMiddle(Trim(RedactUrlCredentials(Trim(result.err).empty() ? result.out : result.err)), 2000);
  throw Error(std::format("`{}` {}{}", display_command, result.FormatTermination(),
                          tool_output.empty() ? "" : ":\n" + Indent(tool_output, "  ")));
}

}  // namespace lockstep
