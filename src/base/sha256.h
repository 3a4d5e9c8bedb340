#pragma once

#include <string>
#include <string_view>

namespace tieout {

/// Returns the SHA-256 of the bytes in hexadecimal, as sha256sum prints it.
std::string Sha256(std::string_view bytes);

}  // namespace tieout
