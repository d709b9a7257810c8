#include "engines/ampel/policy.h"

#include <algorithm>
#include <format>

#include "base/data/hjson.h"
#include "base/io/files.h"
#include "engines/ampel/statement.h"
#include "lockstep/error.h"

namespace lockstep::ampel {
namespace {

constexpr std::string_view kWorkTreePrefix = "$/";

// Returns the URI of each reference in `element`. It is empty if the location has only other coordinates.
std::vector<std::string> ListReferenceUris(const Value& element) {
  std::vector<std::string> uris;
  const auto add_uri = [&](const Value& reference) {
    if (!reference["location"].is_null()) uris.push_back(reference["location"]["uri"].text());
  };
  add_uri(element["source"]);
  std::ranges::for_each(element["common"]["references"].list(), add_uri);
  return uris;
}

bool IsWorkTreeUri(const std::string& uri) { return uri.starts_with(kWorkTreePrefix); }

// Returns PATH of the URI `$/PATH`. Returns an empty path for any other URI, and for a PATH that the engine
// rejects because it is not normalized or leaves the working tree.
fs::path ParseWorkTreeUri(const std::string& uri) {
  if (!IsWorkTreeUri(uri)) return {};
  fs::path path = uri.substr(kWorkTreePrefix.size());
  const auto is_special = [](const fs::path& name) { return name.empty() || name == "." || name == ".."; };
  return path.is_absolute() || std::ranges::any_of(path, is_special) ? fs::path() : path;
}

// Returns the closest directory above `file` that has a `.git` entry, as the engine does, or an empty path.
fs::path FindWorkTreeRoot(const fs::path& file) {
  for (fs::path directory = file; directory.has_relative_path();) {
    directory = directory.parent_path();
    if (IsDirectory(directory / ".git") || IsFile(directory / ".git")) return directory;
  }
  return {};
}

void AppendElements(const Value& element, std::vector<const Value*>& elements) {
  elements.push_back(&element);
  for (const Value* child : ListChildElements(element)) AppendElements(*child, elements);
}

// Appends the tenets in `element` to `tenets`, and returns whether it has the structure of an element. IDs
// can be absent or repeated, so a policy's name includes its `index_path`, as in "build#2#1".
bool AppendTenets(const Value& element, const std::string& index_path, std::vector<Rule>& tenets) {
  const bool is_reference = !element["source"]["location"].is_null();
  bool is_element = element["tenets"].As<Value::List>() || (is_reference && !index_path.empty()) ||
                    (element.Find("id") && element.Find("meta") && element["blocks"].As<Value::List>());
  if (!is_reference) {
    for (size_t number = 0; const Value& tenet : element["tenets"].list())
      tenets.push_back({element["id"].text() + index_path, ++number, tenet["id"].text()});
  }
  for (size_t number = 0; const Value* child : ListChildElements(element))
    is_element |= AppendTenets(*child, std::format("{}#{}", index_path, ++number), tenets);
  return is_element;
}

}  // namespace

Value ReadPolicy(const fs::path& file) {
  try {
    Value document = ParseHjson(ReadFile(file));
    if (const Value statement = ExtractStatement(document); statement.Find("predicate"))
      return statement["predicate"];
    return document;
  } catch (const Error&) {
    return {};
  }
}

PolicyClosure ReadPolicyClosure(const fs::path& file) {
  PolicyClosure closure;
  const fs::path root = FindWorkTreeRoot(file);
  std::vector<fs::path> pending_files = {file};
  while (!pending_files.empty()) {
    std::vector<const Value*> elements;
    AppendElements(closure.documents.emplace_back(ReadPolicy(pending_files.back())), elements);
    pending_files.pop_back();
    if (root.empty()) break;
    for (const Value* element : elements) {
      for (const std::string& uri : ListReferenceUris(*element)) {
        const fs::path path = ParseWorkTreeUri(uri);
        if (!path.empty() && closure.referenced_files.try_emplace(path, root / path).second)
          pending_files.push_back(root / path);
      }
    }
  }
  return closure;
}

std::vector<const Value*> ListChildElements(const Value& element) {
  std::vector<const Value*> children;
  for (const char* key : {"policies", "groups", "blocks"}) {
    for (const Value& child : element[key].list()) children.push_back(&child);
  }
  return children;
}

std::vector<const Value*> ListElements(const Value::List& documents) {
  std::vector<const Value*> elements;
  for (const Value& document : documents) AppendElements(document, elements);
  return elements;
}

std::optional<std::vector<Rule>> ListTenets(const Value& document) {
  std::vector<Rule> tenets;
  if (!AppendTenets(document, "", tenets)) return std::nullopt;
  return tenets;
}

bool HasWorkTreeReference(const Value& element) {
  return std::ranges::any_of(ListReferenceUris(element), IsWorkTreeUri);
}

bool HasRemoteReference(const Value& element) {
  return !std::ranges::all_of(ListReferenceUris(element), IsWorkTreeUri);
}

}  // namespace lockstep::ampel
