#include "expr/cast.h"

#include <cmath>
#include <utility>

#include "expr/cells.h"
#include "expr/clock.h"
#include "expr/spelling.h"
#include "expr/sql_types.h"
#include "values/calendar.h"
#include "values/floats.h"

namespace tieout::expr {
namespace {

/// Converts a value that is not NULL, and returns NULL if it does not fit the target type.
using Converter = std::function<Scalar(const Scalar&)>;

Scalar Unchanged(const Scalar& value) { return value; }

Decimal CutToScale(const Decimal& seconds, const Type& to) {
  return IsAnyTimestamp(to) || seconds.exponent() >= -to.scale ? seconds : seconds.Rounded(to.scale, Rounding::kFloor);
}

Converter FromText(const Type& to, const TimeZone& zone) {
  switch (to.id) {
    case TypeId::kBoolean: return [](const Scalar& text) { return ReadBoolean(text.text()); };
    case TypeId::kInteger:
      return [to](const Scalar& text) {
        const std::optional<int64_t> whole = ReadInteger(text.text());
        return whole ? FitInteger(*whole, to) : Scalar();
      };
    case TypeId::kDecimal:
      if (IsAnyNumber(to)) return [](const Scalar& text) { return ReadNumber(text.text()); };
      return [to](const Scalar& text) { return FitDecimal(ReadNumber(text.text()).value_or(Decimal::NaN()), to); };
    case TypeId::kFloat: return [width = to.width](const Scalar& text) { return ReadFloat(text.text(), width); };
    case TypeId::kDate: return [](const Scalar& text) { return ReadDate(text.text()); };
    case TypeId::kTimestamp:
      return [to, zone](const Scalar& text) -> Scalar {
        const std::optional<WrittenTimestamp> written = ReadTimestamp(text.text());
        if (!written) return {};
        return CutToScale(to.zoned ? InstantOf(written->local, written->zone ? *written->zone : zone) : written->local,
                          to);
      };
    case TypeId::kTime:
      return [to](const Scalar& text) {
        const std::optional<Decimal> seconds = ParseTimeOfDay(text.text());
        return seconds ? Scalar(CutToScale(*seconds, to)) : Scalar();
      };
    case TypeId::kBytes: return Unchanged;
    default: return nullptr;
  }
}

/// Returns a converter to an exact number, through which numeric casts go. As in Spark, a float becomes the shortest
/// digits that it has as a double.
Converter ToExact(const Type& from, const Type& to) {
  if (from.id == TypeId::kFloat) {
    if (to.id == TypeId::kInteger) return [](const Scalar& real) { return Float{.value = real.real()}.Meaning(); };
    return [](const Scalar& real) { return Float{.value = real.real()}.Shortest(); };
  }
  if (from.id == TypeId::kDuration && from.precision > 1) {
    return [unit = Decimal(from.precision)](const Scalar& seconds) {
      return Decimal::Divide(seconds.exact(), unit, 0, Rounding::kTowardZero);
    };
  }
  if (from.id == TypeId::kTimestamp && to.id == TypeId::kInteger) {
    return [](const Scalar& seconds) { return seconds.exact().Rounded(0, Rounding::kFloor); };
  }
  if (FormOf(from) == Form::kExact) return Unchanged;
  return [](const Scalar& whole) { return Decimal(whole.whole()); };
}

Scalar FromExact(const Decimal& number, const Type& to) {
  switch (to.id) {
    case TypeId::kBoolean: return number != Decimal();
    case TypeId::kInteger: {
      const std::optional<Int128> whole = number.Rounded(0, Rounding::kTowardZero).Scaled(0);
      return whole ? FitInteger(*whole, to) : Scalar();
    }
    case TypeId::kFloat: return Float::Nearest(number, to.width).value;
    case TypeId::kTimestamp:
      return WholeSeconds(number) ? Scalar(number.Rounded(to.scale, Rounding::kTowardZero)) : Scalar();
    default: return FitDecimal(number, to);
  }
}

Converter BetweenNumbers(const Type& from, const Type& to) {
  if (from.id == TypeId::kInteger && to.id == TypeId::kInteger) {
    return [to](const Scalar& whole) { return FitInteger(whole.whole(), to); };
  }
  if (from.id == TypeId::kInteger && to.id == TypeId::kFloat && to.width == 8) {
    return [](const Scalar& whole) { return static_cast<double>(whole.whole()); };
  }
  if (from.id == TypeId::kFloat && to.id == TypeId::kFloat) {
    return [to](const Scalar& real) { return FitFloat(real.real(), to); };
  }
  return [to, exact = ToExact(from, to)](const Scalar& value) { return FromExact(exact(value).exact(), to); };
}

Converter BetweenTimes(const Type& from, const Type& to, const TimeZone& zone) {
  return [from, to, zone](const Scalar& value) -> Scalar {
    Decimal seconds = from.id == TypeId::kDate ? Decimal(Int128{value.whole()} * kSecondsPerDay) : value.exact();
    if (from.zoned != to.zoned) seconds = to.zoned ? InstantOf(seconds, zone) : zone.ToLocal(seconds);
    return to.id == TypeId::kDate ? Scalar(Clock::At(seconds).days) : Scalar(CutToScale(seconds, to));
  };
}

Converter ConverterFor(const Type& from, const Type& to, const TimeZone& zone) {
  if (from.id == TypeId::kNull || SameType(from, to)) return Unchanged;
  if (from.is_nested() || to.is_nested()) return nullptr;
  if (from.id == TypeId::kText) return FromText(to, zone);
  if (to.id == TypeId::kText) return [from, zone](const Scalar& value) { return Spell(from, value, zone); };
  if (IsDateOrTimestamp(from) && IsDateOrTimestamp(to)) return BetweenTimes(from, to, zone);
  const auto counts = [](const Type& type) { return type.id == TypeId::kBoolean || type.zoned; };
  if (from.is_numeric() ? to.is_numeric() || counts(to) : to.is_numeric() && (counts(from) || IsInterval(from))) {
    return BetweenNumbers(from, to);
  }
  return from.id == to.id ? Unchanged : nullptr;
}

/// Returns whether a cast never fails and preserves the order of values.
bool KeepsOrder(const Type& from, const Type& to, const TimeZone& zone) {
  if (from.is_numeric() && to.is_numeric()) {
    if (to.id == TypeId::kFloat) return to.width == 8;
    if (to.id == TypeId::kInteger) return from.id == TypeId::kInteger && from.precision <= to.precision;
    return from.id != TypeId::kFloat && IsAnyNumber(to);
  }
  // A local time that the zone skipped converts to an instant after those of some later local times.
  if (from.id == TypeId::kTimestamp && from.zoned != to.zoned && !zone.is_utc()) return false;
  return IsDateOrTimestamp(from) && to.id == TypeId::kTimestamp;
}

class Cast final : public Node {
 public:
  Cast(const NodePtr& value, const Type& to, Misfit misfit, const TimeZone& zone)
      : Node(to, {value}, value->offset()),
        convert_(ConverterFor(value->type(), to, zone)),
        misfit_(misfit),
        zone_(zone) {
    if (!convert_) FailAt(offset(), "{} cannot be cast to {}", SqlName(value->type()), SqlName(to));
  }

  void Evaluate(const ExpressionInput& input, Rows rows, Scalars& out) const override {
    children()[0]->Evaluate(input, rows, out);
    Answering([&] {
      for (const uint32_t row : rows) {
        if (out[row].is_null()) continue;
        Scalar converted = convert_(out[row]);
        if (converted.is_null() && misfit_ == Misfit::kFail) Refuse(out[row]);
        out[row] = std::move(converted);
      }
    });
  }

  std::optional<ColumnView> AsColumn() const override {
    std::optional<ColumnView> view = children()[0]->AsColumn();
    if (view && view->stored.id == TypeId::kText && (IsAnyNumber(type()) || type().id == TypeId::kDate)) {
      const Type stored = IsAnyNumber(type()) ? Type::FixedDecimal(kMostDigits, kPlainPlaces) : kDate;
      return ColumnView{.field = view->field,
                        .stored = stored,
                        .read = [stored](std::string_view cell) { return ReaderOf(stored)(stored, cell); },
                        .parse = IsAnyNumber(type()) ? ReadPlainNumber : ReadPlainDate};
    }
    if (!KeepsOrder(children()[0]->type(), type(), zone_)) return std::nullopt;
    if (view)
      view->read = [read = view->read, convert = convert_](std::string_view cell) { return convert(read(cell)); };
    return view;
  }

  std::optional<ColumnTrace> Trace() const override {
    const std::optional<ColumnTrace> trace = misfit_ == Misfit::kFail ? children()[0]->Trace() : std::nullopt;
    return trace ? trace->AfterCast(type(), zone_) : std::nullopt;
  }

 private:
  [[noreturn]] void Refuse(const Scalar& value) const {
    const Type& from = children()[0]->type();
    const std::string name = SqlName(type());
    const std::string problem = from.id == TypeId::kText
                                    ? fmt::format("is not {} {}", name[0] == 'i' ? "an" : "a", name)
                                    : fmt::format("is out of range for {}", name);
    RejectValue(Spell(from, value, zone_),
                columns().empty() ? problem : fmt::format("{}; TRY_CAST(… AS {}) makes it NULL", problem, name));
  }

  Converter convert_;
  Misfit misfit_;
  TimeZone zone_;
};

}  // namespace

NodePtr MakeCast(NodePtr value, const Type& to, Misfit misfit, const TimeZone& zone) {
  if (NodePtr plain = to.id == TypeId::kText ? nullptr : value->InPlainNotation()) value = std::move(plain);
  if (!value->inferred()) {
    if (SameType(value->type(), to)) return value;
  } else if (to.is_numeric()) {
    // An untyped cell is the number that it spells, so `1.5` may be cut to an integer though the string '1.5' may not.
    const Type& inferred = *value->inferred();
    Type first = inferred.id == TypeId::kBoolean ? kBoolean : kNumber;
    if (inferred.id == TypeId::kTimestamp) first = AnyTimestamp(true);
    return MakeCast(std::make_shared<Cast>(value, first, misfit, zone), to, misfit, zone);
  } else if (to.id == TypeId::kDate && value->inferred()->id == TypeId::kTimestamp) {
    value = std::make_shared<Cast>(value, AnyTimestamp(true), misfit, zone);
  }
  return std::make_shared<Cast>(value, to, misfit, zone);
}

}  // namespace tieout::expr
