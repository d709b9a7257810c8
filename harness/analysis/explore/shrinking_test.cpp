#include "harness/analysis/explore/shrinking.h"

#include <algorithm>

#include <gtest/gtest.h>

#include "base/testing/sandbox.h"

namespace lockstep {
namespace {

MutableInput MakeFilterInput(const std::string& json) {
  return {.fields = Value::Map{{"filter", "."}, {"input", ParseJson(json)}}, .data_fields = {"input"}};
}

TEST(ShrinkingTest, RetainsOnlyDataThatThePredicateRequires) {
  MutableInput input =
      MakeFilterInput(R"({"a": [1, 2, {"b": "some text", "c": [3.25, "x\u00e9y-and-more"]}], "d": true})");
  ShrinkInput(input, [](const MutableInput& candidate) {
    return candidate.fields.Find("filter") && ToJson(candidate.fields).contains("\u00e9");
  });
  EXPECT_EQ(input.fields, ParseJson(R"({"filter": ".", "input": "\u00e9"})"));
}

TEST(ShrinkingTest, ReducesLongListInLogarithmicNumberOfCalls) {
  Value::List items(10000, 1);
  items[7777] = -5;
  MutableInput input = MakeFilterInput(ToJson(items));
  int call_count = 0;
  ShrinkInput(input, [&](const MutableInput& candidate) {
    ++call_count;
    return std::ranges::count(candidate.fields["input"].list(), Value(-5)) == 1;
  });
  EXPECT_EQ(input.fields["input"], ParseJson("[-5]"));
  EXPECT_LT(call_count, 100);
}

TEST(ShrinkingTest, TriesNoCandidateAfterDeadline) {
  MutableInput input = MakeFilterInput("[1, 2]");
  ShrinkInput(input, [](const MutableInput& /*candidate*/) { return true; }, Deadline::clock::now());
  EXPECT_EQ(input.fields["input"], ParseJson("[1, 2]"));
}

}  // namespace
}  // namespace lockstep
