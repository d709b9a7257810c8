#pragma once

#include <filesystem>
#include <string>

#include "lockstep/value.h"

namespace lockstep::ampel {

/// Returns the in-toto statement in `document` if that is a DSSE envelope or a Sigstore bundle, and otherwise
/// `document` itself. Returns null if the payload is malformed.
Value ExtractStatement(const Value& document);

/// Returns the JSON documents in `file`: all of its content, or else each non-blank line. A line that is not
/// valid JSON is null. A file that is empty or unreadable, or does not start with an object, is one null.
Value::List ReadEvidenceDocuments(const std::filesystem::path& file);

/// Returns the first subject of `attestation`, a file or a directory of files, as "algorithm:hex". Prefers an
/// algorithm that every version supports. Throws Error if the file is unreadable or has no subject digest.
std::string ReadFirstSubject(const std::filesystem::path& attestation);

}  // namespace lockstep::ampel
