#include "connectors/sql/client/sql_dialect.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "base/text.h"

namespace tieout {
namespace {

using Escaping = SqlDialect::Escaping;

constexpr auto kMysqlTruncations = std::to_array<SqlDialect::Truncation>({
    {"year", "MAKEDATE(YEAR({0}), 1)"},
    {"quarter", "MAKEDATE(YEAR({0}), 1) + INTERVAL (QUARTER({0}) - 1) QUARTER"},
    {"month", "DATE_FORMAT({0}, '%Y-%m-01')"},
    {"week", "DATE({0}) - INTERVAL WEEKDAY({0}) DAY"},
    {"day", "DATE({0})"},
    {"hour", "DATE_FORMAT({0}, '%Y-%m-%d %H:00:00')"},
    {"minute", "DATE_FORMAT({0}, '%Y-%m-%d %H:%i:00')"},
});

constexpr auto kSqliteTruncations = std::to_array<SqlDialect::Truncation>({
    {"year", "date({0}, 'start of year')"},
    {"quarter", "date({0}, 'start of month', -((strftime('%m', {0}) - 1) % 3) || ' months')"},
    {"month", "date({0}, 'start of month')"},
    {"week", "date({0}, '-6 days', 'weekday 1')"},
    {"day", "date({0})"},
    {"hour", "strftime('%Y-%m-%d %H:00:00', {0})"},
    {"minute", "strftime('%Y-%m-%d %H:%M:00', {0})"},
});

constexpr auto kBigQueryTruncations = std::to_array<SqlDialect::Truncation>({
    {"year", "TIMESTAMP_TRUNC({0}, year)"},
    {"quarter", "TIMESTAMP_TRUNC({0}, quarter)"},
    {"month", "TIMESTAMP_TRUNC({0}, month)"},
    // BigQuery's plain WEEK begins on Sunday.
    {"week", "TIMESTAMP_TRUNC({0}, ISOWEEK)"},
    {"day", "TIMESTAMP_TRUNC({0}, day)"},
    {"hour", "TIMESTAMP_TRUNC({0}, hour)"},
    {"minute", "TIMESTAMP_TRUNC({0}, minute)"},
});

// DATETRUNC needs SQL Server 2022. Day 0 is a Monday, but DATEDIFF counts weeks from Sunday.
constexpr auto kSqlServerTruncations = std::to_array<SqlDialect::Truncation>({
    {"year", "DATEADD(year, DATEDIFF(year, 0, {0}), 0)"},
    {"quarter", "DATEADD(quarter, DATEDIFF(quarter, 0, {0}), 0)"},
    {"month", "DATEADD(month, DATEDIFF(month, 0, {0}), 0)"},
    {"week", "DATEADD(week, DATEDIFF(week, 0, DATEADD(day, -1, {0})), 0)"},
    {"day", "DATEADD(day, DATEDIFF(day, 0, {0}), 0)"},
    {"hour", "DATEADD(hour, DATEDIFF(hour, 0, {0}), 0)"},
    {"minute", "DATEADD(minute, DATEDIFF(minute, 0, {0}), 0)"},
});

// Teradata shares these. Its TRUNC gives a date, so the parts of a day are written as text.
constexpr auto kOracleTruncations = std::to_array<SqlDialect::Truncation>({
    {"year", "TRUNC({0}, 'YYYY')"},
    {"quarter", "TRUNC({0}, 'Q')"},
    {"month", "TRUNC({0}, 'MM')"},
    {"week", "TRUNC({0}, 'IW')"},
    {"day", "TRUNC({0}, 'DD')"},
    {"hour", R"(TO_CHAR({0}, 'YYYY-MM-DD HH24":00:00"'))"},
    {"minute", R"(TO_CHAR({0}, 'YYYY-MM-DD HH24:MI":00"'))"},
});

std::string QuoteAndEscape(std::string_view text, char quote, Escaping escaping) {
  if (escaping == Escaping::kDoubledQuote) return InQuotes(text, quote);
  std::string escaped = ReplaceAll(text, '\\', "\\\\");
  if (escaping == Escaping::kDoubledQuoteAndBackslash) return InQuotes(escaped, quote);
  escaped = ReplaceAll(ReplaceAll(escaped, '\n', "\\n"), '\r', "\\r");
  return quote + ReplaceAll(escaped, quote, std::string{'\\', quote}) + quote;
}

}  // namespace

constinit const SqlDialect SqlDialect::kStandard = {.name = "standard"};

constinit const SqlDialect SqlDialect::kPostgres = {
    .name = "postgresql", .script = &ScriptSyntax::kPostgres, .checksums = &ChecksumSyntax::kPostgres};

constinit const SqlDialect SqlDialect::kMysql = {
    .name = "mysql",
    .name_quote = '`',
    // This assumes that the server's sql_mode lacks NO_BACKSLASH_ESCAPES, as it does by default.
    .text_escaping = Escaping::kDoubledQuoteAndBackslash,
    .truncations = kMysqlTruncations,
    .script = &ScriptSyntax::kMysql,
    .checksums = &ChecksumSyntax::kMysql,
};

constinit const SqlDialect SqlDialect::kSqlite = {
    .name = "sqlite",
    // SQLite reads an unknown name in double quotes as a text literal, which would hide a misspelled column.
    .name_quote = '`',
    .has_bracket_quotes = true,
    .has_escape_strings = false,
    .truncations = kSqliteTruncations,
    .script = &ScriptSyntax::kSqlite,
};

constinit const SqlDialect SqlDialect::kDuckdb = {
    .name = "duckdb", .script = &ScriptSyntax::kDuckdb, .checksums = &ChecksumSyntax::kDuckdb};

constinit const SqlDialect SqlDialect::kSnowflake = {
    .name = "snowflake",
    .text_escaping = Escaping::kDoubledQuoteAndBackslash,
    .folds_table_names = true,
    .script = &ScriptSyntax::kSnowflake,
    .checksums = &ChecksumSyntax::kSnowflake,
};

constinit const SqlDialect SqlDialect::kDatabricks = {
    .name = "databricks",
    .name_quote = '`',
    .text_escaping = Escaping::kBackslash,
    .script = &ScriptSyntax::kSpark,
    .checksums = &ChecksumSyntax::kSpark,
};

constinit const SqlDialect SqlDialect::kBigQuery = {
    .name = "bigquery",
    .name_quote = '`',
    .name_escaping = Escaping::kBackslash,
    .text_escaping = Escaping::kBackslash,
    .truncations = kBigQueryTruncations,
    .script = &ScriptSyntax::kBigQuery,
    .checksums = &ChecksumSyntax::kBigQuery,
};

constinit const SqlDialect SqlDialect::kSqlServer = {
    .name = "sqlserver",
    // Double quotes are text unless QUOTED_IDENTIFIER is on, and sqlcmd turns it off.
    .name_quote = '[',
    .has_bracket_quotes = true,
    .has_escape_strings = false,
    .row_limit = RowLimit::kTop,
    .groups_by_position = false,
    .truncations = kSqlServerTruncations,
    .script = &ScriptSyntax::kSqlServer,
};

constinit const SqlDialect SqlDialect::kOracle = {
    .name = "oracle",
    .has_escape_strings = false,
    .folds_table_names = true,
    .row_limit = RowLimit::kFetchFirst,
    .groups_by_position = false,
    .truncations = kOracleTruncations,
};

constinit const SqlDialect SqlDialect::kDb2 = {
    .name = "db2",
    .has_escape_strings = false,
    .folds_table_names = true,
    .row_limit = RowLimit::kFetchFirst,
    .groups_by_position = false,
};

constinit const SqlDialect SqlDialect::kTeradata = {
    .name = "teradata",
    .has_escape_strings = false,
    .row_limit = RowLimit::kTop,
    .truncations = kOracleTruncations,
};

std::span<const SqlDialect* const> SqlDialect::Known() {
  static constexpr std::array kKnown = {&kSqlite,   &kMysql,    &kSnowflake, &kDatabricks,
                                        &kBigQuery, &kPostgres, &kDuckdb,    &kSqlServer};
  return kKnown;
}

const SqlDialect& SqlDialect::OfDriver(std::string_view driver) {
  const std::string file = AsciiLower(driver.substr(driver.rfind('/') + 1));
  static constexpr std::array kScriptless = {&kOracle, &kDb2, &kTeradata};
  for (const std::span<const SqlDialect* const> dialects : {Known(), std::span<const SqlDialect* const>(kScriptless)}) {
    for (const SqlDialect* dialect : dialects) {
      if (file.find(dialect->name) != std::string::npos) return *dialect;
    }
  }
  return kStandard;
}

std::string SqlDialect::QuoteName(std::string_view identifier) const {
  if (name_quote == '[') return '[' + ReplaceAll(identifier, ']', "]]") + ']';
  return QuoteAndEscape(identifier, name_quote, name_escaping);
}

std::string SqlDialect::QuoteText(std::string_view text) const { return QuoteAndEscape(text, '\'', text_escaping); }

std::string SqlDialect::FoldTableName(std::string table) const {
  if (!folds_table_names || table.find('"') != std::string::npos) return table;
  for (char& c : table) c = c >= 'a' && c <= 'z' ? static_cast<char>(c - 'a' + 'A') : c;
  return table;
}

std::string SqlDialect::SelectFirst(uint64_t rows, std::string_view rest) const {
  if (row_limit == RowLimit::kTop) return fmt::format("SELECT TOP {} {}", rows, rest);
  if (row_limit == RowLimit::kFetchFirst) return fmt::format("SELECT {} FETCH FIRST {} ROWS ONLY", rest, rows);
  return fmt::format("SELECT {} LIMIT {}", rest, rows);
}

std::string SqlDialect::TruncateTime(std::string_view time, std::string_view period) const {
  const auto found = std::ranges::find(truncations, period, &Truncation::period);
  if (found != truncations.end()) return fmt::format(fmt::runtime(found->pattern), time);
  return fmt::format("date_trunc({}, {})", QuoteText(period), time);
}

}  // namespace tieout
