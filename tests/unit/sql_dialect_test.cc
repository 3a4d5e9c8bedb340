#include "connectors/sql/client/sql_dialect.h"

#include <gtest/gtest.h>

#include <string>

#include "base/error.h"
#include "connectors/sql/client/sql_text.h"

namespace tieout {
namespace {

TEST(SqlDialect, QuotesNames) {
  const std::string name = R"(a"b`c\d)";
  for (const SqlDialect& dialect :
       {SqlDialect::kStandard, SqlDialect::kPostgres, SqlDialect::kDuckdb, SqlDialect::kSnowflake})
    EXPECT_EQ(dialect.QuoteName(name), R"("a""b`c\d")") << dialect.name;
  for (const SqlDialect& dialect : {SqlDialect::kMysql, SqlDialect::kSqlite, SqlDialect::kDatabricks})
    EXPECT_EQ(dialect.QuoteName(name), R"(`a"b``c\d`)") << dialect.name;
  EXPECT_EQ(SqlDialect::kBigQuery.QuoteName(name), R"(`a"b\`c\\d`)");
}

TEST(SqlDialect, QuotesText) {
  const std::string text = "it's\r\n\\";
  for (const SqlDialect& dialect :
       {SqlDialect::kStandard, SqlDialect::kPostgres, SqlDialect::kSqlite, SqlDialect::kDuckdb})
    EXPECT_EQ(dialect.QuoteText(text), "'it''s\r\n\\'") << dialect.name;
  for (const SqlDialect& dialect : {SqlDialect::kMysql, SqlDialect::kSnowflake})
    EXPECT_EQ(dialect.QuoteText(text), "'it''s\r\n\\\\'") << dialect.name;
  for (const SqlDialect& dialect : {SqlDialect::kDatabricks, SqlDialect::kBigQuery})
    EXPECT_EQ(dialect.QuoteText(text), R"('it\'s\r\n\\')") << dialect.name;
}

TEST(SqlDialect, ScansWhatItQuotesAsOneToken) {
  for (const SqlDialect& dialect :
       {SqlDialect::kStandard, SqlDialect::kPostgres, SqlDialect::kMysql, SqlDialect::kSqlite, SqlDialect::kDuckdb,
        SqlDialect::kSnowflake, SqlDialect::kDatabricks, SqlDialect::kBigQuery}) {
    for (const char* text : {"", "a; b", "'; b", "\\", "\\'; b", "-- a\n; b"}) {
      const std::string query = "SELECT " + dialect.QuoteText(text) + " AS " + dialect.QuoteName("x\"`; y");
      EXPECT_NO_THROW(RefuseWriting("t", query, dialect)) << dialect.name << ": " << query;
      EXPECT_THROW(RefuseWriting("t", query + "; SELECT 1", dialect), Error) << dialect.name << ": " << query;
      EXPECT_EQ(WithoutTerminator(query + "; -- end", dialect), query) << dialect.name;
    }
  }
}

TEST(SqlDialect, ScansBracketsAndEscapeStrings) {
  EXPECT_NO_THROW(RefuseWriting("t", "SELECT [a; b] FROM t", SqlDialect::kSqlite));
  EXPECT_THROW(RefuseWriting("t", "SELECT [a; b] FROM t", SqlDialect::kDuckdb), Error);
  const std::string query = R"(SELECT e'\'; SELECT ' FROM t)";
  EXPECT_NO_THROW(RefuseWriting("t", query, SqlDialect::kPostgres));
  EXPECT_THROW(RefuseWriting("t", query, SqlDialect::kSqlite), Error);
}

TEST(SqlDialect, AsksForTheFirstRows) {
  EXPECT_EQ(SqlDialect::kPostgres.SelectFirst(2, "a FROM t"), "SELECT a FROM t LIMIT 2");
  EXPECT_EQ(SqlDialect::kSqlServer.SelectFirst(2, "a FROM t"), "SELECT TOP 2 a FROM t");
  EXPECT_EQ(SqlDialect::OfDriver("oracle").SelectFirst(2, "a FROM t"), "SELECT a FROM t FETCH FIRST 2 ROWS ONLY");
}

TEST(SqlDialect, FoldsOnlyUnquotedTableNames) {
  EXPECT_EQ(SqlDialect::kSnowflake.FoldTableName("sales.Orders_1"), "SALES.ORDERS_1");
  EXPECT_EQ(SqlDialect::kSnowflake.FoldTableName("\"Orders\""), "\"Orders\"");
  EXPECT_EQ(SqlDialect::kPostgres.FoldTableName("sales.Orders"), "sales.Orders");
}

TEST(SqlDialect, TruncatesTimes) {
  EXPECT_EQ(SqlDialect::kPostgres.TruncateTime("t", "week"), "date_trunc('week', t)");
  EXPECT_EQ(SqlDialect::kMysql.TruncateTime("t", "week"), "DATE(t) - INTERVAL WEEKDAY(t) DAY");
  EXPECT_EQ(SqlDialect::kSqlite.TruncateTime("`{t}`", "month"), "date(`{t}`, 'start of month')");
  EXPECT_EQ(SqlDialect::kBigQuery.TruncateTime("t", "week"), "TIMESTAMP_TRUNC(t, ISOWEEK)");
  for (const SqlDialect& dialect : {SqlDialect::kMysql, SqlDialect::kSqlite, SqlDialect::kBigQuery}) {
    for (const char* period : {"year", "quarter", "month", "week", "day", "hour", "minute"})
      EXPECT_FALSE(dialect.TruncateTime("t", period).starts_with("date_trunc")) << dialect.name << ": " << period;
  }
}

TEST(SqlDialect, IsFoundFromTheDriversFileName) {
  EXPECT_EQ(SqlDialect::OfDriver("postgresql").name, "postgresql");
  EXPECT_EQ(SqlDialect::OfDriver("adbc_driver_BigQuery").name, "bigquery");
  EXPECT_EQ(SqlDialect::OfDriver("/opt/mysql/libduckdb.so").name, "duckdb");
  EXPECT_EQ(SqlDialect::OfDriver("/opt/sqlite/libflightsql.so").name, "standard");
}

}  // namespace
}  // namespace tieout
