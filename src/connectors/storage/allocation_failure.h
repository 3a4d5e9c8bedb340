#pragma once

#include <exception>
#include <new>
#include <string_view>

namespace tieout {

/// Throws `std::bad_alloc` if `error` reports a lack of memory. Thrift and zlib report that only in the text of an
/// error, which would otherwise be taken for damage to the file.
inline void RethrowIfOutOfMemory(const std::exception& error) {
  const std::string_view message = error.what();
  for (const std::string_view sign : {"std::bad_alloc", "flateInit failed"}) {
    if (message.find(sign) != std::string_view::npos) throw std::bad_alloc();
  }
}

}  // namespace tieout
