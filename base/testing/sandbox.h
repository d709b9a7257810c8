#pragma once

#include <functional>
#include <optional>
#include <ostream>
#include <string>
#include <string_view>

#include "base/io/files.h"
#include "lockstep/value.h"

namespace lockstep {

/// Prints `value` in GoogleTest failure messages.
void PrintTo(const Value& value, std::ostream* out);

namespace test {

/// A temporary directory for one test's files.
class Sandbox {
 public:
  const fs::path& path() const { return directory_.path(); }
  fs::path operator/(const fs::path& name) const { return path() / name; }

  /// Both create the file `name` and return its absolute path. WriteScript creates an executable /bin/sh
  /// script.
  fs::path Write(const fs::path& name, std::string_view content) const;
  fs::path WriteScript(const fs::path& name, const std::string& body) const;

  /// Copies the contents of `directory` into the sandbox, and makes them writable.
  void CopyFrom(const fs::path& directory) const;

 private:
  TemporaryDirectory directory_;
};

/// Sets the environment variable `name` to `value`, or unsets it for std::nullopt, until the end of the
/// scope.
class ScopedEnv {
 public:
  ScopedEnv(std::string name, const std::optional<std::string>& value);
  ScopedEnv(const ScopedEnv&) = delete;
  ScopedEnv& operator=(const ScopedEnv&) = delete;
  ~ScopedEnv();

 private:
  void SetValue(const std::optional<std::string>& value) const;

  std::string name_;
  std::optional<std::string> previous_;
};

/// Returns the message of the Error that `action` throws, or "no error".
std::string GetThrownMessage(const std::function<void()>& action);

/// Polls `condition` for up to ten seconds, and returns whether it became true.
bool WaitUntil(const std::function<bool()>& condition);

/// Waits up to ten seconds for the process whose ID is in `pid_file` to exit, and returns whether it did.
bool WaitForProcessExit(const fs::path& pid_file);

}  // namespace test
}  // namespace lockstep
