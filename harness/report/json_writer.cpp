#include <cmath>
#include <format>
#include <utility>

#include "base/data/json.h"
#include "base/data/tagged_value.h"
#include "base/io/files.h"
#include "harness/report/json_format.h"
#include "harness/report/markup.h"
#include "harness/report/reports.h"
#include "harness/report/summary.h"
#include "lockstep/run.h"
#include "model/outcome_format.h"

namespace lockstep {
namespace {

Value ToIntegerValue(size_t number) { return static_cast<int64_t>(number); }

Value RoundToMicroseconds(double seconds) { return std::round(seconds * 1e6) / 1e6; }

void AddIfNotEmpty(Value::Map& map, const char* key, const std::string& text) {
  if (!text.empty()) map.emplace_back(key, text);
}

void AddOutcomeFields(Value::Map& map, const Outcome& outcome) {
  map.emplace_back("outcome", kOutcomeKinds.at(std::to_underlying(outcome.kind)));
  if (outcome.kind == Outcome::Kind::kValues) map.emplace_back("values", outcome.values);
  if (!outcome.details.empty()) map.emplace_back("details", outcome.details);
  AddIfNotEmpty(map, "phase", outcome.phase);
  if (!outcome.rules.empty()) map.emplace_back("rules", outcome.rules);
  AddIfNotEmpty(map, "vacuous", outcome.vacuous_cause);
  AddIfNotEmpty(map, "unread_evidence", outcome.unread_evidence);
  AddIfNotEmpty(map, "output", outcome.output);
  AddIfNotEmpty(map, "command", outcome.command);
}

Value::Map MakeOutcomeMap(const Outcome& outcome) {
  Value::Map map;
  map.emplace_back("actual", FormatResult(outcome));
  map.emplace_back("reason", outcome.reason);
  AddOutcomeFields(map, outcome);
  return map;
}

// Adds the key "tagged", with a lossless copy of each field of `map` that JSON cannot represent.
void AddTaggedFields(Value::Map& map) {
  Value::Map tagged;
  for (const auto& [key, value] : map) {
    if (!IsJsonRepresentable(value)) tagged.emplace_back(key, EncodeTags(value));
  }
  if (!tagged.empty()) map.emplace_back("tagged", std::move(tagged));
}

Value CaseToJson(const CaseResult& row, const RunResult& run) {
  const Case& test_case = *row.test;
  Value::Map map = {{"suite", test_case.suite},
                    {"case", test_case.name},
                    {"index", ToIntegerValue(row.index)},
                    {"file", FormatDisplayPath(test_case.where.file)},
                    {"line", test_case.where.line},
                    {"expects", kExpectationKinds.at(std::to_underlying(test_case.expect.kind))},
                    {"expected", FormatResult(test_case.expect)}};
  if (test_case.expect.kind == Expectation::Kind::kValues)
    map.emplace_back("values", test_case.expect.values);
  AddIfNotEmpty(map, "reason", test_case.expect.reason);
  if (test_case.optional) map.emplace_back("optional", true);
  if (test_case.asserts_refusal) map.emplace_back("asserts_refusal", true);
  if (!test_case.tags.empty()) map.emplace_back("tags", test_case.tags);
  AddIfNotEmpty(map, "prerequisite", test_case.prerequisite);
  AddIfNotEmpty(map, "phase", test_case.expect.phase);
  AddIfNotEmpty(map, "hint", test_case.hint);
  AddIfNotEmpty(map, "listing", test_case.listing);
  if (test_case.expect.allows_vacuous) map.emplace_back("allows_vacuous", true);
  if (test_case.rejects_on_true) map.emplace_back("rejects_on_true", true);
  if (row.is_redacted) map.emplace_back("redacted", true);
  if (row.unmatched) map.emplace_back("unmatched", true);
  Value::List differences;
  for (const Difference& difference : row.differences) {
    differences.emplace_back(Value::Map{{"kind", std::string(ToString(difference.kind))},
                                        {"older", run.runners[difference.older].name},
                                        {"newer", run.runners[difference.newer].name},
                                        {"rules", difference.rules}});
  }
  if (!differences.empty()) map.emplace_back("differences", std::move(differences));
  return map;
}

Value CellToJson(const CaseResult& row, const Cell& cell, const RunResult& run) {
  Value::Map map;
  map.reserve(16);
  map.emplace_back("suite", row.test->suite);
  map.emplace_back("case", row.test->name);
  map.emplace_back("runner", run.runners[cell.runner].name);
  map.emplace_back("expected", FormatResult(row.test->expect));
  map.emplace_back("actual", cell.outcome() ? FormatResult(*cell.outcome()) : "");
  map.emplace_back("status", std::string(ToString(cell.status)));
  map.emplace_back("reason", GetCellReason(cell));
  AddIfNotEmpty(map, "note", cell.note);
  if (cell.known) {
    map.emplace_back("known", Value::Map{{"file", FormatDisplayPath(cell.known->where.file)},
                                         {"line", cell.known->where.line},
                                         {"lists", MakeOutcomeMap(cell.known->outcome)},
                                         {"reason", cell.known->reason},
                                         {"link", cell.known->link}});
  }
  if (!cell.outcome()) return map;
  map.emplace_back("seconds", RoundToMicroseconds(cell.attempts.back().seconds));
  map.emplace_back("origin", std::string(ToString(cell.attempts.back().origin)));
  AddOutcomeFields(map, *cell.outcome());
  Value::List earlier;
  for (size_t i = 0; i + 1 < cell.attempts.size(); ++i) {
    earlier.emplace_back(MakeOutcomeMap(cell.attempts[i].outcome))
        .Set("seconds", RoundToMicroseconds(cell.attempts[i].seconds));
  }
  if (!earlier.empty()) map.emplace_back("earlier", std::move(earlier));
  return map;
}

// Streams an array with one item per line, so that a large report is never copied in memory and works with
// grep and diff.
class JsonArrayWriter {
 public:
  JsonArrayWriter(std::string_view key, const Sink& sink) : sink_(sink) {
    sink_(std::format(",\n \"{}\": [", key));
  }

  void AddItem(Value item) {
    AddTaggedFields(*item.As<Value::Map>());
    constexpr size_t kMaxBufferedFieldBytes = size_t{64} << 10U;
    std::string buffer = std::exchange(is_first_item_, false) ? "\n  " : ",\n  ";
    // Each field is serialized and released separately, because a result can be tens of megabytes.
    std::string_view separator = "{";
    for (auto& [key, value] : *item.As<Value::Map>()) {
      buffer.append(std::exchange(separator, ",")).append("\"").append(key).append("\":");
      const std::string json = ToLogSafeJson(std::exchange(value, {}));
      if (json.size() <= kMaxBufferedFieldBytes) {
        buffer += json;
        continue;
      }
      sink_(std::exchange(buffer, {}));
      sink_(json);
    }
    sink_(buffer.append("}"));
  }
  void Close() const { sink_("\n ]"); }

 private:
  const Sink& sink_;
  bool is_first_item_ = true;
};

}  // namespace

Value::Map OutcomeToJson(const Outcome& outcome) {
  Value::Map map = MakeOutcomeMap(outcome);
  AddTaggedFields(map);
  return map;
}

Value RunnerToJson(const RunnerResult& runner) {
  Value::Map map = {{"name", runner.name},
                    {"version", runner.info.version},
                    {"origin", runner.info.origin},
                    {"engine", runner.info.engine},
                    {"capabilities", runner.info.capabilities},
                    {"head", runner.is_head},
                    {"required", runner.required},
                    {"missing", !runner.missing.empty()}};
  if (runner.incompatible) map.emplace_back("incompatible", true);
  AddIfNotEmpty(map, "error", runner.missing);
  return map;
}

void WriteJson(const RunResult& run, const Sink& sink) {
  Value::Map counts;
  for (const auto& [status, count] : CountStatuses(run)) counts.emplace_back(status, count);
  const Value::Map plan = {
      {"cases", ToIntegerValue(run.planned_cases)},
      {"digest", run.plan_digest},
      {"shard", run.shard},
      {"partial", run.partial},
      {"others_can_run", run.others_can_run},
      {"no_case_affected", run.no_case_affected},
      {"source_digests", Value::Map(run.source_digests.begin(), run.source_digests.end())}};
  const Value::Map header = {{"complete", run.complete},
                             {"exit_code", run.exit_code()},
                             {"signal", run.signal},
                             {"lockstep", LockstepVersion()},
                             {"engine", run.engine},
                             {"started", run.started},
                             {"seconds", RoundToMicroseconds(run.seconds)},
                             {"counts", counts},
                             {"plan", plan},
                             {"rejecting", run.rejecting},
                             {"allow_flaky", run.allow_flaky}};
  sink(std::format("{{\n \"schema\": {}", kReportSchema));
  for (const auto& [key, value] : header) sink(std::format(",\n \"{}\": {}", key, ToJson(value)));

  if (!run.faults.empty()) {
    JsonArrayWriter diagnostics("faults", sink);
    for (const Fault& diagnostic : run.faults) {
      diagnostics.AddItem(Value::Map{{"file", FormatDisplayPath(diagnostic.where.file)},
                                     {"line", diagnostic.where.line},
                                     {"message", diagnostic.message},
                                     {"fix", diagnostic.fix}});
    }
    diagnostics.Close();
  }
  JsonArrayWriter runners("runners", sink);
  for (const RunnerResult& runner : run.runners) runners.AddItem(RunnerToJson(runner));
  runners.Close();
  JsonArrayWriter cases("cases", sink);
  for (const CaseResult& row : run.cases) cases.AddItem(CaseToJson(row, run));
  cases.Close();
  JsonArrayWriter cells("cells", sink);
  for (const CaseResult& row : run.cases) {
    for (const Cell& cell : row.cells) cells.AddItem(CellToJson(row, cell, run));
  }
  cells.Close();
  sink("\n}\n");
}

}  // namespace lockstep
