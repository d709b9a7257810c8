#include "suites/marked/markers.h"

#include <algorithm>
#include <format>
#include <optional>

#include "base/text/encoding.h"
#include "base/text/regex.h"
#include "base/text/text.h"

namespace lockstep::marked {
namespace {

const std::vector<std::string>& GetTagNames() {
  static const std::vector<std::string> names = {"@pass", "@fail:parse", "@fail"};
  return names;
}

// A comment that starts with @name.
struct Annotation {
  std::string name;
  // The text of the line before the comment.
  std::string_view prefix;
};

// Parses the marker on one line. Throws Error if it is malformed.
class MarkerLineParser {
 public:
  MarkerLineParser(std::string_view line, std::string_view comment) : line_(Trim(line)), comment_(comment) {}

  std::optional<Tag> ParseTag() const {
    std::vector<Annotation> annotations = FindAnnotations();
    std::erase_if(annotations, [&](const Annotation& annotation) { return !IsIntendedAsTag(annotation); });
    if (annotations.empty()) {
      ValidateNoBareTag();
      return std::nullopt;
    }
    if (annotations.size() > 1)
      throw Error("the line has more than one marker", "remove all markers but one");
    const Annotation& annotation = annotations.front();
    const auto tag_name = std::ranges::find(GetTagNames(), ToLower(annotation.name));
    if (tag_name == GetTagNames().end())
      throw Error(std::format("unknown marker {}", annotation.name),
                  "use one of: " + Join(GetTagNames(), ", "));
    if (!line_.starts_with(comment_)) {
      throw Error(std::format("{} is on an uncommented line", annotation.name),
                  std::format("comment the statement out: put {} at the start of the line", comment_));
    }
    if (!IsAfterStatement(annotation)) {
      throw Error(std::format("{} has no statement to enable", annotation.name),
                  std::format("write both on one line: {0}STATEMENT  {0} {1}", comment_, *tag_name));
    }
    return static_cast<Tag>(tag_name - GetTagNames().begin());
  }

 private:
  std::vector<Annotation> FindAnnotations() const {
    static const Regex pattern(R"(\A(?:[ \t]|\xC2\xA0)*(@[\w:-]+))");
    std::vector<Annotation> annotations;
    for (size_t offset = line_.find(comment_); offset != std::string_view::npos;
         offset = line_.find(comment_, offset + 1)) {
      if (auto found = pattern.Find(line_.substr(offset + comment_.size())))
        annotations.push_back({std::move(*found), line_.substr(0, offset)});
    }
    return annotations;
  }

  // Whether code precedes `annotation` once the line's first comment prefix is removed.
  bool IsAfterStatement(const Annotation& annotation) const {
    if (!annotation.prefix.starts_with(comment_)) return false;
    const std::string_view statement = Trim(annotation.prefix.substr(comment_.size()));
    return !statement.empty() && !statement.starts_with(comment_);
  }

  // After a commented-out statement, a similar name is a misspelled tag. Elsewhere it may be an annotation of
  // the language, such as @FailsWith.
  bool IsIntendedAsTag(const Annotation& annotation) const {
    static const Regex tag(R"((?i)\A@(?:pass|fail)(?:e?s|ed)?(?:[:_-].*)?\z)");
    if (tag.Matches(annotation.name)) return true;
    const std::string name = ToLower(annotation.name);
    return IsAfterStatement(annotation) && (name.starts_with("@pass") || name.starts_with("@fail") ||
                                            SuggestClosestName(name.substr(1), {"pass", "fail"}));
  }

  // Prose may mention a tag. A tag is a misplaced marker if it ends the line, follows a tab or two spaces, or
  // is inside a second comment.
  void ValidateNoBareTag() const {
    static const Regex separated_tag(R"((?i)(?:\s{2}|\t|\s(?=\S+\z))(@(?:pass|fail(?::parse)?))(?!\S))");
    static const Regex embedded_tag(R"((?i)(?<!\w)(@ ?(?:pass|fail))\b)");
    if (!line_.starts_with(comment_)) return;
    const std::string_view statement = Trim(line_.substr(comment_.size()));
    auto tag = separated_tag.Find(statement);
    if (!tag && !statement.starts_with(comment_))
      tag = embedded_tag.Find(statement.substr(std::min(statement.find(comment_), statement.size())));
    if (!tag) return;
    throw Error(std::format("{} is not at the start of a separate comment", *tag),
                std::format("insert {} before it, or quote it if it is not a marker", comment_));
  }

  std::string_view line_;
  std::string_view comment_;
};

}  // namespace

const std::string& GetTagName(Tag tag) { return GetTagNames().at(static_cast<size_t>(tag)); }

std::vector<Marker> FindMarkers(std::string_view text, const CommentSyntax& syntax, const std::string& file,
                                Diagnostics& diagnostics) {
  ValidateEncoding(text, file, {Encoding::kUtf8WithBom, Encoding::kInvalidUtf8});
  std::vector<Marker> markers;
  size_t start = text.starts_with(kByteOrderMark) ? kByteOrderMark.size() : 0;
  for (int line_number = 1; start < text.size(); ++line_number) {
    const std::string_view line = text.substr(start, text.find_first_of("\r\n", start) - start);
    try {
      if (const auto tag = MarkerLineParser(line, syntax.comment).ParseTag())
        markers.push_back({*tag, line_number, start + line.find(syntax.comment)});
    } catch (const Error& error) {
      diagnostics.Add(error, {file, line_number});
    }
    start += line.size();
    start += text.substr(start).starts_with("\r\n") ? 2 : 1;
  }
  return markers;
}

std::string EnableMarker(std::string text, const Marker& marker, const CommentSyntax& syntax) {
  const size_t prefix_length = syntax.comment.size();
  if (syntax.indented) {
    text.erase(marker.offset, text.find_first_not_of(" \t", marker.offset + prefix_length) - marker.offset);
  } else {
    text.replace(marker.offset, prefix_length, prefix_length, ' ');
  }
  return text;
}

}  // namespace lockstep::marked
