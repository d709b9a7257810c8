#pragma once

#include <memory>
#include <optional>
#include <source_location>
#include <string>
#include <vector>

#include "lockstep/case.h"

namespace lockstep {

/// Describes a rule language to the standard contract checks. Each hook returns the source code of a
/// condition or an action, from which the checks assemble their rules. A fact is a named input of a rule.
///
/// Hooks are called concurrently, so they must be thread-safe.
class Contract {
 public:
  /// Source code, or std::nullopt if the language has no such construct. The checks that need it are then
  /// skipped.
  using Hook = std::optional<std::string>;
  using Name = const std::string&;

  virtual ~Contract() = default;

  /// Returns the name of the language, which is used as the suite name.
  virtual std::string Language() const = 0;

  // Conditions.

  /// A condition that is always true.
  virtual std::string AlwaysTrue() const = 0;
  /// Compares `fact` with `value`.
  virtual std::string FactEquals(Name fact, int value) const = 0;
  /// Evaluates to `fact`, without conversion to a boolean.
  virtual std::string FactValue(Name fact) const = 0;
  /// Compares `property` of `fact` with `value`.
  virtual std::string FactProperty(Name fact, Name property, int value) const = 0;
  /// A condition that cannot be parsed.
  virtual std::string SyntaxError() const = 0;
  /// Assigns `value` to `fact`, and would be true if assignment were allowed.
  virtual Hook Assignment(Name fact, int value) const = 0;
  /// Like FactProperty. Return std::nullopt unless reading an absent property is an error.
  virtual Hook MissingFactProperty(Name fact, Name property, int value) const = 0;
  /// Like Assignment, for `property` of `fact`.
  virtual Hook PropertyAssignment(Name /*fact*/, Name /*property*/, int /*value*/) const { return {}; }
  /// A condition that declares the variable `name` with `value`.
  virtual Hook ConditionDeclaration(Name /*name*/, int /*value*/) const { return {}; }
  /// The conjunction of the conditions `first` and `second`, evaluated from left to right.
  virtual Hook BothConditions(Name /*first*/, Name /*second*/) const { return {}; }
  /// Compares the shared state `name` with `value`. Must be false, not an error, until ChangeSharedState
  /// takes effect.
  virtual Hook SharedStateEquals(Name /*name*/, int /*value*/) const { return {}; }
  /// Compares the variable `name` with `value`. Override this and PutVariable if variables and facts have
  /// different syntax.
  virtual std::string VariableEquals(Name name, int value) const { return FactEquals(name, value); }

  // Actions.

  /// Stores `fact` in the output under `key`.
  virtual std::string PutFact(Name key, Name fact) const = 0;
  /// Declares the variable `name` with `value`.
  virtual Hook DeclareVariable(Name name, int value) const = 0;
  /// Assigns a new object to the output.
  virtual Hook ReassignOutput() const = 0;
  /// Like DeclareVariable, and then raises an error.
  virtual Hook DeclareVariableThenFail(Name /*name*/, int /*value*/) const { return {}; }
  /// Like PutFact, but copies `fact` through a variable.
  virtual Hook CopyThroughVariable(Name /*key*/, Name /*fact*/) const { return {}; }
  /// Stores `property` of `fact` in the output under `key`.
  virtual Hook PutFactProperty(Name /*key*/, Name /*fact*/, Name /*property*/) const { return {}; }
  /// Stores `value` under `name` in state that outlives a run, such as a built-in module.
  virtual Hook ChangeSharedState(Name /*name*/, int /*value*/) const { return {}; }
  /// An action that does not terminate.
  virtual Hook EndlessAction() const { return {}; }
  /// Raises an error whose message is the string value of `fact`.
  virtual Hook FailWithFact(Name /*fact*/) const { return {}; }
  /// An action that cannot be parsed.
  virtual std::string ActionSyntaxError() const { return SyntaxError(); }
  /// Stores the variable `name` in the output under `key`.
  virtual std::string PutVariable(Name key, Name name) const { return PutFact(key, name); }

  /// Returns a fact name that the language cannot reference, such as a keyword. It must not be a name that
  /// the engine reserves.
  virtual Hook UnusableFactName() const = 0;
  /// Returns unusual fact names that the language can reference.
  virtual std::vector<std::string> UsableFactNames() const { return {}; }

  /// Returns whether equal integers compare equal across numeric types, so that 1.0 equals 1.
  virtual bool ComparesWholeNumbersByValue() const { return true; }
  /// Returns whether an action's variables are visible to the later actions of the same run.
  virtual bool ActionVariablesLastTheRun() const { return false; }
  /// Returns whether a double with an integral value can be stored in an integer output field.
  virtual bool ConvertsOutputNumbers() const { return false; }

  /// Returns engine-specific data that is sent with every load request: declared facts, imports or options.
  virtual Value Setup() const { return {}; }
};

/// Returns the standard checks for `contract`, to be added to Options::cases. `caller` is reported as their
/// location. Throws Error if a hook returns an invalid value.
std::vector<Case> ContractCases(const std::shared_ptr<const Contract>& contract,
                                std::source_location caller = std::source_location::current());

}  // namespace lockstep
