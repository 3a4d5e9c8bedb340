#include "connectors/sql/odbc/vendor.h"

#include <set>

#include "base/text.h"
#include "connectors/sql/odbc/connection.h"

namespace tieout::odbc {
namespace {

Vendor SqlServer() {
  return {.dialect = SqlDialect::kSqlServer,
          // The server silently cuts long values at TEXTSIZE, which some drivers leave at a few kilobytes.
          .settings = {"SET TEXTSIZE 2147483647"},
          .current_schema = "SELECT SCHEMA_NAME()"};
}

Vendor Oracle() {
  // The probe gives no row if the database's own character set lacks the character.
  const auto probe = [](const std::string& code, const std::string& character) {
    return Vendor::Probe{
        fmt::format(R"(SELECT t FROM (SELECT TO_CHAR(UNISTR('\{0}')) t FROM dual) WHERE ASCIISTR(t) = '\{0}')", code),
        character, "set NLS_LANG to .AL32UTF8"};
  };
  return {.dialect = SqlDialect::kOracle,
          .plan = PlanOracle,
          .settings = {"ALTER SESSION SET TIME_ZONE = '+00:00'",
                       "ALTER SESSION SET NLS_NUMERIC_CHARACTERS = '.,' NLS_CALENDAR = 'GREGORIAN'"},
          .probes = {probe("00E9", "é"), probe("0416", "Ж"), probe("6F22", "漢")},
          .begin = "SET TRANSACTION READ ONLY",
          .current_schema = "SELECT SYS_CONTEXT('USERENV', 'CURRENT_SCHEMA') FROM dual"};
}

Vendor Db2() {
  return {.dialect = SqlDialect::kDb2, .current_schema = "SELECT RTRIM(CURRENT SCHEMA) FROM SYSIBM.SYSDUMMY1"};
}

Vendor Teradata() {
  return {.dialect = SqlDialect::kTeradata,
          .settings = {"SET TIME ZONE INTERVAL '00:00' HOUR TO MINUTE"},
          .probes = {{"SELECT _UNICODE '00E96F22'XC", "é漢", "add CharacterSet=UTF16 to the connection string"}},
          .current_schema = "SELECT DATABASE"};
}

Vendor Postgres() {
  return {.dialect = SqlDialect::kPostgres,
          .plan = PlanPostgres,
          .text = CType::kText,
          // These are not local to the transaction, because the driver may put each statement in a savepoint. A cursor
          // is planned as if few of its rows were wanted, and an index-only scan would give them in another order.
          .settings = {"SET client_encoding = 'UTF8'; SET DateStyle = ISO; SET IntervalStyle = postgres; "
                       "SET TimeZone = UTC; SET extra_float_digits = 3; SET bytea_output = hex; "
                       "SET synchronize_seqscans = off; SET gin_fuzzy_search_limit = 0; SET cursor_tuple_fraction = 1; "
                       "SET enable_indexonlyscan = off; SET default_transaction_read_only = on"},
          .probes = {{"SELECT chr(10)", "\n", "add LFConversion=0 to the connection string"}},
          .current_schema = "SELECT current_schema()",
          .needs_cursor = true};
}

/// MySQL only warns when it cuts a value or makes it NULL. MariaDB's driver cannot run SHOW WARNINGS on MySQL.
std::optional<Note> ReviewMysqlWarnings(Connection& connection) {
  constexpr int kMostWarnings = 16;
  connection.Query("GET DIAGNOSTICS @tieout_count = NUMBER");
  std::vector<std::string> variables = {"@tieout_count"};
  for (int number = 1; number <= kMostWarnings; ++number) {
    variables.push_back(fmt::format("@tieout_{}", number));
    connection.Query(fmt::format("GET DIAGNOSTICS CONDITION {} {} = MYSQL_ERRNO", number, variables.back()));
  }
  const std::vector<std::string> found = connection.Query("SELECT " + Join(variables)).at(0);
  const size_t count = std::min<size_t>(ParseCount(found[0]).value_or(0), kMostWarnings);
  const std::set<std::string> codes(found.begin() + 1, found.begin() + 1 + count);
  for (const std::string& code : codes) {
    // These stand for the limits on GROUP_CONCAT, on a packet, and on the rows that a query examines.
    if (Among(code, {"1260", "1301", "1931"}))
      Fail("{}: the server cut the result short (warning {}); raise that limit, or select less", connection.place(),
           code);
  }
  if (codes.empty()) return std::nullopt;
  return Note{"server_warnings",
              fmt::format("{}: the server warned (code {}), and may have cut values or made them NULL; run the query "
                          "and SHOW WARNINGS to see why",
                          connection.place(), SomeOf({codes.begin(), codes.end()}))};
}

Vendor Mysql() {
  return {
      .dialect = SqlDialect::kMysql,
      .plan = PlanMysql,
      // As bytes, text comes as the server sent it, whatever character set the driver was given.
      .text = CType::kBinary,
      // The server's own sql_select_limit would silently cut a table short.
      .settings = {"SET character_set_client = utf8mb4, character_set_connection = utf8mb4, "
                   "character_set_results = utf8mb4, time_zone = '+00:00', sql_notes = 0, "
                   "sql_select_limit = 18446744073709551615, group_concat_max_len = 1073741824, "
                   "sql_mode = TRIM(BOTH ',' FROM REPLACE(CONCAT(@@sql_mode, ','), 'PAD_CHAR_TO_FULL_LENGTH,', ''))",
                   "SET SESSION TRANSACTION ISOLATION LEVEL REPEATABLE READ, READ ONLY"},
      .current_schema = "SELECT database()",
      .schemas_are_catalogs = true,
      .primary_index = "PRIMARY",
      .review = ReviewMysqlWarnings};
}

Vendor Sqlite() {
  return {.dialect = SqlDialect::kSqlite,
          .plan = PlanSqlite,
          .text = CType::kText,
          // By default the driver has a table's name put before each column's, and then cuts that off again.
          .settings = {"PRAGMA query_only = ON", "PRAGMA full_column_names = OFF", "PRAGMA short_column_names = ON"},
          .names_are_labels = true};
}

}  // namespace

Vendor Vendor::Of(const std::string& dbms, const std::string& quote) {
  const std::string name = AsciiLower(dbms);
  if (name.find("sql server") != std::string::npos) return SqlServer();
  if (name.starts_with("oracle")) return Oracle();
  if (name.starts_with("db2")) return Db2();
  if (name.starts_with("teradata")) return Teradata();
  if (name == "postgresql") return Postgres();
  if (name == "mysql" || name == "mariadb") return Mysql();
  if (name == "sqlite") return Sqlite();
  Vendor other = {.dialect = SqlDialect::OfDriver(name)};
  if (quote == "`") other.dialect.name_quote = '`';
  return other;
}

}  // namespace tieout::odbc
