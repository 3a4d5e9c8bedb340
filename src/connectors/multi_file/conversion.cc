#include "connectors/multi_file/conversion.h"

#include <algorithm>
#include <utility>
#include <vector>

#include "values/cell.h"
#include "values/floats.h"
#include "values/nested.h"
#include "values/notation.h"

namespace tieout {
namespace {

const TimeZone kUtc;

bool IsInstant(const Type& type) { return type.id == TypeId::kDate || type.id == TypeId::kTimestamp; }
bool IsString(const Type& type) { return type.id >= TypeId::kText && type.id <= TypeId::kJson; }
bool IsWhole(const Type& type) { return type.id == TypeId::kInteger || type.id == TypeId::kUnsigned; }

/// Returns how many digits the type can hold before the decimal point.
int DigitsOf(const Type& type) {
  if (!IsWhole(type)) return type.precision - type.scale;
  const UInt128 greatest = (UInt128{1} << (type.precision - (type.id == TypeId::kInteger ? 1 : 0))) - 1;
  return static_cast<int>(std::to_string(static_cast<uint64_t>(greatest)).size());
}

Type CommonNumber(const Type& a, const Type& b) {
  if (a.id == TypeId::kFloat || b.id == TypeId::kFloat) {
    if (a.id == b.id) return a.width >= b.width ? a : b;
    const Type& other = a.id == TypeId::kFloat ? b : a;
    return IsWhole(other) && other.precision <= 32 ? Type::Floating(8) : Type::AnyNumber();
  }
  if (IsWhole(a) && IsWhole(b)) {
    const bool is_signed = a.id == TypeId::kInteger || b.id == TypeId::kInteger;
    const auto bits = [&](const Type& type) {
      return type.precision * (is_signed && type.id == TypeId::kUnsigned ? 2 : 1);
    };
    if (std::max(bits(a), bits(b)) <= 64) return Type::Integer(std::max(bits(a), bits(b)), is_signed);
  }
  constexpr int kMostDigits = 76;
  const int scale = std::max(a.scale, b.scale);
  const int digits = std::max(DigitsOf(a), DigitsOf(b)) + scale;
  if (!NeedsText(a) && !NeedsText(b) && digits <= kMostDigits) return Type::FixedDecimal(digits, scale);
  Type any = Type::AnyNumber();
  any.scale = NeedsText(a) && NeedsText(b) ? scale : 0;
  return any;
}

Type CommonInstant(const Type& a, const Type& b) {
  // Only text can record, for each cell, whether it is an instant or a local time without a zone.
  if (a.zoned != b.zoned || NeedsText(a) || NeedsText(b)) {
    Type any = Type::ForText("timestamp");
    any.zoned = a.zoned || b.zoned;
    return any;
  }
  Type common = Type::Temporal(TypeId::kTimestamp, std::max(a.scale, b.scale), a.zoned);
  // A 64-bit count of nanoseconds overflows in the year 2262.
  if (common.scale > 6) common.width = sizeof(Int128);
  return common;
}

std::optional<Type> CommonNested(Type common, const Type& other) {
  for (size_t i = 0; i < other.children.size(); ++i) {
    const Field& child = other.children[i];
    const auto own = common.id == TypeId::kStruct ? std::ranges::find(common.children, child.name, &Field::name)
                                                  : common.children.begin() + static_cast<ptrdiff_t>(i);
    if (own == common.children.end()) {
      common.children.push_back(child);
      continue;
    }
    const std::optional<Type> type = CommonType(own->type, child.type);
    if (!type || NeedsText(*type)) return std::nullopt;
    own->type = *type;
  }
  return common;
}

bool Copy(std::string_view cell, std::string& to) {
  to = cell;
  return true;
}

std::optional<Conversion> ConvertNested(const Type& from, const Type& to, FloatWidening floats) {
  std::vector<ChildFeed> feeds;
  for (const Field& child : to.children) {
    const size_t place =
        to.id != TypeId::kStruct ? feeds.size() : FindColumn(from.children, child.name).value_or(from.children.size());
    // A member whose name differs only in case is the same member, unless `to` also has one of exactly that name.
    const bool is_missing = place == from.children.size() || from.children[place].type.id == TypeId::kNull ||
                            (to.id == TypeId::kStruct && from.children[place].name != child.name &&
                             std::ranges::count(to.children, from.children[place].name, &Field::name) > 0);
    std::optional<Conversion> inner =
        is_missing ? Conversion() : ConvertBetween(from.children[place].type, child.type, floats);
    if (!inner) return std::nullopt;
    feeds.push_back({.place = place, .convert = std::move(*inner)});
  }
  return ConvertChildren(from, to, std::move(feeds));
}

}  // namespace

bool NeedsText(const Type& type) {
  return (type.id == TypeId::kDecimal && type.precision == 0) || (type.id == TypeId::kTimestamp && type.precision < 0);
}

std::optional<Type> CommonType(const Type& a, const Type& b) {
  if (b.id == TypeId::kNull || (a.StoredLike(b) && a.Name() == b.Name())) return a;
  if (a.id == TypeId::kNull) return b;
  if (a.is_numeric() && b.is_numeric()) return CommonNumber(a, b);
  if (IsInstant(a) && IsInstant(b)) return CommonInstant(a, b);
  // Some writers do not mark their text as such.
  if (std::min(a.id, b.id) == TypeId::kText && std::max(a.id, b.id) == TypeId::kBytes) return Type::Of(TypeId::kBytes);
  if (a.id != b.id) return std::nullopt;
  return a.is_nested() ? CommonNested(a, b) : (a.scale >= b.scale ? a : b);
}

std::optional<Conversion> ConvertBetween(const Type& from, const Type& to, FloatWidening floats) {
  if (from.StoredLike(to) || (IsString(from) && IsString(to))) return Copy;
  if (from.id != to.id && !(from.is_numeric() && to.is_numeric()) && !(IsInstant(from) && IsInstant(to)))
    return std::nullopt;
  if (to.is_nested()) return ConvertNested(from, to, floats);
  if (floats == FloatWidening::kByCast && from.id == TypeId::kFloat && to.id == TypeId::kFloat && to.width == 8) {
    return [](std::string_view cell, std::string& wide) {
      AppendRaw(wide, Float::FromBytes(cell).value);
      return true;
    };
  }
  return [from, to](std::string_view cell, std::string& stored) {
    stored.resize(to.width);
    return StoreCell(to, ReadCell(from, cell, kUtc), stored.data());
  };
}

Conversion ConvertChildren(const Type& from, const Type& to, std::vector<ChildFeed> feeds) {
  return [from, to, feeds = std::move(feeds)](std::string_view cell, std::string& parent) {
    std::vector<std::optional<std::string_view>> cells;
    ForEachChild(from, cell, [&](size_t /*child*/, std::optional<std::string_view> bytes) { cells.push_back(bytes); });
    std::string converted;
    for (size_t first = 0; first < cells.size(); first += from.children.size()) {
      for (size_t child = 0; child < feeds.size(); ++child) {
        const ChildFeed& feed = feeds[child];
        std::optional<std::string_view> result = feed.otherwise;
        if (feed.convert) result = cells[first + feed.place];
        if (feed.convert && result) {
          converted.clear();
          if (!feed.convert(*result, converted)) return false;
          result = converted;
        }
        AppendChild(parent, to.children[child].type, result);
      }
    }
    return true;
  };
}

Conversion ConvertToText(const Type& from) {
  return [from](std::string_view cell, std::string& text) {
    // A float that is a whole number stands for all its digits, which its shortest form leaves out.
    text = from.id == TypeId::kFloat ? Float::FromBytes(cell).Meaning().ToString() : PrintCell(from, cell);
    return true;
  };
}

Conversion ConvertToPlain(std::shared_ptr<const Notation> notation) {
  return [notation = std::move(notation)](std::string_view cell, std::string& text) {
    const std::optional<std::string> plain = notation->ToPlain(cell);
    return Copy(plain ? *plain : cell, text);
  };
}

std::optional<std::string> CellFromText(const Type& type, std::string_view text) {
  if (IsString(type)) return std::string(text);
  // `ParseAs` would refuse month=01.
  const std::optional<Decimal> number = type.is_numeric() ? Decimal::Parse(text) : std::nullopt;
  std::string cell(type.width, '\0');
  if (number && type.id == TypeId::kFloat) {
    Float::Nearest(*number, type.width).StoreTo(cell.data());
    return cell;
  }
  const std::optional<Value> value = number ? Value::Number(*number) : ParseAs(type, text, kUtc);
  return value && StoreCell(type, *value, cell.data()) ? std::optional(cell) : std::nullopt;
}

}  // namespace tieout
