#include "connectors/sql/client/sql_literal.h"

#include <algorithm>
#include <cmath>
#include <vector>

#include "base/text.h"
#include "values/calendar.h"
#include "values/cell.h"
#include "values/exported_text.h"
#include "values/json_value.h"
#include "values/stored_form.h"

namespace tieout {
namespace {

using MaybeSql = std::optional<std::string>;

template <typename... Args>
MaybeSql FillIfAny(std::string_view pattern, const Args&... args) {
  return pattern.empty() ? std::nullopt : MaybeSql(FillPattern(pattern, args...));
}

bool IsInt64(const Decimal& number) {
  const std::optional<Int128> whole = number.Scaled(0);
  return whole && *whole == static_cast<int64_t>(*whole);
}

/// SQLite may miss the last bit when it reads decimal digits. So the double is computed from integers, by steps that
/// IEEE 754 makes exact or rounds only once.
std::string SqliteDouble(double value) {
  if (std::isinf(value)) return value < 0 ? "-9e999" : "9e999";
  constexpr int kBits = 53;
  constexpr int kExactPowersOfTen = 22;
  const Decimal shortest = Float{.value = value}.Shortest().Normalized();
  if (shortest.digits() <= 15 && std::abs(shortest.exponent()) <= kExactPowersOfTen) {
    if (shortest.exponent() > 0 || std::ldexp(value, 4) != std::trunc(std::ldexp(value, 4))) {
      return fmt::format("{} {} 1e{}", shortest.TimesPowerOfTen(-shortest.exponent()).ToString(),
                         shortest.exponent() < 0 ? '/' : '*', std::abs(shortest.exponent()));
    }
    if (std::abs(value) < 1e9) return fmt::format("{:#}", value) + (shortest.exponent() == 0 ? "0" : "");
  }
  int exponent = 0;
  std::string sql = fmt::format("1.0 * {}", static_cast<int64_t>(std::ldexp(std::frexp(value, &exponent), kBits)));
  const char operation = exponent < kBits ? '/' : '*';
  for (int shift = std::abs(exponent - kBits); shift > 0; shift -= 62)
    sql += fmt::format(" {} (1 << {})", operation, std::min(shift, 62));
  return sql;
}

bool HasWideNumber(const Value& json) {
  if (json.kind() == Value::Kind::kNumber) return !IsInt64(json.number()) && !Float::StandingFor(json.number(), 8);
  return std::ranges::any_of(json.items(), HasWideNumber);
}

bool IsImpossibleDate(std::string_view text) {
  return text.size() >= 10 && text[4] == '-' && text[7] == '-' &&
         text.find_first_not_of("0123456789-: .Z") == std::string_view::npos;
}

std::string DuckdbTypeName(const Type& type) {
  switch (type.id) {
    case TypeId::kDecimal:
      return type.precision == 0 || type.precision > 38 ? "HUGEINT"
                                                        : fmt::format("DECIMAL({},{})", type.precision, type.scale);
    case TypeId::kFloat: return type.width == 8 ? "DOUBLE" : "FLOAT";
    case TypeId::kDate: return "DATE";
    case TypeId::kTimestamp: return type.zoned ? "TIMESTAMPTZ" : (type.scale > 6 ? "TIMESTAMP_NS" : "TIMESTAMP");
    case TypeId::kTime: return "TIME";
    case TypeId::kDuration:
    case TypeId::kInterval: return "INTERVAL";
    case TypeId::kUuid: return "UUID";
    case TypeId::kBytes: return "BLOB";
    case TypeId::kJson: return "JSON";
    default: return "";
  }
}

class LiteralWriter {
 public:
  explicit LiteralWriter(const SqlDialect& dialect) : dialect_(&dialect), syntax_(&dialect.script->literals) {}

  MaybeSql Write(const Type& type, const Value& value) const {
    using enum Value::Kind;
    switch (value.kind()) {
      case kNull: return "NULL";
      case kBoolean: return std::string(syntax_->booleans[value.number().sign() != 0 ? 1 : 0]);
      case kNumber: return Number(type, value.number());
      case kInstant: return Instant(type, value.number());
      case kTime: return HoldsFraction(value.number()) ? FillIfAny(syntax_->time, value.ToString()) : std::nullopt;
      case kDuration: return Interval({.months = 0, .seconds = value.number()});
      case kText: return Text(type, value.bytes());
      case kBytes: return Bytes(type, value.bytes());
      default: break;
    }
    if (type.id == TypeId::kInterval) return IntervalOfParts(type, value);
    if (!syntax_->has_array_text) return Nested(type, value);
    const MaybeSql text = type.id == TypeId::kList ? ArrayText(type.children[0].type, value) : std::nullopt;
    return text ? TextLiteral(*dialect_, *text) : std::nullopt;
  }

 private:
  MaybeSql Number(const Type& type, const Decimal& number) const {
    const bool is_float = type.id == TypeId::kFloat;
    if (syntax_->is_dynamic) {
      if (IsInt64(number) && !is_float) return number.Rounded(0, Rounding::kFloor).ToString();
      const std::optional<Float> exact = is_float ? FloatOf(type, number) : Float::StandingFor(number, 8);
      return exact && !number.is_nan() ? MaybeSql(SqliteDouble(exact->value)) : std::nullopt;
    }
    if (is_float) {
      const Float stored = FloatOf(type, number);
      std::string wide = fmt::to_string(stored.value);
      if (!number.is_finite()) return FillIfAny(syntax_->non_finite, stored.ToString(), wide);
      const std::string shortest = type.width == 8 ? wide : fmt::to_string(static_cast<float>(stored.value));
      if (wide.find('e') == std::string::npos) wide += "e0";
      return FillPattern(type.width == 8 ? syntax_->double_float : syntax_->single_float, shortest, wide);
    }
    if (!number.is_finite())
      return *dialect_ == SqlDialect::kPostgres ? MaybeSql("'" + number.ToString() + "'") : std::nullopt;
    if (type.id != TypeId::kDecimal) return number.ToString();
    const int places = std::max(-number.exponent(), 0);
    const int whole = std::max(number.digits() + number.exponent(), 0);
    if (whole + places > syntax_->most_digits) return std::nullopt;
    const bool is_wide = !syntax_->wide_decimal.empty() && (whole > 29 || places > 9);
    return FillPattern(is_wide ? syntax_->wide_decimal : syntax_->decimal, number.ToString());
  }

  bool HoldsFraction(const Decimal& seconds) const { return seconds.Scaled(syntax_->fraction_digits).has_value(); }

  MaybeSql Instant(const Type& type, const Decimal& seconds) const {
    const std::optional<int64_t> whole = WholeSeconds(seconds);
    if (!whole || !HoldsFraction(seconds)) return std::nullopt;
    const int64_t days = FloorDivide(*whole, kSecondsPerDay);
    const int64_t year = CivilDate::FromDays(days).year;
    if (year < syntax_->years[0] || year > syntax_->years[1]) return std::nullopt;
    const std::string_view pattern =
        type.id == TypeId::kDate ? syntax_->date : (type.zoned ? syntax_->instant : syntax_->timestamp);
    std::string sql = FillPattern(pattern, type.id == TypeId::kDate ? PrintDate(days) : PrintTimestamp(seconds));
    if (year > 0 || *dialect_ != SqlDialect::kPostgres) return sql;
    // PostgreSQL has no year 0 and no negative years.
    return fmt::format("'{:04}{} BC'", 1 - year, sql.substr(sql.find('-', 2), sql.size() - sql.find('-', 2) - 1));
  }

  MaybeSql Interval(const MonthsAndSeconds& interval) const {
    constexpr int64_t kMicrosecondsPerDay = kSecondsPerDay * 1'000'000;
    if (syntax_->interval.empty()) {
      if (interval.months != 0 || !HoldsFraction(interval.seconds)) return std::nullopt;
      return FillIfAny(syntax_->duration, PrintClock(interval.seconds), interval.seconds.Normalized().ToString());
    }
    const std::optional<Int128> length = interval.seconds.Scaled(6);
    if (!length) return std::nullopt;
    return FillPattern(syntax_->interval, interval.months, *length / kMicrosecondsPerDay,
                       *length % kMicrosecondsPerDay);
  }

  MaybeSql IntervalOfParts(const Type& type, const Value& parts) const {
    const std::optional<Int128> microseconds = parts.items()[2].number().Scaled(6);
    if (syntax_->interval.empty() || !microseconds) return Write(type, MeaningOfInterval(parts));
    return FillPattern(syntax_->interval, parts.items()[0].ToString(), parts.items()[1].ToString(), *microseconds);
  }

  MaybeSql Bytes(const Type& type, std::string_view bytes) const {
    if (type.id == TypeId::kUuid) return FillIfAny(syntax_->uuid, PrintCell(type, bytes));
    const std::string digits = PrintBytes(bytes).substr(2);
    std::string escaped;
    for (size_t at = 0; at < digits.size(); at += 2) escaped.append("\\x").append(digits, at, 2);
    return FillIfAny(syntax_->bytes, digits, escaped);
  }

  /// In a column that is not text, text is a value that only some databases have.
  MaybeSql Text(const Type& type, std::string_view text) const {
    if (type.id == TypeId::kText || syntax_->is_dynamic) return TextLiteral(*dialect_, text);
    if (type.id == TypeId::kJson) {
      if (syntax_->rounds_json_numbers && HasWideNumber(ParseJson(text).value_or(Value()))) return std::nullopt;
      const MaybeSql literal = TextLiteral(*dialect_, text);
      return literal ? FillIfAny(syntax_->json, *literal) : std::nullopt;
    }
    if (type.is_temporal() && syntax_->holds_infinite_times && Among(text, {"infinity", "-infinity"}))
      return TextLiteral(*dialect_, text);
    if (IsDateOrTimestamp(type) && syntax_->holds_impossible_dates && IsImpossibleDate(text))
      return TextLiteral(*dialect_, text.substr(0, text.find('Z')));
    if (type.id == TypeId::kInterval) {
      const std::optional<MonthsAndSeconds> interval = ParseIntervalWithMonths(text);
      return interval ? Interval(*interval) : std::nullopt;
    }
    return type.id == TypeId::kList && syntax_->has_array_text ? ArrayWithBounds(type, text) : std::nullopt;
  }

  /// Writes an array whose indexes do not start at 1, which is read as `[0:1]=[7, 8]`.
  MaybeSql ArrayWithBounds(const Type& type, std::string_view text) const {
    const size_t end = text.find_first_not_of("[]:-0123456789");
    if (!text.starts_with('[') || end == std::string_view::npos || text[end] != '=') return std::nullopt;
    const std::optional<Value> parsed = ParseAs(type, text.substr(end + 1), TimeZone());
    const std::optional<Value> items = parsed ? ToStoredForm(type, *parsed, TimeZone()) : std::nullopt;
    const MaybeSql array = items && items->has_items() ? ArrayText(type.children[0].type, *items) : std::nullopt;
    return array ? TextLiteral(*dialect_, std::string(text.substr(0, end + 1)) + *array) : std::nullopt;
  }

  MaybeSql ArrayText(const Type& item_type, const Value& value) const {
    if (value.is_null()) return "NULL";
    const bool is_interval = item_type.id == TypeId::kInterval && value.items().size() == 3 &&
                             value.items()[0].kind() == Value::Kind::kNumber;
    if (value.has_items() && !is_interval) {
      if (item_type.id == TypeId::kStruct || item_type.id == TypeId::kMap) return std::nullopt;
      std::vector<std::string> items;
      for (const Value& item : value.items()) {
        MaybeSql text = ArrayText(item_type.id == TypeId::kList ? item_type.children[0].type : item_type, item);
        if (!text) return std::nullopt;
        items.push_back(std::move(*text));
      }
      return "{" + Join(items, ",") + "}";
    }
    if (Among(item_type.Name(), {"text", "json", "bytes"}))
      return '"' + ReplaceAll(ReplaceAll(value.ToString(), '\\', "\\\\"), '"', "\\\"") + '"';
    const MaybeSql literal = Write(item_type, value);
    return literal ? MaybeSql(ReplaceAll(*literal, '\'', "\"")) : std::nullopt;
  }

  MaybeSql Nested(const Type& type, const Value& value) const {
    if (!type.is_nested()) return std::nullopt;
    std::vector<std::string> parts;
    for (size_t i = 0; i < value.items().size(); ++i) {
      const Field& child = type.children[i % type.children.size()];
      MaybeSql item = Write(child.type, value.items()[i]);
      const MaybeSql name = TextLiteral(*dialect_, child.name);
      if (!item || !name) return std::nullopt;
      if (const std::string cast = syntax_->casts_items ? DuckdbTypeName(child.type) : ""; !cast.empty())
        item = fmt::format("CAST({} AS {})", *item, cast);
      if (type.id == TypeId::kStruct)
        item = FillPattern(syntax_->member, dialect_->QuoteName(child.name), *name, *item);
      if (type.id == TypeId::kMap && i % 2 == 1) {
        parts.back() = FillPattern(syntax_->entry, parts.back(), *item);
      } else {
        parts.push_back(std::move(*item));
      }
    }
    return FillIfAny(
        type.id == TypeId::kList ? syntax_->list : (type.id == TypeId::kStruct ? syntax_->structure : syntax_->map),
        Join(parts));
  }

  const SqlDialect* dialect_;
  const LiteralSyntax* syntax_;
};

}  // namespace

std::optional<std::string> SqlLiteral(const SqlDialect& dialect, const Type& type, const Value& value) {
  return LiteralWriter(dialect).Write(type, value);
}

}  // namespace tieout
