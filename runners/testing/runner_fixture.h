#pragma once

#include <chrono>
#include <memory>
#include <string>

#include <gmock/gmock.h>

#include "base/testing/sandbox.h"
#include "runners/runner_factory.h"

namespace lockstep::test {

class RunnerTest : public testing::Test {
 protected:
  /// Creates and prepares the runner `spec` of the profile with the YAML source `profile_text`, and starts an
  /// instance. Throws Error on failure.
  void PrepareInstance(const std::string& profile_text, const RunnerSpec& spec) {
    MakeRunner(profile_text, spec);
    info = runner->Prepare();
    instance = runner->Start();
  }

  /// Sets `runner` without preparing it.
  void MakeRunner(const std::string& profile_text, RunnerSpec spec) {
    spec.where.file = sandbox.Write("profile.yaml", profile_text);
    const RunnerFactory::Settings settings{.fetch = {Cache(sandbox / "cache")},
                                           .pins = std::make_shared<Pins>(Pins::Mode::kNone, EnginePins{}),
                                           .root = sandbox.path(),
                                           .probe_timeout = std::chrono::seconds(20)};
    const auto profile = std::make_shared<const Profile>(
        LoadProfile({}, "profile.yaml", sandbox.path(), settings.fetch.cache));
    runner = std::make_shared<RunnerFactory>(profile, settings)
                 ->MakeRunners(ParseRunnerSpec(*profile, spec))
                 .at(0);
  }

  /// Runs the input with the JSON object `fields`. Replaces the instance after a crash or timeout.
  Outcome RunInput(const std::string& fields, std::chrono::milliseconds timeout = std::chrono::seconds(20)) {
    Outcome outcome =
        instance->Run({ParseJson(fields), sandbox.path()}, std::chrono::steady_clock::now() + timeout);
    if (outcome.is_breakage()) instance = runner->Start();
    return outcome;
  }

  Sandbox sandbox;
  std::shared_ptr<EngineRunner> runner;
  RunnerInfo info;
  std::unique_ptr<Instance> instance;
};

}  // namespace lockstep::test
