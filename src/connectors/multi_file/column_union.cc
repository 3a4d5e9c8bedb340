#include "connectors/multi_file/column_union.h"

#include <algorithm>
#include <utility>

#include "base/error.h"
#include "values/notation.h"

namespace tieout {
namespace {

using Variants = std::vector<ColumnVariant>;
using SharedNotation = std::shared_ptr<const Notation>;

std::string KindOf(const Field& field) {
  return field.extension.empty() ? field.declared_type().Name() : field.extension;
}

[[noreturn]] void FailUnlike(const ColumnVariant& a, const ColumnVariant& b) {
  Fail(
      "column \"{}\" is {} in {} but {} in {}, and no type holds both; write them alike, or name fewer files by a glob",
      a.field->name, KindOf(*a.field), *a.path, KindOf(*b.field), *b.path);
}

Type TypeOfAll(const Variants& typed) {
  Type type;
  for (const ColumnVariant& variant : typed) {
    const Type& own = variant.field->declared_type();
    const std::optional<Type> common = CommonType(type, own);
    const auto clashes = [&](const ColumnVariant& other) { return !CommonType(other.field->declared_type(), own); };
    const auto clash = common ? typed.end() : std::ranges::find_if(typed, clashes);
    if (!common) FailUnlike(clash != typed.end() ? *clash : typed.front(), variant);
    type = *common;
  }
  return type;
}

std::string ExtensionOfAll(const Variants& typed) {
  const ColumnVariant& first = typed.front();
  for (const ColumnVariant& variant : typed) {
    if (variant.field->extension != first.field->extension) FailUnlike(first, variant);
  }
  return first.field->extension;
}

/// Returns the notation in which to read a file's column. If the file leaves the order of day and month ambiguous, as
/// the file of a single day may, it takes the order of the other files, provided that they agree.
SharedNotation NotationOf(const Field& field, const Variants& variants) {
  if (!field.notation || !field.notation->is_open()) return field.notation;
  std::optional<DateOrder> shown;
  for (const ColumnVariant& variant : variants) {
    const SharedNotation& other = variant.field->notation;
    if (!other || other->is_open() || !other->IsWrittenLike(*field.notation)) continue;
    if (shown && shown != other->date->order) return field.notation;
    shown = other->date->order;
  }
  Notation resolved = *field.notation;
  resolved.date->order = shown.value_or(DateOrder::kOpen);
  return std::make_shared<Notation>(std::move(resolved));
}

/// Returns whether a file's cells mean the same in `notation` as in the file's `own` notation.
bool ReadsAlike(const Field& field, const SharedNotation& own, const Notation& notation) {
  if (own) return *own == notation;
  const bool has_points = field.inferred->is_numeric() && field.inferred->scale > 0;
  return !(has_points && notation.number && notation.number->decimal_mark != '.');
}

/// Gives the column the notation that its files share. If they share none, or if `must_be_plain` is set because the
/// column is typed, each file's cells are converted to plain notation. Returns whether any cells are converted.
bool UnifyNotation(const Variants& untyped, bool must_be_plain, Field& field, TableLayout::Column& column) {
  std::vector<SharedNotation> notations;
  for (const ColumnVariant& variant : untyped) notations.push_back(NotationOf(*variant.field, untyped));
  const auto first =
      std::ranges::find_if(notations, [](const SharedNotation& notation) { return notation != nullptr; });
  if (first == notations.end()) return false;
  bool is_shared = !must_be_plain;
  for (size_t i = 0; i < untyped.size(); ++i) is_shared &= ReadsAlike(*untyped[i].field, notations[i], **first);
  if (is_shared) field.notation = *first;
  for (size_t i = 0; i < untyped.size() && !is_shared; ++i) {
    // Ambiguous dates stay as they are written, and the column's notation records the ambiguity.
    if (notations[i] && notations[i]->is_open()) {
      field.notation = notations[i];
    } else if (notations[i]) {
      column.conversions[untyped[i].field] = ConvertToPlain(notations[i]);
    }
  }
  return !column.conversions.empty();
}

/// Infers the column's type from the files that have values in it. Returns false if they disagree.
bool InferFromFiles(const Variants& untyped, Field& field) {
  field.type = Type::Of(TypeId::kText);
  Type& inferred = field.inferred.emplace();
  bool agree = true;
  for (const ColumnVariant& variant : untyped) {
    const Type& own = *variant.field->inferred;
    if (own.id == TypeId::kNull) continue;
    if (inferred.id == TypeId::kNull) inferred = own;
    agree &= own.id == inferred.id && own.zoned == inferred.zoned;
    if (own.id == inferred.id) inferred.scale = std::max(inferred.scale, own.scale);
  }
  return agree;
}

/// Gives the column the common type of its typed files. The text of the untyped files is read as that type.
void StoreTyped(const Variants& typed, const Variants& untyped, Field& field, TableLayout::Column& column) {
  const Type type = TypeOfAll(typed);
  const auto is_text = [](const ColumnVariant& variant) { return variant.field->is_declared; };
  const bool is_string = type.id == TypeId::kText || type.id == TypeId::kBytes;
  const bool as_text = !is_string && (NeedsText(type) || !untyped.empty() || std::ranges::any_of(typed, is_text));
  field = as_text ? Field::DeclaredText(field.name, type) : Field{.name = field.name, .type = type};
  field.extension = ExtensionOfAll(typed);
  for (const ColumnVariant& variant : typed) {
    const Type& stored = variant.field->type;
    if (stored.StoredLike(field.type)) continue;
    if (as_text && stored.is_nested())
      FailUnlike(variant, untyped.empty() ? *std::ranges::find_if(typed, is_text) : untyped.front());
    column.conversions[variant.field] =
        as_text ? ConvertToText(stored) : ConvertBetween(stored, type, FloatWidening::kByMeaning).value();
  }
}

}  // namespace

bool AddColumnUnion(const Variants& variants, const std::string& table, TableLayout& layout) {
  Variants typed;
  Variants untyped;
  for (const ColumnVariant& variant : variants) {
    if (variant.field->type.id != TypeId::kNull) (variant.field->is_untyped() ? untyped : typed).push_back(variant);
  }
  Field& field = layout.fields.emplace_back(Field{.name = variants.front().field->name, .type = {}});
  TableLayout::Column& column = layout.columns.emplace_back();
  if (typed.empty() && untyped.empty()) return true;

  TableLayout::Column rewriting;
  const bool is_decided = !typed.empty() || InferFromFiles(untyped, field);
  if (!typed.empty()) StoreTyped(typed, untyped, field, column);
  if (field.inferred && UnifyNotation(untyped, field.is_declared, field, rewriting)) {
    column.conversions.merge(rewriting.conversions);
    layout.notes.push_back(
        MakeNote("notations_differ", Message::Format("{}: its files do not write column \"{}\" alike, so each was read "
                                                     "its own way, and is compared and shown the plain way ({}, {})",
                                                     table, field.name, "decimal-comma"_option, "date-format"_option)));
  }
  const auto merges_empty = [](const ColumnVariant& variant) { return variant.field->empty_is_null; };
  field.empty_is_null = std::ranges::all_of(typed, merges_empty) && std::ranges::all_of(untyped, merges_empty);
  return is_decided;
}

}  // namespace tieout
