#include "base/sha256.h"

#include <fmt/ranges.h>
#include <openssl/sha.h>

#include <array>

#include "base/buffer.h"

namespace tieout {
namespace {

/// OpenSSL's newer calls first set up all its ciphers, and crash if memory runs out meanwhile. These allocate nothing.
std::array<unsigned char, SHA256_DIGEST_LENGTH> DigestOf(std::string_view bytes) {
  std::array<unsigned char, SHA256_DIGEST_LENGTH> digest{};
  SHA256_CTX state;
#pragma GCC diagnostic push
#pragma GCC diagnostic ignored "-Wdeprecated-declarations"
  SHA256_Init(&state);
  SHA256_Update(&state, bytes.data(), bytes.size());
  SHA256_Final(digest.data(), &state);
#pragma GCC diagnostic pop
  return digest;
}

}  // namespace

std::string Sha256(std::string_view bytes) { return fmt::format("{:02x}", fmt::join(DigestOf(bytes), "")); }

uint64_t First64BitsOfSha256(std::string_view bytes) {
  return __builtin_bswap64(Load<uint64_t>(reinterpret_cast<const char*>(DigestOf(bytes).data())));
}

}  // namespace tieout
