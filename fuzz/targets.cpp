#include "fuzz/targets.h"

#include <algorithm>
#include <fstream>
#include <stdexcept>

#include "base/data/hjson.h"
#include "base/data/json.h"
#include "base/data/yaml.h"
#include "base/io/files.h"
#include "base/text/duration.h"
#include "base/text/template.h"
#include "base/text/text.h"
#include "base/text/unicode.h"
#include "fetch/go/go_mod.h"
#include "fetch/lock_file.h"
#include "harness/report/json_format.h"
#include "harness/report/reports.h"
#include "model/requirement.h"
#include "runners/parsed_runner_spec.h"
#include "runners/protocol.h"
#include "suites/cel/textproto.h"
#include "suites/marked/markers.h"

namespace lockstep::fuzz {
namespace {

using namespace std::string_literals;

// Throws std::logic_error unless `property`, a bool or a predicate, is true. An Error from the predicate is
// also a violation, because the parser has accepted the input.
template <typename Property>
void Require(const std::string& description, Property property) {
  try {
    if constexpr (std::is_same_v<Property, bool>) {
      if (property) return;
    } else if (property()) {
      return;
    }
  } catch (const Error& error) {
    throw std::logic_error("property violated: " + description + ": " + error.what());
  }
  throw std::logic_error("property violated: " + description);
}

fs::path WriteInputFile(const std::string& text) {
  static const TemporaryDirectory directory;
  const fs::path file = directory.path() / "input";
  // Some file systems flush a file that is truncated and rewritten, so remove it first.
  fs::remove(file);
  std::ofstream(file, std::ios::binary) << text;
  return file;
}

void CheckJson(const std::string& text) {
  const auto stream = TryParseJsonStream(text);
  const Value value = ParseJson(text);
  Require("a value parses as a single-element stream", stream && stream->size() == 1);
  Require("flow YAML preserves duplicate keys",
          [&] { return ParseYaml(ToFlowYaml(stream->front())) == stream->front(); });
  Require("JSON round-trips", TryParseJson(ToJson(value)) == value);
  Require("indented JSON round-trips", TryParseJson(ToIndentedJson(value)) == value);
  Require("flow YAML round-trips", [&] { return ParseYaml(ToFlowYaml(value)) == value; });
}

void CheckYaml(const std::string& text) {
  const Value value = ParseYaml(text);
  Require("flow YAML round-trips", [&] { return ParseYaml(ToFlowYaml(value)) == value; });
  Require("the value serializes to valid JSON", TryParseJson(ToJson(value)).has_value());
}

void CheckHjson(const std::string& text) {
  const Value value = ParseHjson(text);
  Require("the value serializes to valid JSON", TryParseJson(ToJson(value)).has_value());
  if (!IsUtf8(text) || text.starts_with("\xEF\xBB\xBF")) return;
  // The leading comment bypasses the JSON fast path.
  Require("the value's JSON parses as equal Hjson",
          [&] { return ParseHjson("#\n" + ToIndentedJson(value)) == value; });
}

void CheckTextproto(const std::string& text) {
  const ProtoField root = ParseTextproto(text, "f");
  const auto first = std::ranges::find_if(root.fields, &ProtoField::is_message);
  const std::string name = first == root.fields.end() ? "" : first->name;
  Require("FindFirstMessageName agrees with the parser",
          [&] { return FindFirstMessageName(text, "f") == name; });
}

void CheckMarkers(const std::string& text) {
  for (const marked::CommentSyntax& syntax :
       {marked::CommentSyntax{"//", false}, marked::CommentSyntax{"#", true}}) {
    Diagnostics diagnostics;
    for (const marked::Marker& marker : marked::FindMarkers(text, syntax, "f", diagnostics)) {
      Require("a marker starts at a comment prefix", text.substr(marker.offset).starts_with(syntax.comment));
      const std::string variant = marked::EnableMarker(text, marker, syntax);
      Require("enabling a marker preserves line numbers",
              variant != text && Split(variant, '\n').size() == Split(text, '\n').size());
    }
  }
}

void CheckVersions(const std::string& text) {
  const auto [left, right] = SplitOnce(text, ' ');
  const auto a = Version::Parse(left);
  const auto b = Version::Parse(right);
  if (a && b) {
    Require("comparison is antisymmetric", (*a < *b) == (*b > *a) && (*a == *b) == (*b == *a));
    Require("a range agrees with the order",
            [&, bound = right] { return VersionRange::Parse("<"s.append(bound)).Contains(*a) == (*a < *b); });
    return;
  }
  const std::string requirement = ParseRequirement(text, {"regex", "plugin:*"});
  Require("a requirement round-trips",
          [&] { return ParseRequirement(requirement, {"regex", "plugin:*"}) == requirement; });
}

void CheckRunnerSpecs(const std::string& text) {
  for (const std::string& token : SplitRunnerSpecs(text)) {
    const ParsedRunnerSpec spec = ParsedRunnerSpec::Parse(token, "jq-");
    Require("a set has a range or a count", spec.is_version_set() == (spec.range || spec.count > 0));
    Require("selection returns a release or throws",
            !spec.SelectVersions({"2.1.0", "2.0.1", "2.0.0", "1.6"}).empty());
  }
}

void CheckDuration(const std::string& text) {
  const auto duration = ParseDuration(text);
  Require("serialization round-trips",
          [&] { return ParseDuration(std::to_string(duration.count()) + "ms") == duration; });
}

void CheckTemplate(const std::string& text) {
  const std::string escaped = ReplaceAll(ReplaceAll(text, "{", "{{"), "}", "}}");
  Require("doubled braces are literal", [&] { return Template(escaped, {}).Fill({}) == text; });
  Template(text, {"a", "version"}, {"json"}).Fill({{"a", "{a}"}, {"version", "1"}});
}

void CheckGoMod(const std::string& text) { ReadGoModFile(WriteInputFile(text)); }

void CheckWorkerMessage(const std::string& text) {
  if (text.contains("protocol")) {
    const std::string line = protocol::EncodeHandshake(protocol::DecodeHandshake(text));
    Require("serialization round-trips",
            [&] { return protocol::EncodeHandshake(protocol::DecodeHandshake(line)) == line; });
    return;
  }
  const std::string line = protocol::EncodeReply(1, protocol::DecodeReply(text, 1));
  Require("serialization round-trips",
          [&] { return protocol::EncodeReply(1, protocol::DecodeReply(line, 1)) == line; });
}

void CheckLockFile(const std::string& text) {
  const std::string written = FormatLockFile(ReadLockFile(WriteInputFile(text)));
  Require("serialization round-trips",
          [&] { return FormatLockFile(ReadLockFile(WriteInputFile(written))) == written; });
}

void CheckReport(const std::string& text) {
  const RunResult run = ReadJsonReport(WriteInputFile(text));
  std::string written;
  WriteJson(run, [&](std::string_view chunk) { written += chunk; });
  Require("serialization round-trips",
          [&] { return ReadJsonReport(WriteInputFile(written)).exit_code() == run.exit_code(); });
}

constexpr const char* kReportSeed = R"({"schema": 1, "complete": true, "counts": {"mismatch": 1, "known": 1},
 "runners": [{"name": "a", "version": "1", "head": true}, {"name": "b", "version": "2", "capabilities": ["x"]}],
 "cases": [{"suite": ".", "case": "c", "line": 2, "expects": "values", "values": [8], "tags": ["t"],
  "differences": [{"kind": "other answer", "older": "a", "newer": "b"}]}],
 "cells": [{"suite": ".", "case": "c", "runner": "a", "status": "mismatch", "outcome": "values", "values": [9],
  "seconds": 0.5, "earlier": [{"outcome": "crash"}]}, {"suite": ".", "case": "c", "runner": "b", "status": "known",
  "outcome": "verdict", "actual": "FAIL", "known": {"reason": "r", "lists": {"outcome": "verdict"}}}]})";

}  // namespace

bool Target::Accepts(const std::string& text) const {
  try {
    check(text);
    return true;
  } catch (const Error&) {
    return false;
  }
}

const std::vector<Target>& GetTargets() {
  static const std::vector<Target> targets = {
      {"json",
       CheckJson,
       {R"({"a": [1, -2.5e3, true, null], "é\n\ud83d\ude00": {"<<": 100000000000000000001}})",
        R"([1E+1000, "1e999", -12.50e400, 1e-400, 0])"}},
      {"yaml",
       CheckYaml,
       {"a: &a {x: 0x1F, y: [~, .inf, 1_0, 2024-01-02]}\nb:\n  <<: *a\n  z: |\n    text\n",
        "- !!binary aGk=\n- 'it''s'\n- \"\\u00e9\"\n- ? k\n  : !!float 1\n- 1E+999 # c\n",
        "\xFF\xFEx\0:\0 \0y\0\r\0\n\0"s}},
      {"hjson",
       CheckHjson,
       {"{\n a: text # c\n 'b': [1, true, \"\\n\"] /* c */\n c: '''\n    x\n    '''\n}",
        "a: 1e3 // c\nb: {}"}},
      {"textproto",
       CheckTextproto,
       {"name: 'a' \"\\x41\\101\\u00e9\" # c\ndecl { n: -1.5 l: [1, 2]; [x.y/z] < m: [{}, {}] > }"}},
      {"markers",
       CheckMarkers,
       {"a\n  //b // @pass\r\n//c  // @fail:parse\n", "\xEF\xBB\xBF  # b # @FAIL\n# prose"}},
      {"versions", CheckVersions, {"v1.2.3-rc.1+b 1.2.3rc2", ">=1.2 <1.4 || !=2, =3", "plugin:x=v2"}},
      {"specs",
       CheckRunnerSpecs,
       {"a=head@v1.3, stable;eol jq-1.6", ">=1.2 <3 || 2.0.0\nlast:3,minors:2 b=./x/y"}},
      {"durations", CheckDuration, {"1m30s", "1.5 h", "500ms"}},
      {"templates", CheckTemplate, {"x-{version} {{{a:json}}}"}},
      {"go_mod",
       CheckGoMod,
       {"module a\nrequire (\n\t\"x.io/m\" v1.0.0 // c\n)\nreplace x.io/m v1.0.0 => ../m\n",
        "replace x.io/m => y.io/m v2.0.0\nmodule x.io/m"}},
      {"worker_lines",
       CheckWorkerMessage,
       {R"({"protocol": 1, "version": "1", "capabilities": ["a"]})",
        R"({"id": 1, "values": [1, {}], "reason": "r", "rules": ["x"]})",
        R"({"id": 1, "error": "e", "phase": "p"})"}},
      {"lock",
       CheckLockFile,
       {"format: 1\nengines:\n  jq:\n    runners: {\"last:2\": [1.7, 1.6]}\n    versions:\n"
        "      v1.7: {github: {linux-amd64: \"sha256:ab\"}}\n",
        "format: 1\nengines: {jq: {runners: {? " + std::string(1100, 'x') + ": 1.7}}}"}},
      {"report", CheckReport, {kReportSeed}}};
  return targets;
}

}  // namespace lockstep::fuzz
