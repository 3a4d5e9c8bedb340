#pragma once

#include <fmt/format.h>

#include <cstddef>
#include <optional>
#include <stdexcept>
#include <string>
#include <utility>
#include <vector>

namespace tieout::expr {

/// Trouble with an expression or with a row. `Expression` turns it into an `Error` that shows the place.
struct Fault : std::runtime_error {
  using std::runtime_error::runtime_error;

  /// In bytes of the expression.
  size_t offset = 0;
  /// The subject of the message, kept apart so that it can be masked.
  std::optional<std::string> value;
  /// The columns that the failing part reads.
  std::vector<int> columns;
};

template <typename... Args>
[[noreturn]] void FailAt(size_t offset, fmt::format_string<Args...> format, Args&&... args) {
  Fault fault(fmt::format(format, std::forward<Args>(args)...));
  fault.offset = offset;
  throw std::move(fault);
}

/// For kernels, whose node adds the place. `problem` shows no value of a row.
[[noreturn]] inline void Reject(const std::string& problem) { throw Fault(problem); }

/// The same, with a problem that reads on from the value: "is not a date".
[[noreturn]] inline void RejectValue(std::string value, const std::string& problem) {
  Fault fault(problem);
  fault.value = std::move(value);
  throw std::move(fault);
}

}  // namespace tieout::expr
