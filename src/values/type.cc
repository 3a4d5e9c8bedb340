#include "values/type.h"

#include <algorithm>
#include <utility>

#include "base/error.h"
#include "base/text.h"
#include "base/unicode.h"
#include "values/mixed.h"

namespace tieout {
namespace {

std::string_view UnitName(int scale) {
  if (scale <= 3) return scale == 0 ? "s" : "ms";
  return scale == 6 ? "us" : "ns";
}

}  // namespace

Type Type::Of(TypeId id) {
  Type type;
  type.id = id;
  if (id == TypeId::kDate) type.width = 4;
  if (id == TypeId::kInterval || id == TypeId::kUuid) type.width = 16;
  if (id >= TypeId::kText) type.width = 0;
  return type;
}

Type Type::Integer(int bits, bool is_signed) {
  Type type = Of(is_signed ? TypeId::kInteger : TypeId::kUnsigned);
  type.width = bits > 32 ? 8 : 4;
  type.precision = bits;
  return type;
}

Type Type::FixedDecimal(int precision, int scale) {
  Type type = Of(TypeId::kDecimal);
  type.width = precision <= 18 ? 8 : (precision <= 38 ? 16 : 32);
  type.precision = precision;
  type.scale = scale;
  return type;
}

Type Type::AnyNumber() { return FixedDecimal(0, 0); }

Type Type::Floating(uint32_t width) {
  Type type = Of(TypeId::kFloat);
  type.width = width;
  return type;
}

Type Type::Temporal(TypeId id, int scale, bool zoned) {
  Type type = Of(id);
  type.width = 8;
  type.scale = scale;
  type.zoned = zoned;
  return type;
}

Type Type::Nested(TypeId id, std::vector<Field> children) {
  Type type = Of(id);
  type.children = std::move(children);
  return type;
}

Type Type::ForText(std::string_view name) {
  if (name == "text") return Of(TypeId::kText);
  if (name == "number") return AnyNumber();
  if (name == "date") return Of(TypeId::kDate);
  if (name == "boolean") return Of(TypeId::kBoolean);
  if (name == "bytes") return Of(TypeId::kBytes);
  if (name == "json") return Of(TypeId::kJson);
  if (name == "timestamp") {
    Type type = Temporal(TypeId::kTimestamp, 6);
    type.precision = -1;  // Text has no unit.
    return type;
  }
  const std::vector<std::string> names = {"text", "number", "date", "timestamp", "boolean", "json", "bytes"};
  Fail("no type \"{}\"; {}", name, Suggest(name, names));
}

bool Type::StoredLike(const Type& other) const {
  return id == other.id && width == other.width && scale == other.scale &&
         std::ranges::equal(children, other.children, [&](const Field& a, const Field& b) {
           return (id != TypeId::kStruct || a.name == b.name) && a.type.StoredLike(b.type);
         });
}

std::string Type::Name() const {
  switch (id) {
    case TypeId::kNull: return "null";
    case TypeId::kBoolean: return "boolean";
    case TypeId::kInteger: return fmt::format("int{}", precision);
    case TypeId::kUnsigned: return fmt::format("uint{}", precision);
    case TypeId::kDecimal: return precision == 0 ? "number" : fmt::format("decimal({},{})", precision, scale);
    case TypeId::kFloat: return width == 8 ? "double" : (width == 4 ? "float" : "float16");
    case TypeId::kDate: return "date";
    case TypeId::kTimestamp:
      return precision < 0 ? "timestamp" : fmt::format("timestamp{}[{}]", zoned ? "tz" : "", UnitName(scale));
    case TypeId::kTime: return fmt::format("time[{}]", UnitName(scale));
    case TypeId::kDuration: return fmt::format("duration[{}]", UnitName(scale));
    case TypeId::kInterval: return "interval";
    case TypeId::kUuid: return "uuid";
    case TypeId::kText: return "text";
    case TypeId::kBytes: return "bytes";
    case TypeId::kJson: return IsMixed(*this) ? "mixed" : "json";
    case TypeId::kList: return fmt::format("list<{}>", children[0].type.Name());
    case TypeId::kMap: return fmt::format("map<{}, {}>", children[0].type.Name(), children[1].type.Name());
    case TypeId::kStruct: break;
  }
  std::vector<std::string> members;
  members.reserve(children.size());
  for (const Field& member : children) members.push_back(member.name + ": " + member.type.Name());
  return fmt::format("struct<{}>", Join(members));
}

std::vector<std::string> NamesOf(const std::vector<Field>& fields) {
  std::vector<std::string> names;
  names.reserve(fields.size());
  for (const Field& field : fields) names.push_back(field.name);
  return names;
}

std::optional<int> FindColumn(const std::vector<Field>& fields, std::string_view name) {
  for (size_t i = 0; i < fields.size(); ++i) {
    if (fields[i].name == name) return static_cast<int>(i);
  }
  const std::string loose = FoldCase(Trim(name));
  std::optional<int> found;
  for (size_t i = 0; i < fields.size(); ++i) {
    if (FoldCase(Trim(fields[i].name)) != loose) continue;
    if (found) return std::nullopt;
    found = static_cast<int>(i);
  }
  return found;
}

}  // namespace tieout
