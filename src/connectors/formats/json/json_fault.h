#pragma once

#include <cstddef>
#include <cstdint>
#include <exception>
#include <string>

#include "base/context.h"
#include "base/file.h"
#include "base/message.h"

namespace tieout {

/// Reports a problem at a byte in memory. The caller that knows the byte's file offset turns it into an `Error`.
class JsonFault : public std::exception {
 public:
  JsonFault(const char* at, Message problem) : at_(at), problem_(std::move(problem)) {}

  const char* at() const { return at_; }
  const Message& problem() const { return problem_; }

 private:
  const char* at_;
  Message problem_;
};

/// Throws an error that gives the position as `file:line:byte`. It reads the file up to `offset` to count the lines.
[[noreturn]] void FailInJson(const File& file, uint64_t offset, const Message& problem, const Context& context);

}  // namespace tieout
