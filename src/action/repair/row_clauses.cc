#include "action/repair/row_clauses.h"

#include <algorithm>

#include "base/error.h"
#include "base/unicode.h"
#include "result/change_sets.h"
#include "source/empty_as_null.h"
#include "values/sort_key.h"
#include "values/stored_form.h"

namespace tieout {

void FailAsUnwritable(std::string_view failure) { Fail("{}: {}; fix that row by hand first", "sql"_option, failure); }

RowClauses::RowClauses(const RepairTarget& target, const Pairing& pairing, const Inputs& inputs)
    : target_(&target), pairing_(&pairing) {
  const auto field_of = [&](Side side, size_t slot) -> const Field& {
    return inputs.transformed[side]->fields().at(static_cast<size_t>(pairing.slots[side][slot].field));
  };
  const std::vector<Slot>& slots = pairing.slots[target.side];
  for (size_t slot = 0; slot < slots.size(); ++slot) {
    const Field& field = field_of(target.side, slot);
    const ColumnPair* const pair = slot < pairing.pairs.size() ? &pairing.pairs[slot] : nullptr;
    const Field* const reference = pair != nullptr ? &field_of(Other(target.side), slot) : nullptr;
    CellConverter converter(target, field, slots[slot].reader, pair, reference);
    // Some of the types that are read as text have no `=`. A key's type surely has.
    const bool has_equality = target.declaration && converter.declaration().conversion == "{0}";
    const bool is_csv_partner = reference != nullptr && MustReadEmptyAsNull(field, *reference);
    const TargetColumn::Traits traits{
        .may_be_indexed = slot < pairing.keys || (pairing.keyless() && has_equality),
        .null_may_be_empty = field.empty_is_null || (is_csv_partner && slot < pairing.compared_end),
        .new_null_may_be_empty = is_csv_partner};
    columns_.emplace_back(target, slots[slot].is_computed ? "computed" : field.name, std::move(converter), traits);
  }
  ChooseSlots(inputs);
}

void RowClauses::ChooseSlots(const Inputs& inputs) {
  const std::vector<int> filtered = inputs.transformed[target_->side]->FilteredColumns();
  for (size_t slot = 0; slot < columns_.size(); ++slot) {
    if (pairing_->slots[target_->side][slot].is_computed) continue;
    const ColumnDeclaration& declared = columns_[slot].declaration();
    const bool is_compared = slot < pairing_->compared_end;
    const bool is_filtered = std::ranges::count(filtered, pairing_->slots[target_->side][slot].field) > 0;
    (is_compared || is_filtered ? matched_slots_ : other_slots_).push_back(slot);
    // The diff may find cells equal that the table holds differently, such as two spellings of one JSON value.
    const Type& type = columns_[slot].converter().type();
    const CellReader& reader = pairing_->slots[target_->side][slot].reader;
    const bool is_plain = type.id < TypeId::kJson && reader.value_type().id == type.id && reader.zone.is_utc() &&
                          is_compared && !pairing_->pairs[slot].relaxations().relaxes_text();
    if (slot >= pairing_->keys && !(pairing_->keyless() && is_plain)) copy_slots_.push_back(slot);
    if (!declared.is_generated) old_slots_.push_back(slot);
    // If an identity column is not compared, each side numbers its rows in its own way.
    const bool is_given = !declared.is_generated && (is_compared || is_filtered || !declared.is_identity);
    if (slot < pairing_->keys || (is_given && slot < pairing_->pairs.size())) new_slots_.push_back(slot);
  }
}

bool RowClauses::AppendSortKey(Side side, const Batch& rows, size_t row, size_t end, std::string& to) const {
  for (size_t slot = 0; slot < end; ++slot) {
    const CellConverter& converter = columns_[slot].converter();
    const std::optional<TargetValue> cell =
        side == target_->side ? converter.Old(rows.columns[slot], row) : converter.New(rows.columns[slot], row);
    if (!cell) return false;
    AppendValueKey(slot, *cell, to);
  }
  return true;
}

void RowClauses::AppendValueKey(size_t slot, const TargetValue& cell, std::string& to) const {
  const bool is_interval = columns_[slot].converter().type().id == TypeId::kInterval && cell.value.has_items();
  tieout::AppendSortKey(is_interval ? MeaningOfInterval(cell.value) : cell.value, to);
}

void RowClauses::AppendCopyKey(const Batch& rows, size_t row, std::string& to) const {
  for (const size_t slot : copy_slots_)
    AppendValueKey(slot, columns_[slot].converter().Old(rows.columns[slot], row), to);
}

std::string RowClauses::Show(Side side, size_t slot, const Batch& rows, size_t row) const {
  const std::optional<std::string> text = pairing_->slots[side][slot].Print(rows.columns[slot], row);
  return text ? '"' + Clip(MakeVisible(text->substr(0, 400)), 60) + '"' : "NULL";
}

std::string RowClauses::Describe(Side side, const Batch& rows, size_t row) const {
  std::vector<std::string> parts;
  parts.reserve(pairing_->identity_end());
  for (size_t slot = 0; slot < pairing_->identity_end(); ++slot)
    parts.push_back(pairing_->name(slot) + "=" + Show(side, slot, rows, row));
  return SomeOf(parts, 4);
}

std::string RowClauses::CannotWrite(size_t slot, const Batch& rows, size_t row) const {
  const Side side = target_->side;
  return fmt::format("{} has no way to write {}, which \"{}\" holds in the row with {}", target_->syntax().name,
                     Show(side, slot, rows, row), pairing_->slots[side][slot].name, Describe(side, rows, row));
}

RowClauses::Attempt RowClauses::Conditions(const std::vector<size_t>& slots, const Batch& rows, size_t row) const {
  std::string sql;
  sql.reserve(slots.size() * 48);
  for (const size_t slot : slots) {
    const TargetColumn& column = columns_[slot];
    if (!sql.empty()) sql += " AND ";
    if (!column.AppendCondition(column.converter().Old(rows.columns[slot], row), sql))
      return {.failure = CannotWrite(slot, rows, row)};
  }
  return {.sql = std::move(sql)};
}

RowClauses::Attempt RowClauses::OldValues(const Batch& rows, size_t row) const {
  std::string sql;
  for (const size_t slot : old_slots_) {
    const TargetColumn& column = columns_[slot];
    const std::optional<std::string> literal = column.Literal(column.converter().Old(rows.columns[slot], row));
    if (!literal) return {.failure = CannotWrite(slot, rows, row)};
    sql.append(sql.empty() ? "" : ", ").append(*literal);
  }
  return {.sql = std::move(sql)};
}

std::string RowClauses::NewLiteral(size_t slot, const Batch& rows, size_t row) const {
  const TargetColumn& column = columns_[slot];
  const std::optional<TargetValue> cell = column.converter().New(rows.columns[slot], row);
  std::optional<std::string> literal = cell ? column.Literal(*cell) : std::nullopt;
  if (literal) return std::move(*literal);
  const Side side = Other(target_->side);
  const ColumnDeclaration& declared = column.declaration();
  const std::string type = declared.type.empty() ? column.converter().type().Name() : declared.type;
  Fail(
      "{}: the {} column \"{}\" ({}{}) cannot hold {}, which the row with {} needs; change the column, or the value "
      "with {}",
      "sql"_option, target_->syntax().name, pairing_->name(slot), type, declared.refuses_null ? " not null" : "",
      Show(side, slot, rows, row), Describe(side, rows, row), "set"_option.On(side));
}

std::string RowClauses::NewValues(const Batch& rows, size_t row) const {
  std::string sql;
  for (const size_t slot : new_slots_) sql.append(sql.empty() ? "" : ", ").append(NewLiteral(slot, rows, row));
  return sql;
}

std::string RowClauses::InsertedValues(const Batch& rows, size_t row) const {
  std::string sql;
  for (const size_t slot : new_slots_) {
    if (!columns_[slot].declaration().is_generated)
      sql.append(sql.empty() ? "" : ", ").append(NewLiteral(slot, rows, row));
  }
  return sql;
}

std::string RowClauses::MatchNewKey(const Batch& rows, size_t row) const {
  std::string sql;
  for (size_t slot = 0; slot < pairing_->keys; ++slot) {
    // This throws for a value that the column cannot hold.
    NewLiteral(slot, rows, row);
    const TargetValue cell = columns_[slot].converter().New(rows.columns[slot], row).value_or(TargetValue());
    columns_[slot].AppendCondition(cell, sql.append(sql.empty() ? "" : " AND "));
  }
  return sql;
}

bool RowClauses::HasJoinableKey(const Batch& rows, size_t row) const {
  for (size_t slot = 0; slot < pairing_->keys; ++slot) {
    const Value value = pairing_->slots[Other(target_->side)][slot].reader.Read(rows.columns[slot], row);
    if (value.is_null() || (value.has_number() && value.number().is_nan())) return false;
    // In a UNION, MySQL turns a time into text, and then compares it as text.
    const bool is_time = value.kind() == Value::Kind::kTime || value.kind() == Value::Kind::kDuration;
    if ((is_time || columns_[slot].converter().type().id == TypeId::kTime) && *target_->dialect == SqlDialect::kMysql)
      return false;
  }
  return true;
}

std::string RowClauses::Assignments(const Batch& rows, size_t row, std::string_view mask) const {
  std::string sql;
  std::optional<size_t> generated;
  const auto refuse = [&](size_t slot) {
    Fail(
        "{}: \"{}\" differs in the row with {}, but the database generates it; change its definition, or leave it out "
        "with {}",
        "sql"_option, pairing_->name(slot), Describe(Other(target_->side), rows, row), "ignore"_option);
  };
  for (size_t slot = pairing_->keys; slot < pairing_->compared_end; ++slot) {
    if (!ChangeMasks::Has(mask, slot)) continue;
    if (columns_[slot].declaration().refuses_updates) refuse(slot);
    if (columns_[slot].declaration().is_generated) {
      generated = slot;
    } else {
      sql.append(sql.empty() ? "" : ", ")
          .append(columns_[slot].name())
          .append(" = ")
          .append(NewLiteral(slot, rows, row));
    }
  }
  // A generated column follows the others, so it cannot be mended if it alone differs.
  if (sql.empty()) refuse(generated.value_or(0));
  for (size_t slot = 0; slot < pairing_->compared_end; ++slot) {
    if (columns_[slot].declaration().is_auto_updated && !ChangeMasks::Has(mask, slot))
      sql += fmt::format(", {0} = {0}", columns_[slot].name());
  }
  return sql;
}

}  // namespace tieout
