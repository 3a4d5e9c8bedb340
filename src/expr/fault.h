#pragma once

#include <fmt/format.h>

#include <cstddef>
#include <optional>
#include <stdexcept>
#include <string>
#include <utility>
#include <vector>

namespace tieout::expr {

/// Reports a problem with an expression or a row. `Expression` turns it into an `Error` that shows the place.
struct Fault : std::runtime_error {
  using std::runtime_error::runtime_error;

  /// This is the byte offset of the problem in the expression.
  size_t offset = 0;
  /// Holds the value that the message is about. It is kept apart so that it can be masked.
  std::optional<std::string> value;
  /// Lists the columns that the failing part reads.
  std::vector<int> columns;
};

template <typename... Args>
[[noreturn]] void FailAt(size_t offset, fmt::format_string<Args...> format, Args&&... args) {
  Fault fault(fmt::format(format, std::forward<Args>(args)...));
  fault.offset = offset;
  throw std::move(fault);
}

/// Throws a fault from a kernel, whose node adds the place. `problem` must not contain a value from a row.
[[noreturn]] inline void Reject(const std::string& problem) { throw Fault(problem); }

/// Throws a fault about `value`. `problem` continues the sentence after the value, as in "is not a date".
[[noreturn]] inline void RejectValue(std::string value, const std::string& problem) {
  Fault fault(problem);
  fault.value = std::move(value);
  throw std::move(fault);
}

}  // namespace tieout::expr
