#include "connectors/open.h"

#include <filesystem>
#include <string_view>
#include <utility>

#include "base/connection_string.h"
#include "base/error.h"
#include "base/file.h"
#include "base/module.h"
#include "base/text.h"
#include "base/url.h"
#include "connectors/formats/csv/record_scanner.h"
#include "connectors/formats/file_formats.h"
#include "connectors/formats/text/type_inference.h"
#include "connectors/sql/adbc/adbc.h"
#include "connectors/sql/mysql/mysql.h"
#include "connectors/sql/odbc/odbc.h"
#include "connectors/sql/postgres/postgres.h"
#include "connectors/sql/sqlite/sqlite.h"
#include "connectors/storage/file_search.h"
#include "connectors/table_formats.h"
#include "values/notation.h"

namespace tieout {
namespace {

using namespace std::string_view_literals;

std::string KindOf(const File& file) {
  const Buffer head = file.Read(0, 16);
  if (head.view() == "SQLite format 3\0"sv) return "sqlite";
  // A DuckDB file begins with an 8-byte checksum, then "DUCK", then a version.
  return head.size() == 16 && head.view().substr(8, 4) == "DUCK" && head.view().back() == '\0' ? "duckdb" : "";
}

bool Exists(const std::string& path) {
  std::error_code ignored;
  return std::filesystem::exists(path, ignored);
}

std::unique_ptr<Source> OpenTable(const std::string& address, const std::string& table, Context& context) {
  const std::shared_ptr<Database> database = OpenDatabase(address, context);
  if (!table.empty()) return database->Open(table);
  const std::vector<std::string> tables = database->ListTables();
  Fail("{} is a database; name a table after #, as in {}#{}{}", MaskUrl(address), MaskUrl(address),
       tables.empty() ? "orders" : tables[0], tables.size() > 1 ? " (it has " + SomeOf(tables) + ")" : "");
}

std::unique_ptr<Source> OpenServerTable(const std::string& location, const ReadOptions& options, Context& context) {
  if (IsOdbcLocation(location)) {
    const ConnectionString parsed = ConnectionString::Parse(location);
    if (!parsed.fault.empty()) Fail("{}: {}", MaskUrl(location), parsed.fault);
    return OpenTable(parsed.address, parsed.table, context);
  }
  const size_t mark = std::min(location.find('#'), location.size());
  const std::string address = location.substr(0, mark);
  const std::string table = location.substr(std::min(mark + 1, location.size()));
  // An unescaped /, ? or # in a password splits the URL at the wrong place. Part of the password would then be taken
  // for a host or a table, and shown in a message.
  const size_t authority = address.find("://") + 3;
  const std::string masked = MaskUrl(location);
  const size_t password_end = masked.find(":***@");
  const bool is_cut =
      password_end != std::string::npos &&
      (address.find('@') > address.find_first_of("/?", authority) || address.find('@') == std::string::npos);
  if (is_cut) Fail("{}: the password holds a /, ? or #; write these as %2F, %3F and %23", masked);
  if (IsCatalogAddress(address)) return OpenCatalogTable(address, table, options, context);
  return OpenTable(address, table, context);
}

}  // namespace

std::string DatabaseKindOf(const std::string& path, Context& context) { return KindOf(*OpenFile(path, context)); }

std::shared_ptr<Database> OpenDatabase(const std::string& address, Context& context) {
  const std::string scheme = SchemeOf(address);
  if (scheme == "postgresql" || scheme == "postgres")
    return EntryOfModule<decltype(ConnectPostgres)>("postgres")(address, context);
  if (scheme == "mysql" || scheme == "mariadb") return EntryOfModule<decltype(ConnectMysql)>("mysql")(address, context);
  if (scheme == "odbc") return ConnectOdbc(address, context);
  if (scheme == "adbc" || scheme == "snowflake" || scheme == "databricks" || scheme == "bigquery")
    return ConnectAdbc(address, context);
  if (!scheme.empty()) {
    const std::vector<std::string> schemes = {"postgresql", "mysql",      "mariadb",      "odbc", "adbc",
                                              "snowflake",  "databricks", "bigquery",     "s3",   "gs",
                                              "abfs",       "https",      "iceberg+https"};
    Fail("{}: no kind of source \"{}\"; {}", MaskUrl(address), scheme, Suggest(scheme, schemes));
  }
  const std::string kind = DatabaseKindOf(address, context);
  if (kind == "sqlite") return OpenSqlite(address, context);
  if (kind == "duckdb") return OpenDuckdb(address, context);
  Fail("{} is neither a SQLite nor a DuckDB database, and only those take #TABLE; name a sheet with {}", address,
       "sheet"_option);
}

std::unique_ptr<Source> OpenSource(const std::string& location, const ReadOptions& options, Context& context) {
  const std::string scheme = SchemeOf(location);
  if (!scheme.empty() && !IsRemote(location) && !IsWebAddress(location))
    return OpenServerTable(location, options, context);
  if (scheme.empty() && !Exists(location)) {
    // Each # is tried in turn, because the path may hold one of its own, and so may a query.
    for (size_t mark = location.find('#'); mark != std::string::npos; mark = location.find('#', mark + 1)) {
      const bool is_last = location.find('#', mark + 1) == std::string::npos;
      if (Exists(location.substr(0, mark)) ||
          (is_last && location.substr(0, mark).find_first_of("*?[") == std::string::npos))
        return OpenTable(location.substr(0, mark), location.substr(mark + 1), context);
    }
  }
  if (std::unique_ptr<Source> lake = OpenLake(location, options, context)) return lake;
  std::shared_ptr<File> file = OpenFile(location, context);
  if (!KindOf(*file).empty()) return OpenTable(location, "", context);
  return OpenTableFile(std::move(file), options, context);
}

bool IsVersionedTable(const std::string& folder, Context& context) {
  Storage storage(context);
  return IsDeltaTable(folder, storage) || IsIcebergTable(folder, storage);
}

std::vector<std::string> SimdKernels() { return RecordScanner::Kernels(); }

void InferNotations(Source& source, const std::vector<int>& columns, const ReadOptions& options, Context& context,
                    std::vector<Field>& fields) {
  std::vector<Field> surveyed = fields;
  InferTypes(source, columns, options, context, surveyed);
  for (const int column : columns) {
    const std::shared_ptr<const Notation>& notation = surveyed[static_cast<size_t>(column)].notation;
    if (notation && !notation->is_open()) fields[static_cast<size_t>(column)].notation = notation;
  }
}

}  // namespace tieout
