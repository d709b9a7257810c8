#include "base/data/hjson.h"

#include <format>

#include "base/data/json.h"
#include "base/text/encoding.h"
#include "base/text/text.h"
#include "lockstep/error.h"

namespace lockstep {
namespace {

constexpr std::string_view kPunctuation = "{}[],:";
constexpr std::string_view kTripleQuote = "'''";

class HjsonParser {
 public:
  HjsonParser(std::string_view text, const std::string& file) : text_(text), file_(file) {}

  // The braces around a top-level map are optional, so a document without them is parsed as a map first.
  Value ParseDocument() {
    SkipSpaceAndComments();
    if (IsAt("{") || IsAt("[")) return ParseRootValue();
    const size_t start = offset_;
    try {
      return ParseMembers(0, false);
    } catch (const Error& map_error) {
      offset_ = start;
      try {
        return ParseRootValue();
      } catch (const Error&) {
        throw map_error;
      }
    }
  }

 private:
  [[noreturn]] void ThrowSyntaxError(const std::string& message) const {
    throw Error({file_, GetLineNumber(text_, offset_)}, "not valid Hjson: " + message, "correct the syntax");
  }

  bool IsAtEnd() const { return offset_ >= text_.size(); }
  bool IsAt(std::string_view token) const { return text_.substr(offset_).starts_with(token); }
  bool IsAtComment() const { return IsAt("#") || IsAt("//") || IsAt("/*"); }
  bool IsAtSpace() const { return !IsAtEnd() && static_cast<unsigned char>(text_[offset_]) <= ' '; }
  bool IsAtPunctuation() const { return !IsAtEnd() && kPunctuation.contains(text_.substr(offset_, 1)); }

  bool Consume(std::string_view token) {
    if (!IsAt(token)) return false;
    offset_ += token.size();
    return true;
  }

  void SkipPast(std::string_view token) {
    const size_t found = text_.find(token, offset_);
    offset_ = found == std::string_view::npos ? text_.size() : found + token.size();
  }

  void SkipSpaceAndComments() {
    while (IsAtSpace() || IsAtComment()) {
      if (IsAtSpace()) {
        ++offset_;
      } else {
        SkipPast(Consume("/*") ? "*/" : "\n");
      }
    }
  }

  void SkipSeparator() {
    SkipSpaceAndComments();
    if (Consume(",")) SkipSpaceAndComments();
  }

  Value ParseRootValue() {
    Value value = ParseValue(0);
    SkipSpaceAndComments();
    if (!IsAtEnd()) ThrowSyntaxError("unexpected text after the top-level value");
    return value;
  }

  Value ParseValue(size_t depth) {
    SkipSpaceAndComments();
    if (depth == kMaxNesting && (IsAt("{") || IsAt("[")))
      ThrowSyntaxError(std::format("the document is nested more than {} levels deep", kMaxNesting));
    if (Consume("{")) return ParseMembers(depth, true);
    if (Consume("[")) return ParseElements(depth);
    if (IsAt(kTripleQuote)) return ParseMultilineString();
    if (IsAt("\"") || IsAt("'")) return ParseQuotedString();
    if (IsAtEnd() || IsAtPunctuation()) ThrowSyntaxError("a value is missing");
    return ParseQuotelessValue();
  }

  Value ParseMembers(size_t depth, bool has_braces) {
    Value::Map map;
    for (SkipSpaceAndComments(); has_braces ? !Consume("}") : !IsAtEnd(); SkipSeparator()) {
      if (IsAtEnd()) ThrowSyntaxError("a } is missing");
      std::string key = ParseKey();
      SkipSpaceAndComments();
      if (!Consume(":"))
        ThrowSyntaxError(std::format("a colon is missing after \"{}\"", TruncateMiddle(key, 60)));
      map.emplace_back(std::move(key), ParseValue(depth + 1));
    }
    RemoveDuplicateKeys(map);
    return map;
  }

  Value ParseElements(size_t depth) {
    Value::List list;
    for (SkipSpaceAndComments(); !Consume("]"); SkipSeparator()) {
      if (IsAtEnd()) ThrowSyntaxError("a ] is missing");
      list.push_back(ParseValue(depth + 1));
    }
    return list;
  }

  std::string ParseKey() {
    if (IsAt("\"") || IsAt("'")) return ParseQuotedString();
    const size_t start = offset_;
    while (!IsAtEnd() && !IsAtSpace() && !IsAtPunctuation()) ++offset_;
    if (offset_ == start) ThrowSyntaxError("a key is missing");
    return std::string(text_.substr(start, offset_ - start));
  }

  // Converts the string to a JSON string, which has the same escape sequences except for \'.
  std::string ParseQuotedString() {
    const std::string_view quote = text_.substr(offset_++, 1);
    std::string json = "\"";
    while (!Consume(quote)) {
      if (IsAtEnd() || IsAt("\n") || IsAt("\r")) ThrowSyntaxError("a quote is not closed");
      if (Consume("\\'")) {
        json += '\'';
      } else if (Consume("\t")) {
        json += "\\t";
      } else {
        const std::string_view token = text_.substr(offset_, IsAt("\\") ? 2 : 1);
        json += token == "\"" ? "\\\"" : token;
        offset_ += token.size();
      }
    }
    const auto value = TryParseJson(json + '"');
    if (!value) ThrowSyntaxError("a quoted string contains an invalid escape sequence or character");
    return value->text();
  }

  // The indentation of the opening quotes is removed from each line.
  std::string ParseMultilineString() {
    const size_t indent = offset_ - (text_.rfind('\n', offset_) + 1);
    const auto skip_spaces = [&](size_t max_count) {
      for (; max_count > 0 && IsAtSpace() && !IsAt("\n"); --max_count) ++offset_;
    };
    offset_ += kTripleQuote.size();
    skip_spaces(SIZE_MAX);
    if (Consume("\n")) skip_spaces(indent);
    std::string text;
    while (!Consume(kTripleQuote)) {
      if (IsAtEnd()) ThrowSyntaxError("a ''' is not closed");
      const char c = text_[offset_++];
      if (c != '\r') text += c;
      if (c == '\n') skip_spaces(indent);
    }
    if (text.ends_with('\n')) text.pop_back();
    return text;
  }

  // A number, true, false or null ends at a separator or comment. Any other value is a string that extends to
  // the end of the line.
  Value ParseQuotelessValue() {
    const size_t start = offset_;
    const auto is_at_line_end = [&] { return IsAtEnd() || IsAt("\n") || IsAt("\r"); };
    while (!is_at_line_end() && !IsAt(",") && !IsAt("}") && !IsAt("]") && !IsAtComment()) ++offset_;
    if (auto literal = TryParseJson(text_.substr(start, offset_ - start))) return *literal;
    while (!is_at_line_end()) ++offset_;
    return std::string(Trim(text_.substr(start, offset_ - start)));
  }

  std::string_view text_;
  const std::string& file_;
  size_t offset_ = 0;
};

}  // namespace

Value ParseHjson(std::string_view text, const std::string& file) {
  if (auto json = TryParseJson(text)) return std::move(*json);
  return HjsonParser(text, file).ParseDocument();
}

}  // namespace lockstep
