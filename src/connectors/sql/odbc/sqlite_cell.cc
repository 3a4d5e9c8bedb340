#include "connectors/sql/odbc/sqlite_cell.h"

#include <charconv>

#include "connectors/sql/odbc/statement.h"
#include "values/exported_text.h"

namespace tieout::odbc {

SqliteCell UntagSqliteCell(std::optional<std::string_view> tagged, std::string& storage) {
  SqliteCell cell;
  if (!tagged) return cell;
  const std::string_view text = tagged->substr(1);
  const auto parse = [&](auto& number) {
    if (std::from_chars(text.data(), text.data() + text.size(), number).ec != std::errc())
      throw BadCell("SQLite wrote a number that cannot be read back; name the file itself, as FILE#TABLE");
  };
  switch (tagged->front()) {
    case 'i':
      cell.kind = SqliteCell::kInteger;
      parse(cell.integer);
      return cell;
    case 'r':
      cell.kind = SqliteCell::kReal;
      parse(cell.real);
      return cell;
    case 't': return {.kind = SqliteCell::kText, .bytes = text};
    case 'b':
    case 'h':
      storage = ParseHexBytes(text).value();
      return {.kind = tagged->front() == 'b' ? SqliteCell::kBlob : SqliteCell::kText, .bytes = storage};
    default: throw BadCell("the driver cuts UTF-16 text at a NUL; name the file itself, as FILE#TABLE");
  }
}

}  // namespace tieout::odbc
