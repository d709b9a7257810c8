#include "runners/profile/profile.h"

#include <algorithm>
#include <format>

#include "base/io/files.h"
#include "base/text/encoding.h"
#include "base/text/text.h"
#include "fetch/sources/sources.h"
#include "suites/expectation_parser.h"

namespace lockstep {
namespace {

// The keys of an invocation. An entry of `overrides` starts from the top-level values.
struct InvocationKeys {
  BinaryCall binary;
  WorkerCall worker;
  Environment environment;

  Invocation MakeInvocation(std::optional<VersionRange> versions) const {
    Invocation invocation{.versions = std::move(versions), .environment = environment};
    if (!binary.command.empty()) invocation.call = binary;
    if (!worker.command.empty()) invocation.call = worker;
    return invocation;
  }
};

class ProfileReader {
 public:
  ProfileReader(const EngineRegistry& registry, Profile& profile)
      : registry_(registry), profile_(profile), schema_(profile.schema) {}

  void ReadRoot(const YamlField& root) {
    root.ValidateKeys(
        {"name",    "tag-prefix", "extension",    "fields",       "verdicts",  "rejects",
         "sources", "head",       "version",      "capabilities", "call",      "stdin",
         "env",     "outcome",    "worker",       "overrides",    "phases",    "formats",
         "tools",   "volatile",   "policy-field", "endings",      "self-test", "self-test-libraries"});
    ReadIdentity(root);
    ReadSchema(root);
    profile_.sources = ReadSources(root["sources"], profile_.identity);
    if (root["head"]) ReadHead(root["head"]);
    if (root["version"].ValidateKeys({"args", "pattern", "misreported"})) {
      profile_.version_call = CommandTemplate(root["version"].GetRequired("args", "[--version]"), {}, {});
      profile_.version_pattern = ReadRegex(root["version"].GetRequired("pattern", R"('version (\S+)')"));
      for (const YamlField& entry : root["version"]["misreported"].GetEntries())
        profile_.misreported_versions[entry.key()] = entry.ReadString();
    }
    for (const YamlField& entry : root["capabilities"].GetEntries()) ReadCapability(entry);
    for (const YamlField& entry : root["phases"].GetEntries()) {
      for (const YamlField& item : entry.GetItems()) {
        if (const auto pattern = ReadRegex(item)) profile_.phases.emplace_back(entry.key(), *pattern);
      }
    }
    if (root["volatile"]) ReadVolatileFields(root["volatile"]);
    ReadFormats(root["formats"], schema_);
    ReadTools(root["tools"], profile_.tools);
    profile_.has_self_test = !root["self-test"].GetItems().empty();
    profile_.self_tests_libraries = root["self-test-libraries"].ReadBool(true);

    ReadInvocations(root);
    if (!root["call"] && schema_.verdicts.empty()) schema_.returns_values = true;
    if (profile_.extension) {
      schema_.returns_values = false;
    } else {
      ValidateFieldsAreUsed(root["fields"]);
    }
  }

 private:
  void ReadIdentity(const YamlField& root) {
    static const Regex valid_name(R"(\A\w[\w.-]*\z)");
    const YamlField name = root.GetRequired("name", "PROGRAM-NAME");
    const bool is_valid = valid_name.Matches(name.ReadString());
    if (name && !is_valid)
      name.AddError(std::format(R"("name" cannot be "{}")", name.ReadString()),
                    "use only letters, digits and . _ -");
    profile_.identity.engine = is_valid ? name.ReadString() : "engine";
    profile_.identity.tag_prefix = root["tag-prefix"].is_present() ? root["tag-prefix"].ReadString() : "v";
    const std::string extension = root["extension"].ReadString();
    profile_.extension = registry_.FindExtension(extension);
    if (profile_.extension) {
      schema_.make_case_extension = profile_.extension->make_case_extension;
    } else if (!extension.empty()) {
      root["extension"].AddError(std::format("unknown extension \"{}\"", extension), "remove the key");
    }
  }

  void ReadSchema(const YamlField& root) {
    schema_.fields = ReadFieldSchemas(root.GetRequired("fields", "{policy: file, input: value?}"));
    if (const YamlField field = root["policy-field"]) {
      schema_.policy_field = field.ReadString();
      if (!std::ranges::contains(schema_.GetFieldNames(), schema_.policy_field)) {
        field.AddError(
            std::format(R"("policy-field" names "{}", which is not a field)", schema_.policy_field),
            FormatSuggestion(schema_.policy_field, schema_.GetFieldNames()));
      }
    }
    schema_.file_extensions = root["endings"].ReadStrings();
    schema_.verdicts = root["verdicts"].ReadStrings();
    schema_.rejecting_verdicts =
        root["rejects"] ? root["rejects"].ReadStrings() : std::vector<std::string>{"FAIL"};
  }

  void ReadHead(const YamlField& head) {
    if (!head["go-worker"]) {
      head.ValidateKeys({"build", "path", "go-worker"});
      profile_.head_build = {CommandSequence(head["build"], {}, {}),
                             head.GetRequired("path", "build/PROGRAM").ReadString()};
      return;
    }
    // A file in the profile's directory takes precedence over the built-in file of the same path.
    profile_.go_worker = ReadGoWorkerRecipe(head, [&](const std::string& file) {
      const std::string_view built_in = registry_.GetFile(file);
      const fs::path& directory = profile_.identity.directory;
      return built_in.empty() || (!directory.empty() && IsFile(directory / file)) ? ReadFile(directory / file)
                                                                                  : std::string(built_in);
    });
  }

  void ReadVolatileFields(const YamlField& map) {
    map.ValidateKeys(schema_.GetFieldNames());
    auto& fields = profile_.volatile_fields.emplace();
    for (const YamlField& entry : map.GetEntries()) {
      if (const auto pattern = ReadRegex(entry)) fields.emplace_back(entry.key(), *pattern);
    }
  }

  void ReadCapability(const YamlField& entry) {
    CapabilityProbe probe{.name = entry.key()};
    if (entry.is_map()) {
      entry.ValidateKeys({"versions", "help", "shows", "trial", "implies"});
      probe.versions = entry["versions"].ParseWith(VersionRange::Parse);
      if (entry["help"].is_present() || entry["shows"].is_present()) {
        probe.help_command = CommandTemplate(entry.GetRequired("help", "[--help]"), {}, {});
        probe.help_text = entry.GetRequired("shows", "--some-flag").ReadString();
      }
      if (const YamlField input = entry["trial"]) {
        std::vector<std::string> keys = schema_.GetFieldNames();
        keys.emplace_back("expect");
        input.ValidateKeys(keys);
        probe.input = ReadInput(input, schema_.fields, profile_.identity.directory);
        probe.expectation = ParseExpectation(input["expect"]);
      }
      probe.implies = entry["implies"].ReadStrings();
    } else {
      probe.is_detectable = entry.ReadBool();
    }
    AppendUnique(schema_.capabilities, probe.name);
    for (const std::string& implied : probe.implies) AppendUnique(schema_.capabilities, implied);
    profile_.capabilities.push_back(std::move(probe));
  }

  void ReadInvocations(const YamlField& root) {
    const InvocationKeys defaults = ReadInvocationKeys(root, {});
    for (const YamlField& item : root["overrides"].GetItems()) {
      item.ValidateKeys({"versions", "call", "stdin", "env", "outcome", "worker"});
      const auto versions = item.GetRequired("versions", "\"<1.0\"").ParseWith(VersionRange::Parse);
      profile_.invocations.push_back(ReadInvocationKeys(item, defaults).MakeInvocation(versions));
    }
    profile_.invocations.push_back(defaults.MakeInvocation(std::nullopt));
    if (root["call"]) root.GetRequired("outcome", "[{exit: 0, value: stdout}]");
  }

  InvocationKeys ReadInvocationKeys(const YamlField& item, InvocationKeys keys) {
    const std::vector<std::string> fields = schema_.GetFieldNames();
    BinaryCall& binary = keys.binary;
    if (item["call"] && item["worker"])
      item["worker"].AddError(R"("call" and "worker" are mutually exclusive)", "remove one of them");
    if (item["call"] || item["worker"]) {
      binary.command = CommandTemplate(item["call"], fields, schema_.capabilities);
      keys.worker.command = CommandTemplate(item["worker"], {}, {});
    }
    if (item["stdin"].is_present()) binary.input = ReadCallTemplate(item["stdin"], fields);
    binary.command.RecordValueFields(binary.input);
    if (item["outcome"]) binary.outcome = OutcomeRules(item["outcome"]);
    for (const YamlField& variable : item["env"].GetEntries())
      keys.environment[variable.key()] = variable.ReadString();
    for (const std::string& verdict : binary.outcome.ListVerdicts()) AppendUnique(schema_.verdicts, verdict);
    schema_.returns_values |= binary.outcome.returns_values();
    return keys;
  }

  void ValidateFieldsAreUsed(const YamlField& fields) const {
    for (const YamlField& field : fields.GetEntries()) {
      // A worker receives every field.
      const auto uses_field = [&](const Invocation& invocation) {
        const auto* call = std::get_if<BinaryCall>(&invocation.call);
        return !call || call->UsesField(field.key());
      };
      if (std::ranges::any_of(profile_.invocations, uses_field)) continue;
      field.AddError(std::format("field \"{}\" is never passed to the engine", field.key()),
                     std::format("add \"{{{}}}\" to call or stdin", field.key()));
    }
  }

  const EngineRegistry& registry_;
  Profile& profile_;
  InputSchema& schema_;
};

// Writes `files` to a cache directory and returns its path. Returns an empty path if `files` is empty.
fs::path ExtractAdapter(const EngineRegistry::Files& files, const Cache& cache) {
  if (files.empty()) return {};
  std::string key;
  for (const auto& [path, content] : files) key.append(path).append(content);
  return cache.generated.GetOrCreateDirectory(key, [&](const fs::path& directory) {
    for (const auto& [path, content] : files) WriteFile(directory / path, content);
  });
}

}  // namespace

const Invocation& Profile::GetInvocation(const std::string& version) const {
  return *std::ranges::find_if(invocations, [&](const Invocation& invocation) {
    return !invocation.versions || IsInRange(*invocation.versions, version);
  });
}

const RunnerExtension& Profile::GetRunnerExtension() const {
  static const RunnerExtension default_extension;
  return extension ? *extension->runner_extension : default_extension;
}

void ReadTools(const YamlField& map, std::map<std::string, Tool>& tools) {
  for (const YamlField& entry : map.GetEntries()) {
    Tool tool{.program = entry.key()};
    tool.release.where = entry.location();
    if (entry.is_map()) entry.ValidateKeys({"engine", "spec"});
    tool.release.spec =
        (entry.is_map() ? entry.GetRequired("spec", "a version or a path") : entry).ReadString();
    tool.release.engine = entry["engine"].ReadString();
    tools[entry.key()] = tool;
  }
}

Profile LoadProfile(const EngineRegistry& registry, const std::string& engine, const fs::path& base_directory,
                    const Cache& cache) {
  Profile profile;
  profile.text = registry.GetFile(ToLower(engine) + "/profile.yaml");
  if (profile.text.empty()) {
    profile.file = ResolvePath(base_directory, engine);
    if (!IsFile(profile.file)) {
      throw Error(std::format("\"{}\" is neither a built-in engine nor a profile file", engine),
                  FormatSuggestion(engine, registry.ListEngines()));
    }
    profile.text = DecodeText(ReadFile(profile.file), profile.file);
    profile.identity.directory = fs::path(profile.file).parent_path();
    for (const std::string& name : Regex(R"(\{here\}/([^"'\r\n]+))").FindAll(profile.text))
      profile.referenced_files.push_back(ResolvePath(profile.identity.directory, name));
  } else {
    profile.identity.directory = ExtractAdapter(registry.ListFiles(ToLower(engine) + "/adapter"), cache);
  }
  const std::string& source_name = profile.file.empty() ? engine : profile.file;
  profile.fingerprint = source_name + profile.text;
  Diagnostics diagnostics;
  const YamlDocument document(profile.text, source_name, diagnostics);
  ProfileReader(registry, profile).ReadRoot(document.root());
  diagnostics.ThrowIfAny();
  return profile;
}

}  // namespace lockstep
