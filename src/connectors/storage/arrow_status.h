#pragma once

#include <arrow/result.h>
#include <arrow/status.h>

#include <new>
#include <stdexcept>
#include <utility>

namespace tieout {

/// A failure to decode data. The source that is reading catches it, and throws an `Error` that says where it happened.
class ArrowFailure : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

inline void Check(const arrow::Status& status) {
  if (status.IsOutOfMemory()) throw std::bad_alloc();
  if (!status.ok()) throw ArrowFailure(status.message());
}

template <typename T>
T Unwrap(arrow::Result<T> result) {
  Check(result.status());
  return std::move(result).ValueUnsafe();
}

}  // namespace tieout
