#pragma once

#include <cstddef>
#include <cstdint>
#include <stdexcept>
#include <string>

#include "base/context.h"
#include "base/file.h"

namespace tieout {

/// Trouble at a byte in memory. Whoever knows where that byte came from turns it into an `Error`.
class JsonFault : public std::runtime_error {
 public:
  JsonFault(const char* at, const std::string& problem) : std::runtime_error(problem), at_(at) {}

  const char* at() const { return at_; }

 private:
  const char* at_;
};

/// Names the place as `file:line:byte`, which takes reading the file up to there.
[[noreturn]] void FailInJson(const File& file, uint64_t offset, const std::string& problem, const Context& context);

}  // namespace tieout
