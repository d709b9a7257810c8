#include "harness/analysis/explore/mutation.h"

#include <set>

#include <gmock/gmock.h>

#include "base/testing/sandbox.h"

namespace lockstep {
namespace {

TEST(MutationTest, RemovesEmptiesRetypesDuplicatesAndInsertsBoundaryValues) {
  RandomGenerator random(1);
  std::set<std::string> variants;
  for (int iteration = 0; iteration < 5000; ++iteration) {
    Value value = ParseJson(R"({"n": 7, "list": [1]})");
    MutateValue(value, random);
    variants.insert(ToJson(value));
  }
  EXPECT_THAT(variants,
              testing::IsSupersetOf({R"({"list":[1]})", R"({"n":7,"list":[]})", R"({"n":"7","list":[1]})",
                                     R"({"n":null,"list":[1]})", R"({"n":9007199254740993,"list":[1]})",
                                     R"({"n":7,"list":[1,1]})"}));
}

TEST(MutationTest, ModifiesOnlyTheMutableKeyAndNeverAPolicy) {
  const auto statement =
      std::make_shared<const Value>(ParseJson(R"({"subject": [1], "predicate": {"a": 1}})"));
  const MutableInput original{.documents = {{"/evidence", {.content = statement, .mutable_key = "predicate"}},
                                            {"/policy", {.content = statement, .is_policy = true}}}};
  RandomGenerator random(1);
  std::set<std::string> predicates;
  for (int iteration = 0; iteration < 200; ++iteration) {
    MutableInput input = original;
    MutateInput(input, random);
    const Value& mutated = *input.documents.at("/evidence").content;
    EXPECT_EQ(mutated["subject"], ParseJson("[1]"));
    EXPECT_FALSE(input.documents.at("/policy").is_modified);
    predicates.insert(ToJson(mutated["predicate"]));
  }
  EXPECT_GT(predicates.size(), 30U);
  EXPECT_EQ((*statement)["predicate"], ParseJson(R"({"a": 1})"));
}

}  // namespace
}  // namespace lockstep
