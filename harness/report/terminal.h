#pragma once

#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "lockstep/result.h"

namespace lockstep {

enum class Color { kPlain, kBold, kDim, kRed, kGreen, kYellow };

Color GetStatusColor(Status status);

/// Returns `text` with control characters escaped, in `color` if stdout is a terminal and NO_COLOR is unset.
std::string ColorizeText(std::string_view text, Color color = Color::kPlain);

/// Writes `text` to stdout and flushes it. Under GitHub Actions, workflow commands in `text` are escaped.
/// Throws Error if the write fails for any reason but a closed pipe, as in `lockstep list | head`.
void WriteToStdout(std::string_view text);

/// Like WriteToStdout, but neither escapes `text` nor flushes.
void WriteToStdoutVerbatim(std::string_view text);

/// Throws Error like WriteToStdout.
void FlushStdout();

/// Formats text in left-aligned columns.
class Table {
 public:
  struct Entry {
    Entry(std::string entry_text, Color entry_color = Color::kPlain)
        : text(std::move(entry_text)), color(entry_color) {}

    std::string text;
    Color color;
  };

  void AddRow(std::vector<Entry> row);

  /// Returns the rows, with wide entries wrapped so that each line fits in `max_width` columns. The default
  /// is the width of the terminal, or no limit if stdout is not a terminal.
  std::string Format(size_t max_width) const;
  std::string Format() const;

 private:
  std::vector<std::vector<Entry>> rows_;
  std::vector<size_t> column_widths_;
};

}  // namespace lockstep
