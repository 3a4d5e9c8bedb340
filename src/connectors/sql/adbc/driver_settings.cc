#include "connectors/sql/adbc/driver_settings.h"

#include <algorithm>
#include <functional>

#include "base/error.h"
#include "base/text.h"
#include "base/url.h"

namespace tieout {
namespace {

constexpr size_t kNowhere = std::string_view::npos;

/// A driver may echo only a part of its address. That may be a URL, `user:password@host` or `name=value` pairs.
void FindSecretsInAddress(std::string_view address, std::vector<std::string>& secrets) {
  const size_t scheme_end = address.find("://");
  if (scheme_end != kNowhere) address.remove_prefix(scheme_end + 3);
  const size_t colon = address.find(':');
  for (size_t at = address.find('@', colon); at != kNowhere; at = address.find('@', at + 1))
    secrets.emplace_back(address.substr(colon + 1, at - colon - 1));
  while (!address.empty()) {
    const std::string_view pair = address.substr(0, address.find_first_of("?&; "));
    address.remove_prefix(std::min(pair.size() + 1, address.size()));
    const size_t equals = pair.find('=');
    if (equals != kNowhere && NamesASecret(pair.substr(0, equals))) secrets.emplace_back(pair.substr(equals + 1));
  }
}

/// In every spelling, the longest first.
std::vector<std::string> SecretsOf(const std::string& text, const Url& url) {
  std::vector<std::string> found;
  FindSecretsInAddress(text, found);
  if (url.password) found.push_back(*url.password);
  for (const auto& [name, value] : url.parameters) {
    if (NamesASecret(name) || name == "uri") found.push_back(value);
    FindSecretsInAddress(value, found);
  }
  std::vector<std::string> secrets;
  for (const std::string& secret : found) {
    if (!secret.empty()) secrets.insert(secrets.end(), {secret, PercentDecode(secret), PercentEncode(secret)});
  }
  std::ranges::sort(secrets, std::greater(), &std::string::size);
  return secrets;
}

void SetGenericOptions(const Url& url, DriverSettings& settings) {
  if (!url.path.empty() || !url.port.empty()) {
    Fail("{}: only a driver's name follows adbc://; give its address as ?uri=… and a library's path as ?driver=…",
         settings.name);
  }
  settings.options = url.parameters;
  if (!url.user.empty()) settings.SetDefault("username", url.user);
  if (url.password) settings.SetDefault("password", *url.password);
}

/// Each of these drivers takes a URL of its own scheme whole. A parameter with a dot in its name is a driver option.
void SetCloudOptions(const std::string& text, const Url& url, DriverSettings& settings) {
  std::string uri = text.substr(0, text.find('?'));
  for (const auto& [name, value] : url.parameters) {
    if (name == "driver" || name == "entrypoint" || name.find('.') != kNowhere) {
      settings.options.emplace_back(name, value);
    } else {
      uri += fmt::format("{}{}={}", uri.find('?') == kNowhere ? '?' : '&', PercentEncode(name), PercentEncode(value));
    }
  }
  settings.options.emplace(settings.options.begin(), "uri", uri);
}

SqlDialect DialectOf(const std::string& driver) {
  const std::string file = AsciiLower(driver.substr(driver.rfind('/') + 1));
  if (file.find("sqlite") != kNowhere) return SqlDialect::kSqlite;
  if (file.find("mysql") != kNowhere) return SqlDialect::kMysql;
  if (file.find("snowflake") != kNowhere) return SqlDialect::kSnowflake;
  if (file.find("databricks") != kNowhere) return SqlDialect::kDatabricks;
  return file.find("bigquery") != kNowhere ? SqlDialect::kBigQuery : SqlDialect::kStandard;
}

std::string_view LossesOf(const std::string& driver) {
  if (DialectOf(driver) == SqlDialect::kSqlite)
    return "rounds the numbers in a column of mixed types, to as few as 7 digits; FILE#TABLE is exact";
  if (driver.find("postgresql", driver.rfind('/') + 1) != kNowhere)
    return "flattens arrays and gives money in cents; a postgresql:// location is exact";
  return {};
}

}  // namespace

DriverSettings DriverSettings::OfUrl(const std::string& url) {
  const Url parts = Url::Parse(url);
  DriverSettings settings{.name = MaskUrl(url), .secrets = SecretsOf(url, parts)};
  const bool is_generic = parts.scheme == "adbc";
  is_generic ? SetGenericOptions(parts, settings) : SetCloudOptions(url, parts, settings);

  const std::string product = is_generic ? parts.host : parts.scheme;
  if (!product.empty()) settings.drivers = {product, "adbc_driver_" + product};
  for (const auto& [name, value] : settings.options) {
    if (name == "driver") settings.drivers = {value};
  }
  std::erase_if(settings.options, [](const auto& option) { return option.first == "driver"; });
  if (settings.drivers.empty() || settings.drivers[0].empty())
    Fail("{} names no driver; write adbc://DRIVER?option=value or adbc://?driver=/path/to/library.so", settings.name);
  settings.how_to_install = fmt::format(
      "install it with `dbc install {}` (`pipx install dbc` gets that tool), or give its library as ?driver=PATH, "
      "with &entrypoint=FUNCTION if it needs one",
      product.empty() ? "NAME" : product);

  const std::string& known_as = product.empty() ? settings.drivers[0] : product;
  settings.dialect = DialectOf(known_as);
  settings.losses = LossesOf(known_as);
  if (known_as.find("duckdb", known_as.rfind('/') + 1) != kNowhere) settings.SetDuckdbDefaults();
  for (auto& [name, value] : settings.options) {
    // Given a plain path, SQLite's driver would create a file that is missing.
    if (settings.dialect == SqlDialect::kSqlite && name == "uri" && !value.starts_with("file:"))
      value = "file:" + PercentEncode(value) + "?mode=ro";
  }
  if (settings.dialect == SqlDialect::kSnowflake) {
    // Else decimals may come as doubles, and a timestamp after 2262 wraps around.
    settings.SetDefault("adbc.snowflake.sql.client_option.use_high_precision", "true");
    settings.SetDefault("adbc.snowflake.sql.client_option.max_timestamp_precision", "nanoseconds_error_on_overflow");
  }
  return settings;
}

bool DriverSettings::Has(std::string_view option) const {
  return std::ranges::any_of(options, [&](const auto& set) { return set.first == option; });
}

void DriverSettings::SetDefault(const std::string& option, std::string value) {
  if (!Has(option)) options.emplace_back(option, std::move(value));
}

void DriverSettings::SetDuckdbDefaults() {
  SetDefault("entrypoint", "duckdb_adbc_init");
  // A database in memory cannot be read-only.
  if (Has("path") || Has("uri")) SetDefault("access_mode", "READ_ONLY");
  SetDefault("autoinstall_known_extensions", "false");
  SetDefault("arrow_lossless_conversion", "true");
  // Else ICU takes them from the machine's zone and locale. They are no options, and are absent where ICU is.
  first_statements = {"SET TimeZone = 'UTC'", "SET Calendar = 'gregorian'"};
}

std::string DriverSettings::Scrub(std::string message) const {
  constexpr std::string_view kMask = "***";
  for (const std::string& secret : secrets) {
    for (size_t at = message.find(secret); at != kNowhere; at = message.find(secret, at + kMask.size()))
      message.replace(at, secret.size(), kMask);
  }
  return MaskUrlsIn(message);
}

}  // namespace tieout
