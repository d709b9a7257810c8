#include "tests/testing/report_parsers.h"

#include "base/text/regex.h"
#include "base/text/text.h"

namespace lockstep::test {
namespace {

std::string FindFirstMatch(const std::string& pattern, const std::string& text) {
  return Regex(pattern).Find(text).value_or("");
}

std::string GetLeadingToken(const std::string& text) { return FindFirstMatch(R"(\w+)", text); }

// The first line is the header. The columns are the case, its expectation, the runners and the differences.
Statuses ParseTableCells(const std::string& table, const Regex& column) {
  Statuses cells;
  const std::vector<std::string> titles = column.FindAll(SplitOnce(table, '\n').first);
  for (const std::string& line : Split(SplitOnce(table, '\n').second, '\n')) {
    const std::vector<std::string> row = column.FindAll(line);
    for (size_t i = 2; i < std::min(row.size(), titles.size()); ++i) {
      if (titles[i] != "difference" && !IsOneOf(row[i], {"-", "missing", "incompatible"}))
        cells[row[0] + " " + GetLeadingToken(titles[i])] = GetLeadingToken(row[i]);
    }
  }
  return cells;
}

// `case_pattern` and `runner_pattern` extract the key from a <testcase> element.
Statuses ParseXmlCells(const std::string& text, const std::string& case_pattern,
                       const std::string& runner_pattern) {
  Statuses cells;
  for (const std::string& element : Regex("(?s)<testcase [^>]*/>|<testcase .*?</testcase>").FindAll(text)) {
    if (FindFirstMatch(runner_pattern, element).empty() ||
        Regex(R"re("cell" value="(missing|incompatible)")re").Matches(element))
      continue;
    std::string& result =
        cells[FindFirstMatch(case_pattern, element) + " " + FindFirstMatch(runner_pattern, element)];
    result = element.contains("<skipped") ? "skipped" : "passed";
    if (element.contains("<failure") || element.contains("<error")) result = "failed";
  }
  return cells;
}

}  // namespace

Statuses ParseConsoleCells(const std::string& text) {
  // Two spaces end a column. An unmatched known difference has a wider gap instead of an expectation.
  return ParseTableCells(FindFirstMatch(R"((?s)^(case +expect .*?)\n\n)", text),
                         Regex(R"(\S+(?: \S+)*|(?<=\d\)) {8})"));
}

Statuses ParseMarkdownCells(const std::string& text) {
  return ParseTableCells(FindFirstMatch(R"((?s)^(\| case \|.*?)\n\n)", text), Regex(R"(\| ([^|]*) (?=\|))"));
}

Statuses ParseAnnotationCells(const std::string& text) {
  Statuses cells;
  for (const std::string& line : Regex("^::error file=.*").FindAll(text)) {
    for (const std::string& group : Regex(R"((?:::|%0A)(\w+ on [^:]+):)").FindAll(line)) {
      for (const std::string& runner : Regex(R"((?: on|,) (\w+))").FindAll(group))
        cells[FindFirstMatch("title=(.*?)::", line) + " " + runner] = GetLeadingToken(group);
    }
  }
  return cells;
}

Statuses ParseHtmlCells(const std::string& text) {
  const Value data = ParseJson(FindFirstMatch(R"(<script id="data"[^>]*>(.*)</script>)", text));
  Statuses cells;
  for (const Value& row : data["rows"].list()) {
    size_t column = 0;
    for (const Value& cell : row.list().at(3).list()) {
      const Value& runner = data["header"]["runners"].list().at(column++);
      if (cell.is_null()) continue;
      const auto status = static_cast<size_t>(cell.list().at(0).number().value_or(0));
      cells[row.list().at(0).text() + " " + runner["name"].text()] =
          data["header"]["statuses"].list().at(status)["name"].text();
    }
  }
  return cells;
}

Statuses ParseJUnitCells(const std::string& text) {
  // A class name has no dots, so it is replaced by the name of the enclosing suite, unless that is the root
  // suite.
  static const Regex suite_name(R"re(<testsuite name="([^"]*)")re");
  static const Regex class_name(R"re(<testcase (classname="[^"]*" name="))re");
  std::vector<std::string> lines = Split(text, '\n');
  std::string prefix;
  for (std::string& line : lines) {
    if (const auto suite = suite_name.Find(line)) prefix = *suite == "." ? "" : *suite + "/";
    if (const auto attributes = class_name.Find(line))
      line = ReplaceAll(line, *attributes, std::string("classname=\"").append(prefix));
  }
  return ParseXmlCells(Join(lines, "\n"), R"(classname="([^"]*) \[)", R"(classname="[^"]* \[(\w+)\])");
}

Statuses ParseGoogleTestXmlCells(const std::string& text) {
  return ParseXmlCells(text, R"("case" value="([^"]*))", R"("runner" value="([^"]*))");
}

}  // namespace lockstep::test
