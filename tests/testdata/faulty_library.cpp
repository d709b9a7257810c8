// A test program with two linked engines: "faulty" performs each case's action, and "values" returns values
// that JSON cannot represent. It runs the suites in the working directory.
#include <cmath>

#include <lockstep/library.h>
#include <lockstep/run.h>

#include "tests/testdata/fault_injection.h"

namespace {

lockstep::Outcome EvaluateOperation(const lockstep::Input& input) {
  using lockstep::Outcome;
  const std::string& operation = input.fields["operation"].text();
  const lockstep::Value& argument = input.fields["argument"];
  if (operation == "nan") return Outcome::OfValue(std::nan(""));
  if (operation == "infinity") return Outcome::OfValue(HUGE_VAL);
  if (operation == "bytes") return Outcome::OfValue(lockstep::Value::Bytes{"hi"});
  if (operation == "latin1") return Outcome::OfValue("caf\xe9");
  if (operation == "double") return Outcome::OfValue(*argument.As<double>());
  if (operation == "to-json") return Outcome::OfValue(lockstep::ToJson(argument));
  if (operation == "is-null") return Outcome::OfValue(argument.is_null());
  if (operation == "count-files") return Outcome::OfValue(std::ssize(input.files));
  return Outcome::OfValue(argument);
}

}  // namespace

int main() {
  lockstep::RegisterLibrary({.engine = "values", .run = EvaluateOperation});
  // The file descriptor on which the library host replies. The library corrupts it on purpose.
  constexpr int kReplyFd = 4;
  lockstep::RegisterLibrary({.engine = "faulty", .run = [](const lockstep::Input& input) {
                               return lockstep::Outcome::OfVerdict(
                                   "FAIL",
                                   faulty::PerformAction(input.fields["do"].text(), kReplyFd, stdout));
                             }});
  return lockstep::Run(".").exit_code();
}
