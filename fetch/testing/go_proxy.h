#pragma once

#include <map>
#include <string>

#include "base/process/environment.h"
#include "base/testing/sandbox.h"

namespace lockstep::test {

/// A Go module proxy in a temporary directory, with its own module cache.
class GoProxy {
 public:
  /// Publishes `files`, by path, as `version` of `module`. Adds a minimal go.mod unless `files` has one.
  void Publish(const std::string& module, const std::string& version,
               std::map<std::string, std::string> files = {}) const;

  /// Makes `ref`, a branch or commit of `module`, resolve to `version`.
  void SetRef(const std::string& module, const std::string& ref, const std::string& version) const;

  /// Returns the variables that make `go` use only this proxy.
  Environment MakeEnvironment() const;

 private:
  Sandbox sandbox_;
};

}  // namespace lockstep::test
