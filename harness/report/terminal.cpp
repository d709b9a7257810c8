#include "harness/report/terminal.h"

#include <unistd.h>

#include <algorithm>
#include <array>
#include <cstdio>
#include <format>
#include <ranges>

#include "base/io/files.h"
#include "base/log/log.h"
#include "base/process/environment.h"
#include "base/process/interrupt.h"
#include "base/text/text.h"
#include "base/text/unicode.h"

namespace lockstep {
namespace {

void CheckStdoutWrite(bool succeeded) {
  if (succeeded || errno == EPIPE) return;
  throw Error("cannot write to stdout: " + FormatErrno(errno),
              "check the redirection target and the free disk space");
}

constexpr size_t kColumnGap = 2;

// Returns `widths` with the widest columns narrowed until a row fits in `max_width`.
std::vector<size_t> FitColumnWidths(std::vector<size_t> widths, size_t max_width) {
  // Every status fits in this width.
  constexpr size_t kMinColumnWidth = 12;
  const auto get_row_width = [&](size_t limit) {
    size_t total = 0;
    for (const size_t width : widths) total += std::min(width, limit) + kColumnGap;
    return total - kColumnGap;
  };
  if (widths.empty()) return widths;
  size_t limit = std::min(std::ranges::max(widths), max_width);
  while (limit > kMinColumnWidth && get_row_width(limit) > max_width) --limit;
  for (size_t& width : widths) width = std::min(width, std::max(limit, kMinColumnWidth));
  return widths;
}

// An entry that is wider than its column continues on the following lines.
std::string FormatWrappedRow(const std::vector<Table::Entry>& row, const std::vector<size_t>& widths) {
  auto remaining_texts =
      row | std::views::transform(&Table::Entry::text) | std::ranges::to<std::vector<std::string_view>>();
  std::string text;
  do {
    size_t padding = 0;
    for (size_t i = 0; i < row.size(); ++i) {
      const std::string_view part = TakeColumns(remaining_texts[i], widths[i]);
      if (!part.empty()) text.append(std::exchange(padding, 0), ' ').append(ColorizeText(part, row[i].color));
      padding += widths[i] + kColumnGap - GetDisplayWidth(part);
    }
    text += '\n';
  } while (!std::ranges::all_of(remaining_texts, [](std::string_view rest) { return rest.empty(); }));
  return text;
}

}  // namespace

Color GetStatusColor(Status status) {
  if (status == Status::kOk) return Color::kGreen;
  if (status == Status::kSkipped || status == Status::kBlocked) return Color::kDim;
  return status == Status::kKnown || status == Status::kFlaky ? Color::kYellow : Color::kRed;
}

std::string ColorizeText(std::string_view text, Color color) {
  static const bool uses_color = log::IsTerminal(STDOUT_FILENO) && !GetEnv("NO_COLOR");
  constexpr std::array kSgrCodes = {"0", "1", "2", "31", "32", "33"};
  if (!uses_color || color == Color::kPlain) return EscapeControlCharacters(text);
  return std::format("\x1b[{}m{}\x1b[0m", kSgrCodes.at(std::to_underlying(color)),
                     EscapeControlCharacters(text));
}

void WriteToStdout(std::string_view text) {
  WriteToStdoutVerbatim(log::EscapeWorkflowCommands(text));
  FlushStdout();
}

void WriteToStdoutVerbatim(std::string_view text) {
  IgnoreBrokenPipes();
  CheckStdoutWrite(std::fwrite(text.data(), 1, text.size(), stdout) == text.size());
}

void FlushStdout() { CheckStdoutWrite(std::fflush(stdout) == 0); }

void Table::AddRow(std::vector<Entry> row) {
  column_widths_.resize(std::max(column_widths_.size(), row.size()));
  for (size_t i = 0; i < row.size(); ++i) {
    row[i].text = ReplaceAll(ReplaceAll(EscapeControlCharacters(row[i].text), "\n", " "), "\t", " ");
    column_widths_[i] = std::max(column_widths_[i], GetDisplayWidth(row[i].text));
  }
  while (!row.empty() && row.back().text.empty()) row.pop_back();
  rows_.push_back(std::move(row));
}

std::string Table::Format() const { return Format(log::GetTerminalWidth(STDOUT_FILENO).value_or(SIZE_MAX)); }

std::string Table::Format(size_t max_width) const {
  const std::vector<size_t> widths = FitColumnWidths(column_widths_, max_width);
  std::string text;
  for (const std::vector<Entry>& row : rows_) text += FormatWrappedRow(row, widths);
  return text;
}

}  // namespace lockstep
