#include "engines/ampel/case_extension.h"

#include <algorithm>
#include <format>
#include <map>

#include "base/data/version.h"
#include "base/io/files.h"
#include "base/text/text.h"
#include "engines/ampel/context.h"
#include "engines/ampel/declared_context.h"
#include "engines/ampel/file_encoding.h"
#include "engines/ampel/policy.h"
#include "engines/ampel/policy_requirements.h"
#include "engines/ampel/statement.h"
#include "engines/ampel/subject.h"
#include "engines/ampel/unsigned_evidence.h"
#include "suites/input_schema.h"

namespace lockstep::ampel {
namespace {

constexpr const char* kVersionFloorKey = "ampel-version";

// Converts a value of `ampel-version` to a requirement. Throws Error if `version` is malformed.
std::string ParseVersionFloor(const std::string& version) {
  if (!Version::Parse(version)) {
    throw Error(std::format("{}: \"{}\" is not a version", kVersionFloorKey, version),
                "write the oldest version that can run the case, such as v1.4.0");
  }
  return ">=v" + StripVersionPrefix(version);
}

// Adds an error to `item` if `path` is a file but the collector `type` reads a directory, or the reverse.
void ValidateCollectorPath(const YamlField& item, std::string_view type, const fs::path& path) {
  if (type == "fs" && IsFile(path)) {
    item.AddError(std::format("fs: requires a directory, but {} is a file", FormatDisplayPath(path)),
                  "list the file under attestations:");
  } else if (type == "jsonl" && IsDirectory(path)) {
    item.AddError(std::format("jsonl: requires a file, but {} is a directory", FormatDisplayPath(path)),
                  "use fs: for a directory");
  }
}

class AmpelCaseExtension : public CaseExtension {
 public:
  explicit AmpelCaseExtension(const fs::path& root) : root_(root) {}

  std::vector<std::string> GetCaseKeys() const override { return {kVersionFloorKey}; }

  void CompleteCase(const YamlField& item, Case& test) override {
    Input& input = test.input;
    const std::string suite_directory = std::exchange(input.folder, root_);
    if (!item[kVersionFloorKey].ReadString().empty())
      AppendUnique(test.requirements, item[kVersionFloorKey].ParseWith(ParseVersionFloor).value_or(""));

    if (input.fields.Find("collectors"))
      input.fields.Set("collectors", ResolveCollectors(item["collectors"], suite_directory, input));
    if (input.fields.Find("attestations") || input.fields.Find("collectors")) {
      subject_resolver_.ResolveSubject(item, test);
    } else {
      item.AddError("this case has no evidence", "add attestations: [FILE] or collectors: [fs:DIRECTORY]");
    }

    Value context = context_builder_.MergeContext(item, suite_directory, input);
    std::erase_if(*input.fields.As<Value::Map>(),
                  [](const auto& field) { return field.first.starts_with("context"); });
    if (ContainsTimestamp(context))
      test.hint = "AMPEL does not accept a YAML date as a context value: quote it";
    if (!context.map().empty()) input.fields.Set("context", std::move(context));

    for (const std::string& path : input.fields["attestations"].texts()) SetEncodingHint(path, test);
    AddPolicyDependencies(item, test);
  }

  Value ToSuiteFields(Value fields) const override {
    Value::List entries;
    for (const auto& [name, value] : fields["context"].map())
      entries.emplace_back(Value::Map{{"name", name}, {"value", value}});
    if (fields.Find("context")) fields.Set("context", std::move(entries));
    return fields;
  }

  std::optional<std::vector<Rule>> ListRules(const fs::path& file) const override {
    if (!IsOneOf(ToLower(file.extension().native()), {".json", ".hjson"})) return std::nullopt;
    const Value policy = ReadPolicy(file);
    // A malformed policy also needs a case. Hjson parses some of those as a single string.
    const bool is_malformed = policy.is_null() || !policy.text().empty();
    if (is_malformed && ReplaceAll(ReadFilePrefix(file, 65536), std::string(1, '\0'), "").contains("tenets"))
      return std::vector<Rule>{};
    return ListTenets(policy);
  }

  bool IsSkipVerdict(std::string_view verdict) const override { return verdict == "SKIP"; }

  bool CanBeVacuous(std::string_view verdict) const override {
    return IsOneOf(verdict, {"FAIL", "SOFTFAIL"});
  }

  bool IsKnownCapability(std::string_view capability) const override {
    const auto [type, name] = SplitOnce(capability, ':');
    return type == "subject" ? IsSubjectProperty(name)
                             : type == "unsigned-evidence" && IsOneOf(name, {"fs", "jsonl"});
  }

  std::map<fs::path, fs::path> ListWorkTreeReferences(const fs::path& policy) const override {
    auto files = ReadPolicyClosure(policy).referenced_files;
    std::erase_if(files, [](const auto& entry) { return !IsFile(entry.second); });
    return files;
  }

  // The command line requires at least one source of evidence.
  std::optional<Value> RemoveEvidence(const Value& fields, const fs::path& empty_directory) const override {
    Value::Map remaining = fields.map();
    std::erase_if(remaining,
                  [](const auto& field) { return IsOneOf(field.first, {"attestations", "collectors"}); });
    remaining.emplace_back("attestations", Value::List(1, empty_directory.string()));
    return remaining;
  }

  // Mutation invalidates the signature, so the envelope is discarded.
  std::pair<Value, std::string> UnwrapDocument(Value document) const override {
    Value statement = ExtractStatement(document);
    if (statement.Find("predicate")) return {std::move(statement), "predicate"};
    return {std::move(document), ""};
  }

 private:
  struct PolicyInfo {
    PolicyClosure closure;
    std::vector<std::string> requirements;
    std::shared_ptr<const RequirementsQuery> remote_requirements;
    DeclaredContext declared_context;
  };

  // Returns the collectors in `list` with absolute paths, which are also added to `input.files`.
  Value ResolveCollectors(const YamlField& list, const std::string& suite_directory, Input& input) {
    Value::List collectors;
    for (const YamlField& item : list.GetItems()) {
      const std::string collector = item.ReadString();
      const auto [type, path] = SplitOnce(collector, ':');
      if (!IsOneOf(type, {"fs", "jsonl", "results"})) {
        collectors.emplace_back(collector);
        continue;
      }
      // An fs: path is relative to the suite's directory. For compatibility with existing AMPEL suites, any
      // other path falls back to the run's root directory.
      const bool is_relative_to_root =
          type != "fs" && !IsFile(ResolvePath(suite_directory, path)) && IsFile(ResolvePath(root_, path));
      const std::string absolute_path =
          AddInputFile(item, std::string(path), is_relative_to_root ? root_ : suite_directory, input);
      collectors.emplace_back(std::format("{}:{}", type, absolute_path));
      ValidateCollectorPath(item, type, absolute_path);
    }
    return collectors;
  }

  // Sets the hint of `test` if the file at `path`, or a file in that directory, has an unsupported encoding.
  void SetEncodingHint(const std::string& path, Case& test) {
    const auto [entry, is_new] = encoding_hints_.try_emplace(path);
    std::string& hint = entry->second;
    if (is_new) {
      hint = GetFileEncodingHint(path);
      for (const fs::path& file : ListDirectory(path)) {
        if (hint.empty()) hint = GetFileEncodingHint(file);
      }
    }
    if (!hint.empty()) test.hint = hint;
  }

  // Adds the requirements and referenced files of the policy of `item` to `test`, and validates the context
  // names against that policy.
  void AddPolicyDependencies(const YamlField& item, Case& test) {
    const std::string& file = test.input.fields["policy"].text();
    if (IsDirectory(file))
      item["policy"].AddError(std::format("policy: {} is a directory", FormatDisplayPath(file)),
                              "specify a JSON or HJSON file");
    if (!IsFile(file)) return;
    SetEncodingHint(file, test);
    const PolicyInfo& policy = GetPolicyInfo(file);
    for (const auto& [reference, path] : policy.closure.referenced_files)
      AppendUnique(test.input.files, path.native());
    for (const std::string& requirement : policy.requirements) AppendUnique(test.requirements, requirement);
    policy.declared_context.ValidateNames(item, test.input.fields["context"]);
    test.more_requirements = policy.remote_requirements;
    unsigned_evidence_detector_.AddRequirements(policy.closure.documents, test);

    // A version that cannot parse the policy would satisfy `expect: ERROR` regardless of what the case tests.
    if (test.expect.kind != Expectation::Kind::kError || !test.expect.reason.empty()) return;
    if (const auto features = ListSyntaxFeatures(policy.closure.documents); !features.empty())
      AppendUnique(test.requirements, std::format(">={}", features.front().version_floor));
  }

  const PolicyInfo& GetPolicyInfo(const std::string& file) {
    const auto [entry, is_new] = policies_.try_emplace(file);
    PolicyInfo& policy = entry->second;
    if (!is_new) return policy;
    policy.closure = ReadPolicyClosure(file);
    policy.requirements = ListDeclaredRequirements(policy.closure.documents);
    policy.declared_context = DeclaredContext(policy.closure.documents);
    const auto is_remote = [](const Value* element) { return HasRemoteReference(*element); };
    if (std::ranges::any_of(ListElements(policy.closure.documents), is_remote)) {
      const Input input{Value::Map{{"policy", file}, {"compile-only", true}}, root_, {file}};
      const auto read_requirements = [](const Value& result) {
        return ListDeclaredRequirements(Value::List(1, result["compiled"]));
      };
      policy.remote_requirements =
          std::make_shared<RequirementsQuery>("compile-only", input, read_requirements);
    }
    return policy;
  }

  std::string root_;
  // Many cases share a file, so these cache what has been read, by path.
  ContextBuilder context_builder_;
  SubjectResolver subject_resolver_;
  UnsignedEvidenceDetector unsigned_evidence_detector_;
  std::map<std::string, PolicyInfo> policies_;
  std::map<std::string, std::string> encoding_hints_;
};

}  // namespace

std::unique_ptr<CaseExtension> MakeCaseExtension(const fs::path& root) {
  return std::make_unique<AmpelCaseExtension>(root);
}

}  // namespace lockstep::ampel
