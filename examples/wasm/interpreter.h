#pragma once

#include <cstdint>
#include <memory>
#include <string>
#include <vector>

/// A WebAssembly backend: wabt's interpreter. It has a separate source file, since the headers of libwabt
/// 1.0.32 are C++17 that is not valid as C++20 or later.
namespace backend {

/// The bits of a number or vector. For a reference, 0 is null and any other number identifies an object.
struct Bits {
  std::string type;
  uint64_t low = 0;
  uint64_t high = 0;
};

/// Thrown when the interpreter reports an error for a module or a call.
struct EngineError {
  std::string phase;
  std::string reason;
};

/// The module instances of one script, identified by numbers that the caller assigns. Methods throw
/// EngineError.
class Interpreter {
 public:
  virtual ~Interpreter() = default;

  virtual void Compile(const std::string& file, bool is_text) = 0;
  virtual void Instantiate(const std::string& file, int64_t instance) = 0;
  virtual void Register(int64_t instance, const std::string& name) = 0;
  /// Calls an exported function, or reads an exported global.
  virtual std::vector<Bits> InvokeExport(int64_t instance, const std::string& name,
                                         const std::vector<Bits>& arguments) = 0;
};

std::unique_ptr<Interpreter> MakeInterpreter(const std::vector<std::string>& proposals);
std::string GetVersion();

}  // namespace backend
