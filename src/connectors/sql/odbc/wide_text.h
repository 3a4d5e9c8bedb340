#pragma once

#include <string>
#include <string_view>

namespace tieout::odbc {

/// Converts UTF-8 to the bytes of UTF-16.
std::string ToWide(std::string_view text);
/// Converts the bytes of UTF-16 to UTF-8. Half of a surrogate pair, which SQL Server can store, is encoded as if it
/// were a character, so distinct texts stay distinct.
void AppendFromWide(std::string_view wide, std::string& to);

}  // namespace tieout::odbc
