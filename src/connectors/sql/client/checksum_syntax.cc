#include "connectors/sql/client/checksum_syntax.h"

namespace tieout {

// Adding zero to a float turns -0 into 0.

// concat_ws() writes any value as text, faster than a cast does. The session's time zone is UTC.
constinit const ChecksumSyntax ChecksumSyntax::kPostgres = {
    .trimmed_decimal = "trim_scale({0})",
    .boolean = {"boolean", "{0}::int"},
    .integer = {"bigint", "{0}"},
    .decimal = {"numeric({0}, {1})", "{0}"},
    .floating = {"float8", "{0}::float8 + 0"},
    .date = {"date", "{0}"},
    .timestamp = {"timestamp", "{0}"},
    .instant = {"timestamptz", "{0}::timestamp"},
    .time = {"time", "{0}"},
    .text = {"text", "{0}::text"},
    .uuid_type = "uuid",
    .bytes = {"bytea", "'x' || encode({0}, 'hex')"},
    .has_native_text = true,
    // The union hides the key's statistics. With them the planner expects a bucket for each row, and sorts the table.
    .before_grouping = " UNION ALL SELECT NULL, NULL WHERE false",
    .hash = "('x' || encode(substr(sha256(textsend({0})), 1, 8), 'hex'))::bit({2})::bigint",
    // A record gives each value with its length, and saves writing numbers and times as text.
    .binary_hash = "('x' || encode(substr(sha256(record_send(ROW({0}))), 1, 8), 'hex'))::bit(64)::bigint",
};

constexpr std::string_view kMysqlTrimmed =
    "IF(LOCATE('.', {0}), TRIM(TRAILING '.' FROM TRIM(TRAILING '0' FROM {0})), CONCAT({0}))";

constinit const ChecksumSyntax ChecksumSyntax::kMysql = {
    .to_text = "CAST({0} AS CHAR)",
    .trimmed_decimal = kMysqlTrimmed,
    .boolean = {},
    .integer = {"SIGNED", "{0}"},
    .decimal = {"DECIMAL({0}, {1})", "{0}"},
    .floating = {"DOUBLE", "{0} + 0e0"},
    .date = {"DATE", "{0}"},
    .timestamp = {"DATETIME(6)", kMysqlTrimmed},
    .instant = {"DATETIME(6)", kMysqlTrimmed},
    .time = {"TIME(6)", kMysqlTrimmed},
    // As bytes, texts of different collations can be joined.
    .text = {"CHAR", "CAST(CONVERT({0} USING utf8mb4) AS BINARY)"},
    .uuid_type = "CHAR",
    .bytes = {"BINARY", "CONCAT('x', LOWER(HEX({0})))"},
    .concatenation = "CONCAT_WS(_binary'|', {0})",
    .hash = "CAST(CONV(LEFT(SHA2({0}, 256), {1}), 16, 10) AS UNSIGNED)",
};

constinit const ChecksumSyntax ChecksumSyntax::kDuckdb = {
    .trimmed_decimal =
        R"(regexp_replace(regexp_replace(CAST({0} AS VARCHAR), '^(-?)\.', '\10.'), '(\.\d*[1-9])0*$|\.0*$', '\1'))",
    .floating = {"DOUBLE", R"(regexp_replace(CAST(CAST({0} AS DOUBLE) + 0 AS VARCHAR), '\.0$', ''))"},
    .timestamp = {"TIMESTAMP", "CAST({0} AS VARCHAR)"},
    .instant = {"TIMESTAMPTZ", "CAST(CAST({0} AS TIMESTAMP) AS VARCHAR)"},
    .time = {"TIME", "CAST({0} AS VARCHAR)"},
    .uuid_type = "UUID",
    .bytes = {"BLOB", "'x' || lower(hex({0}))"},
    .length_in_bytes = "strlen({0})",
    .hash = "CAST('0x' || left(sha256({0}), {1}) AS UBIGINT)",
};

constinit const ChecksumSyntax ChecksumSyntax::kSpark = {
    .to_text = "CAST({0} AS STRING)",
    .trimmed_decimal = "regexp_replace(CAST({0} AS STRING), '([.][0-9]*[1-9])0*$|[.]0*$', '$1')",
    .boolean = {"BOOLEAN", "CAST(CAST({0} AS INT) AS STRING)"},
    .integer = {"BIGINT", "CAST({0} AS STRING)"},
    .decimal = {"DECIMAL({0}, {1})", "CAST({0} AS STRING)"},
    .date = {"DATE", "CAST({0} AS STRING)"},
    .timestamp = {"TIMESTAMP_NTZ", "CAST({0} AS STRING)"},
    // This does not depend on the session's time zone.
    .instant = {"TIMESTAMP_LTZ",
                "CAST(TIMESTAMP_NTZ '1970-01-01 00:00:00' + make_dt_interval(0, 0, 0, 0.000001) * unix_micros({0}) AS "
                "STRING)"},
    .text = {"STRING", "CAST({0} AS STRING)"},
    .bytes = {"BINARY", "concat('x', lower(hex({0})))"},
    .length_in_bytes = "CAST(octet_length({0}) AS STRING)",
    .hash = "CAST(conv(left(sha2({0}, 256), {1}), 16, 10) AS DECIMAL(20, 0))",
};

constinit const ChecksumSyntax ChecksumSyntax::kSnowflake = {
    .trimmed_decimal = "IFF(CONTAINS(TO_VARCHAR({0}), '.'), RTRIM(RTRIM(TO_VARCHAR({0}), '0'), '.'), TO_VARCHAR({0}))",
    .date = {"DATE", "TO_VARCHAR({0}, 'YYYY-MM-DD')"},
    .timestamp = {"TIMESTAMP_NTZ", "RTRIM(RTRIM(TO_VARCHAR({0}, 'YYYY-MM-DD HH24:MI:SS.FF9'), '0'), '.')"},
    .instant = {"TIMESTAMP_TZ",
                "RTRIM(RTRIM(TO_VARCHAR(CONVERT_TIMEZONE('UTC', {0}), 'YYYY-MM-DD HH24:MI:SS.FF9'), '0'), '.')"},
    .time = {"TIME", "RTRIM(RTRIM(TO_VARCHAR({0}, 'HH24:MI:SS.FF9'), '0'), '.')"},
    .bytes = {"BINARY", "'x' || HEX_ENCODE({0}, 0)"},
    .concatenation = "ARRAY_TO_STRING(ARRAY_CONSTRUCT_COMPACT({0}), '|')",
    .hash = "TO_NUMBER(LEFT(SHA2({0}, 256), {1}), 'XXXXXXXXXXXXXXXX')",
};

// BigQuery writes a number without the zeros at the end of its fraction, whatever its type.
constinit const ChecksumSyntax ChecksumSyntax::kBigQuery = {
    .to_text = "CAST({0} AS STRING)",
    .trimmed_decimal = "CAST({0} AS STRING)",
    .boolean = {"BOOL", "CAST(CAST({0} AS INT64) AS STRING)"},
    .integer = {"INT64", "CAST({0} AS STRING)"},
    .decimal = {"BIGNUMERIC", "FORMAT('%.{1}f', {0})"},
    .date = {"DATE", "CAST({0} AS STRING)"},
    .timestamp = {"DATETIME", "FORMAT_DATETIME('%E4Y-%m-%d %H:%M:%E*S', {0})"},
    .instant = {"TIMESTAMP", "FORMAT_TIMESTAMP('%E4Y-%m-%d %H:%M:%E*S', {0}, 'UTC')"},
    .time = {"TIME", "FORMAT_TIME('%H:%M:%E*S', {0})"},
    .text = {"STRING", "CAST({0} AS STRING)"},
    .bytes = {"BYTES", "CONCAT('x', TO_HEX({0}))"},
    .length_in_bytes = "CAST(BYTE_LENGTH({0}) AS STRING)",
    .concatenation = "ARRAY_TO_STRING([{0}], '|')",
    // Sixteen digits would overflow INT64, so the last one is added to a NUMERIC.
    .hash =
        "(SELECT CAST(CAST(CONCAT('0x', SUBSTR(tieout_hex, 1, {1} - 1)) AS INT64) AS NUMERIC) * 16 + "
        "CAST(CONCAT('0x', SUBSTR(tieout_hex, {1}, 1)) AS INT64) FROM UNNEST([TO_HEX(SHA256({0}))]) AS tieout_hex)",
};

}  // namespace tieout
