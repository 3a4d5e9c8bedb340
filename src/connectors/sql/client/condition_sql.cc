#include "connectors/sql/client/condition_sql.h"

#include <algorithm>
#include <array>
#include <limits>
#include <optional>
#include <utility>

#include "base/text.h"
#include "connectors/sql/client/sql_literal.h"
#include "values/calendar.h"

namespace tieout {
namespace {

constexpr const char* kNoRow = "1 = 0";

ConditionSql EveryRow() { return {.is_exact = false}; }

std::string Joined(std::vector<std::string> parts, std::string_view word) {
  return parts.size() == 1 ? std::move(parts[0]) : "(" + Join(parts, word) + ")";
}

ConditionSql Conjunction(const std::vector<ConditionSql>& parts) {
  std::vector<std::string> texts;
  for (const ConditionSql& part : parts) {
    if (!part.text.empty()) texts.push_back(part.text);
  }
  return {.text = Join(texts, " AND "), .is_exact = std::ranges::all_of(parts, &ConditionSql::is_exact)};
}

ConditionSql Disjunction(const std::vector<ConditionSql>& parts) {
  const bool is_exact = std::ranges::all_of(parts, &ConditionSql::is_exact);
  std::vector<std::string> texts;
  for (const ConditionSql& part : parts) {
    if (part.text.empty()) return {.is_exact = part.is_exact};
    if (part.text != kNoRow) texts.push_back(part.text);
  }
  return {.text = texts.empty() ? kNoRow : Joined(std::move(texts), " OR "), .is_exact = is_exact};
}

/// Describes the literals with which a column can be compared, without an overflow or a rounding on the server.
struct Scale {
  /// Every finite value of the column is a multiple of this.
  Decimal unit;
  Decimal least;
  Decimal greatest;
};

Decimal StartOfYear(int64_t year) { return Decimal(Int128{CivilDate{.year = year}.ToDays()} * kSecondsPerDay); }

std::optional<Scale> ScaleOf(const Type& type, const SqlDialect& dialect) {
  switch (type.id) {
    case TypeId::kInteger:
      return Scale{Decimal(1), Decimal(-std::numeric_limits<int64_t>::max()),
                   Decimal(std::numeric_limits<int64_t>::max())};
    case TypeId::kUnsigned: return Scale{Decimal(1), Decimal(), Decimal(std::numeric_limits<uint64_t>::max())};
    case TypeId::kDecimal: {
      if (type.precision == 0) return std::nullopt;
      const Decimal unit(1, -type.scale);
      const Decimal greatest = Decimal(1, type.precision - type.scale) - unit;
      return Scale{unit, -greatest, greatest};
    }
    case TypeId::kDate:
    case TypeId::kTimestamp: {
      const Decimal unit = type.id == TypeId::kDate ? Decimal(kSecondsPerDay) : Decimal(1, -type.scale);
      std::array<int64_t, 2> years = {1, 10'000};
      // These are within the years of nanoseconds in 64 bits, and of MySQL's TIMESTAMP.
      if (type.scale > 6) years = {1700, 2200};
      if (type.zoned && dialect == SqlDialect::kMysql) years = {1971, 2038};
      return Scale{unit, StartOfYear(years[0]), StartOfYear(years[1]) - unit};
    }
    default: return std::nullopt;
  }
}

/// Returns the kind of a column's values, or nothing if the server may order them otherwise than tieout.
std::optional<Value::Kind> ComparableKind(const Type& type, const SqlDialect& dialect) {
  switch (type.id) {
    case TypeId::kBoolean: return Value::Kind::kBoolean;
    case TypeId::kFloat:
      // The dialects that hash floats also count NaN as the greatest.
      if (dialect.checksums == nullptr || dialect.checksums->floating.type.empty()) return std::nullopt;
      [[fallthrough]];
    case TypeId::kInteger:
    case TypeId::kUnsigned:
    case TypeId::kDecimal: return Value::Kind::kNumber;
    case TypeId::kDate:
    case TypeId::kTimestamp: return Value::Kind::kInstant;
    case TypeId::kText: return Value::Kind::kText;
    case TypeId::kUuid:
    case TypeId::kBytes: return Value::Kind::kBytes;
    default: return std::nullopt;
  }
}

/// Writes the tests of one column.
class RangeWriter {
 public:
  RangeWriter(const SqlDialect& dialect, std::string value, const Type& type)
      : dialect_(&dialect),
        value_(std::move(value)),
        type_(&type),
        kind_(ComparableKind(type, dialect)),
        scale_(ScaleOf(type, dialect)) {}

  ConditionSql Write(const RowCondition& condition) const {
    std::vector<ConditionSql> parts;
    std::vector<std::string> points;
    // SQL Server compares a DATETIME in 300ths of a second, but gives it rounded to milliseconds.
    const bool is_rounded = *dialect_ == SqlDialect::kSqlServer && type_->id == TypeId::kTimestamp;
    for (RowCondition::Range range : condition.ranges) {
      if (is_rounded) range.Widen(1);
      const std::optional<std::string> point = range.is_point() && range.low ? Literal(range.low->value) : std::nullopt;
      if (point) {
        points.push_back(*point);
      } else {
        parts.push_back(Between(range));
      }
    }
    if (!points.empty()) parts.push_back(AmongPoints(std::move(points)));
    if (condition.admits_null) parts.push_back({.text = value_ + " IS NULL"});
    ConditionSql sql = Disjunction(parts);
    sql.is_exact &= !is_rounded;
    return sql;
  }

 private:
  bool IsComparable(const Value& value) const {
    return value.kind() == kind_ &&
           (type_->id == TypeId::kFloat || !value.has_number() || value.number().is_finite()) &&
           (type_->id != TypeId::kUuid || value.bytes().size() == type_->width);
  }

  /// Returns nothing unless the column could hold the value.
  std::optional<std::string> Literal(Value value) const {
    if (!IsComparable(value)) return std::nullopt;
    if (scale_) {
      const Decimal units = Decimal::Divide(value.number(), scale_->unit, 0, Rounding::kFloor);
      const Decimal number = units * scale_->unit;
      if (number != value.number() || number < scale_->least || number > scale_->greatest) return std::nullopt;
      value = Value(value.kind(), number);
    }
    if (type_->id != TypeId::kFloat) return SqlLiteral(*dialect_, *type_, value);
    // Without the cast, the server would round the literal to the column's type.
    const std::optional<std::string> real = SqlLiteral(*dialect_, Type::Floating(8), value);
    return real ? std::optional(fmt::format("CAST({} AS {})", *real, dialect_->checksums->floating.type)) : real;
  }

  std::string ExactValue() const { return FillPattern(dialect_->script->exact_column, value_); }
  std::string ExactLiteral(const std::string& literal) const {
    return FillPattern(dialect_->script->exact_literal, literal);
  }

  static std::string In(const std::string& value, const std::vector<std::string>& points) {
    return points.size() == 1 ? value + " = " + points[0] : fmt::format("{} IN ({})", value, Join(points));
  }

  ConditionSql AmongPoints(std::vector<std::string> points) const {
    std::string text = In(value_, points);
    if (type_->id != TypeId::kText) return {.text = std::move(text)};
    // The first test can use an index, but its collation may take different texts for equal.
    for (std::string& point : points) point = ExactLiteral(point);
    return {.text = text + " AND " + In(ExactValue(), points)};
  }

  ConditionSql Between(const RowCondition::Range& range) const {
    if (!range.low && !range.high) return {.text = value_ + " IS NOT NULL"};
    return Conjunction({Beyond(range.low, /*is_low=*/true), Beyond(range.high, /*is_low=*/false)});
  }

  ConditionSql Beyond(const std::optional<RowCondition::Bound>& given, bool is_low) const {
    if (!given) return {};
    if (!IsComparable(given->value) || kind_ == Value::Kind::kBytes) return EveryRow();
    RowCondition::Bound bound = *given;
    bool is_exact = true;
    if (scale_ && !Literal(bound.value)) {
      const RowCondition::Range range = RowCondition::Range{.low = bound, .high = bound}.OfMultiples(scale_->unit);
      bound = (is_low ? range.low : range.high).value_or(bound);
      const Decimal number = std::clamp(bound.value.number(), scale_->least, scale_->greatest);
      if (number != bound.value.number()) {
        if ((number < bound.value.number()) != is_low) return EveryRow();
        bound = {.value = Value(bound.value.kind(), number), .is_included = false};
        is_exact = false;
      }
    }
    const std::optional<std::string> literal = Literal(bound.value);
    if (!literal) return EveryRow();
    const bool is_text = type_->id == TypeId::kText;
    return {.text = fmt::format("{} {}{} {}", is_text ? ExactValue() : value_, is_low ? '>' : '<',
                                bound.is_included ? "=" : "", is_text ? ExactLiteral(*literal) : *literal),
            .is_exact = is_exact};
  }

  const SqlDialect* dialect_;
  std::string value_;
  const Type* type_;
  std::optional<Value::Kind> kind_;
  std::optional<Scale> scale_;
};

}  // namespace

ConditionSql ConditionSql::Of(const RowCondition& condition, const SqlDialect& dialect,
                              const std::vector<Field>& fields, const ValueOfField& value_of) {
  ConditionSql sql = EveryRow();
  if (condition.kind != RowCondition::Kind::kRanges) {
    std::vector<ConditionSql> parts;
    parts.reserve(condition.parts.size());
    for (const RowCondition& part : condition.parts) parts.push_back(Of(part, dialect, fields, value_of));
    sql = condition.kind == RowCondition::Kind::kAllOf ? Conjunction(parts) : Disjunction(parts);
  } else if (std::string value = value_of(condition.field); !value.empty() && dialect.script != nullptr) {
    const Field& field = fields[static_cast<size_t>(condition.field)];
    sql = RangeWriter(dialect, std::move(value), field.declared_type()).Write(condition);
  }
  sql.is_exact &= condition.is_exact;
  return sql;
}

}  // namespace tieout
