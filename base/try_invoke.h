#pragma once

#include <exception>
#include <expected>
#include <string>
#include <type_traits>

namespace lockstep {

/// Calls `function` and returns its result, or the non-empty message of any exception that it throws.
template <typename Function, typename Result = std::decay_t<std::invoke_result_t<Function&>>>
std::expected<Result, std::string> TryInvoke(Function function) {
  try {
    if constexpr (std::is_void_v<Result>) {
      function();
      return {};
    } else {
      return function();
    }
  } catch (const std::exception& error) {
    return std::unexpected(*error.what() == '\0' ? "an exception with no message" : error.what());
  } catch (...) {
    return std::unexpected("an exception of unknown type");
  }
}

}  // namespace lockstep
