#include "suites/cel/call_syntax.h"

#include <algorithm>
#include <format>

#include "base/text/regex.h"
#include "base/text/text.h"

namespace lockstep::cel {
namespace {

bool IsQualifiedName(const std::string& name) {
  static const Regex pattern(R"(\A(?!(?:in|true|false|null)(?:\.|\z))[A-Za-z_]\w*(?:\.[A-Za-z_]\w*)*\z)");
  return pattern.Matches(name);
}

std::string FormatOperator(const std::string& name, const std::vector<std::string>& operands) {
  static const Regex infix(R"(\A_([-+*/%<>]|[=!<>]=|&&|\|\|)_\z)");
  if (operands.size() == 1 && (name == "!_" || name == "-_"))
    return std::format("{}({})", name.front(), operands[0]);
  if (operands.size() == 3 && name == "_?_:_")
    return std::format("({}) ? ({}) : ({})", operands[0], operands[1], operands[2]);
  if (operands.size() != 2) return "";
  if (name == "_[_]") return std::format("({})[{}]", operands[0], operands[1]);
  const auto symbol = name == "@in" ? "in" : infix.Find(name);
  return symbol ? std::format("({}) {} ({})", operands[0], *symbol, operands[1]) : "";
}

}  // namespace

bool IsIdentifier(const std::string& name) {
  static const std::vector<std::string> reserved = Split(
      "as break const continue else for function if import let loop namespace package return var void while",
      ' ');
  return IsQualifiedName(name) && !std::ranges::contains(reserved, SplitOnce(name, '.').first);
}

std::string FormatCall(const std::string& name, std::vector<std::string> arguments, bool is_member) {
  if (!IsQualifiedName(name)) return FormatOperator(name, arguments);
  if (!is_member || arguments.empty())
    return IsIdentifier(name) ? std::format("{}({})", name, Join(arguments, ", ")) : "";
  const std::string receiver = arguments.front();
  arguments.erase(arguments.begin());
  return std::format("({}).{}({})", receiver, name, Join(arguments, ", "));
}

}  // namespace lockstep::cel
