#include <cmath>
#include <map>
#include <random>

#include <gmock/gmock.h>

#include "base/data/json.h"
#include "base/data/yaml.h"
#include "harness/report/json_format.h"
#include "harness/report/reports.h"
#include "harness/run/outcome_cache.h"
#include "harness/testing/programs.h"
#include "lockstep/error.h"
#include "runners/protocol.h"

namespace lockstep::test {
namespace {

// Generates values of every type, with a bias toward those that JSON or a tag could misrepresent.
class RandomValueGenerator {
 public:
  Value GenerateValue(int depth = 0) {
    switch (GenerateIndex(depth < 3 ? 8 : 6)) {
      case 0:
        return Value::List{Value(), true, false, std::nan(""), HUGE_VAL, -HUGE_VAL, -0.0}.at(
            GenerateIndex(7));
      case 1:
        return static_cast<int64_t>(random_());
      case 2:
        return std::ldexp(static_cast<double>(random_()), static_cast<int>(GenerateIndex(2000)) - 1100);
      case 3:
        return ParseJson(GenerateNumberLiteral());
      case 4:
        return Value::Bytes{GenerateString()};
      case 5:
        return GenerateString();
      case 6: {
        Value::List items(GenerateIndex(4));
        for (Value& item : items) item = GenerateValue(depth + 1);
        return items;
      }
      default: {
        Value::Map map(GenerateIndex(4));
        for (auto& entry : map) entry = {GenerateString(), GenerateValue(depth + 1)};
        return map;
      }
    }
  }

  std::string GenerateString() {
    std::string text;
    for (size_t count = GenerateIndex(3); count > 0; --count) {
      text += PickString({"a", "$", "$NaN", "$bytes:aGk=", "é", "\xE9", "\xA0", "\xED\xA0\x80", "\uFFFD",
                          "\u2028", "\n", "\"", "\\", "<<", "null", "tagged", "##[", std::string(1, '\0')});
    }
    return text;
  }

 private:
  size_t GenerateIndex(size_t size) { return random_() % size; }
  std::string PickString(const std::vector<std::string>& strings) {
    return strings.at(GenerateIndex(strings.size()));
  }

  std::string GenerateNumberLiteral() {
    std::string literal = PickString({"", "-"});
    literal += PickString({"0", "2", "9007199254740993", "100000000000000000001"});
    literal += PickString({"", ".0", ".50", ".10000000000000000001"});
    return literal + PickString({"", "", "e3", "E+02", "e-400", "e400", "E+400"});
  }

  std::mt19937_64 random_{20270108};  // NOLINT(bugprone-random-generator-seed): reproducible
};

constexpr int kRoundTripCount = 500;

// Flow YAML distinguishes every type, and the spellings of a number.
void ExpectIdentical(const Value& actual, const Value& expected) {
  EXPECT_EQ(actual, expected);
  EXPECT_EQ(ToFlowYaml(actual), ToFlowYaml(expected));
}

TEST(ValueRoundTripTest, FlowYamlPreservesEveryValue) {
  RandomValueGenerator generator;
  for (int i = 0; i < kRoundTripCount; ++i) {
    const Value value = generator.GenerateValue();
    ExpectIdentical(ParseYaml(ToFlowYaml(value)), value);
  }
}

TEST(ValueRoundTripTest, WorkerProtocolPreservesEveryValue) {
  RandomValueGenerator generator;
  for (int i = 0; i < kRoundTripCount; ++i) {
    const Value value = generator.GenerateValue();
    ExpectIdentical(protocol::DecodeRequest(protocol::EncodeRequest(1, {value}, true)).second.fields, value);
    Outcome outcome = Outcome::OfValue(value);
    outcome.reason = generator.GenerateString();
    outcome.details = {{"bindings", generator.GenerateValue()}};
    outcome.trace = {{{generator.GenerateString(), 2, "id"}, RuleResult::Kind::kFailed, true}};
    const Outcome decoded = protocol::DecodeReply(protocol::EncodeReply(1, outcome), 1);
    ExpectIdentical(decoded.values, outcome.values);
    ExpectIdentical(decoded.details, outcome.details);
    EXPECT_EQ(decoded.reason, outcome.reason);
    EXPECT_EQ(decoded.trace.at(0).rule, outcome.trace.at(0).rule);
  }
}

class CacheableRunner : public Runner {
 public:
  CacheableRunner() : Runner("cacheable") {}
  std::unique_ptr<Instance> Start() override { return nullptr; }
  std::string Identity() override { return name(); }
  bool IsRepeatable(const Input& /*input*/) override { return true; }
};

TEST(ValueRoundTripTest, OutcomeCachePreservesEveryValue) {
  RandomValueGenerator generator;
  const Sandbox sandbox;
  CacheableRunner runner;
  OutcomeCache cache(MetadataStore(sandbox.path()), sandbox.path());
  std::map<std::string, Outcome> outcomes_by_key;
  for (int i = 0; i < kRoundTripCount; ++i) {
    const Input input{generator.GenerateValue()};
    Outcome outcome = Outcome::OfValue(input.fields);
    outcome.details = {{"values", input.fields}};
    outcome.output = generator.GenerateString();
    const std::string key = cache.ComputeKey(input, runner);
    cache.StoreAttempt(key, input, runner, {outcome});
    if (outcomes_by_key.contains(key)) ExpectIdentical(outcomes_by_key[key].values, outcome.values);
    outcomes_by_key[key] = outcome;
  }
  cache.Save();

  OutcomeCache reloaded(MetadataStore(sandbox.path()), sandbox.path());
  for (const auto& [key, expected] : outcomes_by_key) {
    const Outcome actual = reloaded.LoadAttempt(key).value_or(Attempt{}).outcome;
    ExpectIdentical(actual.values, expected.values);
    ExpectIdentical(actual.details, expected.details);
    EXPECT_EQ(actual.output, expected.output);
  }
}

TEST(ValueRoundTripTest, JsonReportPreservesEveryValue) {
  RandomValueGenerator generator;
  RunResult run{.runners = {{.name = "a"}}};
  for (size_t i = 0; i < kRoundTripCount; ++i) {
    const Case test_case{
        .name = std::to_string(i),
        .expect = {.kind = Expectation::Kind::kValues, .values = {generator.GenerateValue(), 1}}};
    Cell cell{.status = Status::kMismatch};
    for (int attempt = 0; attempt < 2; ++attempt) {
      Outcome outcome = Outcome::OfValue(generator.GenerateValue());
      outcome.details = {{"values", generator.GenerateValue()}};
      cell.attempts.push_back({std::move(outcome)});
    }
    run.cases.push_back({.test = std::make_shared<const Case>(test_case), .index = i, .cells = {cell}});
  }
  std::string json;
  WriteJson(run, [&](std::string_view text) { json += text; });
  EXPECT_TRUE(TryParseJson(json));

  const Sandbox sandbox;
  const RunResult restored = ReadJsonReport(sandbox.Write("report.json", json));
  for (size_t i = 0; i < kRoundTripCount; ++i) {
    ExpectIdentical(restored.cases.at(i).test->expect.values, run.cases[i].test->expect.values);
    for (size_t attempt = 0; attempt < 2; ++attempt) {
      const Outcome& actual = restored.cases.at(i).cells.at(0).attempts.at(attempt).outcome;
      const Outcome& expected = run.cases[i].cells[0].attempts[attempt].outcome;
      ExpectIdentical(actual.values, expected.values);
      ExpectIdentical(actual.details, expected.details);
    }
  }
}

TEST(WorkerReplyTest, RejectsRuleResultOutOfRange) {
  for (const std::string item :
       {R"({"number":0,"kind":4})", R"({"number":0,"kind":-1})", R"({"number":-1,"kind":0})"})
    EXPECT_THROW(protocol::DecodeReply(R"({"id":1,"verdict":"PASS","rule_results":[)" + item + "]}", 1),
                 Error)
        << item;
}

}  // namespace
}  // namespace lockstep::test
