// An input is a column's description as the server gives it, and then its cells as the client library would fill them.

#include "base/error.h"
#include "connectors/sql/mysql/cell_buffer.h"
#include "source/spooled_source.h"
#include "support/input.h"
#include "support/reading.h"
#include "support/target.h"

namespace tieout::fuzz {
namespace {

/// Takes a little-endian number.
uint64_t TakeNumber(std::string_view& input, int bytes) {
  uint64_t number = 0;
  for (int byte = 0; byte < bytes; ++byte) number |= uint64_t{TakeByte(input)} << (8 * byte);
  return number;
}

mysql::ColumnPlan TakeColumn(std::string_view& input) {
  std::string name = "c";
  MYSQL_FIELD column{};
  column.name = name.data();
  column.name_length = 1;
  column.type = static_cast<enum_field_types>(TakeByte(input));
  column.flags = TakeNumber(input, 2);
  column.charsetnr = TakeByte(input);
  column.decimals = TakeByte(input);
  column.length = TakeByte(input);
  return mysql::PlanColumn(column);
}

/// Each member has as many bytes as the protocol gives it.
mysql::CellBuffer TakeCell(std::string_view& input) {
  mysql::CellBuffer cell;
  cell.number = TakeNumber(input, 8);
  cell.time.year = TakeNumber(input, 2);
  cell.time.month = TakeByte(input);
  cell.time.day = TakeByte(input);
  cell.time.hour = TakeNumber(input, 4);
  cell.time.minute = TakeByte(input);
  cell.time.second = TakeByte(input);
  cell.time.second_part = TakeNumber(input, 4);
  cell.time.neg = static_cast<my_bool>(TakeByte(input) % 2);
  cell.bytes = TakeUntil(input, '\n');
  cell.length = cell.bytes.size();
  return cell;
}

class FetchedTable final : public SpooledSource {
 public:
  FetchedTable(std::string_view input, Context& context)
      : SpooledSource("input", context), plan_(TakeColumn(input)), cells_(input) {
    mutable_fields().push_back(plan_.field);
  }

 private:
  void Copy(const std::vector<int>& columns, Spool& spool) override {
    SpoolWriter writer(spool, 0, WidthsOf(columns));
    while (!cells_.empty()) {
      if (!mysql::SpoolCell(plan_, TakeCell(cells_), 0, writer)) Fail("the cell does not fit its column");
      writer.EndRow();
    }
    writer.Flush();
  }

  mysql::ColumnPlan plan_;
  std::string_view cells_;
};

}  // namespace

void Mysql(std::string_view input) {
  Context context(ResourcesWith());
  FetchedTable table(input, context);
  table.Fetch({.columns = AllColumns(table)});
  ReadRows(table);
}

}  // namespace tieout::fuzz
