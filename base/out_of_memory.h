#pragma once

#include <new>
#include <string>

#include "lockstep/error.h"

namespace lockstep {

/// Returns `read()`, which parses `file`. Translates std::bad_alloc to an Error located in `file`.
template <typename Read>
auto TranslateBadAlloc(const std::string& file, Read read) {
  try {
    return read();
  } catch (const std::bad_alloc&) {
    throw Error(Location{file}, "there is not enough memory to read this file",
                "split it into smaller files, or allow more memory");
  }
}

}  // namespace lockstep
