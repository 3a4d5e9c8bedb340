#include "plan/column_roles.h"

#include <algorithm>

#include "base/error.h"
#include "values/notation.h"

namespace tieout {

ColumnRoles::ColumnRoles(const ColumnMapping& mapping, const DiffSpec& spec, const CheckedSpec& checked,
                         const Both<std::set<int>>& masked)
    : mapping_(&mapping),
      spec_(&spec),
      zones_(checked.zones),
      masked_(masked),
      roles_(mapping.entries().size(), spec.columns.empty() ? Role::kCounts : Role::kNotChosen),
      forced_types_(mapping.entries().size()) {
  for (const std::string& name : spec.columns) roles_[mapping.Find("columns"_option, name)] = Role::kCounts;
  Assign("ignore"_option, spec.ignore, Role::kIgnored);
  Assign("passthrough"_option, spec.passthrough, Role::kPassthrough);
  for (const std::string& name : spec.mask) mapping.Find("mask"_option, name);

  const auto any_side = [&](size_t entry, const auto& test) {
    return std::ranges::any_of(
        kSides, [&](Side side) { return mapping.entries()[entry].fields[side] && test(mapping.FieldOf(entry, side)); });
  };
  for (size_t entry = 0; spec.all_text && entry < roles_.size(); ++entry)
    forced_types_[entry] = Type::Of(TypeId::kText);
  for (const ColumnSetting& type : spec.types) {
    const size_t entry = mapping.Find("type"_option, type.column);
    if (!any_side(entry, [](const Field& field) { return field.declared_type().id == TypeId::kText; })) {
      Fail("{} {}={}: it says how to read text, and this column has a type of its own; convert it with {} and {}",
           "type"_option, type.column, type.text, "set"_option.On(kLeft), "set"_option.On(kRight));
    }
    forced_types_[entry] = Type::ForText(type.text);
  }
}

void ColumnRoles::Assign(const Message& option, const std::vector<std::string>& names, Role role) {
  for (const std::string& name : names) {
    Role& current = roles_[mapping_->Find(option, name)];
    if (current == Role::kCounts && !spec_->columns.empty())
      Fail("\"{}\" is in both {} and {}; take it out of one", name, "columns"_option, option);
    current = role;
  }
}

bool ColumnRoles::IsMasked(size_t entry) const {
  return std::ranges::any_of(
      kSides, [&](Side side) { return masked_[side].contains(mapping_->entries()[entry].fields[side].value_or(-1)); });
}

bool ColumnRoles::MayBeMaskedUnderAnotherName(size_t entry) const {
  const std::vector<ColumnMapping::Entry>& entries = mapping_->entries();
  const Side other = entries[entry].fields[kLeft] ? kRight : kLeft;
  const auto is_lone_and_masked = [&](const ColumnMapping::Entry& column) {
    return !column.is_shared() && masked_[other].contains(column.fields[other].value_or(-1));
  };
  return !entries[entry].is_shared() && !masked_[other].empty() && std::ranges::any_of(entries, is_lone_and_masked);
}

size_t ColumnRoles::FindKey(const std::string& name) const {
  const size_t entry = mapping_->FindShared("key"_option, name);
  if (roles_[entry] == Role::kIgnored || roles_[entry] == Role::kPassthrough) {
    Fail("\"{}\" is in both {} and {}; take it out of one", name, "key"_option,
         roles_[entry] == Role::kIgnored ? "ignore"_option : "passthrough"_option);
  }
  return entry;
}

std::vector<size_t> ColumnRoles::KeyCandidates() const {
  std::vector<size_t> candidates;
  for (size_t entry = 0; entry < roles_.size(); ++entry) {
    if (mapping_->entries()[entry].is_shared() && roles_[entry] <= Role::kNotChosen) candidates.push_back(entry);
  }
  for (const ColumnSetting& tolerance : spec_->tolerances) {
    if (!tolerance.column.empty()) std::erase(candidates, mapping_->Find("tolerance"_option, tolerance.column));
  }
  return candidates;
}

ColumnPair ColumnRoles::MakePair(size_t entry) const {
  return {{mapping_->FieldOf(entry, kLeft), mapping_->FieldOf(entry, kRight)}, zones_, forced_types_[entry]};
}

CellReader ColumnRoles::ReaderAlone(size_t entry, Side side) const {
  CellReader reader = CellReader::Alone(mapping_->FieldOf(entry, side), zones_[side]);
  const std::optional<Type>& forced = forced_types_[entry];
  if (forced && mapping_->FieldOf(entry, side).declared_type().id == TypeId::kText) reader.read_as = *forced;
  if (reader.notation && !reader.notation->Serves(reader.read_as)) reader.notation = nullptr;
  return reader;
}

}  // namespace tieout
