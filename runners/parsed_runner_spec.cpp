#include "runners/parsed_runner_spec.h"

#include <algorithm>
#include <format>

#include "base/io/files.h"
#include "base/process/environment.h"
#include "base/text/regex.h"
#include "base/text/text.h"
#include "lockstep/error.h"

namespace lockstep {
namespace {

// Splits "NAME=SPEC" into NAME, which may be empty, and SPEC. An "=" in a range or a path is not a separator.
std::pair<std::string, std::string> SplitRunnerName(std::string_view text) {
  const size_t end = text.find_first_of("=<>!/");
  if (end == 0 || end == std::string_view::npos || text[end] != '=') return {"", std::string(text)};
  return {std::string(Trim(text.substr(0, end))), std::string(Trim(text.substr(end + 1)))};
}

bool IsCountSpec(const std::string& lower_case_text) {
  return lower_case_text.starts_with("last:") || lower_case_text.starts_with("minors:");
}

bool IsRangeSpec(const std::string& text) {
  return VersionRange::HasRangeOperator(text) || text.contains("||");
}

fs::path ResolveSpecPath(const std::string& text, const RunnerSpec& source) {
  return text.starts_with("~/") ? ResolvePath(GetEnv("HOME").value_or("/"), text.substr(2))
                                : ResolvePath(GetBaseDirectory(source), text);
}

void ParseHeadTarget(const std::string& target, ParsedRunnerSpec& spec) {
  using enum ParsedRunnerSpec::Kind;
  if (target.empty()) throw Error("\"head@\" has no checkout or ref", "use head@../checkout or head@v1.2.3");
  const bool is_path = target.find_first_of("./~") == 0 ||
                       (!Version::Parse(target) && IsDirectory(GetBaseDirectory(spec.source) / target));
  spec.kind = is_path ? kHeadAtCheckout : kHeadAtRef;
  spec.target = is_path ? ResolveSpecPath(target, spec.source).string() : target;
}

void ParseReleaseCount(const std::string& lower_case_text, ParsedRunnerSpec& spec) {
  using enum ParsedRunnerSpec::Kind;
  const auto count = ParseInteger(Trim(SplitOnce(lower_case_text, ':').second));
  if (!count || *count < 1)
    throw Error(std::format("\"{}\" has no positive count", spec.text), "use the form last:3 or minors:3");
  spec.kind = lower_case_text.starts_with("last") ? kLast : kMinors;
  spec.count = *count;
}

// Sets the kind and the parameters of `spec` from `spec.text`.
void ParseSpecText(const std::string& tag_prefix, ParsedRunnerSpec& spec) {
  using enum ParsedRunnerSpec::Kind;
  const std::string lower_case = ToLower(spec.text);
  const std::string unprefixed = spec.text.substr(spec.text.starts_with(tag_prefix) ? tag_prefix.size() : 0);
  if (IsOneOf(lower_case, {"head", "stable", "eol"})) {
    spec.text = lower_case;
    if (lower_case != "head") spec.kind = lower_case == "stable" ? kStable : kEol;
  } else if (lower_case.starts_with("head@")) {
    ParseHeadTarget(spec.text.substr(5), spec);
  } else if (IsCountSpec(lower_case)) {
    ParseReleaseCount(lower_case, spec);
  } else if (lower_case.contains('/')) {
    spec.kind = kBinary;
    spec.target = ResolveSpecPath(spec.text, spec.source);
  } else if (Version::Parse(unprefixed)) {
    spec.kind = kVersion;
    spec.target = StripVersionPrefix(unprefixed);
  } else if (IsRangeSpec(lower_case)) {
    spec.kind = kRange;
    spec.range =
        VersionRange::Parse(tag_prefix.size() > 1 ? ReplaceAll(spec.text, tag_prefix, "") : spec.text);
  } else {
    throw Error(
        std::format("\"{}\" is not a runner", spec.text),
        SuggestClosestName(lower_case, {"head", "stable", "eol"})
            .value_or(
                "use head, stable, eol, a version, a range, last:N, minors:N or a path such as ./binary"));
  }
}

// Returns whether `name` is that of a runner of the entry "`entry_name`=`entry_text`".
bool IsRunnerOfEntry(const std::string& name, const std::string& entry_name, const std::string& entry_text) {
  if (entry_name.empty()) {
    const std::string default_name =
        entry_text.starts_with("head@") ? "head" : fs::path(entry_text).filename().string();
    return ToLower(name) == ToLower(default_name);
  }
  return name == entry_name ||
         (name.starts_with(entry_name + "-") && Version::Parse(name.substr(entry_name.size() + 1)));
}

// Returns whether `token` continues the version range `previous`: after a trailing operator, at "||", or as a
// bound in the other direction, as in ">=1.2 <1.4".
bool IsRangeContinuation(const std::string& previous, const std::string& token) {
  if (previous.empty()) return false;
  const auto is_bound = [](const std::string& text) { return text.find_first_of("<>!") == 0; };
  return std::string_view("<>=|").contains(previous.back()) || token.starts_with('|') ||
         (is_bound(previous) && is_bound(token) && (previous[0] != token[0] || token[0] == '!'));
}

}  // namespace

ParsedRunnerSpec ParsedRunnerSpec::Parse(const RunnerSpec& source, const std::string& tag_prefix) {
  ParsedRunnerSpec spec{.source = source};
  if (source.library) {
    if (source.name.empty()) throw Error("a library runner has no name", "set its `name`");
    spec.kind = Kind::kLibrary;
  } else if (!source.worker.empty()) {
    spec.kind = Kind::kWorker;
  } else {
    std::tie(spec.name, spec.text) = SplitRunnerName(Trim(source.spec));
    ParseSpecText(tag_prefix, spec);
  }
  if (!source.name.empty()) spec.name = source.name;
  return spec;
}

std::string ParsedRunnerSpec::GetRunnerName() const {
  if (!name.empty()) return name;
  if (is_head()) return "head";
  if (kind == Kind::kWorker) return "worker";
  return kind == Kind::kBinary ? fs::path(target).filename().string() : text;
}

std::vector<fs::path> ParsedRunnerSpec::ListFiles() const {
  std::vector<fs::path> files;
  for (const std::string& path : kind == Kind::kBinary ? std::vector{target} : source.worker) {
    if (fs::path file = ResolvePath(GetBaseDirectory(source), path); IsFile(file))
      files.push_back(std::move(file));
  }
  return files;
}

std::vector<std::string> ParsedRunnerSpec::SelectVersions(
    const std::vector<std::string>& stable_versions) const {
  const auto parse_version = [](const std::string& version) {
    return Version::Parse(version).value_or(Version());
  };
  std::vector<std::string> selected = stable_versions;
  if (range)
    std::erase_if(selected,
                  [&](const std::string& version) { return !range->Contains(parse_version(version)); });
  if (kind == Kind::kMinors) {
    const auto get_major_minor = [&](const std::string& candidate) {
      const Version version = parse_version(candidate);
      return std::pair(version.number(0), version.number(1));
    };
    selected.erase(std::ranges::unique(selected, {}, get_major_minor).begin(), selected.end());
  }
  if (kind == Kind::kEol && !selected.empty()) selected.erase(selected.begin());
  if (!range) selected.resize(std::min(selected.size(), is_version_set() ? count : 1));
  if (selected.empty()) {
    throw Error(std::format("no stable release matches \"{}\"; the releases are: {}", text,
                            TruncateMiddle(Join(stable_versions, ", "), 300)));
  }
  return selected;
}

fs::path GetBaseDirectory(const RunnerSpec& spec) {
  return spec.where.file.empty() ? fs::current_path() : fs::path(spec.where.file).parent_path();
}

bool IsVersionSetSpec(const RunnerSpec& spec) {
  const std::string text = ToLower(Trim(spec.spec));
  return IsCountSpec(text) || (IsRangeSpec(text) && SplitRunnerName(text).first.empty());
}

RunnerSpec InheritRunnerSettings(RunnerSpec requested, const std::vector<RunnerSpec>& configured) {
  const auto [name, text] = SplitRunnerName(requested.spec);
  for (const RunnerSpec& entry : configured) {
    const auto [inline_name, entry_text] = SplitRunnerName(entry.spec);
    const std::string& entry_name = entry.name.empty() ? inline_name : entry.name;
    if (name.empty() && !entry_name.empty() && text == entry_name) return entry;
    const bool has_settings = !requested.engine.empty() || !requested.env.empty() || !requested.args.empty();
    if (name.empty() || has_settings || !IsRunnerOfEntry(name, entry_name, entry_text)) continue;
    const fs::path profile = GetBaseDirectory(entry) / entry.engine;
    requested.engine = IsFile(profile) ? profile.string() : entry.engine;
    requested.env = entry.env;
    requested.args = entry.args;
  }
  return requested;
}

std::vector<std::string> SplitRunnerSpecs(const std::string& text) {
  static const Regex segment_pattern(R"([^,;\r\n]+)");
  static const Regex token_pattern(R"(\S+)");
  const auto is_existing_path = [](const std::string& spec) {
    const auto [name, rest] = SplitRunnerName(Trim(spec));
    const std::string path = ReplaceAll(rest, "head@", "");
    return name.find_first_of(",; \n") == std::string::npos && path.contains('/') &&
           (IsFile(path) || IsDirectory(path));
  };
  if (is_existing_path(text)) return {text};
  std::vector<std::string> specs;
  for (const std::string& segment : segment_pattern.FindAll(text)) {
    for (const std::string& token :
         is_existing_path(segment) ? std::vector{segment} : token_pattern.FindAll(segment)) {
      if (!specs.empty() && IsRangeContinuation(SplitRunnerName(specs.back()).second, token)) {
        specs.back() += " " + token;
      } else {
        specs.emplace_back(Trim(token));
      }
    }
  }
  return specs;
}

}  // namespace lockstep
