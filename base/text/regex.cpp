#include "base/text/regex.h"

#include <format>

#include <boost/regex.hpp>

#include "lockstep/error.h"

namespace lockstep {

// std::regex recurses for each character, so a long line of engine output would overflow the stack.
struct Regex::Compiled {
  boost::regex regex;
};

Regex::Regex(const std::string& expression) {
  try {
    compiled_ = std::make_shared<Compiled>(Compiled{boost::regex(expression, boost::regex::no_mod_s)});
  } catch (const boost::regex_error& error) {
    throw Error(std::format("\"{}\" is not a regular expression: {}", expression, error.what()),
                "escape a literal bracket or other metacharacter with a backslash");
  }
}

std::vector<std::string> Regex::Search(std::string_view text, size_t max_count) const {
  std::vector<std::string> matches;
  try {
    for (boost::cregex_iterator match(text.begin(), text.end(), compiled_->regex), end; match != end;
         ++match) {
      matches.push_back(match->str(match->size() > 1 ? 1 : 0));
      if (matches.size() == max_count) break;
    }
  } catch (const std::runtime_error&) {
    throw Error(
        std::format("the regular expression \"{}\" exceeds the backtracking limit", compiled_->regex.str()),
        "simplify it");
  }
  return matches;
}

std::optional<std::string> Regex::Find(std::string_view text) const {
  std::vector<std::string> matches = Search(text, 1);
  if (matches.empty()) return std::nullopt;
  return std::move(matches.front());
}

std::vector<std::string> Regex::FindAll(std::string_view text) const { return Search(text, SIZE_MAX); }

std::string Regex::RemoveMatches(const std::string& text) const {
  return boost::regex_replace(text, compiled_->regex, "");
}

bool Regex::has_group() const { return compiled_->regex.mark_count() > 0; }

}  // namespace lockstep
