#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include "lockstep/runner.h"

/// The worker protocol: one JSON object per line. The strings here exclude the line terminator. Every Decode
/// function throws Error if `line` is malformed.
namespace lockstep::protocol {

struct Handshake {
  RunnerInfo info;
  /// Whether the worker accepts a request with "tagged": true, whose values are encoded by EncodeTags.
  bool accepts_tags = false;
};

std::string EncodeHandshake(const Handshake& handshake);
Handshake DecodeHandshake(std::string_view line);

/// Throws Error if JSON cannot represent the fields of `input`, unless the worker `accepts_tags`.
std::string EncodeRequest(int64_t id, const Input& input, bool accepts_tags);
std::pair<int64_t, Input> DecodeRequest(std::string_view line);

std::string EncodeReply(int64_t id, Outcome outcome);
Outcome DecodeReply(std::string_view line, int64_t expected_id);

}  // namespace lockstep::protocol
