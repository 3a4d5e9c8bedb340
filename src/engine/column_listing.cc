#include "engine/column_listing.h"

#include <map>
#include <set>
#include <utility>

namespace tieout {

void ListColumnRoles(const ColumnRoles& roles, const Inputs& inputs, const DiffSpec& spec, DiffResult& result) {
  const ColumnMapping& mapping = roles.mapping();
  std::map<std::string, const ColumnResult*> compared;
  for (const std::vector<ColumnResult>* columns : {&result.key_columns, &result.columns}) {
    for (const ColumnResult& column : *columns) compared[column.name] = &column;
  }
  std::set<size_t> ignored;
  for (const std::string& name : spec.ignore) ignored.insert(mapping.Find("ignore"_option, name));

  for (size_t entry = 0; entry < mapping.entries().size(); ++entry) {
    const ColumnMapping::Entry& column = mapping.entries()[entry];
    if (roles.IsMasked(entry)) result.masked.push_back(column.name);
    const auto counted = column.is_shared() ? compared.find(column.name) : compared.end();
    SetColumn set{.column = column.name, .settings = {}, .cells = std::nullopt};
    if (counted != compared.end() && spec.counts_set_cells && roles.counts(entry))
      set.cells = counted->second->made_equal_by_set;
    for (const Side side : kSides) {
      if (!column.fields[side]) continue;
      const int field = column.fields[side].value_or(0);
      const std::string& name = mapping.FieldOf(entry, side).name;
      if (const std::string expression = inputs.transformed[side]->ExpressionOf(field); !expression.empty())
        set.settings.push_back({"set"_option.On(side), {name, roles.IsMasked(entry) ? kMaskedValue : expression}});
      if (std::cmp_greater_equal(field, inputs.opened[side]->fields().size())) {
        set.cells.reset();
      } else if (counted == compared.end()) {
        (ignored.contains(entry) ? result.ignored_columns : result.uncompared_columns)[side].push_back(name);
      }
    }
    if (!set.settings.empty()) result.set_columns.push_back(std::move(set));
  }
}

}  // namespace tieout
