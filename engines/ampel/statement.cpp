#include "engines/ampel/statement.h"

#include <algorithm>

#include "base/data/json.h"
#include "base/io/digest.h"
#include "base/io/files.h"
#include "base/text/text.h"
#include "lockstep/error.h"

namespace lockstep::ampel {

Value ExtractStatement(const Value& document) {
  const Value* envelope = &document;
  for (const char* key : {"dsseEnvelope", "dsse_envelope"}) {
    if (const Value* inner = document.Find(key)) envelope = inner;
  }
  if (!envelope->Find("payload")) return document;
  return TryParseJson(DecodeBase64((*envelope)["payload"].text()).value_or("")).value_or(Value());
}

Value::List ReadEvidenceDocuments(const fs::path& file) {
  // A directory of evidence can also contain large artifacts, which are not read.
  constexpr size_t kPrefixBytes = 4096;
  if (!IsFile(file) || !Trim(ReadFilePrefix(file, kPrefixBytes)).starts_with('{')) return Value::List(1);
  const std::string text = ReadFilePrefix(file, kMaxDocumentBytes);
  if (auto documents = TryParseJsonStream(text)) return *std::move(documents);
  Value::List documents;
  for (const std::string& line : Split(text, '\n')) {
    if (!Trim(line).empty()) documents.push_back(TryParseJson(line).value_or(Value()));
  }
  return documents;
}

std::string ReadFirstSubject(const fs::path& attestation) {
  const std::vector<fs::path> children = ListDirectory(attestation);
  const auto first_file = std::ranges::find_if(children, IsFile);
  const fs::path& file = first_file == children.end() ? attestation : *first_file;
  const Value statement = ExtractStatement(ParseJson(ReadFile(file), file));
  const Value* digests = statement.At("/subject/0/digest");
  if (!digests || digests->map().empty()) throw Error("the statement has no subject with a digest");
  for (const char* algorithm : {"sha256", "sha512", "sha1"}) {
    if (const Value* digest = digests->Find(algorithm)) return algorithm + (":" + digest->text());
  }
  return digests->map().front().first + ":" + digests->map().front().second.text();
}

}  // namespace lockstep::ampel
