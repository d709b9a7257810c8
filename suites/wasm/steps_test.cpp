#include "suites/wasm/steps.h"

#include <gmock/gmock.h>

#include "base/testing/sandbox.h"

namespace lockstep::wasm {
namespace {

using testing::HasSubstr;

Value MakeNumber(const std::string& type, uint64_t bits) {
  return Value::Map{{"type", type}, {"value", std::to_string(bits)}};
}

class WasmStepsTest : public testing::Test {
 protected:
  WasmStepsTest() { ReadCommand(R"({"type": "module", "name": "$A", "filename": "a.wasm"})"); }

  Step ReadCommand(const std::string& command) { return reader.Read(ParseJson(command)); }

  // Reads a command of `type` that invokes "f". `extra_members` is the JSON text after the action.
  Step ReadInvocation(const std::string& type, const std::string& extra_members) {
    return ReadCommand(R"({"type": ")" + type + R"(", "action": {"type": "invoke", "field": "f"}, )" +
                       extra_members + "}");
  }

  bool IsMatch(const std::string& expected, const Value& result) {
    const Step step = ReadInvocation("assert_return", R"("expected": [)" + expected + "]");
    return EvaluateStep(step, Outcome::OfValue(result)).verdict == "PASS";
  }

  StepReader reader{"/modules"};
};

TEST_F(WasmStepsTest, ComparesFloatsBitwise) {
  const std::string zero = R"({"type": "f32", "value": "0"})";
  EXPECT_TRUE(IsMatch(zero, MakeNumber("f32", 0)));
  EXPECT_FALSE(IsMatch(zero, MakeNumber("f32", 0x80000000)));
  EXPECT_FALSE(IsMatch(zero, MakeNumber("i32", 0)));
  EXPECT_FALSE(IsMatch(zero, Value()));
}

TEST_F(WasmStepsTest, CanonicalNanMatchesEitherSignWithoutPayload) {
  const std::string nan = R"({"type": "f32", "value": "nan:canonical"})";
  EXPECT_TRUE(IsMatch(nan, MakeNumber("f32", 0x7fc00000)));
  EXPECT_TRUE(IsMatch(nan, MakeNumber("f32", 0xffc00000)));
  EXPECT_FALSE(IsMatch(nan, MakeNumber("f32", 0x7fc00001)));
  EXPECT_FALSE(IsMatch(nan, MakeNumber("f32", 0x7f800000)));
}

TEST_F(WasmStepsTest, ArithmeticNanMatchesAnyQuietNan) {
  const std::string nan = R"({"type": "f64", "value": "nan:arithmetic"})";
  EXPECT_TRUE(IsMatch(nan, MakeNumber("f64", 0xfff8000000000123)));
  EXPECT_FALSE(IsMatch(nan, MakeNumber("f64", 0x7ff0000000000123)));
}

TEST_F(WasmStepsTest, ComparesVectorsByLane) {
  const std::string lanes =
      R"({"type": "v128", "lane_type": "f32", "value": ["1", "nan:canonical", "3", "4"]})";
  const auto make_vector = [](uint64_t low, uint64_t high) {
    return Value::Map{{"type", "v128"}, {"value", Value::List{std::to_string(low), std::to_string(high)}}};
  };
  EXPECT_TRUE(IsMatch(lanes, make_vector(0xffc0000000000001, 0x400000003)));
  EXPECT_FALSE(IsMatch(lanes, make_vector(0xffc0000100000001, 0x400000003)));
  EXPECT_FALSE(IsMatch(lanes, make_vector(0xffc0000000000001, 0x300000004)));
}

TEST_F(WasmStepsTest, ComparesExternrefByIdentityAndFuncrefByNullness) {
  EXPECT_TRUE(IsMatch(R"({"type": "externref", "value": "1"})", MakeNumber("externref", 1)));
  EXPECT_FALSE(IsMatch(R"({"type": "externref", "value": "1"})", MakeNumber("externref", 2)));
  EXPECT_TRUE(IsMatch(R"({"type": "funcref", "value": "0"})", MakeNumber("funcref", 9)));
  EXPECT_FALSE(IsMatch(R"({"type": "funcref", "value": "null"})", MakeNumber("funcref", 9)));
}

TEST_F(WasmStepsTest, EitherMatchesAnyListedResult) {
  const Step step = ReadInvocation(
      "assert_return", R"("either": [{"type": "i32", "value": "1"}, {"type": "i32", "value": "2"}])");
  EXPECT_EQ(EvaluateStep(step, Outcome::OfValue(MakeNumber("i32", 2))).verdict, "PASS");
  EXPECT_EQ(EvaluateStep(step, Outcome::OfValue(MakeNumber("i32", 0xfffffffe))).reason,
            "expected one of (i32:1, i32:2), got (i32:-2)");
}

TEST_F(WasmStepsTest, AssertTrapRequiresEngineErrorInTrapPhase) {
  const Step step = ReadInvocation("assert_trap", R"("expected": [])");
  EXPECT_EQ(EvaluateStep(step, Outcome::Refusal("trap", "")).verdict, "PASS");
  EXPECT_EQ(EvaluateStep(step, Outcome::Refusal("exhaustion", "")).verdict, "FAIL");
  EXPECT_EQ(EvaluateStep(step, Outcome::OfValues({})).verdict, "FAIL");
  EXPECT_TRUE(EvaluateStep(step, Outcome::Crash("")).is_breakage());
}

TEST_F(WasmStepsTest, RequestIncludesInstanceAndOmitsExpectedValues) {
  ReadCommand(R"({"type": "module", "filename": "b.wasm"})");
  ReadCommand(R"({"type": "assert_unlinkable", "filename": "c.wasm"})");
  EXPECT_EQ(
      ReadInvocation("assert_return", R"("expected": [{"type": "i32", "value": "7"}])").request.fields,
      ParseJson(R"({"op": "invoke", "step": 4, "instance": 2, "name": "f", "args": [], "types": ["i32"]})"));
  EXPECT_EQ(ReadCommand(R"({"type": "register", "name": "$A", "as": "a"})").request.fields["instance"], 1);
}

TEST_F(WasmStepsTest, ThrowsOnMalformedCommand) {
  EXPECT_THAT(test::GetThrownMessage([&] { ReadInvocation("Assert_Return", R"("expected": [])"); }),
              HasSubstr("did you mean \"assert_return\"?"));
  EXPECT_THAT(test::GetThrownMessage([&] { ReadInvocation("assert_return", R"("text": "")"); }),
              HasSubstr("\"expected\" is missing"));
  EXPECT_THAT(test::GetThrownMessage([&] { IsMatch(R"({"type": "i32", "value": "-1"})", Value()); }),
              HasSubstr("invalid WebAssembly value"));
  EXPECT_THAT(
      test::GetThrownMessage([&] { ReadCommand(R"({"type": "register", "name": "$B", "as": "b"})"); }),
      HasSubstr("module $B is not defined"));
}

}  // namespace
}  // namespace lockstep::wasm
