#pragma once

#include <filesystem>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "lockstep/outcome.h"

/// Reads policy documents. An element is a set, a group, a block or a policy.
namespace lockstep::ampel {

/// Returns the policy, group or set in `file`, extracted from its envelope if it is signed. Returns null if
/// the file cannot be parsed: the engine decides whether a policy is valid, and a case may expect its error.
Value ReadPolicy(const std::filesystem::path& file);

/// A policy file with all files that it references by `$/PATH`, transitively.
struct PolicyClosure {
  /// The content of the policy file, followed by that of each referenced file.
  Value::List documents;
  /// Maps each PATH to its absolute path, which need not exist. Empty outside a git working tree.
  std::map<std::filesystem::path, std::filesystem::path> referenced_files;
};

/// Reads the policy at the absolute path `file` and the files that it references. Each is read once.
PolicyClosure ReadPolicyClosure(const std::filesystem::path& file);

/// Returns the direct child elements of `element`, in the order of the engine's results.
std::vector<const Value*> ListChildElements(const Value& element);

/// Returns all elements of `documents`, each before its children.
std::vector<const Value*> ListElements(const Value::List& documents);

/// Returns the tenets defined in `document`, excluding those of referenced elements. Returns `std::nullopt`
/// if `document` is not a policy, group or set.
std::optional<std::vector<Rule>> ListTenets(const Value& document);

/// Returns whether `element` has a `$/` reference.
bool HasWorkTreeReference(const Value& element);

/// Returns whether `element` references a URL, whose content only the engine can inspect.
bool HasRemoteReference(const Value& element);

}  // namespace lockstep::ampel
