#pragma once

#include <cstdint>
#include <string>
#include <string_view>

namespace tieout {

/// Returns the SHA-256 of the bytes in hexadecimal, as sha256sum prints it.
std::string Sha256(std::string_view bytes);

/// Returns the number whose hexadecimal digits begin the SHA-256 of the bytes.
uint64_t First64BitsOfSha256(std::string_view bytes);

}  // namespace tieout
