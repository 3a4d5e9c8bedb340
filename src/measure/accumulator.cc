#include "measure/accumulator.h"

namespace tieout {

using enum AggregateFunction;

void Accumulator::AddNumber(const Decimal& number, const Decimal& square) {
  if (sum_.is_finite() && number.is_finite()) {
    sum_ = sum_ + number;
    if (square.sign() != 0) squares_ = squares_ + square;
  } else if (!number.is_finite()) {
    sum_ = sum_.is_finite() || sum_ == number ? number : Decimal::NaN();
  }
}

void Accumulator::Offer(AggregateFunction function, const Value& value, std::string_view cell) {
  const std::weak_ordering order = function == kMin ? value <=> best_ : best_ <=> value;
  // Among equal values, keep the least spelling, so that the result does not depend on row order.
  if (!best_.is_null() && (order > 0 || (order == 0 && cell >= best_cell_))) return;
  best_ = value.Owned();
  best_cell_ = cell;
}

bool Accumulator::Add(AggregateFunction function, const Value& value, std::string_view cell) {
  ++count_;
  if (function == kMin || function == kMax) {
    Offer(function, value, cell);
    return true;
  }
  if (value.kind() != Value::Kind::kNumber) return false;
  const Decimal& number = value.number();
  AddNumber(number, function >= kSampleVariance && number.is_finite() ? number * number : Decimal());
  return true;
}

void Accumulator::Merge(AggregateFunction function, const Accumulator& other) {
  count_ += other.count_;
  AddNumber(other.sum_, other.squares_);
  if (!other.best_.is_null()) Offer(function, other.best_, other.best_cell_);
}

std::optional<std::string> Accumulator::Finish(AggregateFunction function) const {
  if (function == kCount || function == kCountDistinct) {
    std::string cell;
    AppendRaw(cell, count_);
    return cell;
  }
  if (count_ <= (function == kSampleVariance ? 1U : 0U)) return std::nullopt;
  if (function == kMin || function == kMax) return best_cell_;
  if (function == kSum || !sum_.is_finite()) return (function >= kSampleVariance ? Decimal::NaN() : sum_).ToString();
  const auto divided = [](const Decimal& dividend, const Decimal& divisor) {
    constexpr int32_t kMorePlaces = 18;
    const Decimal quotient =
        Decimal::Divide(dividend, divisor, kMorePlaces - std::min(dividend.Normalized().exponent(), 0),
                        Rounding::kHalfEven)
            .Normalized();
    return quotient.ToFullString();
  };
  const Decimal rows(count_);
  if (function == kAverage) return divided(sum_, rows);
  return divided(rows * squares_ - sum_ * sum_, rows * Decimal(count_ - (function == kSampleVariance ? 1 : 0)));
}

}  // namespace tieout
