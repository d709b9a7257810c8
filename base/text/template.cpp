#include "base/text/template.h"

#include <algorithm>
#include <format>

#include "base/text/redactor.h"
#include "base/text/text.h"
#include "lockstep/error.h"

namespace lockstep {

Template::Template(std::string_view text, const std::vector<std::string>& names,
                   const std::vector<std::string>& formats)
    : text_(text) {
  while (!text.empty()) {
    const bool is_escaped = text.starts_with("{{") || text.starts_with("}}");
    if (is_escaped || (text.front() != '{' && text.front() != '}')) {
      literals_.back() += text.front();
      text.remove_prefix(is_escaped ? 2 : 1);
      continue;
    }
    const size_t end = text.find('}');
    if (end == 0 || end == std::string_view::npos) {
      throw Error(std::format("\"{}\" has an unmatched brace", RedactUrlCredentials(text_)),
                  "write {{ or }} for a literal brace");
    }
    const auto [name, format] = SplitOnce(text.substr(1, end - 1), ':');
    if (!std::ranges::contains(names, name)) {
      throw Error(std::format("unknown placeholder {{{}}} in \"{}\"", name, RedactUrlCredentials(text_)),
                  FormatSuggestion(name, names) + " (write {{ and }} for literal braces)");
    }
    if (!format.empty() && !std::ranges::contains(formats, format)) {
      throw Error(std::format(R"(unknown format "{}" in "{}")", format, RedactUrlCredentials(text_)),
                  FormatSuggestion(format, formats));
    }
    placeholders_.push_back({std::string(name), std::string(format)});
    literals_.emplace_back();
    text.remove_prefix(end + 1);
  }
}

std::string Template::Expand(const std::function<std::string(const Placeholder&)>& get_value) const {
  std::string result = literals_.front();
  for (size_t i = 0; i < placeholders_.size(); ++i)
    result.append(get_value(placeholders_[i])).append(literals_[i + 1]);
  return result;
}

std::string Template::Fill(const Placeholders& values) const {
  return Expand([&](const Placeholder& placeholder) { return values.at(placeholder.name); });
}

bool Template::HasPlaceholder(const std::string& name) const {
  return std::ranges::contains(placeholders_, name, &Placeholder::name);
}

}  // namespace lockstep
