#include "base/sha256.h"

#include <fmt/ranges.h>
#include <openssl/evp.h>
#include <openssl/sha.h>

#include <array>

#include "base/buffer.h"
#include "base/error.h"

namespace tieout {

std::string Sha256(std::string_view bytes) {
  std::array<unsigned char, SHA256_DIGEST_LENGTH> digest{};
  SHA256(reinterpret_cast<const unsigned char*>(bytes.data()), bytes.size(), digest.data());
  return fmt::format("{:02x}", fmt::join(digest, ""));
}

Sha256Hasher::Sha256Hasher() : state_(EVP_MD_CTX_new(), EVP_MD_CTX_free) {
  Ensure(state_ && EVP_DigestInit_ex2(state_.get(), EVP_sha256(), nullptr) == 1, "OpenSSL offers SHA-256");
}

uint64_t Sha256Hasher::First64Bits(std::string_view bytes) {
  std::array<unsigned char, SHA256_DIGEST_LENGTH> digest{};
  Ensure(EVP_DigestUpdate(state_.get(), bytes.data(), bytes.size()) == 1 &&
             EVP_DigestFinal_ex(state_.get(), digest.data(), nullptr) == 1 &&
             EVP_DigestInit_ex2(state_.get(), nullptr, nullptr) == 1,
         "OpenSSL computes SHA-256");
  return __builtin_bswap64(Load<uint64_t>(reinterpret_cast<const char*>(digest.data())));
}

}  // namespace tieout
