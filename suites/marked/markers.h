#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "base/diagnostics.h"

namespace lockstep::marked {

/// The expected result of a marked line. Variants are listed in enumerator order.
enum class Tag { kPass, kFailParse, kFail };

/// Returns "@pass", "@fail:parse" or "@fail".
const std::string& GetTagName(Tag tag);

/// A language's line comment syntax.
struct CommentSyntax {
  std::string comment = "//";
  /// Whether indentation is significant, so that an enabled statement must move to the column of its comment
  /// prefix.
  bool indented = false;
};

/// A commented-out statement, followed by a second comment that contains a tag.
struct Marker {
  Tag tag = Tag::kPass;
  int line = 0;
  /// The byte offset in the file of the line's first comment prefix.
  size_t offset = 0;
};

/// Returns the markers in `text`, the content of `file`, in line order. Adds malformed markers to
/// `diagnostics`. Throws Error if `text` is not ASCII-compatible, or is a Git LFS pointer.
std::vector<Marker> FindMarkers(std::string_view text, const CommentSyntax& syntax, const std::string& file,
                                Diagnostics& diagnostics);

/// Returns `text` with the line of `marker` uncommented. Preserves line numbers, and also columns unless
/// `syntax.indented` is set.
std::string EnableMarker(std::string text, const Marker& marker, const CommentSyntax& syntax);

}  // namespace lockstep::marked
