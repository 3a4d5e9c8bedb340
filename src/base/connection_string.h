#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace tieout {

/// Returns whether the text begins with `odbc:`, and is no URL.
bool IsOdbcLocation(std::string_view text);

/// The parts of `odbc:name=value;name={value}#table`. A value in braces may hold `;` and `#`, and writes `}` as `}}`.
struct ConnectionString {
  struct Attribute {
    std::string name;
    /// The value is held without its braces.
    std::string value;
    bool is_secret = false;
  };

  /// This is the location up to its `#`, as it was written.
  std::string address;
  std::string table;
  std::vector<Attribute> attributes;
  /// Says what is wrong and how to mend it, without quoting a secret. It is empty if nothing is.
  std::string fault;

  /// Splits a location of which `IsOdbcLocation` holds, however badly it is written.
  static ConnectionString Parse(std::string_view location);

  /// Gives an attribute a value, in place of any that it has, and writes the address anew.
  void Set(const std::string& name, const std::string& value);
  /// Removes the secret attributes and returns them.
  std::vector<Attribute> TakeSecrets();
};

/// Replaces the secrets of one `odbc:` location with `***`.
std::string MaskConnectionString(std::string_view location);
/// Does so for each connection string in a line of a message.
std::string MaskConnectionStringsIn(std::string_view text);

}  // namespace tieout
