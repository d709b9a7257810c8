#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "base/data/yaml.h"
#include "base/text/template.h"
#include "lockstep/value.h"

namespace lockstep {

/// The values with which a CommandTemplate is expanded.
struct CallValues {
  /// The case's fields.
  const Value& fields;
  /// The values of {program}, {args}, {here} and {output}.
  const Value& placeholders;
  const std::vector<std::string>& capabilities;
  /// The engine's working directory.
  std::string_view directory;
};

/// Returns the values of {program}, {args} and {here}.
Value MakeProgramPlaceholders(const std::string& program, const std::vector<std::string>& args,
                              const std::filesystem::path& profile_directory);

/// A command line in a profile. Each item is an argument, a list of arguments that are expanded together, or
/// {if: NAME, then: [...], else: [...]}, where NAME is a field or a capability. With `matches: PATTERN`, the
/// text of the field must also match.
///
/// An item is omitted if it refers to an absent field, and repeated for each element if it refers to a list.
/// {name:json}, {name:json5} and {name:yaml} serialize the complete value, {name:csv} applies CSV quoting,
/// {name:relative} is a path relative to the engine's working directory, and {name:url} is a file URL. Unless
/// the items contain them, {program} is prepended and {args} is appended.
class CommandTemplate {
 public:
  CommandTemplate() = default;
  /// Parses `list`, which may refer to `fields` and `capabilities`. Errors are added to its document.
  CommandTemplate(const YamlField& list, const std::vector<std::string>& fields,
                  const std::vector<std::string>& capabilities);

  bool empty() const { return items_.empty(); }
  /// Returns whether an item has `name` as a placeholder or a condition.
  bool Uses(const std::string& name) const;

  /// Like Uses, but ignores the items that are omitted for a binary with `capabilities`.
  bool UsesWithCapabilities(const std::string& name, const std::vector<std::string>& capabilities) const;

  /// Records that the values of the fields in `text` are passed to the engine. As a condition, such a field
  /// is true whenever it is present. Any other field is a switch, which the value `false` turns off.
  void RecordValueFields(const Template& text);

  /// Throws Error if the format of a placeholder cannot represent its value.
  std::vector<std::string> Expand(const CallValues& values) const;

 private:
  struct Item {
    std::vector<Template> arguments;
    /// A field or capability that must be present or, if `negated`, absent.
    std::string condition;
    bool negated = false;
    bool is_capability_condition = false;
    std::optional<Regex> pattern;

    bool Uses(const std::string& name) const;
  };

  std::vector<Item> items_;
  std::vector<std::string> value_fields_;
};

/// Parses `field`, an argument or `stdin:`, which may refer to `fields`. Errors are added to its document.
Template ReadCallTemplate(const YamlField& field, std::vector<std::string> fields);

/// Expands the `stdin:` template `text`. Returns an empty string if it refers to an absent field.
std::string ExpandStdinTemplate(const Template& text, const CallValues& values);

}  // namespace lockstep
