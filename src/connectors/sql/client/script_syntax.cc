#include "connectors/sql/client/script_syntax.h"

#include <climits>

namespace tieout {
namespace {

/// To `=`, a month is the same as 30 days.
constexpr std::string_view kSameMonthsToo =
    "{0} = {1} AND date_trunc('month', {0}) = date_trunc('month', CAST({1} AS interval))";

}  // namespace

constinit const ScriptSyntax ScriptSyntax::kPostgres = {
    .name = "postgresql",
    .how_to_run = "psql -v ON_ERROR_STOP=1 -f FILE",
    // These are the settings under which tables are read. They decide how some types are written as text.
    .begin =
        "BEGIN;\nSET LOCAL client_encoding = 'UTF8';\nSET LOCAL TimeZone = 'UTC';\nSET LOCAL DateStyle = 'ISO';\n"
        "SET LOCAL IntervalStyle = 'postgres';\nSET LOCAL extra_float_digits = 3;\nSET LOCAL bytea_output = 'hex';\n"
        "SET LOCAL array_nulls = on;\nSET CONSTRAINTS ALL DEFERRED;\n",
    .literals = {.adapts_text = true,
                 .character = "",
                 .holds_zero_character = false,
                 .most_digits = INT_MAX,
                 .single_float = "'{0}'",
                 .double_float = "'{0}'",
                 .non_finite = "'{0}'",
                 .bytes = R"(E'\\x{0}')",
                 .interval = "'{0} months {1} days {2} microseconds'",
                 .years = {-4712, 5'874'897},
                 .holds_infinite_times = true,
                 .has_array_text = true},
    .exact_column = R"({0}::text COLLATE "C")",
    .same_json = "{0}::jsonb = {1}::jsonb",
    .same_interval = kSameMonthsToo,
    // A ctid is unique only within one partition.
    .delete_copies =
        "DELETE FROM {0} WHERE {1} AND (tableoid, ctid) IN (SELECT tableoid, ctid FROM {0} WHERE {1} LIMIT {2} OFFSET "
        "{3})",
    .identity_override = " OVERRIDING SYSTEM VALUE",
    .borrows_types = true,
};

constinit const ScriptSyntax ScriptSyntax::kMysql = {
    .name = "mysql",
    .how_to_run = "mysql --default-character-set=utf8mb4 DATABASE < FILE",
    // This mode makes a value that does not fit an error, and stores 0 and 0000-00-00 as they are.
    .begin =
        "SET NAMES utf8mb4;\nSET time_zone = '+00:00';\n"
        "SET sql_mode = 'STRICT_ALL_TABLES,NO_AUTO_VALUE_ON_ZERO,ALLOW_INVALID_DATES';\nSTART TRANSACTION;\n",
    .literals = {.character = "_utf8mb4 X'{1}'",
                 .concatenation = "CONCAT({0})",
                 .concatenation_separator = ", ",
                 .most_digits = 65,
                 .rounds_json_numbers = true,
                 .instant = "'{0}'",
                 .duration = "'{0}'",
                 .years = {0, 9999},
                 .holds_impossible_dates = true},
    .exact_column = "CAST(CONVERT({0} USING utf8mb4) AS BINARY)",
    // A DELETE may read its own table only through a derived one.
    .delete_copies =
        "DELETE FROM {0} WHERE {1} AND (SELECT n FROM (SELECT count(*) AS n FROM {0} WHERE {1}) AS copies) >= {4} "
        "LIMIT {2}",
    .rows = Rows::kUnion,
    .borrows_types = true,
    .batch_rows = 200,
};

constinit const ScriptSyntax ScriptSyntax::kSqlite = {
    .name = "sqlite",
    .how_to_run = "sqlite3 -bail DATABASE < FILE (without -bail, it goes on after an error)",
    .literals = {.adapts_text = true,
                 .is_dynamic = true,
                 .active_characters = "",
                 .character = "char({0})",
                 .booleans = {"0", "1"},
                 .instant = "'{0}Z'",
                 .duration = "'{0}'",
                 .fraction_digits = 9},
    .exact_column = "{0} COLLATE BINARY",
    .delete_copies = "DELETE FROM {0} WHERE _rowid_ IN (SELECT _rowid_ FROM {0} WHERE {1} LIMIT {2} OFFSET {3})",
    .row_number_name = "_rowid_",
    .rows = Rows::kUnnamedValues,
};

constinit const ScriptSyntax ScriptSyntax::kDuckdb = {
    .name = "duckdb",
    .how_to_run = "duckdb -bail DATABASE < FILE",
    // Decimals are in quotes, because DuckDB reads a bare one of 38 places as a double.
    .literals = {.adapts_text = true,
                 .active_characters = "",
                 .decimal = "'{0}'",
                 .most_digits = INT_MAX,
                 .single_float = "'{0}'",
                 .double_float = "'{0}'",
                 .non_finite = "'{0}'",
                 .bytes = "'{1}'",
                 .interval = "'{0} months {1} days {2} microseconds'",
                 .fraction_digits = 9,
                 .years = {-5'877'641, 5'881'580},
                 .holds_infinite_times = true,
                 .casts_items = true,
                 .list = "[{0}]",
                 .structure = "struct_pack({0})",
                 .member = "{0} := {2}",
                 .map = "MAP {{{0}}}",
                 .entry = "{0}: {1}"},
    .exact_column = "encode(CAST({0} AS VARCHAR))",
    .exact_literal = "encode({0})",
    .same_nested = "{0} IS NOT DISTINCT FROM {1}",
    .same_interval = kSameMonthsToo,
    .delete_copies = "DELETE FROM {0} WHERE rowid IN (SELECT rowid FROM {0} WHERE {1} LIMIT {2} OFFSET {3})",
    .row_number_name = "rowid",
    .borrows_types = true,
};

constinit const ScriptSyntax ScriptSyntax::kSpark = {
    .name = "spark",
    .how_to_run = "spark-sql -f FILE, on a table that takes UPDATE and DELETE, such as Delta's or Iceberg's",
    .begin = "",
    .commit = "",
    .variable_marks = {"${"},
    // Before Spark 4, two quotes in a row end one literal and begin the next.
    .literals = {.active_characters = "\\'$",
                 .decimal = "{0}BD",
                 .single_float = "CAST('{0}' AS FLOAT)",
                 .non_finite = "CAST('{0}' AS FLOAT)",
                 .date = "DATE '{0}'",
                 .timestamp = "TIMESTAMP_NTZ '{0}'",
                 .instant = "TIMESTAMP_LTZ '{0}Z'",
                 .time = "TIME '{0}'",
                 .duration = "INTERVAL '{1}' SECOND",
                 .list = "array({0})",
                 .structure = "named_struct({0})",
                 .map = "map({0})"},
    .exact_column = "CAST(CAST({0} AS STRING) AS BINARY)",
    .exact_literal = "CAST({0} AS BINARY)",
    .same_with_maps = "CAST({0} AS STRING) = CAST({1} AS STRING)",
};

constinit const ScriptSyntax ScriptSyntax::kSnowflake = {
    .name = "snowflake",
    .begin =
        "ALTER SESSION SET TIMEZONE = 'UTC', DATE_INPUT_FORMAT = 'AUTO', TIME_INPUT_FORMAT = 'AUTO', "
        "TIMESTAMP_INPUT_FORMAT = 'AUTO', TRANSACTION_ABORT_ON_ERROR = TRUE;\nBEGIN TRANSACTION;\n",
    .variable_marks = {"&", "<%"},
    .literals = {.active_characters = "\\&<",
                 .single_float = "CAST('{1}' AS DOUBLE)",
                 .double_float = "CAST('{1}' AS DOUBLE)",
                 .non_finite = "CAST('{1}' AS DOUBLE)",
                 .json = "PARSE_JSON({0})",
                 .date = "CAST('{0}' AS DATE)",
                 .timestamp = "CAST('{0}' AS TIMESTAMP_NTZ)",
                 .instant = "CAST('{0} +00:00' AS TIMESTAMP_TZ)",
                 .time = "CAST('{0}' AS TIME)",
                 .fraction_digits = 9,
                 .list = "ARRAY_CONSTRUCT({0})",
                 .structure = "OBJECT_CONSTRUCT_KEEP_NULL({0})",
                 .map = "OBJECT_CONSTRUCT_KEEP_NULL({0})"},
    .exact_column = "TO_BINARY(CAST({0} AS VARCHAR), 'UTF-8')",
    .exact_literal = "TO_BINARY({0}, 'UTF-8')",
    .same_json = "{0} = {1}",
    // VALUES takes only constants, and not what PARSE_JSON gives.
    .rows = Rows::kUnion,
    .batch_rows = 200,
};

constinit const ScriptSyntax ScriptSyntax::kBigQuery = {
    .name = "bigquery",
    .commit = "COMMIT TRANSACTION;\n",
    .literals = {.active_characters = "\\'",
                 .decimal = "NUMERIC '{0}'",
                 .wide_decimal = "BIGNUMERIC '{0}'",
                 .most_digits = 76,
                 .non_finite = "CAST('{1}' AS FLOAT64)",
                 .bytes = "FROM_HEX('{0}')",
                 .json = "PARSE_JSON({0})",
                 .rounds_json_numbers = true,
                 .date = "DATE '{0}'",
                 .timestamp = "DATETIME '{0}'",
                 .instant = "TIMESTAMP '{0}+00'",
                 .time = "TIME '{0}'",
                 .duration = "INTERVAL '{0}' HOUR TO SECOND",
                 .list = "[{0}]",
                 .structure = "STRUCT({0})",
                 .member = "{2} AS {0}"},
    .exact_column = "CAST(CAST({0} AS STRING) AS BYTES)",
    .exact_literal = "CAST({0} AS BYTES)",
    .same_json = "TO_JSON_STRING({0}) = TO_JSON_STRING({1})",
    .same_nested = "TO_JSON_STRING({0}) = TO_JSON_STRING({1})",
    .is_nan = "IS_NAN({0})",
    .rows = Rows::kUnion,
    .borrows_types = true,
    .batch_rows = 200,
};

constinit const ScriptSyntax ScriptSyntax::kSqlServer = {
    .name = "sqlserver",
    .how_to_run = "sqlcmd -b -f 65001 -i FILE",
    .begin = "SET XACT_ABORT ON;\nBEGIN TRANSACTION;\n",
    .commit = "COMMIT TRANSACTION;\n",
    .variable_marks = {"$("},
    .literals = {.text_prefix = "N",
                 .active_characters = "$",
                 .character = "NCHAR({0})",
                 // The result would be cut at 4,000 characters unless a part has no limit.
                 .concatenation = "(CAST(N'' AS nvarchar(max)) + {0})",
                 .concatenation_separator = " + ",
                 .booleans = {"0", "1"},
                 .bytes = "0x{0}",
                 .date = "CAST('{0}' AS date)",
                 .timestamp = "CAST('{0}' AS datetime2)",
                 .instant = "CAST('{0} +00:00' AS datetimeoffset)",
                 .time = "CAST('{0}' AS time)",
                 .fraction_digits = 7},
    .exact_column = "CAST(CAST({0} AS nvarchar(max)) AS varbinary(max))",
    .exact_literal = "CAST({0} AS varbinary(max))",
    .delete_copies = "DELETE TOP ({2}) FROM {0} WHERE {1} AND (SELECT count(*) FROM {0} WHERE {1}) >= {4}",
};

}  // namespace tieout
