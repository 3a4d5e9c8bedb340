#pragma once

#include <cstddef>
#include <cstdint>
#include <stdexcept>
#include <string>

#include "base/context.h"
#include "base/file.h"

namespace tieout {

/// Reports a problem at a byte in memory. The caller that knows the byte's file offset turns it into an `Error`.
class JsonFault : public std::runtime_error {
 public:
  JsonFault(const char* at, const std::string& problem) : std::runtime_error(problem), at_(at) {}

  const char* at() const { return at_; }

 private:
  const char* at_;
};

/// Throws an error that gives the position as `file:line:byte`. It reads the file up to `offset` to count the lines.
[[noreturn]] void FailInJson(const File& file, uint64_t offset, const std::string& problem, const Context& context);

}  // namespace tieout
