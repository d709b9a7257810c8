#pragma once

#include <string>
#include <vector>

#include <gmock/gmock.h>

#include "fetch/testing/github_server.h"
#include "tests/testing/test_project.h"

namespace lockstep::test {

/// A project whose engine, "fake", is a shell script, for tests of fault handling, scheduling and the command
/// line. Releases 1.0 and 2.0 are in bin/ and on a loopback GitHub server. Each test has its own cache.
///
/// A case's `action` is the verdict to print, or one of these:
///   new        FAIL before version 2.0, and PASS from then on
///   error      an engine error
///   crash      aborts
///   hang       blocks, after writing the id of a child process to the file "hung"
///   alternate  FAIL and PASS alternately; after a FAIL, the directory "flipped-VERSION" exists
///   barrier    PASS, as soon as two such cases have started
///   env        the verdict in $FAKE_VERDICT, or FAIL
///   args       the runner's first argument, or FAIL
class FakeEngineTest : public ProjectTest {
 protected:
  FakeEngineTest();

  /// Writes a suite in `directory`. Each of `cases` is the content of a flow mapping, such as
  /// "name: a, action: PASS, expect: PASS".
  void WriteSuite(const std::vector<std::string>& cases, const std::string& directory = ".") const;
  /// Writes lockstep.yaml: the `engine` key, followed by `extra_yaml`.
  void WriteConfig(const std::string& extra_yaml) const;
  /// Writes bin/`version` and publishes it on the GitHub server.
  void PublishRelease(const std::string& version);

  /// Returns "name=version" for each runner in the report.
  std::vector<std::string> ReadReportRunners() const;

  Sandbox cache;
  GitHubServer github;
};

}  // namespace lockstep::test
