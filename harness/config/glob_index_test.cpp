#include "harness/config/glob_index.h"

#include <map>
#include <random>

#include <gmock/gmock.h>

#include "base/text/text.h"

namespace lockstep {
namespace {

std::string GenerateGlobText(std::mt19937& random) {
  const std::vector<std::string> alphabet = {"a", "a", "b", "/", "*", "*", "?", "\\", "[", "é"};
  std::string text;
  for (size_t length = random() % 6; length > 0; --length) text += alphabet[random() % alphabet.size()];
  return text;
}

TEST(GlobIndexTest, AgreesWithMatchesGlobOnRandomPatterns) {
  std::seed_seq seed{1};
  std::mt19937 random(seed);
  GlobIndex index;
  std::map<size_t, std::string> patterns;
  for (int i = 0; i < 400; ++i) {
    const std::string pattern = GenerateGlobText(random);
    patterns[index.AddPattern(pattern)] = pattern;
  }
  for (int i = 0; i < 400; ++i) {
    const std::string text = GenerateGlobText(random);
    std::vector<size_t> expected;
    for (const auto& [id, pattern] : patterns) {
      if (MatchesGlob(pattern, text)) expected.push_back(id);
    }
    EXPECT_THAT(index.FindMatches(text), testing::UnorderedElementsAreArray(expected)) << text;
  }
}

TEST(GlobIndexTest, EscapedTextMatchesItselfAndHasNoWildcard) {
  std::seed_seq seed{2};
  std::mt19937 random(seed);
  for (int i = 0; i < 400; ++i) {
    const std::string text = GenerateGlobText(random);
    GlobIndex index;
    const size_t id = index.AddPattern(EscapeGlob(text));
    EXPECT_FALSE(index.HasWildcard(id)) << text;
    EXPECT_THAT(index.FindMatches(text), testing::ElementsAre(id)) << text;
  }
}

}  // namespace
}  // namespace lockstep
