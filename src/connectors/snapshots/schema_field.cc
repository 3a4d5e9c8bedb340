#include "connectors/snapshots/schema_field.h"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "base/text.h"
#include "connectors/snapshots/variant.h"
#include "values/value.h"

namespace tieout {
namespace {

bool CopyCell(std::string_view cell, std::string& to) {
  to = cell;
  return true;
}

std::optional<Projection> ProjectChildren(const Type& stored, const SchemaField& wanted) {
  std::vector<ChildFeed> feeds;
  bool is_as_stored = stored.children.size() == wanted.children.size();
  for (const SchemaField& child : wanted.children) {
    const std::optional<size_t> place =
        stored.id == TypeId::kStruct ? FindStored(child, wanted.children, stored.children) : feeds.size();
    is_as_stored &= place == feeds.size();
    ChildFeed& feed = feeds.emplace_back(ChildFeed{.place = place.value_or(0), .otherwise = child.initial_default});
    if (!place) continue;
    const std::optional<Projection> inner = Projection::Between(stored.children[*place].type, child);
    if (!inner) return std::nullopt;
    is_as_stored &= !inner->convert;
    feed.convert = inner->convert ? inner->convert : CopyCell;
  }
  return is_as_stored ? Projection() : Projection{.convert = ConvertChildren(stored, wanted.type, std::move(feeds))};
}

}  // namespace

SchemaField SchemaField::Nested(TypeId kind, std::vector<SchemaField> children) {
  Type type = Type::Nested(kind, FieldsOf(children));
  return {.type = std::move(type), .children = std::move(children)};
}

std::string SchemaField::Definition() const {
  std::string text = fmt::format("{}#{}", type.is_nested() ? "" : type.Name(), id.value_or(-1));
  for (const std::string& stored : stored_names) AppendJsonString(text, stored);
  if (initial_default) text += PrintBytes(*initial_default);
  for (const SchemaField& child : children) text += fmt::format("({})", child.Definition());
  return text;
}

std::vector<Field> FieldsOf(std::span<const SchemaField> schema) {
  std::vector<Field> fields;
  fields.reserve(schema.size());
  for (const SchemaField& field : schema) fields.push_back({.name = field.name, .type = field.type});
  return fields;
}

std::optional<Type> ParseDecimalType(std::string_view name) {
  constexpr std::string_view kStart = "decimal(";
  if (!name.starts_with(kStart) || !name.ends_with(')')) return std::nullopt;
  const std::vector<std::string> sizes = Split(name.substr(kStart.size(), name.size() - kStart.size() - 1), ',');
  if (sizes.size() != 2) return std::nullopt;
  const std::optional<uint64_t> precision = ParseCount(Trim(sizes[0]));
  const std::optional<uint64_t> scale = ParseCount(Trim(sizes[1]));
  if (!precision || !scale || *precision == 0 || *precision > 38 || *scale > *precision) return std::nullopt;
  return Type::FixedDecimal(static_cast<int>(*precision), static_cast<int>(*scale));
}

std::optional<size_t> FindStored(const SchemaField& wanted, std::span<const SchemaField> siblings,
                                 const std::vector<Field>& stored) {
  for (size_t place = 0; place < stored.size(); ++place) {
    const Field& field = stored[place];
    if (wanted.id && field.id ? field.id == wanted.id : std::ranges::count(wanted.stored_names, field.name) > 0)
      return place;
  }
  // Without ids, a name may differ in case or spaces, unless it belongs to another column.
  const std::optional<int> like = wanted.id ? std::nullopt : FindColumn(stored, wanted.stored_names.at(0));
  if (!like) return std::nullopt;
  const auto claims = [&](const SchemaField& other) {
    return other.stored_names.at(0) == stored[static_cast<size_t>(*like)].name;
  };
  return std::ranges::any_of(siblings, claims) ? std::nullopt : std::optional<size_t>(*like);
}

std::optional<Projection> Projection::Between(const Type& stored, const SchemaField& wanted) {
  const Type& type = wanted.type;
  // Such a column has no cell to convert, but its NULLs must take the width of the type.
  if (stored.id == TypeId::kNull) return Projection{.convert = CopyCell};
  if (stored.is_nested() && stored.id == type.id) return ProjectChildren(stored, wanted);
  if (stored.StoredLike(type)) return Projection();
  // ORC has no types for these two.
  if (type.id == TypeId::kTime && stored.id == TypeId::kInteger && stored.width == type.width) return Projection();
  if (type.id == TypeId::kUuid && stored.id == TypeId::kBytes) {
    return Projection{
        .convert = [](std::string_view cell, std::string& to) { return cell.size() == 16 && CopyCell(cell, to); }};
  }
  std::optional<Conversion> conversion =
      type.id == TypeId::kJson ? ConvertVariant(stored) : ConvertBetween(stored, type, FloatWidening::kByCast);
  return conversion ? std::optional(Projection{.convert = std::move(*conversion)}) : std::nullopt;
}

}  // namespace tieout
