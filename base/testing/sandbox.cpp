#include "base/testing/sandbox.h"

#include <cstdlib>
#include <thread>

#include "base/data/json.h"
#include "base/process/environment.h"
#include "base/text/text.h"
#include "lockstep/error.h"

namespace lockstep {

void PrintTo(const Value& value, std::ostream* out) { *out << ToFlowYaml(value); }

namespace test {

fs::path Sandbox::Write(const fs::path& name, std::string_view content) const {
  WriteFile(path() / name, content);
  return path() / name;
}

fs::path Sandbox::WriteScript(const fs::path& name, const std::string& body) const {
  fs::path file = Write(name, "#!/bin/sh\n" + body + "\n");
  fs::permissions(file, fs::perms::owner_all);
  return file;
}

void Sandbox::CopyFrom(const fs::path& directory) const { CopyWritable(directory, path()); }

ScopedEnv::ScopedEnv(std::string name, const std::optional<std::string>& value)
    : name_(std::move(name)), previous_(GetEnv(name_)) {
  SetValue(value);
}

ScopedEnv::~ScopedEnv() { SetValue(previous_); }

void ScopedEnv::SetValue(const std::optional<std::string>& value) const {
  if (value) {
    setenv(name_.c_str(), value->c_str(), 1);
  } else {
    unsetenv(name_.c_str());
  }
}

std::string GetThrownMessage(const std::function<void()>& action) {
  try {
    action();
  } catch (const Error& error) {
    return error.what();
  }
  return "no error";
}

bool WaitUntil(const std::function<bool()>& condition) {
  for (int attempt = 0; attempt < 1000 && !condition(); ++attempt) {
    std::this_thread::sleep_for(std::chrono::milliseconds(10));
  }
  return condition();
}

bool WaitForProcessExit(const fs::path& pid_file) {
  const fs::path status = fs::path("/proc") / Trim(ReadFile(pid_file)) / "status";
  return WaitUntil([&] {
    std::string text;
    return GetThrownMessage([&] { text = ReadFile(status); }) != "no error" || text.contains("(zombie)");
  });
}

}  // namespace test
}  // namespace lockstep
