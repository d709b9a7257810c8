#include "harness/report/markup.h"

#include <format>

#include "base/io/files.h"
#include "base/process/environment.h"
#include "base/process/git.h"
#include "base/text/redactor.h"
#include "base/text/text.h"
#include "base/text/unicode.h"
#include "model/redaction.h"

namespace lockstep {
namespace {

void RedactAnalysisStrings(Value& value) {
  if (auto* text = value.As<std::string>()) *text = RedactSecrets(*text);
  if (auto* map = value.As<Value::Map>()) RedactAnalysisJson(*map);
  if (auto* list = value.As<Value::List>()) {
    for (Value& item : *list) RedactAnalysisStrings(item);
  }
}

}  // namespace

std::string EscapeMarkup(std::string_view text) {
  std::string escaped;
  for (const char c : EscapeControlCharacters(text)) {
    switch (c) {
      case '&':
        escaped += "&amp;";
        break;
      case '<':
        escaped += "&lt;";
        break;
      case '>':
        escaped += "&gt;";
        break;
      case '"':
        escaped += "&quot;";
        break;
      case '\n':
        escaped += "&#10;";
        break;
      default:
        escaped += c;
    }
  }
  return ReplaceAll(escaped, "##[", "##&#91;");
}

std::string EscapeMarkdown(std::string_view text) {
  std::string escaped;
  for (const char c : EscapeControlCharacters(text)) {
    if (c == '\n') {
      escaped += "<br>";
    } else if (std::string_view("<>&|`*_[]~\\#@$!").contains(c)) {
      escaped += std::format("&#{};", static_cast<int>(c));
    } else {
      escaped += c;
    }
  }
  return ReplaceAll(escaped, "://", "&#58;//");
}

std::string FormatMarkdownTableHeader(const std::vector<std::string>& titles) {
  return std::format("| {} |\n|{}|\n", Join(titles, " | "),
                     Join(std::vector<std::string>(titles.size(), "---"), "|"));
}

std::string ToLogSafeJson(const Value& value) { return ReplaceAll(ToJson(value), "##[", "##\\u005b"); }

void RedactAnalysisJson(Value::Map& report) {
  for (auto& [key, value] : report) {
    // These hold an engine's data, whose keys and numbers may also be secret.
    if (IsOneOf(key, {"values", "input"})) {
      RedactValue(value);
    } else if (!IsOneOf(key, {"outcome", "kind", "supported"})) {
      RedactAnalysisStrings(value);
    }
  }
}

std::string FormatRepositoryPath(const std::string& file) {
  if (file.empty()) return "";
  const fs::path path = ResolvePath(".", file);
  if (const auto workspace = GetEnv("GITHUB_WORKSPACE")) return path.lexically_proximate(*workspace);
  if (const auto checkout = FindGitCheckout(path.parent_path())) return path.lexically_relative(*checkout);
  return FormatDisplayPath(path);
}

}  // namespace lockstep
