#pragma once

#include <clocale>

namespace lockstep {

// Returns the process-wide C.UTF-8 locale, or null if it is not installed. It is never freed.
inline locale_t GetUtf8Locale() {
  static const locale_t locale = newlocale(LC_CTYPE_MASK, "C.UTF-8", nullptr);
  return locale;
}

// Sets the calling thread's locale to UTF-8 until destruction. A library must not change the global locale.
class ScopedUtf8Locale {
 public:
  ScopedUtf8Locale() = default;
  ScopedUtf8Locale(const ScopedUtf8Locale&) = delete;
  ScopedUtf8Locale& operator=(const ScopedUtf8Locale&) = delete;
  ~ScopedUtf8Locale() { uselocale(previous_); }

 private:
  locale_t previous_ = uselocale(GetUtf8Locale());
};

}  // namespace lockstep
