#include "expr/literals.h"

#include <algorithm>
#include <charconv>
#include <cmath>
#include <utility>

#include "base/take.h"
#include "base/text.h"
#include "expr/fault.h"
#include "expr/spelling.h"
#include "expr/sql_types.h"
#include "expr/time_units.h"

namespace tieout::expr {
namespace {

using Kind = Token::Kind;

const std::vector<Field>& NamedTypes() {
  static const std::vector<Field> kTypes = {
      {"boolean", kBoolean},
      {"tinyint", Type::Integer(8)},
      {"byte", Type::Integer(8)},
      {"smallint", Type::Integer(16)},
      {"short", Type::Integer(16)},
      {"int", kInt},
      {"integer", kInt},
      {"bigint", kBigint},
      {"long", kBigint},
      {"float", Type::Floating(4)},
      {"real", Type::Floating(4)},
      {"double", kDouble},
      {"decimal", Type::FixedDecimal(10, 0)},
      {"dec", Type::FixedDecimal(10, 0)},
      {"numeric", Type::FixedDecimal(10, 0)},
      {"number", kNumber},
      {"string", kText},
      {"varchar", kText},
      {"char", kText},
      {"binary", kBytes},
      {"date", kDate},
      {"timestamp", kTimestamp},
      {"timestamp_ltz", kTimestamp},
      {"timestamp_ntz", kLocalTimestamp},
      {"time", Type::Temporal(TypeId::kTime, 6)},
  };
  return kTypes;
}

Syntax Literal(Type type, Scalar value, size_t offset) {
  return {.offset = offset, .type = std::move(type), .value = std::move(value)};
}

Syntax DecimalLiteral(Decimal number, size_t offset) {
  if (number.exponent() > 0) number = number.Rounded(0, Rounding::kTowardZero);
  const int precision = std::max(number.digits(), -number.exponent());
  // Spark refuses a longer literal, but an untyped file may hold such a number.
  return Literal(precision > kMostDigits ? kNumber : Type::FixedDecimal(precision, -number.exponent()), number, offset);
}

Syntax ParseNumber(Lexer& lexer) {
  const size_t offset = lexer.Peek().offset;
  const std::string sign = lexer.Accept("-") ? "-" : "";
  const std::string written = sign + AsciiLower(lexer.Take().text);
  const std::string digits = written.substr(0, written.find_last_of("0123456789.") + 1);
  const std::string suffix = written.substr(digits.size());
  const std::optional<Decimal> number = Decimal::Parse(digits);
  const std::optional<int64_t> whole = ReadInteger(digits);
  if (suffix == "d" || suffix == "f" || (suffix.empty() && digits.find('e') != std::string::npos)) {
    const Type type = Type::Floating(suffix == "f" ? 4 : 8);
    const std::optional<double> real = ReadFloat(digits, type.width);
    if (real && std::isfinite(*real)) return Literal(type, *real, offset);
  } else if (number && (suffix == "bd" || (suffix.empty() && !whole))) {
    return DecimalLiteral(*number, offset);
  } else if (whole) {
    Type type = suffix == "l" || FitInteger(*whole, kInt).is_null() ? kBigint : kInt;
    if (suffix == "s" || suffix == "y") type = Type::Integer(suffix == "s" ? 16 : 8);
    if (!FitInteger(*whole, type).is_null()) return Literal(type, *whole, offset);
  }
  FailAt(offset, "{} does not fit its type", written);
}

Syntax ParseHexadecimal(Lexer& lexer) {
  const size_t offset = lexer.Take().offset;
  std::string digits = lexer.Take().text;
  if (digits.size() % 2 == 1) digits.insert(0, "0");
  std::string bytes;
  for (const char* pair = digits.data(); pair < digits.data() + digits.size(); pair += 2) {
    unsigned char byte = 0;
    if (std::from_chars(pair, pair + 2, byte, 16).ptr != pair + 2) FailAt(offset, "X'…' takes hexadecimal digits");
    bytes += static_cast<char>(byte);
  }
  return Literal(kBytes, std::move(bytes), offset);
}

/// Sums up the parts of an interval.
class Interval {
 public:
  explicit Interval(size_t offset) : offset_(offset) {}

  /// Adds parts such as `3 days`, `'3' day`, `1 hour -30 minutes` or `'1 02:30' day to minute`.
  void AddParts(Lexer& lexer) {
    do {
      const bool negative = lexer.Accept("-");
      if (!negative) lexer.Accept("+");
      if (!IsAmount(lexer.Peek())) lexer.Unexpected("the length of an interval, as in 3 DAYS");
      const std::string amount = lexer.Take().text;
      const TimeUnit& unit = TakeUnit(lexer);
      if (lexer.Accept("to")) return AddRange(amount, negative, unit, TakeUnit(lexer));
      Add(amount, negative, unit);
    } while (SeesPart(lexer));
  }

  Syntax Finish() const {
    if (has_months_ == (least_seconds_ != 0))
      FailAt(offset_, "an interval has years and months, or days and less; add two intervals for both");
    const Scalar whole =
        FitInteger(total_.Scaled(has_months_ ? 0 : 6).value_or(Int128{1} << 64), has_months_ ? kInt : kBigint);
    if (whole.is_null()) FailAt(offset_, "the interval is out of range");
    return has_months_ ? Literal(kMonths, whole, offset_) : Literal(DurationIn(least_seconds_), total_, offset_);
  }

  static bool IsAmount(const Token& token) { return token.kind == Kind::kNumeral || token.kind == Kind::kString; }
  static bool IsUnit(const Token& token) { return token.kind == Kind::kWord && FindTimeUnit(token.text) != nullptr; }
  static bool SeesPart(const Lexer& lexer, size_t ahead = 0) {
    if (lexer.Sees("-", ahead) || lexer.Sees("+", ahead)) ++ahead;
    return IsAmount(lexer.Peek(ahead)) && IsUnit(lexer.Peek(ahead + 1));
  }

 private:
  static const TimeUnit& TakeUnit(Lexer& lexer) {
    if (!IsUnit(lexer.Peek())) lexer.Unexpected("a unit from YEAR to MICROSECOND");
    return *FindTimeUnit(lexer.Take().text);
  }

  void Add(std::string_view written, bool negative, const TimeUnit& unit) {
    const std::optional<Decimal> amount = ReadNumber(written);
    if (!amount || !amount->Scaled(unit.name == "second" ? 6 : 0)) {
      FailAt(offset_, "\"{}\" is not a whole number of {}s", written, unit.name);
    }
    total_ = total_ + (negative ? -*amount : *amount) * (unit.months != 0 ? Decimal(unit.months) : unit.seconds());
    has_months_ |= unit.months != 0;
    if (unit.months != 0) return;
    const int64_t seconds = std::clamp<int64_t>(unit.microseconds / 1'000'000, 1, 86'400);
    least_seconds_ = least_seconds_ == 0 ? seconds : std::min(least_seconds_, seconds);
  }

  void AddRange(std::string_view written, bool negative, const TimeUnit& first, const TimeUnit& last) {
    negative = negative != TakePrefix(written, "-");
    const TimeUnit* unit = &first;
    for (; unit < &last; ++unit) {
      if (unit->name == "quarter" || unit->name == "week") continue;
      const size_t end = written.find(unit->months != 0 ? '-' : (unit->name == "day" ? ' ' : ':'));
      if (end == std::string_view::npos) break;
      Add(written.substr(0, end), negative, *unit);
      written.remove_prefix(end + 1);
    }
    if (unit != &last) FailAt(offset_, "this is no interval from {} to {}", first.name, last.name);
    Add(written, negative, last);
  }

  size_t offset_;
  /// The total is in months if `has_months_` is set, and otherwise in seconds.
  Decimal total_;
  bool has_months_ = false;
  int64_t least_seconds_ = 0;
};

Syntax ParseInterval(Lexer& lexer) {
  Interval interval(lexer.Take().offset);
  if (lexer.Peek().kind != Kind::kString || Interval::IsUnit(lexer.Peek(1))) {
    interval.AddParts(lexer);
    return interval.Finish();
  }
  const Token& quoted = lexer.Take();
  try {
    Lexer inner(quoted.text);
    inner.Accept("interval");
    interval.AddParts(inner);
    if (inner.Peek().kind != Kind::kEnd) inner.Unexpected("the end of the interval");
  } catch (Fault& fault) {
    fault.offset = quoted.offset;
    throw;
  }
  return interval.Finish();
}

/// Parses a typed literal, such as `DATE '2031-04-09'`.
Syntax ParseTyped(Lexer& lexer, Type type) {
  const size_t offset = lexer.Take().offset;
  Syntax text = TextLiteral(lexer.Take().text, offset);
  return {.kind = Syntax::Kind::kCast, .offset = offset, .arguments = {std::move(text)}, .type = std::move(type)};
}

int TakeSize(Lexer& lexer) {
  const std::optional<uint64_t> size = ParseCount(lexer.Peek().text);
  if (lexer.Peek().kind != Kind::kNumeral || !size || *size > INT32_MAX) lexer.Unexpected("a count");
  lexer.Take();
  return static_cast<int>(*size);
}

}  // namespace

Syntax TextLiteral(std::string text, size_t offset) { return Literal(kText, std::move(text), offset); }

std::optional<Syntax> ParseLiteral(Lexer& lexer) {
  const Token& token = lexer.Peek();
  if (lexer.Peek(lexer.Sees("-") ? 1 : 0).kind == Kind::kNumeral) return ParseNumber(lexer);
  if (token.kind == Kind::kString) {
    std::string text;
    while (lexer.Peek().kind == Kind::kString) text += lexer.Take().text;
    return TextLiteral(std::move(text), token.offset);
  }
  if (lexer.Accept("null")) return Literal(Type(), {}, token.offset);
  if (lexer.Accept("true")) return Literal(kBoolean, true, token.offset);
  if (lexer.Accept("false")) return Literal(kBoolean, false, token.offset);
  // Anywhere else these words may name a column.
  if (lexer.Sees("interval") && (Interval::IsAmount(lexer.Peek(1)) || Interval::SeesPart(lexer, 1))) {
    return ParseInterval(lexer);
  }
  if (token.kind != Kind::kWord || lexer.Peek(1).kind != Kind::kString) return std::nullopt;
  if (lexer.Sees("x")) return ParseHexadecimal(lexer);
  const std::optional<Type> type = TypeNamed(token.text);
  return type && type->is_temporal() ? std::optional(ParseTyped(lexer, *type)) : std::nullopt;
}

std::optional<Type> TypeNamed(std::string_view name) {
  const auto found = std::ranges::find(NamedTypes(), AsciiLower(name), &Field::name);
  return found == NamedTypes().end() ? std::nullopt : std::optional(found->type);
}

Type ParseType(Lexer& lexer) {
  if (lexer.Peek().kind != Kind::kWord) lexer.Unexpected("a type");
  const Token& name = lexer.Take();
  std::optional<Type> type = TypeNamed(name.text);
  if (!type) FailAt(name.offset, "no type \"{}\"; {}", name.text, Suggest(name.text, NamesOf(NamedTypes())));
  if ((type->id != TypeId::kDecimal && type->id != TypeId::kText) || !lexer.Accept("(")) return *type;
  const int precision = TakeSize(lexer);
  const int scale = type->id == TypeId::kDecimal && lexer.Accept(",") ? TakeSize(lexer) : 0;
  lexer.Expect(")");
  if (type->id == TypeId::kText) return kText;
  if (precision < 1 || precision > kMostDigits || scale > precision) {
    FailAt(name.offset, "a decimal has 1 to {} digits, and no more places than digits; NUMBER has any", kMostDigits);
  }
  return Type::FixedDecimal(precision, scale);
}

}  // namespace tieout::expr
