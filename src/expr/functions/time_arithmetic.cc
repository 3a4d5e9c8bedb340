#include "expr/functions/time_arithmetic.h"

#include <utility>

#include "expr/clock.h"
#include "values/floats.h"

namespace tieout::expr {
namespace {

Scalar CheckedMonths(const Decimal& months) {
  const Scalar fitted = FitInteger(months.Scaled(0).value_or(INT64_MAX), kInt);
  if (fitted.is_null()) Reject("the interval is out of range");
  return fitted;
}

Decimal ExactOf(const Scalar& value, Form form) {
  if (form == Form::kReal) return Float{.value = value.real()}.Shortest();
  return form == Form::kWhole ? Decimal(value.whole()) : value.exact();
}

NodePtr BindDifference(Call& call) {
  // Two timestamps are not cast to a common type, so that a local time that the zone skipped is not moved.
  const bool both_timestamps = call.type(0).id == TypeId::kTimestamp && call.type(1).id == TypeId::kTimestamp;
  const Type common = both_timestamps ? call.Common({0, 1}) : call.Align();
  if (common.id == TypeId::kDate) {
    return call.Apply(DurationIn(kSecondsPerDay), [](Arguments arguments) {
      return Decimal(Int128{arguments[0].whole() - arguments[1].whole()} * kSecondsPerDay);
    });
  }
  if (common.id != TypeId::kTimestamp) call.RefuseTypes();
  // Spark subtracts the local times, and ignores any change of offset between them.
  for (const size_t index : {0, 1}) call.WantTimestamp(index, false);
  return call.Apply(DurationIn(1, IsAnyTimestamp(common) ? 9 : common.scale),
                    [](Arguments arguments) { return arguments[0].exact() - arguments[1].exact(); });
}

NodePtr BindIntervalSum(Call& call, int sign) {
  const Type type = call.Align();
  return call.Apply(type, [form = FormOf(type), sign](Arguments arguments) {
    const Decimal sum = ExactOf(arguments[0], form) + ExactOf(arguments[1], form) * Decimal(sign);
    return form == Form::kWhole ? CheckedMonths(sum) : Scalar(sum);
  });
}

/// Binds a date or timestamp plus or minus an interval, which is the second argument.
NodePtr BindShift(Call& call, int sign) {
  const bool by_months = call.type(1).id == TypeId::kInterval;
  if (call.apparent_type(0).id == TypeId::kDate && (by_months || call.type(1).precision == kSecondsPerDay)) {
    call.Want(0, kDate);
    return call.Apply(kDate, [by_months, sign](Arguments arguments) {
      if (by_months) return AddMonths(arguments[0].whole(), sign * arguments[1].whole());
      return CheckedDate(arguments[0].whole() + sign * Clock::At(arguments[1].exact()).days);
    });
  }
  const bool zoned = call.type(0).id != TypeId::kTimestamp || call.type(0).zoned;
  call.WantTimestamp(0, zoned);
  const Type result = IsAnyTimestamp(call.type(0)) || call.type(0).scale >= call.type(1).scale
                          ? call.type(0)
                          : TimestampFor(call.type(1), zoned);
  return call.Apply(result, [by_months, sign, zone = zoned ? call.zone() : TimeZone()](Arguments arguments) {
    if (by_months) return ShiftInstant(arguments[0].exact(), sign * arguments[1].whole(), 0, Decimal(), zone);
    const int direction = sign * arguments[1].exact().sign();
    Clock length = Clock::At(arguments[1].exact().Abs());
    const int64_t days = std::exchange(length.days, 0);
    return ShiftInstant(arguments[0].exact(), 0, direction * days, length.ToSeconds() * Decimal(direction), zone);
  });
}

}  // namespace

Decimal ShiftInstant(const Decimal& instant, int64_t months, int64_t days, const Decimal& seconds,
                     const TimeZone& zone) {
  if (months == 0 && days == 0) return instant + seconds;
  const Decimal local = zone.ToLocal(instant);
  Clock clock = Clock::At(local);
  clock.days = CheckedDate(AddMonths(clock.days, months) + days);
  // If a local time occurs twice, Java takes the occurrence that has the original offset.
  const Decimal at_same_offset = clock.ToSeconds() - (local - instant);
  return (zone.ToLocal(at_same_offset) == clock.ToSeconds() ? at_same_offset : InstantOf(clock.ToSeconds(), zone)) +
         seconds;
}

NodePtr BindTimeSum(Call& call, bool subtracts) {
  const int sign = subtracts ? -1 : 1;
  if (IsInterval(call.type(0)) && IsInterval(call.type(1))) return BindIntervalSum(call, sign);
  if (!subtracts && (IsInterval(call.type(0)) || call.apparent_type(0).is_numeric())) std::swap(call[0], call[1]);
  if (IsInterval(call.type(1))) return BindShift(call, sign);
  const Type& amount = call.apparent_type(1);
  if (call.apparent_type(0).id == TypeId::kDate &&
      (amount.id == TypeId::kInteger || IsAnyNumber(amount) || (!subtracts && amount.id == TypeId::kNull))) {
    return call.Invoke(subtracts ? "date_sub" : "date_add", call.arguments());
  }
  if (!subtracts || amount.is_numeric() || call.apparent_type(0).is_numeric()) call.RefuseTypes();
  return BindDifference(call);
}

NodePtr BindIntervalProduct(Call& call, bool divides) {
  if (!divides && IsInterval(call.type(1))) std::swap(call[0], call[1]);
  if (!IsInterval(call.type(0))) call.RefuseTypes();
  call.WantNumber(1);
  const Form form = FormOf(call.type(0));
  const Type result = form == Form::kWhole ? kMonths : DurationIn(1, call.type(0).scale);
  return call.Apply(result, [form, divides, scale = result.scale, by = FormOf(call.type(1))](Arguments arguments) {
    const Decimal length = ExactOf(arguments[0], form);
    const Decimal factor = ExactOf(arguments[1], by);
    if (!factor.is_finite()) Reject("the interval is out of range");
    if (divides && factor.sign() == 0) Reject("division by zero");
    const Decimal product = divides ? Decimal::Divide(length, factor, scale, Rounding::kHalfUp)
                                    : (length * factor).Rounded(scale, Rounding::kHalfUp);
    return form == Form::kWhole ? CheckedMonths(product) : Scalar(product);
  });
}

}  // namespace tieout::expr
