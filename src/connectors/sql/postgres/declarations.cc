#include "connectors/sql/postgres/declarations.h"

#include "base/text.h"

namespace tieout::postgres {

std::map<std::string, ColumnDeclaration> DeclareColumns(Connection& connection, const std::string& relation) {
  // The information schema sees through domains. A collation's row is read as JSON, since old servers have none that
  // is not deterministic, and no column that says so.
  const Connection::Rows rows = connection.Query(
      "SELECT column_name, data_type, is_generated, identity_generation, column_default LIKE 'nextval(%', is_nullable, "
      "character_maximum_length, datetime_precision, to_jsonb(l) ->> 'collisdeterministic' "
      "FROM pg_catalog.pg_class c JOIN pg_catalog.pg_namespace n ON n.oid = c.relnamespace "
      "JOIN information_schema.columns ON table_schema = n.nspname AND table_name = c.relname "
      "JOIN pg_catalog.pg_attribute a ON a.attrelid = c.oid AND a.attname = column_name "
      "LEFT JOIN pg_catalog.pg_collation l ON l.oid = a.attcollation WHERE c.oid = $1::regclass",
      {relation});
  std::map<std::string, ColumnDeclaration> columns;
  for (const std::vector<std::string>& row : rows) {
    ColumnDeclaration& column = columns[row[0]];
    column = {.type = row[1],
              .is_generated = row[2] == "ALWAYS",
              .is_identity = !row[3].empty() || row[4] == "t",
              .refuses_updates = row[3] == "ALWAYS",
              .refuses_null = row[5] == "NO",
              .is_padded = row[1] == "character",
              .compares_exactly = Among(row[1], {"text", "character varying"}) && row[8] != "false",
              .max_characters = ParseCount(row[6])};
    if (const std::optional<uint64_t> digits = ParseCount(row[7])) column.fraction_digits = static_cast<int>(*digits);
  }
  return columns;
}

}  // namespace tieout::postgres
