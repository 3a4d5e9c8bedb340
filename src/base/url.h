#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace tieout {

/// The parts of `scheme://user:password@host:port/path?name=value`, with their percent escapes decoded.
struct Url {
  std::string scheme;
  std::string user;
  std::optional<std::string> password;
  /// An IPv6 address is held without its brackets.
  std::string host;
  std::string port;
  /// The path is held without its leading slash.
  std::string path;
  std::vector<std::pair<std::string, std::string>> parameters;

  /// Splits text that begins with `scheme://`. It validates nothing, so callers check the parts that they use.
  static Url Parse(std::string_view text);
  /// Joins the parts into an escaped URL. The password is included, unmasked.
  std::string ToString() const;
};

/// Returns the scheme in lower case, or an empty string if the text begins with neither `scheme://` nor `odbc:`. The
/// name of a driver, which SQLAlchemy's URLs add as in `mysql+pymysql://`, is left out.
std::string SchemeOf(std::string_view text);
/// Decodes `%XX` escapes. A `%` that begins no valid escape is kept as it is.
std::string PercentDecode(std::string_view text);
/// Escapes every byte except letters, digits and `-._~`.
std::string PercentEncode(std::string_view text);

/// Returns whether an option's name suggests a password, a token or a key.
bool NamesASecret(std::string_view name);
/// Replaces the password and the secret parameters of one URL with `***`, however badly the URL is escaped. Of a web
/// address it hides the whole query. It also takes an `odbc:` location.
std::string MaskUrl(std::string_view url);
/// Applies `MaskUrl` to each URL in a message.
std::string MaskUrlsIn(std::string_view text);

}  // namespace tieout
