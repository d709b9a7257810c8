#include "base/log/log.h"

#include <sys/ioctl.h>
#include <unistd.h>

#include <array>
#include <atomic>
#include <chrono>
#include <mutex>
#include <utility>

#include <spdlog/logger.h>
#include <spdlog/pattern_formatter.h>
#include <spdlog/sinks/base_sink.h>

#include "base/io/file_descriptor.h"
#include "base/process/environment.h"
#include "base/text/redactor.h"
#include "base/text/text.h"
#include "base/text/unicode.h"

namespace lockstep::log {
namespace {

using Clock = std::chrono::steady_clock;

// Writes escaped log messages to stderr. On a terminal, it keeps a status line below them.
class ConsoleSink : public spdlog::sinks::base_sink<std::mutex> {
 public:
  using StatusEntry = std::list<std::string>::iterator;

  ConsoleSink() { set_pattern("lockstep: %v"); }

  bool IsStatusVisible() const { return is_terminal_ && IsEnabled(Level::kInfo); }
  void HideStatus() { is_terminal_ = false; }

  StatusEntry AddStatus(const std::string& text) {
    const std::scoped_lock lock(mutex_);
    const auto entry = status_entries_.insert(status_entries_.end(), text);
    DrawStatus();
    return entry;
  }

  void UpdateStatus(StatusEntry entry, std::string text) {
    constexpr std::chrono::milliseconds kRedrawInterval{80};
    const std::scoped_lock lock(mutex_);
    *entry = std::move(text);
    if (Clock::now() - drawn_at_ > kRedrawInterval) DrawStatus();
  }

  void RemoveStatus(StatusEntry entry) {
    const std::scoped_lock lock(mutex_);
    status_entries_.erase(entry);
    DrawStatus();
  }

 private:
  void sink_it_(const spdlog::details::log_msg& message) override {
    spdlog::memory_buf_t line;
    (message.level >= spdlog::level::warn ? severity_formatter_ : *formatter_).format(message, line);
    EraseStatus();
    WriteAll(STDERR_FILENO, EscapeWorkflowCommands(EscapeControlCharacters({line.data(), line.size()})));
    DrawStatus();
  }

  void flush_() override {}

  void EraseStatus() {
    if (std::exchange(is_status_drawn_, false)) WriteAll(STDERR_FILENO, "\r\x1b[K");
  }

  void DrawStatus() {
    if (!IsStatusVisible() || status_entries_.empty()) return EraseStatus();
    const std::string line =
        EscapeControlCharacters(RedactSecrets(Join({status_entries_.begin(), status_entries_.end()}, " | ")));
    WriteAll(STDERR_FILENO,
             "\r" + TruncateToWidth(line, GetTerminalWidth(STDERR_FILENO).value_or(80) - 1) + "\x1b[K");
    is_status_drawn_ = true;
    drawn_at_ = Clock::now();
  }

  spdlog::pattern_formatter severity_formatter_{"lockstep: %l: %v"};
  std::atomic<bool> is_terminal_ = IsTerminal(STDERR_FILENO);
  std::list<std::string> status_entries_;
  bool is_status_drawn_ = false;
  Clock::time_point drawn_at_;
};

// The logger is not in spdlog's registry, so it is independent of the host program's use of spdlog.
spdlog::logger& GetLogger() {
  static spdlog::logger logger("lockstep", std::make_shared<ConsoleSink>());
  return logger;
}

ConsoleSink& GetSink() { return static_cast<ConsoleSink&>(*GetLogger().sinks().front()); }

spdlog::level::level_enum ToSpdlogLevel(Level level) {
  constexpr std::array kLevels = {spdlog::level::debug, spdlog::level::info, spdlog::level::warn,
                                  spdlog::level::err};
  return kLevels.at(std::to_underlying(level));
}

}  // namespace

void SetLevel(Level level) { GetLogger().set_level(ToSpdlogLevel(level)); }

bool IsEnabled(Level level) { return GetLogger().should_log(ToSpdlogLevel(level)); }

void Write(Level level, std::string_view message) {
  if (IsEnabled(level)) GetLogger().log(ToSpdlogLevel(level), spdlog::string_view_t(RedactSecrets(message)));
}

std::string EscapeWorkflowCommands(std::string_view text) {
  if (!IsEnvFlagSet("GITHUB_ACTIONS")) return std::string(text);
  // A command starts with "::" at the start of a line, even after spaces, or with "##[" anywhere.
  std::vector<std::string> lines = Split(ReplaceAll(text, "##[", "## ["), '\n');
  for (std::string& line : lines) {
    if (line.contains("::") && CollapseWhitespace(line).starts_with("::")) line.insert(0, "| ");
  }
  return Join(lines, "\n");
}

bool IsTerminal(int fd) { return isatty(fd) == 1 && GetEnv("TERM") != "dumb"; }

std::optional<size_t> GetTerminalWidth(int fd) {
  winsize size{};
  if (ioctl(fd, TIOCGWINSZ, &size) != 0 || size.ws_col == 0) return std::nullopt;
  return size.ws_col;
}

void HideStatusLine() { GetSink().HideStatus(); }

ProgressScope::ProgressScope(std::string title)
    : title_(std::move(title)), entry_(GetSink().AddStatus(title_)) {
  if (!GetSink().IsStatusVisible()) Write(Level::kInfo, title_);
}

ProgressScope::~ProgressScope() { GetSink().RemoveStatus(entry_); }

void ProgressScope::Update(std::string_view detail) {
  constexpr std::chrono::seconds kLogInterval{15};
  if (GetSink().IsStatusVisible())
    return GetSink().UpdateStatus(entry_, std::format("{} {}", title_, detail));
  if (Clock::now() - logged_at_ < kLogInterval) return;
  logged_at_ = Clock::now();
  Info("{} {}", title_, detail);
}

}  // namespace lockstep::log
