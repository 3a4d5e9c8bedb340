#pragma once

#include <exception>
#include <new>
#include <string_view>

namespace tieout {

/// Thrift and zlib tell of a lack of memory only in the text of an error, which would read as damage to the file.
inline void RethrowIfOutOfMemory(const std::exception& error) {
  const std::string_view message = error.what();
  for (const std::string_view sign : {"std::bad_alloc", "flateInit failed"}) {
    if (message.find(sign) != std::string_view::npos) throw std::bad_alloc();
  }
}

}  // namespace tieout
