#pragma once

#include <functional>
#include <map>
#include <string>
#include <string_view>
#include <vector>

namespace lockstep {

/// The value of each placeholder, by name.
using Placeholders = std::map<std::string, std::string>;

/// Text with placeholders, such as "jq-{version}" or "{input:json}". "{{" and "}}" are literal braces.
/// Substituted values are not expanded again, so they cannot inject placeholders.
class Template {
 public:
  struct Placeholder {
    std::string name;
    /// The text after the colon, if any.
    std::string format;
  };

  Template() = default;

  /// Parses `text`. Throws Error for an unmatched brace, a name not in `names` or a format not in `formats`.
  Template(std::string_view text, const std::vector<std::string>& names,
           const std::vector<std::string>& formats = {});

  /// Returns the text with each placeholder replaced by the result of `get_value`.
  std::string Expand(const std::function<std::string(const Placeholder&)>& get_value) const;

  /// Like Expand, with `values`, which must contain the name of every placeholder.
  std::string Fill(const Placeholders& values) const;

  const std::vector<Placeholder>& placeholders() const { return placeholders_; }
  bool HasPlaceholder(const std::string& name) const;
  /// The unexpanded source text.
  const std::string& text() const { return text_; }

 private:
  std::string text_;
  // The literal text before, between and after the placeholders.
  std::vector<std::string> literals_{1};
  std::vector<Placeholder> placeholders_;
};

}  // namespace lockstep
