#include "model/redaction.h"

#include <algorithm>
#include <memory>
#include <ranges>

#include "base/data/json.h"
#include "base/data/list_cursor.h"
#include "base/data/version.h"
#include "base/text/redactor.h"

namespace lockstep {
namespace {

// Each of these returns whether its argument changed.

bool RedactString(std::string& text) {
  if (text.empty() || !HasSecret(text)) return false;
  text = RedactSecrets(text);
  return true;
}

template <typename Items>
bool RedactEach(Items& items, bool (*redact_item)(typename Items::value_type&)) {
  bool is_changed = false;
  for (auto& item : items) is_changed |= redact_item(item);
  return is_changed;
}

bool RedactMapEntry(Value::Map::value_type& entry) {
  const bool is_key_changed = RedactString(entry.first);
  return RedactValue(entry.second) || is_key_changed;
}

// The outcome's `verdict` is kept if `preserve_verdict`, because reports compare it with the expectation.
bool RedactOutcomeFields(Outcome& outcome, bool preserve_verdict) {
  std::string verdict;
  if (preserve_verdict) verdict.swap(outcome.verdict);
  const bool is_changed = RedactOutcome(outcome);
  if (preserve_verdict) verdict.swap(outcome.verdict);
  return is_changed;
}

// Cases are shared and immutable, so one that contains a secret is replaced by a copy.
bool RedactCase(std::shared_ptr<const Case>& test_case) {
  const Expectation& expected = test_case->expect;
  const bool has_secret_expectation =
      HasSecret(expected.reason) || std::ranges::any_of(expected.values, HasSecretValue);
  if (!has_secret_expectation && !HasSecret(test_case->hint) && !HasSecret(test_case->listing)) return false;
  auto copy = std::make_shared<Case>(*test_case);
  RedactEach(copy->expect.values, RedactValue);
  for (std::string* text : {&copy->expect.reason, &copy->hint, &copy->listing}) RedactString(*text);
  test_case = std::move(copy);
  return has_secret_expectation;
}

bool RedactKnownDifference(std::shared_ptr<const KnownDifference>& known) {
  auto copy = std::make_shared<KnownDifference>(*known);
  RedactString(copy->reason);
  RedactString(copy->link);
  const bool is_changed = RedactOutcomeFields(copy->outcome, /*preserve_verdict=*/true);
  known = std::move(copy);
  return is_changed;
}

}  // namespace

bool HasSecretValue(const Value& value) {
  if (const auto* map = value.As<Value::Map>()) {
    return std::ranges::any_of(
        *map, [](const auto& entry) { return HasSecret(entry.first) || HasSecretValue(entry.second); });
  }
  if (IsList(value)) {
    ListCursor cursor(value);
    while (const Value* item = cursor.ReadNext()) {
      if (HasSecretValue(*item)) return true;
    }
    return false;
  }
  if (const auto* bytes = value.As<Value::Bytes>()) return HasSecret(bytes->data);
  return value.number() ? GetRedactor().has_patterns() && HasSecret(FormatValue(value))
                        : HasSecret(value.text());
}

bool RedactValue(Value& value) {
  if (auto* map = value.As<Value::Map>()) return RedactEach(*map, RedactMapEntry);
  if (auto* bytes = value.As<Value::Bytes>()) return RedactString(bytes->data);
  // A large list is unpacked only if it has a secret.
  if (!HasSecretValue(value)) return false;
  if (auto* list = value.As<Value::List>()) return RedactEach(*list, RedactValue);
  value = RedactSecrets(value.number() ? FormatValue(value) : value.text());
  return true;
}

bool RedactOutcome(Outcome& outcome) {
  RedactString(outcome.output);
  RedactString(outcome.command);
  bool is_changed = RedactEach(outcome.values, RedactValue);
  // The keys of `details` are lockstep's own.
  for (Value& detail : outcome.details | std::views::values) is_changed |= RedactValue(detail);
  is_changed |= RedactEach(outcome.rules, RedactString);
  for (std::string* text :
       {&outcome.verdict, &outcome.phase, &outcome.reason, &outcome.vacuous_cause, &outcome.unread_evidence})
    is_changed |= RedactString(*text);
  return is_changed;
}

void RedactRow(CaseResult& row) {
  row.is_redacted |= RedactCase(row.test);
  for (Cell& cell : row.cells) {
    RedactString(cell.note);
    for (Attempt& attempt : cell.attempts)
      row.is_redacted |=
          RedactOutcomeFields(attempt.outcome, attempt.outcome.verdict == row.test->expect.verdict);
    if (cell.known) row.is_redacted |= RedactKnownDifference(cell.known);
  }
  for (Difference& difference : row.differences) RedactEach(difference.rules, RedactString);
}

void RedactRunner(RunnerResult& runner) {
  // The name identifies the runner's cells, so it loses only the credentials of a URL.
  runner.name = Redactor().Redact(runner.name);
  RedactString(runner.info.origin);
  RedactString(runner.missing);
  // Runners are ordered and merged by their version number.
  if (!Version::Parse(runner.info.version)) RedactString(runner.info.version);
}

void RedactRun(RunResult& run) {
  for (CaseResult& row : run.cases) RedactRow(row);
  for (RunnerResult& runner : run.runners) RedactRunner(runner);
  for (Fault& diagnostic : run.faults) {
    RedactString(diagnostic.message);
    RedactString(diagnostic.fix);
  }
}

}  // namespace lockstep
