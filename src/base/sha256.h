#pragma once

#include <cstdint>
#include <memory>
#include <string>
#include <string_view>

struct evp_md_ctx_st;  // NOLINT(readability-identifier-naming): the library's name.

namespace tieout {

/// Returns the SHA-256 of the bytes in hexadecimal, as sha256sum prints it.
std::string Sha256(std::string_view bytes);

/// Hashes many short texts on one thread, several times faster than `Sha256` would.
class Sha256Hasher {
 public:
  Sha256Hasher();

  /// Returns the number whose hexadecimal digits begin the SHA-256 of the bytes.
  uint64_t First64Bits(std::string_view bytes);

 private:
  std::shared_ptr<evp_md_ctx_st> state_;
};

}  // namespace tieout
