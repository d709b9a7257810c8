#include <gmock/gmock.h>

#include "suites/testing/suite_fixture.h"

namespace lockstep {
namespace {

using testing::AllOf;
using testing::ElementsAre;
using testing::HasSubstr;

class CelFormatsTest : public test::SuiteTest {
 protected:
  CelFormatsTest() { schema.fields = {{"expr"}, {"bindings", FieldSchema::Type::kValue, false}}; }

  std::vector<Case> LoadFile(const std::string& file, const std::string& text) {
    sandbox.Write(file, text);
    return LoadCases(formats);
  }

  std::string GetFileError(const std::string& file, const std::string& text) {
    sandbox.Write(file, text);
    return GetLoadError(formats);
  }

  std::string LoadProbeExpression(const std::string& name, const std::string& overload) {
    const std::string text =
        "decl { name: '" + name + "' function { overloads { overload_id: 'o' " + overload + "}}}";
    return LoadFile("env.textproto", text).at(0).input.fields["expr"].text();
  }

  static std::string MakeSection(const std::string& fields) {
    return "section { name: 's'\ntest { name: 't' expr: 'x' " + fields + " } }";
  }

  Value LoadExpectedValue(const std::string& value) {
    return LoadFile("s.textproto", MakeSection("value { " + value + " }")).at(0).expect.values.at(0);
  }

  std::string formats = "{cel-simple: {}, envcheck: {input: {expr: '{probe}'}}}";
};

TEST_F(CelFormatsTest, FormatsEachCallSyntaxWithDefaultArguments) {
  EXPECT_EQ(LoadProbeExpression("_%_", "params { primitive: UINT64 } params { wrapper: DOUBLE }"),
            "(0u) % (0.0)");
  EXPECT_EQ(LoadProbeExpression("!_", "params { primitive: BOOL }"), "!(false)");
  EXPECT_EQ(LoadProbeExpression("_?_:_", "params: [bool, null_type, type]"), "(false) ? (null) : (type)");
  EXPECT_EQ(LoadProbeExpression("_[_]", "params { map_type {} } params { type_param: 'A' }"), "({})[0]");
  EXPECT_EQ(LoadProbeExpression("@in", "params { message_type: 'p.M' } params { list_type {} }"),
            "(p.M{}) in ([])");
  EXPECT_EQ(LoadProbeExpression("f", "params: [string, bytes] is_instance_function: true"), R"(("").f(b""))");
  EXPECT_EQ(LoadProbeExpression("p.f", "is_instance_function: true"), "p.f()");
  EXPECT_EQ(LoadProbeExpression("f", "params { well_known: DURATION }"), R"(f(duration("0s")))");
  EXPECT_EQ(LoadProbeExpression("bool", R"(params: string arguments: '"true"')"), R"(bool("true"))");
}

TEST_F(CelFormatsTest, CallWithoutCelSyntaxHasNoExpression) {
  EXPECT_EQ(LoadProbeExpression("in", "params: [int, list]"), "");
  EXPECT_EQ(LoadProbeExpression("if", "params: int"), "");
  EXPECT_EQ(LoadProbeExpression("_+_", "params: int"), "");
  EXPECT_EQ(LoadProbeExpression("1 + f", "params: int"), "");
  EXPECT_EQ(LoadProbeExpression("f", "params { abstract_type { name: 'T' } }"), "");
}

TEST_F(CelFormatsTest, ReadsYamlWithIdentifierAndFunctionOfSameName) {
  const std::vector<Case> cases = LoadFile("a.Envcheck.YAML", R"(decl:
  - {name: type, ident: }
  - name: type
    function:
      overloads:
        - {overload_id: type, params: [String, {primitive: int64}, {null: NULL_VALUE}]})");
  ASSERT_EQ(cases.size(), 2);
  EXPECT_EQ(cases[0].provides, "ident:type");
  EXPECT_EQ(cases[1].provides, "overload:type");
  EXPECT_EQ(cases[1].id(), "a.Envcheck.YAML/type/type");
  EXPECT_EQ(cases[1].where.line, 6);
  EXPECT_EQ(cases[1].listing, R"(type("", 0, null))");
  EXPECT_THAT(cases[1].input.files, ElementsAre(sandbox / "a.Envcheck.YAML"));
}

TEST_F(CelFormatsTest, ReportsEveryInvalidDeclaration) {
  EXPECT_THAT(
      GetFileError("envcheck.yaml", R"(decl:
  - {name: a}
  - {name: b, function: {overloads: {overload_id: b, params: [strng]}}}
  - {name: c, function: {overloads: {overload_id: c, params: [null]}}}
  - {name: d, function: {overloads: {overload_id: c}}}
  - {name: d, function: {overloads: {overload_id: c}}}
  - {name: e, function: {overloads: {overload_id: e, arguments: [1]}}}
  - {name: f, function: {}})"),
      AllOf(HasSubstr(":2: \"a\" is neither"), HasSubstr("did you mean \"string\""),
            HasSubstr(":4: \"params\" has an empty item"), HasSubstr(":5: overload:c is already declared"),
            HasSubstr(":6: \"d/c\" is already declared on line 5"),
            HasSubstr(":7: \"arguments\" has 1 argument for 0 parameters"),
            HasSubstr(":8: \"f\" has no overloads")));
  EXPECT_THAT(GetFileError("envcheck.yaml", ""), HasSubstr("has no declarations"));
}

TEST_F(CelFormatsTest, ReportsMalformedOrEmptyFile) {
  EXPECT_THAT(GetFileError("a.textproto", "decl {"),
              HasSubstr("a.textproto:1: unterminated message \"decl\""));
  EXPECT_THAT(GetFileError("a.textproto", ""), HasSubstr("has no tests"));
}

TEST_F(CelFormatsTest, ReportsInvalidEnvcheckSettings) {
  formats = "envcheck: {input: {expr: 'true'}, files: {../x: y}, zeros: {time: '0'}}";
  EXPECT_THAT(GetFileError("x", ""), AllOf(HasSubstr("nor \"files\" contains {probe}"),
                                           HasSubstr(R"("../x" in "files" contains a directory)"),
                                           HasSubstr("unknown key \"time\"")));
}

TEST_F(CelFormatsTest, PreservesValueTypesAndPrecision) {
  EXPECT_EQ(LoadExpectedValue("int64_value: -0x8000000000000000"),
            ParseJson(R"({"int": "-9223372036854775808"})"));
  EXPECT_EQ(LoadExpectedValue("uint64_value: 18446744073709551615"),
            ParseJson(R"({"uint": "18446744073709551615"})"));
  EXPECT_EQ(LoadExpectedValue("double_value: 1f"), ParseJson(R"({"double": 1})"));
  EXPECT_EQ(LoadExpectedValue("double_value: -Infinity"), ParseJson(R"({"double": "-Infinity"})"));
  EXPECT_EQ(LoadExpectedValue("list_value { values { bytes_value: 'a' } values { string_value: 'a' } }"),
            ParseJson(R"([{"bytes": "YQ=="}, "a"])"));
  EXPECT_EQ(LoadExpectedValue("map_value { entries { key { uint64_value: 010 } value { null_value: 0 } } }"),
            ParseJson(R"({"map": {"uint:8": null}})"));
}

TEST_F(CelFormatsTest, DoubleOverflowsToInfinityAndUnderflowsToZero) {
  for (const auto& [literal, json] : {std::pair{"1e400", R"("Infinity")"},
                                      {"-1e400f", R"("-Infinity")"},
                                      {"1e-400", "0"},
                                      {"-1e-400", R"("-0")"},
                                      {"5e-324", "5e-324"},
                                      {"1.5e16", R"("1.5e+16")"}})
    EXPECT_EQ(LoadExpectedValue(std::string("double_value: ") + literal)["double"], ParseJson(json))
        << literal;
}

TEST_F(CelFormatsTest, NamedFileWithoutTestsHasNoCases) {
  sandbox.Write("unknowns.textproto", "name: 'unknowns' description: 'none yet'");
  EXPECT_EQ(LoadFile("s.textproto", MakeSection("")).size(), 1);
}

TEST_F(CelFormatsTest, TestWithoutMatcherExpectsTrue) {
  const std::vector<Case> cases = LoadFile("s.textproto", MakeSection("") + MakeSection(""));
  EXPECT_THAT(cases.at(0).expect.values, ElementsAre(Value(true)));
  EXPECT_EQ(cases.at(1).id(), "s.textproto/s/t (2)");
}

TEST_F(CelFormatsTest, ReportsInvalidTest) {
  for (const auto& [fields, message] :
       {std::pair{"value { uint64_value: -1 }", "from 0 to"},
        {"value { int64_value: 9223372036854775808 }", "write an integer"},
        {"value { double_value: 1x }", "cannot be \"1x\""},
        {"value {}", "\"value\" is empty"},
        {"valeu { bool_value: false }", "did you mean \"value\""},
        {"value { bool_value: true } eval_error {}", R"("eval_error" conflicts with "value")"}})
    EXPECT_THAT(GetFileError("s.textproto", MakeSection(fields)),
                AllOf(HasSubstr("s.textproto:2:"), HasSubstr(message)));
}

}  // namespace
}  // namespace lockstep
