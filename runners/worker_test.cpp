#include <unistd.h>

#include <iostream>

#include "lockstep/library.h"
#include "runners/testing/runner_fixture.h"

namespace lockstep {
namespace {

using namespace std::chrono_literals;
using testing::ElementsAre;
using testing::HasSubstr;
using Kind = Outcome::Kind;

constexpr const char* kProfile = "{name: faulty, fields: {action: text}}";

class WorkerRunnerTest : public test::RunnerTest {
 protected:
  void PrepareScript(const std::string& body) {
    RunnerSpec spec;
    spec.worker = {sandbox.WriteScript("worker", body)};
    PrepareInstance(kProfile, spec);
  }
};

TEST_F(WorkerRunnerTest, FailureAffectsOnlyRequestInFlight) {
  PrepareScript(R"sh(
echo '{"protocol": 1, "version": "3.1", "capabilities": ["x"]}'
while read -r line; do
  id=${line#*:}; id=${id%%,*}
  case $line in
    *'"abort"'*) echo aborting >&2; kill -ABRT $$ ;;
    *'"quit"'*) exit 0 ;;
    *'"truncated"'*) printf '{"id": %s, "val' "$id"; exit 0 ;;
    *'"extra-line"'*) echo hello; echo "{\"id\": $id, \"value\": 0}" ;;
    *'"wrong-id"'*) echo '{"id": 1, "value": 0}' ;;
    *'"two-outcomes"'*) echo "{\"id\": $id, \"value\": 0, \"error\": \"x\"}" ;;
    *'"wrong-type"'*) echo "{\"id\": $id, \"value\": 0, \"error\": {}}" ;;
    *'"hang"'*) sleep 100 ;;
    *) echo "{\"id\": $id, \"value\": \"ok\"}" ;;
  esac
done)sh");
  EXPECT_EQ(info.version, "3.1");
  EXPECT_THAT(info.capabilities, ElementsAre("x"));
  const std::map<std::string, std::string> reasons = {
      {"abort", "killed by SIGABRT"},        {"quit", "exited with status 0"},
      {"truncated", "exited with status 0"}, {"extra-line", "not a JSON object: hello"},
      {"wrong-id", "has the id 1"},          {"two-outcomes", "contains 2 outcomes"},
      {"wrong-type", "\"error\" is {}"}};
  for (const auto& [action, reason] : reasons) {
    const Outcome outcome = RunInput(R"({"action": ")" + action + "\"}");
    EXPECT_EQ(outcome.kind, Kind::kCrash) << action;
    EXPECT_THAT(outcome.reason, HasSubstr(reason));
    EXPECT_THAT(RunInput(R"({"action": "next"})").values, ElementsAre("ok")) << "after " << action;
  }
  EXPECT_EQ(RunInput(R"({"action": "abort"})").output, "aborting");
  EXPECT_EQ(RunInput(R"({"action": "hang"})", 100ms).kind, Kind::kTimeout);
  EXPECT_THAT(RunInput(R"({"action": "next"})").values, ElementsAre("ok"));
}

TEST_F(WorkerRunnerTest, ReportsInvalidHandshake) {
  const auto get_error = [&](const std::string& body) {
    return test::GetThrownMessage([&] { PrepareScript(body); });
  };
  EXPECT_THAT(get_error("echo 'no module x' >&2; exit 1"),
              HasSubstr("exited with status 1 before its handshake:\nno module x"));
  EXPECT_THAT(get_error(R"(echo '{"protocol": 2}')"), HasSubstr("uses protocol 2"));
  EXPECT_THAT(get_error(R"(echo '{"protocol": 1}')"), HasSubstr("has no \"version\" string"));
}

Outcome RunFaultyLibrary(const Input& input) {
  static int call_count = 0;
  const std::string& action = input.fields["action"].text();
  if (action == "abort") std::abort();
  if (action == "exit") std::exit(0);
  if (action == "throw") throw std::runtime_error("no memory");
  while (action == "loop") pause();
  if (action == "print") std::cout << "debug output\n" << std::cin.get();
  if (action == "env") return Outcome::OfValue(std::getenv("SECRET") != nullptr);
  return Outcome::OfValue(++call_count);
}

TEST_F(WorkerRunnerTest, IsolatesLinkedLibraryInChildProcess) {
  const test::ScopedEnv secret("SECRET", "leaked");
  RegisterLibrary({.engine = "faulty", .run = RunFaultyLibrary, .version = "9.9"});
  PrepareInstance(kProfile, "head");
  EXPECT_THAT(RunInput(R"({"action": "count"})").values, ElementsAre(1));
  const Outcome printed = RunInput(R"({"action": "print"})");
  EXPECT_THAT(printed.values, ElementsAre(2));
  EXPECT_EQ(printed.output, "debug output\n-1");
  EXPECT_THAT(RunInput(R"({"action": "env"})").values, ElementsAre(false));
  EXPECT_THAT(RunInput(R"({"action": "abort"})").reason, HasSubstr("SIGABRT"));
  EXPECT_THAT(RunInput(R"({"action": "exit"})").reason, HasSubstr("exited with status 0"));
  EXPECT_THAT(RunInput(R"({"action": "throw"})").reason, HasSubstr("threw an exception: no memory"));
  EXPECT_EQ(RunInput(R"({"action": "loop"})", 100ms).kind, Kind::kTimeout);
  EXPECT_THAT(RunInput(R"({"action": "count"})").values, ElementsAre(1));
}

}  // namespace
}  // namespace lockstep
