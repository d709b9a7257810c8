#pragma once

#include <array>
#include <optional>
#include <string>
#include <vector>

#include "lockstep/value.h"

namespace lockstep {

/// The output of one invocation of a binary. Each stream is parsed as JSON on first use.
class CallOutput {
 public:
  enum Stream : size_t { kStdout, kStderr, kOutputFile };

  /// An element of `streams` is std::nullopt if that stream is absent or was truncated.
  explicit CallOutput(std::array<std::optional<std::string>, 3> streams) : streams_(std::move(streams)) {}

  const std::optional<std::string>& text(Stream stream) const { return streams_.at(stream); }
  /// Returns the JSON values in `stream`, or std::nullopt if it is absent or malformed.
  const std::optional<Value::List>& GetJsonValues(Stream stream);
  /// Like GetJsonValues, but moves the values out, so that a later call parses `stream` again.
  std::optional<Value::List> TakeJsonValues(Stream stream);

 private:
  std::array<std::optional<std::string>, 3> streams_;
  std::array<std::optional<Value::List>, 3> parsed_;
  std::array<bool, 3> is_parsed_{};
};

/// Selects from a CallOutput. The syntax is "STREAM" or "STREAM#POINTER", where STREAM is stdout, stderr or
/// output (the output file), and POINTER is a JSON pointer in which "*" matches every element of a list.
class Selector {
 public:
  Selector() = default;
  /// Throws Error if `text` is malformed.
  explicit Selector(const std::string& text);

  /// Returns the selected values, possibly none. Returns std::nullopt if the stream is not JSON, or if it is
  /// empty and the selector has a pointer.
  std::optional<Value::List> SelectValues(CallOutput& output) const;

  /// Returns the raw stream or, if the selector has a pointer, the selected values on one line each. Returns
  /// std::nullopt if the stream is absent or the pointer selects nothing.
  std::optional<std::string> SelectText(CallOutput& output) const;

  CallOutput::Stream stream() const { return stream_; }
  bool has_pointer() const { return !segments_.empty(); }

 private:
  CallOutput::Stream stream_ = CallOutput::kStderr;
  // The pointer, split at each "/*". Empty if the selector has no pointer.
  std::vector<std::string> segments_;
};

}  // namespace lockstep
