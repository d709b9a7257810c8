#include "harness/analysis/explore/mutation.h"

#include <algorithm>
#include <format>

#include "base/text/text.h"
#include "harness/analysis/explore/value_children.h"

namespace lockstep {
namespace {

const Value& PickItem(const Value& list, RandomGenerator& random) {
  return list.list()[random.PickIndex(list.list().size())];
}

// The bounds of 32-bit integers, 64-bit integers and doubles, and the thresholds of exponent notation.
Value PickBoundaryNumber(RandomGenerator& random) {
  static const Value numbers = ParseJson(R"([0, 1, -1, 0.5, -0.5, 1.5, 0.1, -0.0, 255, 256, 1000000,
      2147483647, 2147483648, -2147483649, 4294967296, 9007199254740992, 9007199254740993,
      9223372036854775807, -9223372036854775808, 9223372036854775808, 18446744073709551616,
      100000000000000000, 1e21, 1e-7, 1.7976931348623157e308, -1.7976931348623157e308, 5e-324])");
  return PickItem(numbers, random);
}

Value PickBoundaryString(const std::string& original, RandomGenerator& random) {
  static const Value constants = ParseJson(
      R"([" ", "0", "-1", "1.5", "nan", "true", "null", "\u00e9", "\ud83d\ude00", "\u0000", "a\nb", "\"'\\", "*", "%s"])");
  const Value derived =
      Value::List{ToUpper(original), " " + original, original + " ", original + "\n", original + original};
  return PickItem(random.PickIndex(3) == 0 ? derived : constants, random);
}

Value PickValueOfAnyType(const Value& original, RandomGenerator& random) {
  static const Value constants = ParseJson(R"([null, true, false, 0, 1, "", "a", [], {}])");
  if (random.PickIndex(4) > 0) return PickItem(constants, random);
  return PickItem(Value::List{Value::List(1, original), Value::Map{{"a", original}}, ToJson(original)},
                  random);
}

Value MakeEmptyValue(const Value& original) {
  if (original.As<Value::List>()) return Value::List{};
  return original.As<Value::Map>() ? Value(Value::Map{}) : Value("");
}

Value PickReplacement(const Value& original, RandomGenerator& random) {
  const size_t decile = random.PickIndex(10);
  if (decile < 4) return PickValueOfAnyType(original, random);
  if (const auto number = original.number()) return decile < 9 ? PickBoundaryNumber(random) : Value(-*number);
  if (original.As<bool>() && decile < 8) return !original.is_true();
  if (decile < 6) return MakeEmptyValue(original);
  if (original.As<std::string>() && decile < 9) return PickBoundaryString(original.text(), random);
  if (Value::List items = original.list(); !items.empty() && decile < 9) {
    const Value& item = PickItem(original, random);
    items.push_back(decile == 6 ? item : PickReplacement(item, random));
    return items;
  }
  return random.PickIndex(2) == 0 ? PickBoundaryNumber(random) : PickBoundaryString("a", random);
}

}  // namespace

// A random descent favors nodes near the root, which a policy reads first, over the leaves of a large file.
std::string MutateValue(Value& value, RandomGenerator& random) {
  Value* node = &value;
  std::string path;
  while (CountChildren(*node) > 0 && random.PickIndex(5) > 0) {
    const size_t index = random.PickIndex(CountChildren(*node));
    path += "/" + (node->As<Value::List>() ? std::to_string(index) : node->map()[index].first);
    if (random.PickIndex(6) == 0) {
      *node = RemoveChildren(*node, index, 1);
      return path + " removed";
    }
    node = &GetChild(*node, index);
  }
  *node = PickReplacement(*node, random);
  return std::format("{} = {}", path, TruncateMiddle(ToJson(*node), 100));
}

bool CanMutate(const MutableInput& input) {
  return !input.data_fields.empty() ||
         std::ranges::any_of(input.documents, [](const auto& entry) { return !entry.second.is_policy; });
}

std::string MutateInput(MutableInput& input, RandomGenerator& random) {
  std::vector<std::string> targets = input.data_fields;
  for (const auto& [file, document] : input.documents) {
    if (!document.is_policy) targets.push_back(file);
  }
  std::vector<std::string> descriptions;
  const size_t mutation_count = std::max<size_t>(random.PickIndex(4), 1);
  while (descriptions.size() < mutation_count) {
    const size_t index = random.PickIndex(targets.size());
    const std::string& target = targets[index];
    if (index < input.data_fields.size()) {
      descriptions.push_back(target + MutateValue(GetChild(input.fields, target), random));
      continue;
    }
    MutableInput::Document& document = input.documents.at(target);
    auto content = std::make_shared<Value>(*document.content);
    descriptions.push_back(std::format("{}: {}{}", std::filesystem::path(target).filename().native(),
                                       document.mutable_key,
                                       MutateValue(GetChild(*content, document.mutable_key), random)));
    document.content = std::move(content);
    document.is_modified = true;
  }
  return Join(descriptions, "; ");
}

}  // namespace lockstep
