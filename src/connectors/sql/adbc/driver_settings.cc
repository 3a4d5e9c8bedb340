#include "connectors/sql/adbc/driver_settings.h"

#include <algorithm>
#include <functional>

#include "base/error.h"
#include "base/text.h"
#include "base/url.h"
#include "connectors/sql/adbc/warehouse_settings.h"

namespace tieout {
namespace {

constexpr size_t kNotFound = std::string_view::npos;

/// Collects the secrets in an address one by one, because a driver's message may repeat only a part of it. The address
/// may be a URL, `user:password@host` or `name=value` pairs.
void FindSecretsInAddress(std::string_view address, std::vector<std::string>& secrets) {
  const size_t scheme_end = address.find("://");
  if (scheme_end != kNotFound) address.remove_prefix(scheme_end + 3);
  const size_t colon = address.find(':');
  for (size_t at = address.find('@', colon); at != kNotFound; at = address.find('@', at + 1))
    secrets.emplace_back(address.substr(colon + 1, at - colon - 1));
  while (!address.empty()) {
    const std::string_view pair = address.substr(0, address.find_first_of("?&; "));
    address.remove_prefix(std::min(pair.size() + 1, address.size()));
    const size_t equals = pair.find('=');
    if (equals != kNotFound && NamesASecret(pair.substr(0, equals))) secrets.emplace_back(pair.substr(equals + 1));
  }
}

/// Returns the URL's secrets as given, percent-decoded and percent-encoded, with the longest first.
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

/// Sets the options for a warehouse's driver, which takes the whole URL as its `uri`. A parameter with a dot in its
/// name is passed as a driver option instead.
void SetCloudOptions(const std::string& text, const Url& url, DriverSettings& settings) {
  std::string uri = text.substr(0, text.find('?'));
  for (const auto& [name, value] : url.parameters) {
    if (name == "driver" || name == "entrypoint" || name.find('.') != kNotFound) {
      settings.options.emplace_back(name, value);
    } else {
      AddUriParameter(uri, name, value);
    }
  }
  settings.options.emplace(settings.options.begin(), "uri", uri);
}

std::string_view LossesOf(const SqlDialect& dialect) {
  if (dialect == SqlDialect::kSqlite)
    return "rounds the numbers in a column of mixed types, to as few as 7 digits; FILE#TABLE is exact";
  if (dialect == SqlDialect::kPostgres)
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

  settings.dialect = SqlDialect::OfDriver(product.empty() ? settings.drivers[0] : product);
  settings.losses = LossesOf(settings.dialect);
  // Turning off autocommit would make a warehouse open a session.
  for (const SqlDialect& exempt :
       {SqlDialect::kMysql, SqlDialect::kSnowflake, SqlDialect::kDatabricks, SqlDialect::kBigQuery}) {
    if (settings.dialect == exempt) settings.asks_for_read_only = false;
  }
  if (settings.dialect == SqlDialect::kDuckdb) settings.SetDuckdbDefaults();
  for (auto& [name, value] : settings.options) {
    // Given a plain path, SQLite's driver would create a file that is missing.
    if (settings.dialect == SqlDialect::kSqlite && name == "uri" && !value.starts_with("file:"))
      value = "file:" + PercentEncode(value) + "?mode=ro";
  }
  AdaptToWarehouse(settings);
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
  // ICU would otherwise take these from the machine's time zone and locale. They cannot be given as options, and do not
  // exist without the ICU extension.
  first_statements = {"SET TimeZone = 'UTC'", "SET Calendar = 'gregorian'"};
}

std::string DriverSettings::Scrub(std::string message) const {
  constexpr std::string_view kMask = "***";
  for (const std::string& secret : secrets) {
    for (size_t at = message.find(secret); at != kNotFound; at = message.find(secret, at + kMask.size()))
      message.replace(at, secret.size(), kMask);
  }
  return MaskUrlsIn(message);
}

}  // namespace tieout
