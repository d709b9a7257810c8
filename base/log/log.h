#pragma once

#include <chrono>
#include <format>
#include <list>
#include <optional>
#include <string>
#include <string_view>

/// Log messages and progress, written to stderr. Results are never logged. The functions are thread-safe.
namespace lockstep::log {

enum class Level { kDebug, kInfo, kWarning, kError };

/// Hides messages below `level`. The default is kInfo.
void SetLevel(Level level);
bool IsEnabled(Level level);

/// Logs `message` at `level`, with secrets redacted, and control characters and workflow commands escaped.
void Write(Level level, std::string_view message);

template <typename... Args>
void Debug(std::format_string<Args...> format, Args&&... args) {
  if (IsEnabled(Level::kDebug)) Write(Level::kDebug, std::format(format, std::forward<Args>(args)...));
}

template <typename... Args>
void Info(std::format_string<Args...> format, Args&&... args) {
  Write(Level::kInfo, std::format(format, std::forward<Args>(args)...));
}

template <typename... Args>
void Warning(std::format_string<Args...> format, Args&&... args) {
  Write(Level::kWarning, std::format(format, std::forward<Args>(args)...));
}

/// Under GitHub Actions, returns `text` with everything escaped that would be parsed as a workflow command.
/// Elsewhere, returns `text` unchanged.
std::string EscapeWorkflowCommands(std::string_view text);

/// Returns whether `fd` is a terminal that supports ANSI escape sequences.
bool IsTerminal(int fd);

/// Returns the number of columns of `fd`, or std::nullopt if it is not a terminal of known size.
std::optional<size_t> GetTerminalWidth(int fd);

/// Disables the status line. Call this if other code writes to the terminal during a run.
void HideStatusLine();

/// Reports the progress of a task during this object's lifetime. On a terminal, `title` is shown in the
/// status line. Otherwise it is logged once, and again with the latest detail at most every 15 seconds.
class ProgressScope {
 public:
  explicit ProgressScope(std::string title);
  ProgressScope(const ProgressScope&) = delete;
  ProgressScope& operator=(const ProgressScope&) = delete;
  ~ProgressScope();

  /// Shows `detail`, such as "40%", after the title. Cheap enough to call for every step.
  void Update(std::string_view detail);

 private:
  std::string title_;
  std::list<std::string>::iterator entry_;
  std::chrono::steady_clock::time_point logged_at_ = std::chrono::steady_clock::now();
};

}  // namespace lockstep::log
