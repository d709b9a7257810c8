#include "engines/ampel/policy_requirements.h"

#include <algorithm>
#include <array>

#include "base/data/version.h"
#include "base/text/regex.h"
#include "base/text/text.h"
#include "engines/ampel/policy.h"
#include "model/requirement.h"

namespace lockstep::ampel {
namespace {

// Any commit after v1.5.0.
constexpr std::string_view kAfterV150 = "v1.5.1-0";
constexpr std::string_view kUnknownFieldError = "unable to parse a policy, group or policySet from data";

const Value& GetMinimumVersion(const Value& element) {
  const Value& meta = element["meta"];
  return meta[meta.Find("minAmpelVersion") ? "minAmpelVersion" : "min_ampel_version"];
}

std::vector<const Value*> ListContextDefinitions(const Value& element) {
  std::vector<const Value*> definitions;
  for (const Value* context : {&element["context"], &element["common"]["context"]}) {
    for (const auto& [name, definition] : context->map()) definitions.push_back(&definition);
  }
  return definitions;
}

// Returns the maps in `element` that can have CEL code or a `runtime` key.
std::vector<const Value*> ListCodeBlocks(const Value& element) {
  std::vector<const Value*> blocks = {&element["meta"], &element["when"]};
  for (const Value& tenet : element["tenets"].list()) {
    blocks.push_back(&tenet);
    for (const auto& [name, output] : tenet["outputs"].map()) blocks.push_back(&output);
  }
  for (const Value& link : element["chain"].list()) {
    blocks.push_back(&link["predicate"]);
    for (const Value& alternative : link["alternatives"].list()) blocks.push_back(&alternative["predicate"]);
  }
  blocks.append_range(ListContextDefinitions(element));
  return blocks;
}

void AppendSpecifierRequirements(const std::string& specifier, std::vector<std::string>& requirements) {
  const auto [runtime, query] = SplitOnce(specifier, '?');
  if (!IsOneOf(runtime, {"", "cel", "cel@v0", "cel@v1"}))
    AppendUnique(requirements, "runtime:" + std::string(runtime));
  // `query` is a URL query, in which the colon may be percent-encoded.
  for (const std::string& term : Split(ReplaceAll(ReplaceAll(query, "%3A", ":"), "%3a", ":"), '&')) {
    if (term.starts_with("plugin:") || term.starts_with("transformer:"))
      AppendUnique(requirements, ReplaceAll(term, "=", "@"));
  }
}

// Returns whether CEL code in `element` matches `pattern` outside its string literals and comments.
bool HasMatchingCode(const Value& element, const Regex& pattern) {
  static const Regex literal_or_comment(R"re("(?:[^"\\]|\\.)*+"|'(?:[^'\\]|\\.)*+'|//.*)re");
  return std::ranges::any_of(ListCodeBlocks(element), [&](const Value* block) {
    return std::ranges::any_of(std::array{"code", "expression", "selector"}, [&](const char* key) {
      return pattern.Matches(literal_or_comment.RemoveMatches((*block)[key].text()));
    });
  });
}

void AppendSyntaxFeatures(const Value& element, std::vector<SyntaxFeature>& features) {
  static const Regex ampel_object(R"((?<![\w.])ampel\s*\.)");
  static const Regex chain_variable(R"((?<![\w.])chain\b)");
  static const Regex signed_by_call(R"(\bsignedBy\s*\()");
  const auto has_alternatives = [](const Value& link) { return link.Find("alternatives") != nullptr; };
  const auto is_computed = [](const Value* value) {
    return value->Find("expression") || value->Find("runtime");
  };
  const auto add_if = [&](bool is_used, const SyntaxFeature& feature) {
    if (is_used) features.push_back(feature);
  };
  add_if(!GetMinimumVersion(element).is_null(), {"meta.min_ampel_version", kAfterV150, kUnknownFieldError});
  add_if(HasWorkTreeReference(element), {"$/", kAfterV150, R"(unable to handle referenced URI "$/)"});
  add_if(std::ranges::any_of(element["chain"].list(), has_alternatives),
         {"chain[].alternatives", kAfterV150, kUnknownFieldError});
  add_if(HasMatchingCode(element, chain_variable), {"chain", kAfterV150, "undeclared reference to 'chain'"});
  add_if(HasMatchingCode(element, signed_by_call),
         {"signedBy", kAfterV150, "undeclared reference to 'signedBy'"});
  add_if(HasMatchingCode(element, ampel_object), {"ampel.*", "v1.4.2", "undeclared reference to 'ampel'"});
  add_if(element.Find("when") != nullptr, {"when", "v1.4.0", kUnknownFieldError});
  add_if(element["meta"].Find("name") != nullptr,
         {"meta.name", ListChildElements(element).empty() ? "v1.3.7" : "v1.4.0", kUnknownFieldError});
  add_if(std::ranges::any_of(ListContextDefinitions(element), is_computed),
         {"context.*.expression", "v1.2.0", kUnknownFieldError});
}

}  // namespace

std::vector<std::string> ListDeclaredRequirements(const Value::List& documents) {
  std::vector<std::string> requirements;
  std::string highest_version;
  for (const Value* element : ListElements(documents)) {
    for (const Value* block : ListCodeBlocks(*element))
      AppendSpecifierRequirements((*block)["runtime"].text(), requirements);
    // A malformed version is left for the engine to report.
    const std::string& version = GetMinimumVersion(*element).text();
    if (version.starts_with('v') && Version::Parse(version) > Version::Parse(highest_version))
      highest_version = version;
  }
  if (!highest_version.empty()) requirements.push_back(std::string(kReleaseFloorPrefix) + highest_version);
  return requirements;
}

std::vector<SyntaxFeature> ListSyntaxFeatures(const Value::List& documents) {
  std::vector<SyntaxFeature> features;
  for (const Value* element : ListElements(documents)) AppendSyntaxFeatures(*element, features);
  std::ranges::stable_sort(features, std::greater(), [](const SyntaxFeature& feature) {
    return Version::Parse(feature.version_floor);
  });
  return features;
}

}  // namespace lockstep::ampel
