#include "suites/marked/marked.h"

#include <algorithm>
#include <format>
#include <map>

#include "base/io/files.h"
#include "base/text/encoding.h"
#include "base/text/text.h"
#include "suites/input_reader.h"
#include "suites/marked/markers.h"
#include "suites/marked/settings.h"

namespace lockstep::marked {
namespace {

constexpr const char* kBaseCaseName = "base";
constexpr int kMaxListedLines = 200;

// Returns `text` with line numbers and an arrow at `enabled_line`, limited to the nearest kMaxListedLines.
std::string FormatListing(std::string_view text, int enabled_line) {
  const std::string normalized = ReplaceAll(ReplaceAll(text, "\r\n", "\n"), "\r", "\n");
  std::vector<std::string> lines = Split(normalized, '\n');
  if (normalized.ends_with('\n')) lines.pop_back();
  const int line_count = static_cast<int>(lines.size());
  const int first =
      std::max(1, std::min(enabled_line - (kMaxListedLines / 2), line_count - kMaxListedLines + 1));
  const int last = std::min(line_count, first + kMaxListedLines - 1);
  std::vector<std::string> listed;
  for (int line = first; line <= last; ++line) {
    const std::string& code = lines[line - 1];
    listed.push_back(std::format("{} {:>{}}{}{}", line == enabled_line ? '>' : ' ', line,
                                 std::to_string(last).size(), code.empty() ? "" : "  ", code));
  }
  if (line_count > kMaxListedLines)
    listed.push_back(std::format("  (lines {} to {} of {})", first, last, line_count));
  return Join(listed, "\n");
}

class MarkedFormat : public SuiteFormat {
 public:
  MarkedFormat(const FormatContext& context, Settings settings)
      : context_(context),
        settings_(std::move(settings)),
        source_field_(ResolveSettings(settings_, context.schema)),
        input_reader_(context) {}

  bool MatchesFile(const fs::path& path) const override {
    const std::string name = ToLower((context_.root / path).lexically_relative(settings_.directory).native());
    const auto matches = [&](const std::string& pattern) { return MatchesGlob(ToLower(pattern), name); };
    return std::ranges::any_of(settings_.files, matches) && std::ranges::none_of(settings_.exclude, matches);
  }

  std::vector<Case> Read(const fs::path& file, Diagnostics& diagnostics) override {
    const std::string text = ReadFile(file);
    std::vector<Marker> markers = FindMarkers(text, settings_.syntax, file, diagnostics);
    std::ranges::stable_sort(markers, {}, &Marker::tag);

    std::vector<Case> cases;
    cases.push_back(MakeCase(kBaseCaseName, {file}, text, settings_.pass));
    std::map<Tag, int> counts;
    for (const Marker& marker : markers) {
      const std::string kind = ReplaceAll(GetTagName(marker.tag).substr(1), ":", "-");
      cases.push_back(MakeCase(std::format("{}-{}", kind, ++counts[marker.tag]), {file, marker.line},
                               EnableMarker(text, marker, settings_.syntax),
                               settings_.GetExpectation(marker.tag)));
      if (marker.tag != Tag::kPass) cases.back().prerequisite = kBaseCaseName;
    }
    return cases;
  }

 private:
  // `where` is the enabled line, or line 0 for the base case.
  Case MakeCase(std::string name, const Location& where, const std::string& text, const Expectation& expect) {
    const fs::path file = where.file;
    // The case is located at the settings while its input is read, because they cause any invalid field.
    Case test{.suite = file.lexically_relative(context_.root),
              .name = std::move(name),
              .where = settings_.where,
              .expect = expect,
              .listing = FormatListing(text, where.line)};
    input_reader_.Read(MakeFields(MakeSourceValue(where, text)), settings_.directory, test);
    test.where = where;
    test.input.folder = file.parent_path();
    AppendUnique(test.input.files, where.file);
    // The engine's own message would quote the byte order mark, which is invisible.
    if (DetectEncoding(text) == Encoding::kUtf8WithBom)
      test.hint = "the file starts with a byte order mark: save it without one";
    if (text.contains("\r") && !text.contains("\n"))
      test.hint = "the file has CR line endings: save it with LF line endings";
    return test;
  }

  // Returns the source text, or the path of a file that contains it. A variant has the original file name,
  // from which engines derive a class name or a format.
  std::string MakeSourceValue(const Location& where, const std::string& text) const {
    if (source_field_.type == FieldSchema::Type::kText || source_field_.type == FieldSchema::Type::kTexts)
      return text;
    if (where.line == 0) return where.file;
    const fs::path name = fs::path(where.file).filename();
    const auto populate = [&](const fs::path& directory) { WriteFile(directory / name, text); };
    return context_.get_generated_directory(std::format("marked/{}/{}", name.native(), text), populate) /
           name;
  }

  Value MakeFields(std::string source) const {
    Value fields = settings_.fields;
    if (!source_field_.is_list()) {
      fields.Set(source_field_.name, std::move(source));
      return fields;
    }
    const Value& configured = settings_.fields[source_field_.name];
    // A scalar is read as a list of one item, and null items are ignored.
    Value::List items =
        configured.As<Value::List>() != nullptr ? configured.list() : Value::List(1, configured);
    items.insert(items.begin(), std::move(source));
    fields.Set(source_field_.name, std::move(items));
    return fields;
  }

  const FormatContext& context_;
  Settings settings_;
  FieldSchema source_field_;
  InputReader input_reader_;
};

}  // namespace

FormatFactory ReadFormat(const YamlField& settings) {
  return [parsed = ReadSettings(settings)](const FormatContext& context) {
    return std::make_unique<MarkedFormat>(context, parsed);
  };
}

}  // namespace lockstep::marked
