#include "base/process/environment.h"

#include <pwd.h>
#include <sched.h>
#include <unistd.h>

#include <algorithm>
#include <cstdlib>

#include "base/io/files.h"
#include "base/text/redactor.h"
#include "base/text/text.h"

namespace lockstep {
namespace {

fs::path GetHomeDirectory() {
  if (const auto home = GetEnv("HOME")) return *home;
  const passwd* user = getpwuid(getuid());
  return user ? user->pw_dir : "/";
}

// Returns the cgroup v2 CPU quota of this process in cores. The quotas of ancestor cgroups also apply.
int64_t GetCgroupCoreLimit() {
  int64_t cores = INT32_MAX;
  if (!IsFile("/proc/self/cgroup")) return cores;
  for (const std::string& line : Split(ReadFile("/proc/self/cgroup"), '\n')) {
    if (!line.starts_with("0::/")) continue;
    for (fs::path group = line.substr(4);; group = group.parent_path()) {
      const fs::path file = "/sys/fs/cgroup" / group / "cpu.max";
      const std::string cpu_max = access(file.c_str(), R_OK) == 0 ? ReadFile(file) : "";
      const auto quota = ParseInteger(SplitOnce(cpu_max, ' ').first);
      const auto period = ParseInteger(Trim(SplitOnce(cpu_max, ' ').second));
      if (quota && period && *period > 0) cores = std::min(cores, (*quota + *period - 1) / *period);
      if (group.empty()) break;
    }
  }
  return cores;
}

bool IsTruthy(const std::optional<std::string>& value) {
  return value && !IsOneOf(ToLower(*value), {"0", "false", "no", "off"});
}

}  // namespace

Environment GetProcessEnvironment() {
  Environment environment;
  for (char** entry = environ; *entry; ++entry) environment.emplace(SplitOnce(*entry, '='));
  return environment;
}

std::optional<std::string> GetEnv(const std::string& name) {
  const char* value = std::getenv(name.c_str());
  if (!value || *value == '\0') return std::nullopt;
  return value;
}

std::optional<std::string> GetEnv(const Environment& environment, const std::string& name) {
  const auto variable = environment.find(name);
  if (variable == environment.end() || variable->second.empty()) return std::nullopt;
  return variable->second;
}

bool IsEnvFlagSet(const std::string& name) { return IsTruthy(GetEnv(name)); }

bool IsEnvFlagSet(const Environment& environment, const std::string& name) {
  return IsTruthy(GetEnv(environment, name));
}

Environment MakeEngineEnvironment() {
  Environment environment = {{"LC_ALL", "C.UTF-8"}, {"TZ", "UTC"}, {"NO_COLOR", "1"}};
  for (const char* name :
       {"PATH", "HOME", "TMPDIR", "LD_LIBRARY_PATH", "SSL_CERT_FILE", "SSL_CERT_DIR", "HTTP_PROXY",
        "HTTPS_PROXY", "ALL_PROXY", "NO_PROXY", "http_proxy", "https_proxy", "all_proxy", "no_proxy"}) {
    if (const auto value = GetEnv(name)) environment[name] = *value;
  }
  return environment;
}

Environment MakeToolEnvironment() {
  Environment environment = GetProcessEnvironment();
  for (const char* token : kTokenVariables) environment.erase(token);
  if (const auto api = GetEnv("GITHUB_API_URL")) environment["GITHUB_API_URL"] = RedactUrlCredentials(*api);
  return environment;
}

std::optional<fs::path> FindTool(const std::string& name) {
  if (name.contains("/")) return name;
  std::vector<std::string> directories = Split(GetEnv("PATH").value_or(""), ':');
  directories.insert(directories.begin(), GetXdgDirectory("XDG_DATA_HOME", ".local/share") / "tools/bin");
  for (const std::string& directory : directories) {
    const fs::path program = fs::path(directory) / name;
    if (IsFile(program) && access(program.c_str(), X_OK) == 0) return fs::absolute(program);
  }
  return std::nullopt;
}

fs::path GetXdgDirectory(const std::string& variable, const std::string& fallback) {
  const fs::path base = GetEnv(variable).value_or("");
  return (base.is_absolute() ? base : GetHomeDirectory() / fallback) / "lockstep";
}

int CountUsableCores() {
  cpu_set_t allowed;
  const int64_t cores = sched_getaffinity(0, sizeof allowed, &allowed) == 0 ? CPU_COUNT(&allowed)
                                                                            : sysconf(_SC_NPROCESSORS_ONLN);
  return static_cast<int>(std::max<int64_t>(1, std::min(cores, GetCgroupCoreLimit())));
}

}  // namespace lockstep
