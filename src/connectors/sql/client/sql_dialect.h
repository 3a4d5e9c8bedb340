#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <string_view>

#include "connectors/sql/client/checksum_syntax.h"
#include "connectors/sql/client/script_syntax.h"

namespace tieout {

/// Describes how one database's SQL is written and scanned. Each member's default is what most databases do, so a
/// dialect lists only its departures. To add a rule, add a member here and set it in sql_dialect.cc.
struct SqlDialect {
  /// How special characters are written between quotes.
  enum class Escaping : uint8_t {
    /// The quote is doubled, and a backslash is an ordinary character.
    kDoubledQuote,
    /// The quote is doubled, and so is a backslash, which would otherwise begin an escape sequence.
    kDoubledQuoteAndBackslash,
    /// The quote, a backslash and a line break are all written as escape sequences that begin with a backslash.
    kBackslash,
  };

  /// How a query asks for only its first rows.
  enum class RowLimit : uint8_t { kLimit, kTop, kFetchFirst };

  /// The SQL that truncates a time to one period. In `pattern`, `{0}` stands for the time.
  struct Truncation {
    std::string_view period;
    std::string_view pattern;
  };

  /// This dialect is for a driver that tieout does not know.
  static const SqlDialect kStandard;
  static const SqlDialect kPostgres;
  static const SqlDialect kMysql;
  static const SqlDialect kSqlite;
  static const SqlDialect kDuckdb;
  static const SqlDialect kSnowflake;
  /// Databricks speaks Spark SQL, as tieout's own expressions do.
  static const SqlDialect kDatabricks;
  static const SqlDialect kBigQuery;
  static const SqlDialect kSqlServer;
  static const SqlDialect kOracle;
  static const SqlDialect kDb2;
  static const SqlDialect kTeradata;

  /// Returns the dialects that have a `script`.
  static std::span<const SqlDialect* const> Known();

  /// Returns the dialect whose name occurs in an ADBC driver's name or file name, or else `kStandard`.
  static const SqlDialect& OfDriver(std::string_view driver);

  /// Identifies the dialect. It is the database's name in lower case, as the names of its drivers spell it.
  std::string_view name;
  /// A name in `[` ends with `]`.
  char name_quote = '"';
  Escaping name_escaping = Escaping::kDoubledQuote;
  Escaping text_escaping = Escaping::kDoubledQuote;
  /// Whether `[name]` is a quoted name.
  bool has_bracket_quotes = false;
  /// Whether `E'…'` is scanned as a text literal with backslash escapes.
  bool has_escape_strings = true;
  /// Whether `FoldTableName` changes a name to upper case.
  bool folds_table_names = false;
  RowLimit row_limit = RowLimit::kLimit;
  /// Whether `GROUP BY 1` means the first column.
  bool groups_by_position = true;
  /// Lists what to write in place of `date_trunc`. It is empty if the database has that function.
  std::span<const Truncation> truncations = {};
  /// Says how values and the statements that change them are written. It is null if tieout writes no scripts in it.
  const ScriptSyntax* script = nullptr;
  /// This is null if the database cannot hash its rows.
  const ChecksumSyntax* checksums = nullptr;

  bool operator==(const SqlDialect& other) const { return name == other.name; }

  /// Whether a backslash in an ordinary text literal escapes the next character.
  bool has_backslash_escapes() const { return text_escaping != Escaping::kDoubledQuote; }

  /// Quotes one identifier, such as a column's name or one part of a table's name.
  std::string QuoteName(std::string_view identifier) const;
  /// Returns a text literal whose value is `text`.
  std::string QuoteText(std::string_view text) const;
  /// Returns a table's name in the letter case that the database would give it. tieout quotes every name, which keeps
  /// the database from doing this itself. A name that contains double quotes is returned as it is.
  std::string FoldTableName(std::string table) const;
  /// Returns a query for the first `rows` rows of `SELECT rest`.
  std::string SelectFirst(uint64_t rows, std::string_view rest) const;
  /// Returns SQL for the start of the period that contains `time`, which is itself SQL. `period` is year, quarter,
  /// month, week, day, hour or minute. A week begins on Monday.
  std::string TruncateTime(std::string_view time, std::string_view period) const;
};

}  // namespace tieout
