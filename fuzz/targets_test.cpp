#include "fuzz/targets.h"

#include <random>

#include <gtest/gtest.h>

#include "base/text/text.h"

namespace lockstep::fuzz {
namespace {

constexpr int kMutantCount = 3000;

// Applies one small edit to `text`. Uses % instead of a distribution, whose output depends on the standard
// library.
void MutateText(std::string& text, const std::string& donor, std::mt19937& random) {
  static const std::vector<std::string> tokens = Split(
      "{ } [ ] , : \" ' \\ # - . 0 9 e E+400 & * ! ? | < = @ / \n \r \t \x04 \xff \u00a0 \u2028 null "
      "99999999999999999999",
      ' ');
  const auto random_below = [&](size_t bound) { return random() % bound; };
  const size_t offset = random_below(text.size() + 1);
  const size_t length = 1 + random_below(8);
  const size_t kind = random_below(5);
  if (kind == 0) text.erase(offset, length);
  if (kind == 1) text.insert(offset, tokens[random_below(tokens.size())]);
  if (kind == 2) text.insert(offset, donor.substr(random_below(donor.size()), length));
  if (kind == 3) text.replace(offset, 1, 1, static_cast<char>(random_below(256)));
  if (kind == 4) text.insert(offset, length * length * length * 3, offset < text.size() ? text[offset] : ' ');
}

class ParserTest : public testing::TestWithParam<size_t> {};

TEST_P(ParserTest, SatisfiesPropertiesOnMutatedSeeds) {
  const Target& target = GetTargets()[GetParam()];
  for (const std::string& seed : target.seeds) EXPECT_NO_THROW(target.check(seed)) << seed;
  std::mt19937 random(GetParam());
  int accepted = 0;
  for (int i = 0; i < kMutantCount; ++i) {
    std::string text = target.seeds[i % target.seeds.size()];
    for (int edit = 0; edit <= i % 3; ++edit)
      MutateText(text, target.seeds[random() % target.seeds.size()], random);
    ASSERT_NO_THROW(accepted += target.Accepts(text)) << testing::PrintToString(text);
  }
  EXPECT_GT(accepted, kMutantCount / 50) << "too few mutants were valid for the properties to be tested";
}

INSTANTIATE_TEST_SUITE_P(Fuzz, ParserTest, testing::Range<size_t>(0, GetTargets().size()),
                         [](const auto& test) { return GetTargets()[test.param].name; });

}  // namespace
}  // namespace lockstep::fuzz
