#include "engines/ampel/evidence_probe.h"

#include <algorithm>
#include <format>
#include <vector>

#include "base/io/files.h"
#include "base/text/text.h"
#include "engines/ampel/file_encoding.h"
#include "engines/ampel/policy.h"
#include "engines/ampel/result.h"
#include "engines/ampel/statement.h"
#include "suites/directory_walk.h"

namespace lockstep::ampel {
namespace {

// One directory entry of an evidence source.
struct EvidenceEntry {
  // "fs", "jsonl" or "attestations".
  std::string source_type;
  fs::path path;
};

// The condition that a probe policy tests: the engine loads at least `count` statements about `subject` with
// one of `predicate_types`. The engine has no query for all evidence.
struct EvidenceQuery {
  std::string subject;
  std::vector<std::string> predicate_types;
  size_t count = 0;
};

// Returns whether `path` is a hidden file, documentation, configuration, a policy or another input of the
// case.
bool IsNonEvidenceFile(const fs::path& path, const Input& input) {
  const std::string name = path.filename();
  const std::string extension = path.extension();
  const bool is_documentation = extension == ".md" || (IsOneOf(path.stem().native(), {"README", "LICENSE"}) &&
                                                       IsOneOf(extension, {"", ".txt", ".rst", ".adoc"}));
  return name.starts_with('.') || is_documentation || std::ranges::contains(kConfigFileNames, name) ||
         std::ranges::contains(input.files, path.native());
}

// Appends the entries below `directory`, the path of an `fs:` collector. A symlink is one entry.
void AppendCollectedEntries(const fs::path& directory, const Input& input,
                            std::vector<EvidenceEntry>& entries) {
  for (const fs::path& child : ListDirectory(directory)) {
    if (IsNonEvidenceFile(child, input)) continue;
    std::error_code ignored;
    if (IsDirectory(child) && !fs::is_symlink(child, ignored)) {
      AppendCollectedEntries(child, input, entries);
    } else {
      entries.push_back({"fs", child});
    }
  }
}

// A file under `attestations` needs no probe, because the engine reports an error if it cannot load it.
std::vector<EvidenceEntry> ListEvidenceEntries(const Input& input) {
  std::vector<EvidenceEntry> entries;
  for (const std::string& collector : input.fields["collectors"].texts()) {
    const auto [type, path] = SplitOnce(collector, ':');
    if (type == "jsonl") entries.push_back({"jsonl", path});
    if (type == "fs") AppendCollectedEntries(path, input, entries);
  }
  for (const std::string& path : input.fields["attestations"].texts()) {
    for (const fs::path& child : ListDirectory(path)) {
      if (!IsFile(child) && !IsNonEvidenceFile(child, input)) entries.push_back({"attestations", child});
    }
  }
  return entries;
}

// Returns each digest of each subject of `statement`, as "algorithm:hex".
std::vector<std::string> ListSubjects(const Value& statement) {
  std::vector<std::string> subjects;
  for (const Value& subject : statement["subject"].list()) {
    for (const auto& [algorithm, digest] : subject["digest"].map())
      subjects.push_back(algorithm + ":" + digest.text());
  }
  return subjects;
}

std::vector<std::string> ListPolicyPredicateTypes(const fs::path& policy) {
  const PolicyClosure closure = ReadPolicyClosure(policy);
  std::vector<std::string> types;
  for (const Value* element : ListElements(closure.documents)) {
    types.append_range((*element)["predicates"]["types"].texts());
    for (const Value& tenet : (*element)["tenets"].list())
      types.append_range(tenet["predicates"]["types"].texts());
  }
  return types;
}

// Returns the query that finds the documents at `path`. A document from which no subject can be read is
// counted as evidence for the subject and the policy of `input`.
EvidenceQuery MakeEvidenceQuery(const fs::path& path, const Input& input) {
  EvidenceQuery query{input.fields["subject"].text(),
                      ListPolicyPredicateTypes(input.fields["policy"].text())};
  std::vector<std::vector<std::string>> subjects_by_document;
  for (const fs::path& file : ListFilesAtPath(path)) {
    for (const Value& document : ReadEvidenceDocuments(file)) {
      const Value statement = ExtractStatement(document);
      subjects_by_document.push_back(ListSubjects(statement));
      AppendUnique(query.predicate_types, statement["predicateType"].text());
      AppendUnique(query.predicate_types, statement["predicate_type"].text());
    }
  }
  const auto is_about_subject = [&](const std::vector<std::string>& subjects) {
    return subjects.empty() || std::ranges::contains(subjects, query.subject);
  };
  if (!subjects_by_document.empty() && std::ranges::none_of(subjects_by_document, is_about_subject))
    query.subject = subjects_by_document.front().front();
  query.count = std::ranges::count_if(subjects_by_document, is_about_subject);
  return query;
}

// Returns whether a document at `path` has no readable predicate type, so that only the policy's types can
// match it.
bool HasUntypedDocument(const fs::path& path) {
  const auto is_untyped = [](const Value& document) {
    const Value statement = ExtractStatement(document);
    return statement["predicateType"].text().empty() && statement["predicate_type"].text().empty();
  };
  return std::ranges::any_of(ListFilesAtPath(path), [&](const fs::path& file) {
    return std::ranges::any_of(ReadEvidenceDocuments(file), is_untyped);
  });
}

// Creates `link` as a symlink to `target`. A directory is recreated instead, because the engine treats a
// symlink to it differently.
void LinkEntry(const fs::path& target, const fs::path& link) {
  if (!fs::is_directory(fs::symlink_status(target))) return fs::create_symlink(target, link);
  CreateDirectories(link);
  for (const fs::path& child : ListDirectory(target)) LinkEntry(child, link / child.filename());
}

// Runs `query` on a source that contains only `entry`, under the file name `name`.
Outcome RunEvidenceQuery(const EvidenceQuery& query, const EvidenceEntry& entry, const fs::path& name,
                         const ProbeFunction& run_probe) {
  const TemporaryDirectory directory;
  const fs::path policy = directory.path() / "policy.json";
  const fs::path source = directory.path() / "evidence";
  const Value tenet = Value::Map{{"predicates", Value::Map{{"types", query.predicate_types}}},
                                 {"code", std::format("size(predicates) >= {}", query.count)}};
  WriteFile(policy, ToJson(Value::Map{{"id", "probe"}, {"tenets", Value::List(1, tenet)}}));
  CreateDirectories(source);
  LinkEntry(entry.path, source / name);

  Input input{Value::Map{{"policy", policy.string()}, {"subject", query.subject}}, directory.path()};
  if (entry.source_type == "attestations") {
    input.fields.Set("attestations", Value::List(1, source.string()));
  } else {
    const fs::path path = entry.source_type == "fs" ? source : source / name;
    input.fields.Set("collectors", Value::List(1, std::format("{}:{}", entry.source_type, path.native())));
  }
  return run_probe(input);
}

// Returns whether the engine loads every document of `entry`. A policy is not evidence, and counts as loaded.
bool IsEntryLoaded(const EvidenceEntry& entry, const Input& input, const ProbeFunction& run_probe) {
  const EvidenceQuery query = MakeEvidenceQuery(entry.path, input);
  if (query.count == 0) return true;
  const Outcome outcome = RunEvidenceQuery(query, entry, entry.path.filename(), run_probe);
  // kUnsupported means that the runner does not support `query.subject`, so the entry is not about the case's
  // subject.
  if (outcome.verdict == "PASS" || outcome.kind == Outcome::Kind::kUnsupported) return true;
  if (entry.source_type == "fs" && IsOneOf(entry.path.extension().native(), {".json", ".hjson"}) &&
      ListTenets(ReadPolicy(entry.path)))
    return true;
  // From v1.3.9, the engine has one message for evidence that it did not load and for evidence that it did
  // not admit. If the probe also returns kNoneAdmittedCause under the name evidence.json, the file was loaded
  // but not admitted.
  if (outcome.vacuous_cause != kNoneAdmittedCause) return false;
  const auto has_subject = [](const Value& document) {
    return !ListSubjects(ExtractStatement(document)).empty();
  };
  return std::ranges::all_of(ReadEvidenceDocuments(entry.path), has_subject) &&
         RunEvidenceQuery(query, entry, "evidence.json", run_probe).vacuous_cause == kNoneAdmittedCause;
}

std::string FormatUnreadEntry(const EvidenceEntry& entry) {
  const std::string message =
      std::format("AMPEL did not load the evidence in {}", FormatDisplayPath(entry.path));
  if (IsDirectory(entry.path))
    return message + ": add that directory to `attestations:`, or to `collectors:` as fs:PATH";
  // Compressed files are binary too, so the hint would mislead for other extensions.
  const bool is_json = IsOneOf(entry.path.extension().native(), {".json", ".jsonl", ".bundle"});
  if (const std::string hint = is_json ? GetFileEncodingHint(entry.path) : ""; !hint.empty())
    return std::format("{}; {}", message, hint);
  return message +
         ": a collector reads one complete statement or envelope from a .json file, or from each line of a "
         ".jsonl file; fix the file, or move it if it is not evidence";
}

}  // namespace

bool CanResultFromUnreadEvidence(const Outcome& outcome) {
  const auto has_no_result = [](const RuleResult& tenet) {
    return tenet.decisive && tenet.kind != RuleResult::Kind::kPassed &&
           tenet.kind != RuleResult::Kind::kFailed;
  };
  return !outcome.vacuous_cause.empty() || std::ranges::any_of(outcome.trace, has_no_result);
}

std::string ProbeEvidenceSources(const Input& input, const ProbeFunction& run_probe, ProbeCache& cache) {
  for (const EvidenceEntry& entry : ListEvidenceEntries(input)) {
    std::string key = std::format("{} {} {} {}", entry.source_type, entry.path.native(),
                                  GetFileFingerprint(entry.path), input.fields["subject"].text());
    if (cache.GetOrProbe("untyped " + key, [&] { return HasUntypedDocument(entry.path); }))
      key += " " + input.fields["policy"].text();
    if (!cache.GetOrProbe(key, [&] { return IsEntryLoaded(entry, input, run_probe); }))
      return FormatUnreadEntry(entry);
  }
  return "";
}

}  // namespace lockstep::ampel
