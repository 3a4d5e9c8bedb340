#include "connectors/sql/adbc/warehouse_settings.h"

#include <algorithm>
#include <array>

#include "base/error.h"
#include "base/text.h"
#include "base/url.h"

namespace tieout {
namespace {

std::string* UriOf(DriverSettings& settings) {
  for (auto& [name, value] : settings.options) {
    if (name == "uri") return &value;
  }
  return nullptr;
}

bool NamesAnyOf(const std::vector<std::pair<std::string, std::string>>& pairs, std::string_view name) {
  return std::ranges::any_of(pairs, [&](const auto& pair) { return EqualsIgnoringAsciiCase(pair.first, name); });
}

void SetUriDefault(std::string& uri, std::string_view name, std::string_view value) {
  // Snowflake's address may have no scheme, which the parser needs.
  const std::string query = uri.substr(std::min(uri.find('?'), uri.size()));
  if (!NamesAnyOf(Url::Parse("any://" + query).parameters, name)) AddUriParameter(uri, name, value);
}

void AdaptToSnowflake(DriverSettings& settings) {
  // Without these, decimals may arrive as doubles, and a timestamp after 2262 that is not fetched as text wraps around.
  settings.SetDefault("adbc.snowflake.sql.client_option.max_timestamp_precision", "nanoseconds_error_on_overflow");
  settings.SetDefault("adbc.snowflake.sql.client_option.use_high_precision", "true");
  // A session starts in America/Los_Angeles. The driver passes names that it does not know on to the session.
  if (NamesAnyOf(settings.options, "timezone")) return;
  std::string* const uri = UriOf(settings);
  uri != nullptr ? SetUriDefault(*uri, "timezone", "UTC") : settings.SetDefault("timezone", "UTC");
}

/// Returns the name that an option has in the address of Databricks' driver.
std::string_view DatabricksParameter(const std::string& option, const std::string& database) {
  constexpr std::array<std::pair<std::string_view, std::string_view>, 7> kParameters = {{
      {"databricks.catalog", "catalog"},
      {"databricks.schema", "schema"},
      {"databricks.access_token", "accessToken"},
      {"databricks.oauth.client_id", "clientId"},
      {"databricks.oauth.client_secret", "clientSecret"},
      {"databricks.query.max_rows", "maxRows"},
      {"databricks.download_thread_count", "maxDownloadThreads"},
  }};
  for (const auto& [name, parameter] : kParameters) {
    if (name == option) return parameter;
  }
  if (option.starts_with("databricks.") || option.starts_with("adbc.")) {
    Fail(
        "{}: Databricks' driver cannot take \"{}\" beside an address; leave it out, or give options only, as in "
        "adbc://databricks?databricks.server_hostname=HOST&databricks.http_path=PATH&databricks.access_token=TOKEN",
        database, option);
  }
  // Any other name, such as spark.sql.ansi.enabled, is a setting of the session.
  return option;
}

void AdaptToDatabricks(DriverSettings& settings) {
  std::string* const uri = UriOf(settings);
  if (uri == nullptr) {
    settings.first_statements = {"SET TIME ZONE 'UTC'"};
    return;
  }
  // The driver refuses every option beside an address, so they move into it.
  const auto is_dotted = [](const auto& option) { return option.first.find('.') != std::string::npos; };
  for (const auto& option : settings.options) {
    if (is_dotted(option)) AddUriParameter(*uri, DatabricksParameter(option.first, settings.name), option.second);
  }
  SetUriDefault(*uri, "useArrowNativeDecimal", "true");
  if (!settings.Has("spark.sql.session.timeZone")) SetUriDefault(*uri, "timezone", "UTC");
  std::erase_if(settings.options, is_dotted);
}

}  // namespace

void AdaptToWarehouse(DriverSettings& settings) {
  if (settings.dialect == SqlDialect::kSnowflake) AdaptToSnowflake(settings);
  if (settings.dialect == SqlDialect::kDatabricks) AdaptToDatabricks(settings);
}

void AddUriParameter(std::string& uri, std::string_view name, std::string_view value) {
  uri +=
      fmt::format("{}{}={}", uri.find('?') == std::string::npos ? '?' : '&', PercentEncode(name), PercentEncode(value));
}

}  // namespace tieout
