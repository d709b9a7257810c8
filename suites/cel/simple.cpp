#include "suites/cel/simple.h"

#include <format>
#include <map>

#include "base/io/files.h"
#include "base/text/text.h"
#include "suites/cel/envcheck.h"
#include "suites/cel/evaluation_error.h"
#include "suites/cel/test_messages.h"
#include "suites/cel/values.h"
#include "suites/input_reader.h"

namespace lockstep::cel {
namespace {

void MarkUnsupported(Case& test, std::string_view feature) {
  test.procedure = [reason = std::format("lockstep does not run tests with {}", feature)](Conversation&) {
    return Outcome::Unsupported(reason);
  };
  test.optional = true;
}

Value ReadValueOrSkip(const ProtoField& message, Case& test) {
  const std::optional<Value> value = ReadValue(message);
  if (!value) MarkUnsupported(test, "a message or an enum as a value");
  return value.value_or(Value());
}

Value ReadFields(const ProtoField& item, Case& test) {
  Value fields = Value::Map{{"expr", item.GetRequired("expr", "\"1 + 1\"").ReadString()}};
  if (const ProtoField* container = item.Find("container")) fields.Set("container", container->ReadString());
  Value bindings;
  for (const ProtoField* binding : item.FindAll("bindings")) {
    binding->ValidateFields({"key", "value"});
    const ProtoField& bound_value = binding->GetRequired("value", "{ value { int64_value: 1 } }");
    bound_value.ValidateFields({"value", "error", "unknown"});
    if (bound_value.FindOneOf({"error", "unknown"}) != nullptr) {
      MarkUnsupported(test, "an error or an unknown as a binding");
    } else {
      bindings.Set(binding->GetRequired("key", "\"x\"").ReadString(),
                   ReadValueOrSkip(bound_value.GetRequired("value", "{ int64_value: 1 }"), test));
    }
  }
  if (!bindings.is_null()) fields.Set("bindings", std::move(bindings));
  return fields;
}

void ReadMatcher(const ProtoField& item, Case& test) {
  const ProtoField* matcher =
      item.FindOneOf({"value", "eval_error", "any_eval_errors", "typed_result", "unknown", "any_unknowns"});
  test.expect = {.kind = Expectation::Kind::kValues, .values = Value::List(1, true)};
  if (!matcher) return;
  if (matcher->name == "value") {
    test.expect.values.front() = ReadValueOrSkip(*matcher, test);
  } else if (matcher->name.contains("eval_error")) {
    ExpectEvaluationError(item, *matcher, test);
  } else {
    MarkUnsupported(test, matcher->name);
  }
}

class SimpleFormat : public SuiteFormat {
 public:
  explicit SimpleFormat(const FormatContext& context) : root_(context.root), input_reader_(context) {}

  bool MatchesFile(const fs::path& path) const override {
    return ToLower(path.extension().native()) == ".textproto" && !HasDeclarations(root_ / path);
  }

  std::vector<Case> Read(const fs::path& file, Diagnostics& diagnostics) override {
    const ProtoField root = ParseTextproto(ReadFile(file), file);
    root.ValidateFields({"name", "description", "section"});
    const size_t initial_error_count = diagnostics.size();
    std::map<std::string, int> name_counts;
    std::vector<Case> cases;
    for (const ProtoField* section : root.FindAll("section")) {
      section->ValidateFields({"name", "description", "test"});
      const std::string& prefix = section->GetRequired("name", "\"arithmetic\"").ReadString();
      for (const ProtoField* item : section->FindAll("test")) {
        try {
          Case& test = cases.emplace_back(ReadTest(*item, prefix, file));
          // The format allows duplicate test names.
          if (const int count = ++name_counts[test.name]; count > 1) test.name += std::format(" ({})", count);
        } catch (const Error& error) {
          for (const Fault& diagnostic : error.faults()) diagnostics.AddRepeated(diagnostic);
        }
      }
    }
    // A named file without tests is valid: cel-spec's unknowns.textproto is one.
    if (cases.empty() && root.Find("name") == nullptr && diagnostics.size() == initial_error_count)
      throw Error(root.where, "the file has no tests", "add section { test { ... } }");
    return cases;
  }

 private:
  Case ReadTest(const ProtoField& item, const std::string& section, const fs::path& file) {
    item.ValidateFields({"name", "description", "expr", "container", "type_env", "bindings", "disable_check",
                         "disable_macros", "check_only", "locale", "value", "eval_error", "any_eval_errors",
                         "typed_result", "unknown", "any_unknowns"});
    Case test{.suite = file.lexically_relative(root_),
              .name = section + "/" + item.GetRequired("name", "\"TEST_NAME\"").ReadString(),
              .where = item.where};
    const Value fields = ReadFields(item, test);
    input_reader_.Read(fields, file.parent_path(), test);
    test.input.files.push_back(file);
    test.listing = fields["expr"].text();
    ReadMatcher(item, test);
    for (const char* mode : {"check_only", "disable_macros"}) {
      if (const ProtoField* flag = item.Find(mode); flag != nullptr && flag->ReadBool())
        MarkUnsupported(test, mode);
    }
    if (item.Find("locale") != nullptr) MarkUnsupported(test, "a locale");
    SkipWithoutTestMessages(item, test);
    return test;
  }

  fs::path root_;
  InputReader input_reader_;
};

}  // namespace

FormatFactory ReadSimpleFormat(const YamlField& settings) {
  if (!settings.GetEntries().empty())
    settings.AddError("the format \"cel-simple\" has no settings", "write cel-simple: {}");
  return [](const FormatContext& context) { return std::make_unique<SimpleFormat>(context); };
}

}  // namespace lockstep::cel
