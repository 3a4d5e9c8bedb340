#include "values/cell.h"

#include <fmt/format.h>

#include <algorithm>
#include <charconv>
#include <limits>
#include <vector>

#include "base/text.h"
#include "base/unicode.h"
#include "values/calendar.h"
#include "values/exported_text.h"
#include "values/floats.h"
#include "values/json_value.h"
#include "values/mixed.h"
#include "values/nested.h"
#include "values/notation.h"

namespace tieout {
namespace {

using Kind = Value::Kind;

Decimal ReadScaled(const Type& type, std::string_view cell) {
  const bool is_signed = type.id != TypeId::kUnsigned;
  switch (type.width) {
    case 4: return Decimal(is_signed ? Int128{Load<int32_t>(cell.data())} : Load<uint32_t>(cell.data()), -type.scale);
    case 8: return Decimal(is_signed ? Int128{Load<int64_t>(cell.data())} : Load<uint64_t>(cell.data()), -type.scale);
    case 16: return Decimal(Load<Int128>(cell.data()), -type.scale);
    default: return Decimal::FromBytes(cell, -type.scale);
  }
}

bool StoreInteger(const Type& type, Int128 integer, char* cell) {
  if (type.width < sizeof(Int128)) {
    const Int128 range = Int128{1} << (8 * type.width);
    const Int128 least = type.id == TypeId::kUnsigned ? 0 : -range / 2;
    if (integer < least || integer >= least + range) return false;
  }
  if (type.width == 4) Store(cell, static_cast<uint32_t>(integer));
  if (type.width == 8) Store(cell, static_cast<uint64_t>(integer));
  if (type.width == 16) Store(cell, integer);
  return true;
}

bool StoreScaled(const Type& type, const Decimal& number, char* cell) {
  if (type.width > sizeof(Int128)) return number.StoreScaled(type.scale, cell, type.width);
  const std::optional<Int128> scaled = number.Scaled(type.scale);
  return scaled && StoreInteger(type, *scaled, cell);
}

/// Converts a local time to an instant. A time that the zone skipped becomes text, which equals only the same time.
Value InstantOrText(Decimal local, const TimeZone& zone) {
  if (zone.is_utc()) return {Kind::kInstant, std::move(local)};
  std::optional<Decimal> instant = zone.ToInstant(local);
  return instant ? Value(Kind::kInstant, std::move(*instant)) : Value::Holding(Kind::kText, PrintTimestamp(local));
}

/// Returns an interval as a duration, or as text if it has months, since those have no fixed length.
Value IntervalOf(int64_t months, const Decimal& seconds) {
  if (months == 0) return {Kind::kDuration, seconds};
  return Value::Holding(Kind::kText, fmt::format("{} months {}", months, PrintClock(seconds)));
}

Value ReadInterval(std::string_view cell) {
  return IntervalOf(Load<int32_t>(cell.data()), Decimal(Int128{Load<int32_t>(cell.data() + 4)} * kSecondsPerDay) +
                                                    Decimal(Load<int64_t>(cell.data() + 8), -9));
}

Value ReadNested(const Type& type, std::string_view cell, const TimeZone& zone) {
  std::vector<Value> items;
  ForEachChild(type, cell, [&](size_t child, std::optional<std::string_view> bytes) {
    const Field& field = type.children[child];
    if (type.id == TypeId::kStruct) items.push_back(Value::Viewing(Kind::kText, field.name));
    items.push_back(bytes ? ReadCell(field.type, *bytes, zone) : Value());
  });
  return type.id == TypeId::kList ? Value::List(std::move(items)) : Value::Object(std::move(items));
}

std::string PrintNested(const Type& type, std::string_view cell) {
  std::string json(1, type.id == TypeId::kList ? '[' : '{');
  ForEachChild(type, cell, [&](size_t child, std::optional<std::string_view> bytes) {
    const Field& field = type.children[child];
    if (json.size() > 1) json += type.id == TypeId::kMap && child == 1 ? ": " : ", ";
    if (type.id == TypeId::kStruct) {
      AppendJsonString(json, MakeValidUtf8(field.name));
      json += ": ";
    }
    if (type.id == TypeId::kMap && child == 0) {
      AppendJsonString(json, bytes ? MakeValidUtf8(PrintCell(field.type, *bytes)) : "null");
    } else {
      AppendCellAsJson(field.type, bytes, json);
    }
  });
  return json + (type.id == TypeId::kList ? ']' : '}');
}

std::string PrintUuid(std::string_view cell) {
  std::string text = PrintBytes(cell).substr(2);
  for (const size_t dash : {8, 13, 18, 23}) text.insert(dash, 1, '-');
  return text;
}

std::optional<Value> ParseUuid(std::string_view text) {
  std::string digits(text);
  for (const size_t dash : {23, 18, 13, 8}) {
    if (text.size() != 36 || text[dash] != '-') return std::nullopt;
    digits.erase(dash, 1);
  }
  std::optional<std::string> bytes = FromHex(digits);
  return bytes ? std::optional(Value::Holding(Kind::kBytes, std::move(*bytes))) : std::nullopt;
}

std::optional<Value> ParseBoolean(std::string_view text) {
  for (const std::string_view word : {"true", "t", "1"}) {
    if (EqualsIgnoringAsciiCase(text, word)) return Value::Boolean(true);
  }
  for (const std::string_view word : {"false", "f", "0"}) {
    if (EqualsIgnoringAsciiCase(text, word)) return Value::Boolean(false);
  }
  return std::nullopt;
}

std::optional<Value> ParseNumber(const Type& type, std::string_view text) {
  const size_t first = text.starts_with('-') || text.starts_with('+') ? 1 : 0;
  if (text.size() > first + 1 && text[first] == '0' && IsDigit(text[first + 1])) return std::nullopt;
  std::optional<Decimal> number = Decimal::Parse(text);
  if (!number) {
    // Booleans equal 1 and 0, as flags kept in an integer column do. Between two untyped files words stay words.
    const std::optional<Value> truth = type.id <= TypeId::kUnsigned ? ParseBoolean(text) : std::nullopt;
    return truth ? std::optional(Value::Number(truth->number())) : std::nullopt;
  }
  // Text of up to 15 characters without an exponent survives a round trip through a double, so it needs no check.
  const bool surely_shortest =
      type.width == 8 && text.size() <= 15 && number->exponent() <= 0 && number->exponent() > -15;
  if (type.id == TypeId::kFloat && !surely_shortest) {
    if (const std::optional<Float> written = Float::WrittenAs(*number, type.width))
      return Value::Number(written->Meaning());
  }
  return Value::Number(std::move(*number));
}

std::optional<Value> OfKind(Kind kind, std::optional<Decimal> seconds) {
  return seconds ? std::optional(Value(kind, std::move(*seconds))) : std::nullopt;
}

/// Gives each object in a JSON value the members of its struct that it lacks, as NULLs. Spark and others leave those
/// out.
Value WithOmittedNulls(const Value& json, const Type& type) {
  if (!json.has_items() || !type.is_nested() || (json.kind() == Kind::kList) != (type.id == TypeId::kList)) return json;
  std::vector<Value> items(json.items().begin(), json.items().end());
  if (type.id != TypeId::kStruct) {
    for (size_t i = 0; i < items.size(); ++i)
      items[i] = WithOmittedNulls(items[i], type.children[i % type.children.size()].type);
    return type.id == TypeId::kList ? Value::List(std::move(items)) : Value::Object(std::move(items));
  }
  for (const Field& member : type.children) {
    size_t at = 0;
    while (at < items.size() && items[at].bytes() != member.name) at += 2;
    if (at == items.size()) items.insert(items.end(), {Value::Holding(Kind::kText, member.name), Value()});
    items[at + 1] = WithOmittedNulls(items[at + 1], member.type);
  }
  return Value::Object(std::move(items));
}

Value CoerceItems(const Value& value, const Type& other, const TimeZone& zone) {
  const bool is_list = value.kind() == Kind::kList;
  if (is_list != (other.id == TypeId::kList)) return value;
  std::vector<Value> items(value.items().begin(), value.items().end());
  for (size_t i = 0; i < items.size(); ++i) {
    if (is_list && items[i].kind() == Kind::kList && other.children[0].type.id < TypeId::kJson) {
      // A PostgreSQL array may have more dimensions than its type says.
      items[i] = CoerceItems(items[i], other, zone);
    } else if (other.id != TypeId::kStruct) {
      items[i] = Coerce(std::move(items[i]), other.children[i % other.children.size()].type, zone);
    } else if (i % 2 == 1) {
      const auto member = std::ranges::find(other.children, items[i - 1].bytes(), &Field::name);
      if (member != other.children.end()) items[i] = Coerce(std::move(items[i]), member->type, zone);
    }
  }
  return is_list ? Value::List(std::move(items)) : Value::Object(std::move(items));
}

}  // namespace

Value ReadCell(const Type& type, std::string_view cell, const TimeZone& zone) {
  switch (type.id) {
    case TypeId::kNull: return {};
    case TypeId::kBoolean: return Value::Boolean(cell[0] != 0);
    case TypeId::kInteger:
    case TypeId::kUnsigned:
    case TypeId::kDecimal: return Value::Number(ReadScaled(type, cell));
    case TypeId::kFloat: return Value::Number(Float::FromBytes(cell).Meaning());
    case TypeId::kDate: return InstantOrText(Decimal(Int128{Load<int32_t>(cell.data())} * kSecondsPerDay), zone);
    case TypeId::kTimestamp:
      return type.zoned ? Value(Kind::kInstant, ReadScaled(type, cell)) : InstantOrText(ReadScaled(type, cell), zone);
    case TypeId::kTime: return {Kind::kTime, ReadScaled(type, cell)};
    case TypeId::kDuration: return {Kind::kDuration, ReadScaled(type, cell)};
    case TypeId::kInterval: return ReadInterval(cell);
    case TypeId::kUuid:
    case TypeId::kBytes: return Value::Viewing(Kind::kBytes, cell);
    case TypeId::kText: return Value::Viewing(Kind::kText, cell);
    case TypeId::kJson: return Coerce(Value::Viewing(Kind::kText, cell), type, zone);
    case TypeId::kList:
    case TypeId::kStruct:
    case TypeId::kMap: break;
  }
  return ReadNested(type, cell, zone);
}

bool StoreCell(const Type& type, const Value& value, char* cell) {
  switch (type.id) {
    case TypeId::kBoolean: *cell = static_cast<char>(value.number().sign()); return value.kind() == Kind::kBoolean;
    case TypeId::kInteger:
    case TypeId::kUnsigned:
    case TypeId::kDecimal: return value.kind() == Kind::kNumber && StoreScaled(type, value.number(), cell);
    case TypeId::kFloat: {
      if (value.kind() != Kind::kNumber) return false;
      const std::optional<Float> exact = Float::StandingFor(value.number(), type.width);
      if (exact) exact->StoreTo(cell);
      return exact.has_value();
    }
    case TypeId::kDate: {
      const std::optional<Int128> seconds = value.kind() == Kind::kInstant ? value.number().Scaled(0) : std::nullopt;
      if (!seconds || *seconds != static_cast<int64_t>(*seconds)) return false;
      const auto narrow = static_cast<int64_t>(*seconds);
      return narrow % kSecondsPerDay == 0 && StoreInteger(type, narrow / kSecondsPerDay, cell);
    }
    case TypeId::kTimestamp: return value.kind() == Kind::kInstant && StoreScaled(type, value.number(), cell);
    case TypeId::kTime: return value.kind() == Kind::kTime && StoreScaled(type, value.number(), cell);
    case TypeId::kDuration: return value.kind() == Kind::kDuration && StoreScaled(type, value.number(), cell);
    case TypeId::kUuid:
      return value.kind() == Kind::kBytes && value.bytes().size() == type.width &&
             value.bytes().copy(cell, type.width) > 0;
    default: return false;
  }
}

std::string PrintCell(const Type& type, std::string_view cell) {
  if (type.is_nested()) return PrintNested(type, cell);
  switch (type.id) {
    case TypeId::kText:
    case TypeId::kJson: return std::string(cell);
    case TypeId::kFloat: return Float::FromBytes(cell).ToString();
    case TypeId::kDate: return PrintDate(Load<int32_t>(cell.data()));
    case TypeId::kTimestamp: return PrintTimestamp(ReadScaled(type, cell)) + (type.zoned ? "Z" : "");
    case TypeId::kUuid: return PrintUuid(cell);
    default: return ReadCell(type, cell, TimeZone()).ToString();
  }
}

std::string PrintAs(const Type& type, const Value& value) {
  if (value.kind() == Value::Kind::kNumber) {
    const Decimal shortest = value.number().Normalized();
    const bool has_scale = type.id == TypeId::kDecimal && type.precision > 0 && -shortest.exponent() <= type.scale;
    return (has_scale ? shortest.Rounded(type.scale, Rounding::kTowardZero) : shortest).ToString();
  }
  std::string text = value.ToString();
  if (value.kind() != Value::Kind::kInstant) return text;
  constexpr std::string_view kMidnight = " 00:00:00";
  if (type.id == TypeId::kDate && text.ends_with(kMidnight)) text.resize(text.size() - kMidnight.size());
  return type.zoned ? text + "Z" : text;
}

void AppendCellAsJson(const Type& type, std::optional<std::string_view> cell, std::string& to) {
  const std::string printed = cell ? PrintCell(type, *cell) : "null";
  // JSON has no NaN and no infinity, so those go in quotes.
  if (!cell || type.id == TypeId::kBoolean || type.is_nested() || (type.is_numeric() && IsDigit(printed.back()))) {
    to += printed;
  } else {
    AppendJsonString(to, MakeValidUtf8(printed));
  }
}

std::optional<Value> ParseAs(const Type& type, std::string_view text, const TimeZone& zone) {
  if (type.is_numeric()) return ParseNumber(type, text);
  if (IsMixed(type)) return ParseMixed(text);
  switch (type.id) {
    case TypeId::kNull:
    case TypeId::kText: return std::nullopt;
    case TypeId::kBoolean: return ParseBoolean(text);
    case TypeId::kDate:
    case TypeId::kTimestamp: {
      std::optional<ParsedTimestamp> parsed = ParseTimestamp(text);
      if (!parsed) return std::nullopt;
      if (parsed->has_zone) return Value(Kind::kInstant, std::move(parsed->seconds));
      return InstantOrText(std::move(parsed->seconds), zone);
    }
    case TypeId::kTime:
      if (std::optional<Decimal> time = ParseTimeOfDay(text)) return Value(Kind::kTime, std::move(*time));
      // MySQL's TIME may also hold a duration, such as 838:59:59.
      return OfKind(Kind::kDuration, ParseDuration(text));
    case TypeId::kInterval:
      if (const std::optional<MonthsAndSeconds> interval = ParseIntervalWithMonths(text))
        return IntervalOf(interval->months, interval->seconds);
      [[fallthrough]];
    case TypeId::kDuration: return OfKind(Kind::kDuration, ParseDuration(text));
    case TypeId::kUuid: return ParseUuid(text);
    case TypeId::kBytes: {
      std::optional<std::string> decoded = ParseHexBytes(text);
      return decoded ? Value::Holding(Kind::kBytes, std::move(*decoded)) : Value::Viewing(Kind::kBytes, text);
    }
    default: break;
  }
  std::optional<Value> json = ParseJson(text);
  if (type.id == TypeId::kList && (!json || text == "{}")) json = ParseListText(text);
  // A JSON string or null is wrapped in an object under a NULL name, which no real object has. Otherwise it would equal
  // the unquoted text or NULL.
  if (json && (json->is_null() || json->has_bytes())) return Value::Object({Value(), *json});
  return json && json->has_items() && type.is_nested() ? CoerceItems(WithOmittedNulls(*json, type), type, zone) : json;
}

std::optional<Value> ParseAs(const Type& type, const Notation& notation, std::string_view text, const TimeZone& zone) {
  const std::optional<std::string> plain = notation.ToPlain(text);
  return ParseAs(type, plain ? *plain : text, zone);
}

Value Coerce(Value value, const Type& other, const TimeZone& zone) {
  if (value.kind() == Kind::kText) {
    // The bytes are copied, because a view could outlive the text that `value` owns.
    if (other.id == TypeId::kBytes)
      return Value::Holding(Kind::kBytes, ParseHexBytes(value.bytes()).value_or(std::string(value.bytes())));
    std::optional<Value> parsed = ParseAs(other, value.bytes(), zone);
    return parsed ? std::move(*parsed) : std::move(value);
  }
  if (value.kind() == Kind::kBoolean && (other.is_numeric() || IsMixed(other))) return Value::Number(value.number());
  if (const std::optional<Value> inner = other.id < TypeId::kJson ? MongoValue(value) : std::nullopt)
    return Coerce(*inner, other, zone);
  if (value.has_items() && other.is_nested()) return CoerceItems(value, other, zone);
  return value;
}

}  // namespace tieout
