// A user's test program that calls lockstep from inside its tests, in the working directory.
#include <lockstep/gtest.h>

namespace {

// Returns the case's `action` field as the verdict.
class EchoRunner : public lockstep::Runner {
 public:
  EchoRunner() : Runner("echo") {}

  std::unique_ptr<lockstep::Instance> Start() override {
    struct EchoInstance : lockstep::Instance {
      lockstep::Outcome Run(const lockstep::Input& input, lockstep::Deadline /*deadline*/) override {
        return lockstep::Outcome::OfVerdict(input.fields["action"].text());
      }
    };
    return std::make_unique<EchoInstance>();
  }
};

TEST(Policies, AllVersions) { lockstep::RunAllTests("."); }

TEST(Policies, Pinned) {
  lockstep::RunAllTestsWithRunners(".", {"old=./bin/1.0", std::make_shared<EchoRunner>()});
}

}  // namespace
