// Runs the standard checks on Lua 5.4, as head, and on Lua 5.3. Both are linked in.
#include <lockstep/contract.h>
#include <lockstep/gtest.h>

#include "lua_host.h"

namespace {

class LuaContract : public lockstep::Contract {
 public:
  std::string Language() const override { return "lua"; }

  std::string AlwaysTrue() const override { return "true"; }
  std::string FactEquals(Name fact, int value) const override {
    return fact + " == " + std::to_string(value);
  }
  std::string FactValue(Name fact) const override { return fact; }
  std::string FactProperty(Name fact, Name property, int value) const override {
    return FactEquals(fact + "." + property, value);
  }
  std::string SyntaxError() const override { return "x =="; }
  Hook BothConditions(Name first, Name second) const override { return first + " and " + second; }
  Hook SharedStateEquals(Name name, int value) const override { return FactProperty("math", name, value); }
  // An absent property reads as nil.
  Hook MissingFactProperty(Name /*fact*/, Name /*property*/, int /*value*/) const override { return {}; }

  Hook Assignment(Name fact, int value) const override {
    return WrapAsCondition(FormatAssignment(fact, value));
  }
  Hook PropertyAssignment(Name fact, Name property, int value) const override {
    return WrapAsCondition(FormatAssignment(fact + "." + property, value));
  }
  Hook ConditionDeclaration(Name name, int value) const override {
    return WrapAsCondition(FormatAssignment(name, value));
  }

  std::string PutFact(Name key, Name fact) const override { return "output." + key + " = " + fact; }
  Hook PutFactProperty(Name key, Name fact, Name property) const override {
    return PutFact(key, fact + "." + property);
  }
  Hook CopyThroughVariable(Name key, Name fact) const override {
    return "copy = " + fact + "; " + PutFact(key, "copy");
  }
  // Without `local`, since globals are the ones that could leak.
  Hook DeclareVariable(Name name, int value) const override { return FormatAssignment(name, value); }
  Hook DeclareVariableThenFail(Name name, int value) const override {
    return FormatAssignment(name, value) + "; error('on purpose')";
  }
  Hook ChangeSharedState(Name name, int value) const override {
    return FormatAssignment("math." + name, value);
  }
  Hook ReassignOutput() const override { return "output = {}"; }
  Hook EndlessAction() const override { return "while true do end"; }
  Hook FailWithFact(Name fact) const override { return "error(" + fact + ", 0)"; }

  Hook UnusableFactName() const override { return "end"; }
  std::vector<std::string> UsableFactNames() const override { return {"_private", "End", "math"}; }
  bool ConvertsOutputNumbers() const override { return true; }

 private:
  static std::string FormatAssignment(Name target, int value) {
    return target + " = " + std::to_string(value);
  }
  // An assignment is a statement, and would be a syntax error in a condition.
  static std::string WrapAsCondition(Name statement) {
    return "(function() " + statement + "; return true end)()";
  }
};

}  // namespace

int main(int argc, char** argv) {
  testing::InitGoogleTest(&argc, argv);
  lockstep::RegisterLibrary(Lua54());
  lockstep::RunnerSpec older;
  older.name = "lua5.3";
  older.library = Lua53();
  return lockstep::RunAllTests(
      ".", {.runners = {"head", older}, .cases = lockstep::ContractCases(std::make_shared<LuaContract>())});
}
