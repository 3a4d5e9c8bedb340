#include "plan/computed_columns.h"

#include <algorithm>

#include "base/quoting.h"
#include "expr/unbound.h"
#include "plan/shared_rules.h"

namespace tieout {
namespace {

void AddOriginals(const Inputs& inputs, const ColumnRoles& roles, ComputedColumns& computed) {
  const std::vector<ColumnMapping::Entry>& entries = roles.mapping().entries();
  for (size_t entry = 0; entry < entries.size(); ++entry) {
    if (!entries[entry].is_shared() || !roles.counts(entry)) continue;
    const auto field = [&](Side side) { return entries[entry].fields[side].value_or(0); };
    const auto is_set = [&](Side side) { return !inputs.transformed[side]->ExpressionOf(field(side)).empty(); };
    const auto was_read = [&](Side side) { return std::cmp_less(field(side), inputs.opened[side]->fields().size()); };
    if (std::ranges::none_of(kSides, is_set) || !std::ranges::all_of(kSides, was_read)) continue;
    for (const Side side : kSides) {
      computed.originals[entry][side] = inputs.transformed[side]->AddField(
          "set"_option.On(side), QuotedColumn(roles.mapping().FieldOf(entry, side).name));
    }
  }
}

void AddGrouping(const Inputs& inputs, const ColumnRoles& roles, const DiffSpec& spec, const std::string& by,
                 ComputedColumns& computed) {
  const auto has = [&](Side side, const std::string& name) {
    return NameAmong(inputs.transformed[side]->fields(), name, spec).has_value();
  };
  Both<std::string> expressions;
  if (has(kLeft, by) || has(kRight, by) || !IsExpression(by)) {
    const size_t entry = roles.mapping().Find("by"_option, by);
    if (roles.mapping().entries()[entry].is_shared()) return;
    const Both<std::optional<int>>& fields = roles.mapping().entries()[entry].fields;
    const Side side = fields[kLeft] ? kLeft : kRight;
    expressions[side] = inputs.transformed[side]->ExpressionOf(fields[side].value_or(0));
    if (expressions[side].empty()) expressions[side] = QuotedColumn(roles.mapping().FieldOf(entry, side).name);
    computed.is_by_masked = roles.IsMasked(entry);
  } else {
    for (const Side side : kSides) {
      if (std::ranges::all_of(ColumnsNamedIn("by"_option, by),
                              [&](const std::string& name) { return has(side, name); }))
        expressions[side] = by;
    }
    // Binding it then gives the error that names the missing column.
    if (expressions == Both<std::string>()) expressions[kLeft] = by;
  }
  computed.by_side = expressions[kLeft].empty() ? kRight : kLeft;
  for (const Side side : kSides) {
    const int field =
        inputs.transformed[side]->AddField("by"_option, expressions[side].empty() ? "NULL" : expressions[side]);
    (computed.by ? *computed.by : computed.by.emplace())[side] = field;
    computed.is_by_masked |= inputs.transformed[side]->IsMasked(field);
  }
}

}  // namespace

ComputedColumns ComputedColumns::AddTo(const Inputs& inputs, const ColumnRoles& roles, const DiffSpec& spec) {
  ComputedColumns computed;
  if (spec.by) AddGrouping(inputs, roles, spec, *spec.by, computed);
  if (spec.counts_set_cells) AddOriginals(inputs, roles, computed);
  return computed;
}

std::vector<int> ComputedColumns::FieldsOn(Side side) const {
  std::vector<int> fields;
  if (by) fields.push_back((*by)[side]);
  for (const auto& [entry, original] : originals) fields.push_back(original[side]);
  return fields;
}

}  // namespace tieout
