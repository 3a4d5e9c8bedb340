#pragma once

#include <fmt/format.h>

#include "base/message.h"
#include "tieout/error.h"

namespace tieout {

/// Throws an `Error`. Pass each option that the message mentions as an argument, such as `"key"_option`.
template <typename... Args>
[[noreturn, gnu::cold]] void Fail(fmt::format_string<const Args&...> format, const Args&... args) {
  throw Error(Message::Format<Args...>(format, args...));
}

/// Calls `action`. If that throws an `Error`, this throws it again as the given kind of error.
template <typename Kind, typename Action>
auto FailingAs(const Action& action) {
  try {
    return action();
  } catch (const Error& error) {
    throw Kind(error.message());
  }
}

/// Checks an invariant. It stays on in release builds, because a broken invariant must never become a verdict.
inline void Ensure(bool holds, const char* invariant) {
  if (!holds) [[unlikely]] {
    throw InternalError(invariant);
  }
}

/// Returns what to tell the user about any exception, with passwords masked and options spelled by `spell`.
std::string Explain(const std::exception& error, const Message::Speller& spell);

}  // namespace tieout
