#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "base/process/environment.h"

namespace lockstep {

/// A program invocation. It is executed directly, without a shell.
struct Command {
  std::vector<std::string> argv;
  Environment environment;
  /// The working directory. Empty means that of this process.
  std::filesystem::path directory;
  /// The data to write to the program's stdin.
  std::string input;
};

/// Returns `arguments` as a command line, quoted for a POSIX shell.
std::string QuoteCommand(const std::vector<std::string>& arguments);

/// The termination status and the captured output of a child process.
struct ProcessResult {
  enum class Termination { kExited, kSignalled, kTimedOut };

  Termination termination = Termination::kExited;
  /// The exit status, or the number of the signal.
  int code = 0;
  /// The middle is omitted from a stream that exceeds kMaxDocumentBytes. A complete stream is not redacted.
  std::string out;
  std::string err;
  bool is_out_complete = true;
  bool is_err_complete = true;

  bool succeeded() const { return termination == Termination::kExited && code == 0; }

  /// Returns "exited with status 2", "was killed by SIGSEGV" or "timed out".
  std::string FormatTermination() const;
};

}  // namespace lockstep
