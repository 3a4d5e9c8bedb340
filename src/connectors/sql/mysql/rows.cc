#include "connectors/sql/mysql/rows.h"

#include "connectors/sql/mysql/cell_buffer.h"

namespace tieout::mysql {

void CopyRows(Statement& statement, const std::vector<WantedColumn>& wanted, SpoolWriter& writer,
              const std::string& source_name) {
  const auto fail_as_altered = [&](const ColumnPlan& plan) {
    Fail("{}: column \"{}\" changed its type while it was read; run again, or CAST it in a SELECT", source_name,
         plan.field.name);
  };
  statement.Execute();
  const std::vector<ColumnPlan> columns = statement.Columns();
  std::vector<CellBuffer> slots(wanted.size());
  // The library skips a column whose target has the null type.
  MYSQL_BIND nowhere{};
  nowhere.buffer_type = MYSQL_TYPE_NULL;
  std::vector<MYSQL_BIND> targets(columns.size(), nowhere);
  for (size_t column = 0; column < wanted.size(); ++column) {
    const auto& [place, plan] = wanted[column];
    if (place >= columns.size() || columns[place].wire != plan.wire || columns[place].field.name != plan.field.name)
      fail_as_altered(plan);
    targets[place] = slots[column].TargetFor(plan.wire);
  }
  statement.Bind(targets.data());
  while (statement.Fetch()) {
    bool has_grown = false;
    for (size_t column = 0; column < wanted.size(); ++column) {
      const auto& [place, plan] = wanted[column];
      CellBuffer& slot = slots[column];
      if (slot.is_null != 0) {
        writer.AppendNull(column);
        continue;
      }
      if (slot.length > slot.bytes.size()) {
        slot.bytes.resize(slot.length + slot.length / 4);
        targets[place] = slot.TargetFor(plan.wire);
        statement.FetchAgain(place, targets[place]);
        has_grown = true;
      }
      if (!SpoolCell(plan, slot, column, writer)) fail_as_altered(plan);
    }
    if (has_grown) statement.Bind(targets.data());
    writer.EndRow();
  }
  writer.Flush();
}

}  // namespace tieout::mysql
