// The faults that faulty_engine and faulty_library inject.
#pragma once

#include <unistd.h>

#include <csignal>
#include <cstdio>
#include <cstdlib>
#include <filesystem>
#include <fstream>
#include <string>

namespace faulty {

inline void WriteFiller(FILE* stream, long kibibytes) {
  const std::string filler(16384, '.');
  std::fputs("start of output", stream);
  for (; kibibytes > 0; kibibytes -= 16) std::fwrite(filler.data(), 1, filler.size(), stream);
  std::fputs("end of output", stream);
}

[[noreturn]] inline void HangForever() {
  while (true) pause();
}

/// Returns "DESCRIPTOR_COUNT PEAK_KIB" of the parent process.
inline std::string GetParentResourceUsage() {
  const std::string parent = "/proc/" + std::to_string(getppid());
  std::ifstream status(parent + "/status");
  std::string peak;
  while (status >> peak && peak != "VmHWM:") continue;
  status >> peak;
  return std::to_string(std::distance(std::filesystem::directory_iterator(parent + "/fd"), {})) + " " + peak;
}

/// Returns the reason of a FAIL verdict if `action` is "reply" or "inspect". Any other action is a fault,
/// which writes filler to `log`, may write a malformed reply to `reply_fd`, and does not return. "stdout-N"
/// and "stderr-N" write N MiB.
inline std::string PerformAction(const std::string& action, int reply_fd, FILE* log) {
  if (action == "reply") return "no fault";
  if (action == "inspect") return GetParentResourceUsage();
  if (action == "no-output") std::exit(0);
  if (action == "ignore-sigterm") std::signal(SIGTERM, SIG_IGN);
  WriteFiller(log, 16);
  // A sanitizer's SIGABRT handler would report this abort as an error.
  std::signal(SIGABRT, SIG_DFL);
  if (action == "abort") std::abort();
  if (action == "exit") std::exit(2);
  if (action == "signal") std::raise(SIGUSR1);
  if (action == "hang" || action == "ignore-sigterm") HangForever();
  if (action == "grandchild" && fork() == 0) HangForever();
  if (action == "truncated-reply") dprintf(reply_fd, R"({"id": 101, "verdict": "FA)");
  if (action == "wrong-id") dprintf(reply_fd, "%s\n", R"({"id": 7, "verdict": "FAIL"})");
  while (action == "stdin" && std::getchar() != EOF) continue;
  if (action.starts_with("stdout-")) WriteFiller(stdout, std::stol(action.substr(7)) * 1024);
  if (action.starts_with("stderr-")) WriteFiller(stderr, std::stol(action.substr(7)) * 1024);
  std::exit(0);
}

}  // namespace faulty
