#pragma once

#include <chrono>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "lockstep/error.h"
#include "lockstep/input.h"
#include "lockstep/outcome.h"

namespace lockstep {

/// The outcome that a case requires from every runner.
struct Expectation {
  enum class Kind {
    /// The engine returns `verdict`.
    kVerdict,
    /// The engine returns `values`, in order, compared with Value::operator==.
    kValues,
    /// The engine reports an error in the input. A crash or a timeout does not satisfy this.
    kError,
    /// There is no fixed result, but all runners must agree.
    kSame,
  };

  Kind kind = Kind::kVerdict;
  std::string verdict;
  Value::List values;
  /// A substring that Outcome::reason must contain. Differences in whitespace are ignored.
  std::string reason;
  /// The phase of the expected engine error, such as "compile". Empty matches any phase.
  std::string phase;
  /// Whether a vacuous verdict (Outcome::vacuous_cause) satisfies `verdict` without a `reason`. lockstep sets
  /// it if another case of the project expects the same policy to accept an input.
  bool allows_vacuous = false;
};

/// Asks the engine for requirements that lockstep cannot determine itself, such as those of a remote policy.
struct RequirementsQuery {
  /// The capability that the `head` runner needs to serve the query.
  std::string capability;
  /// The query, which is sent to the `head` runner.
  Input input;
  /// Converts the value that the runner returns to a list of requirements.
  std::function<std::vector<std::string>(const Value&)> read;
};

/// A session with one instance of one runner, through which a Case::procedure sends inputs. lockstep owns it,
/// and it is valid only until the procedure returns. Not thread-safe.
class Conversation {
 public:
  virtual ~Conversation() = default;

  /// Runs `input` and returns a result, an engine error or kUnsupported. Throws if the engine crashes or
  /// times out; that failure becomes the cell's outcome, so a procedure cannot mistake it for an expected
  /// error.
  virtual Outcome Ask(const Input& input) = 0;

  /// Runs each sequence in `input_sequences`, in order, on a separate instance. The instances start and run
  /// concurrently. Returns one outcome for each input. Throws like Ask.
  virtual std::vector<std::vector<Outcome>> AskAtOnce(
      const std::vector<std::vector<Input>>& input_sequences) = 0;

  /// Destroys the instance, so that its state cannot affect a later input or case.
  virtual void Discard() = 0;

  /// Closes the instance's input and waits for it to exit. Throws like Ask unless it exits cleanly. Returns
  /// kUnsupported if the instance is not a persistent process.
  virtual Outcome Finish() = 0;

  /// Returns whether the runner has `capability`. Capabilities from Case::provides are not included.
  virtual bool Has(const std::string& capability) = 0;
};

/// A test case: an input, an expectation and the capabilities that it requires.
struct Case {
  /// The path of the suite, relative to the directory of the run.
  std::string suite;
  /// Unique within the suite.
  std::string name;
  /// The location of the case's definition.
  Location where;

  Input input;
  /// If set, this is called instead of sending `input`: it sends any number of inputs and returns the case's
  /// outcome. It is called once for each attempt on each runner, concurrently, so it must be thread-safe.
  std::function<Outcome(Conversation&)> procedure;
  Expectation expect;
  /// Capabilities ("plugin:osv@v1") and version ranges (">=1.7"). A runner skips the case unless it meets all
  /// of them.
  std::vector<std::string> requirements;
  /// An optional query whose result is added to `requirements`.
  std::shared_ptr<const RequirementsQuery> more_requirements;
  /// Whether every runner may skip the case. Otherwise, a case whose capabilities no runner has is an error
  /// on head.
  bool optional = false;
  /// Whether the expected verdict means that the engine rejects the input. When differences are classified,
  /// every other result then counts as an acceptance.
  bool asserts_refusal = false;
  /// A capability, "prefix:name", that a runner has if this case is ok on it. It is also assumed after a
  /// crash, a timeout or an unexpected engine error, so that the dependent cases report the failure.
  std::string provides;

  /// Overrides Options::timeout.
  std::optional<std::chrono::milliseconds> timeout;
  /// Labels for selection with Options::tags.
  std::vector<std::string> tags;
  /// Cases of a suite with the same job name run in order on one instance, and share its state.
  std::string job;
  /// The name of an earlier case of the suite. This case is blocked on each runner on which that one is not
  /// ok.
  std::string prerequisite;
  /// A likely cause, which is shown if the outcome is an engine error.
  std::string hint;
  /// The source code that a suite format generated for this case. It is shown on failure, and always with -v.
  std::string listing;
  /// Whether the value `true` rejects the input, as for a deny rule. Used to classify differences.
  bool rejects_on_true = false;
  /// The capabilities in `requirements` that the engine's profile does not list by name. If no runner has
  /// one of them, the case is an error, with or without a head runner.
  std::vector<std::string> unknown_requirements;
  /// Whether a change to any suite of the project can have changed this case's status, by removing the case
  /// that set Expectation::allows_vacuous.
  bool depends_on_other_suites = false;

  /// Returns "suite/name", or only the name for a suite in the root directory.
  std::string id() const { return suite == "." || suite.empty() ? name : suite + "/" + name; }
};

}  // namespace lockstep
