#include <algorithm>
#include <format>
#include <map>
#include <utility>

#include "base/data/json.h"
#include "base/data/tagged_value.h"
#include "base/io/files.h"
#include "harness/report/json_format.h"

namespace lockstep {
namespace {

constexpr size_t kMaxReportBytes = size_t{2} << 30U;
// The maximum nesting depth around an engine's value, which is reached at
// cells[i].tagged.earlier[j].details.values[k].
constexpr size_t kMaxEnvelopeDepth = 8;

int ToClampedInteger(const Value& value) {
  return static_cast<int>(std::clamp(value.number().value_or(0), 0.0, 2e9));
}

// Replaces the fields of each runner, case and cell in `report` with their lossless copies under "tagged".
void RestoreTaggedFields(Value& report) {
  if (!report.As<Value::Map>()) return;
  for (auto& entry : *report.As<Value::Map>()) {
    auto* items = entry.second.As<Value::List>();
    if (!items) continue;
    for (Value& item : *items) {
      const Value fields = DecodeTags(item["tagged"]);
      for (const auto& [key, value] : fields.map()) item.Set(key, value);
    }
  }
}

class ReportReader {
 public:
  explicit ReportReader(const fs::path& file) : file_(file) {}

  RunResult Read(const Value& report) && {
    if (report["schema"].number() > kReportSchema)
      throw Error(Location{file_}, "this report was written by a newer version of lockstep",
                  "upgrade lockstep");
    if (report["schema"] != kReportSchema || !report["cells"].As<Value::List>() ||
        !report["runners"].As<Value::List>()) {
      throw Error(Location{file_}, "this is not a lockstep report",
                  "pass a file written by --report json=FILE");
    }
    const Value& plan = report["plan"];
    run_ = {.engine = report["engine"].text(),
            .rejecting = report["rejecting"].texts(),
            .planned_cases = static_cast<size_t>(ToClampedInteger(plan["cases"])),
            .plan_digest = plan["digest"].text(),
            .shard = plan["shard"].text(),
            .partial = plan["partial"].is_true(),
            .others_can_run = plan["others_can_run"].is_true(),
            .allow_flaky = report["allow_flaky"].is_true(),
            .complete = report["complete"].is_true(),
            .signal = ToClampedInteger(report["signal"]),
            .started = report["started"].text(),
            .seconds = report["seconds"].number().value_or(0),
            .no_case_affected = plan["no_case_affected"].is_true()};
    for (const auto& [source, digest] : plan["source_digests"].map())
      run_.source_digests[source] = digest.text();
    for (const Value& diagnostic : report["faults"].list()) {
      run_.faults.push_back({{diagnostic["file"].text(), ToClampedInteger(diagnostic["line"])},
                             diagnostic["message"].text(),
                             diagnostic["fix"].text()});
    }
    for (const Value& runner : report["runners"].list()) AddRunner(runner);
    for (const Value& item : report["cases"].list()) AddCase(item);
    for (const Value& cell : report["cells"].list()) AddCell(cell);
    size_t total_count = 0;
    for (const auto& count : report["counts"].map()) total_count += ToClampedInteger(count.second);
    if (total_count != report["cells"].list().size())
      ThrowCorrupt("the sum of \"counts\" differs from the number of cells");
    return std::move(run_);
  }

 private:
  [[noreturn]] void ThrowCorrupt(const std::string& cause) const {
    throw Error(Location{file_}, "this report is corrupt: " + cause, "use an unmodified report");
  }

  template <typename Enum>
  Enum ParseEnum(const auto& names, const Value& name) const {
    const auto found = std::ranges::find(names, name.text());
    if (found == names.end()) ThrowCorrupt(std::format("unknown value {}", ToJson(name)));
    return static_cast<Enum>(found - names.begin());
  }

  // Returns ToString of each enumerator from 0 through `last`.
  template <typename Enum>
  static std::vector<std::string_view> ListEnumNames(Enum last) {
    std::vector<std::string_view> names;
    for (int i = 0; i <= std::to_underlying(last); ++i) names.push_back(ToString(static_cast<Enum>(i)));
    return names;
  }

  size_t FindRunnerIndex(const Value& name) const {
    const auto found = std::ranges::find(run_.runners, name.text(), &RunnerResult::name);
    if (found == run_.runners.end()) ThrowCorrupt(std::format("unknown runner {}", ToJson(name)));
    return found - run_.runners.begin();
  }

  Attempt ReadAttempt(const Value& json) const {
    Outcome outcome{.kind = ParseEnum<Outcome::Kind>(kOutcomeKinds, json["outcome"]),
                    .values = json["values"].list(),
                    .phase = json["phase"].text(),
                    .reason = json["reason"] == json["note"] ? "" : json["reason"].text(),
                    .rules = json["rules"].texts(),
                    .output = json["output"].text(),
                    .command = json["command"].text(),
                    .vacuous_cause = json["vacuous"].text(),
                    .unread_evidence = json["unread_evidence"].text(),
                    .details = json["details"].map()};
    if (outcome.kind == Outcome::Kind::kVerdict) outcome.verdict = json["actual"].text();
    // Reports without the key "vacuous" mark a vacuous verdict with this phase.
    if (outcome.kind == Outcome::Kind::kVerdict && outcome.phase == "not-evaluated") {
      outcome.vacuous_cause = "not evaluated";
      outcome.phase.clear();
    }
    const auto origin = json.Find("origin") ? ParseEnum<Attempt::Origin>(origin_names_, json["origin"])
                                            : Attempt::Origin::kFresh;
    return {std::move(outcome), json["seconds"].number().value_or(0), origin};
  }

  void AddRunner(const Value& json) {
    run_.runners.push_back({json["name"].text(),
                            json["head"].is_true(),
                            json["required"].is_true(),
                            {json["version"].text(), json["origin"].text(), json["capabilities"].texts(),
                             false, json["engine"].text()},
                            json["error"].text(),
                            json["incompatible"].is_true()});
  }

  void AddCase(const Value& json) {
    Case test_case{.suite = json["suite"].text(),
                   .name = json["case"].text(),
                   .where = {json["file"].text(), ToClampedInteger(json["line"])},
                   .expect = {.kind = ParseEnum<Expectation::Kind>(kExpectationKinds, json["expects"]),
                              .values = json["values"].list(),
                              .reason = json["reason"].text(),
                              .phase = json["phase"].text()},
                   .optional = json["optional"].is_true(),
                   .asserts_refusal = json["asserts_refusal"].is_true(),
                   .tags = json["tags"].texts(),
                   .prerequisite = json["prerequisite"].text(),
                   .hint = json["hint"].text(),
                   .listing = json["listing"].text()};
    test_case.expect.allows_vacuous = json["allows_vacuous"].is_true();
    test_case.rejects_on_true = json["rejects_on_true"].is_true();
    if (test_case.expect.kind == Expectation::Kind::kVerdict)
      test_case.expect.verdict = json["expected"].text();
    if (!row_indexes_.try_emplace({test_case.suite, test_case.name}, run_.cases.size()).second)
      ThrowCorrupt("duplicate case " + test_case.id());
    CaseResult row{std::make_shared<const Case>(std::move(test_case)),
                   static_cast<size_t>(ToClampedInteger(json["index"])), json["unmatched"].is_true()};
    row.is_redacted = json["redacted"].is_true();
    for (const Value& difference : json["differences"].list()) {
      row.differences.push_back(
          {ParseEnum<Difference::Kind>(ListEnumNames(Difference::Kind::kOtherReason), difference["kind"]),
           FindRunnerIndex(difference["older"]), FindRunnerIndex(difference["newer"]),
           difference["rules"].texts()});
    }
    run_.cases.push_back(std::move(row));
  }

  void AddCell(const Value& json) {
    const auto row = row_indexes_.find({json["suite"].text(), json["case"].text()});
    if (row == row_indexes_.end()) ThrowCorrupt(std::format("unknown case {}", ToJson(json["case"])));
    Cell cell{FindRunnerIndex(json["runner"]), ParseEnum<Status>(status_names_, json["status"]),
              json["note"].text()};
    for (const Value& attempt : json["earlier"].list()) cell.attempts.push_back(ReadAttempt(attempt));
    if (json.Find("outcome")) cell.attempts.push_back(ReadAttempt(json));
    if (const Value* known = json.Find("known")) {
      cell.known = std::make_shared<KnownDifference>(
          KnownDifference{{(*known)["file"].text(), ToClampedInteger((*known)["line"])},
                          ReadAttempt((*known)["lists"]).outcome,
                          (*known)["reason"].text(),
                          (*known)["link"].text()});
    }
    if (cell.attempts.empty() && cell.status != Status::kBlocked && cell.status != Status::kStale)
      ThrowCorrupt(std::format("a cell of case {} has no outcome", ToJson(json["case"])));
    if (run_.cases[row->second].CellOn(cell.runner))
      ThrowCorrupt(std::format("duplicate cell of case {} on runner {}", ToJson(json["case"]),
                               ToJson(json["runner"])));
    run_.cases[row->second].cells.push_back(std::move(cell));
  }

  std::string file_;
  RunResult run_;
  std::map<std::pair<std::string, std::string>, size_t> row_indexes_;
  std::vector<std::string_view> status_names_ = ListEnumNames(Status::kBlocked);
  std::vector<std::string_view> origin_names_ = ListEnumNames(Attempt::Origin::kReusedWarm);
};

}  // namespace

RunResult ReadJsonReport(const fs::path& file) {
  Value report = ParseEngineJson(ReadFile(file, kMaxReportBytes), file, kMaxEnvelopeDepth);
  RestoreTaggedFields(report);
  return ReportReader(file).Read(report);
}

}  // namespace lockstep
