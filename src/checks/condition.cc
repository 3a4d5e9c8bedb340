#include "checks/condition.h"

#include <fmt/format.h>

#include <algorithm>
#include <map>

#include "base/error.h"
#include "base/text.h"
#include "values/cell.h"

namespace tieout {
namespace {

Decimal NumberOf(const std::string& threshold) { return Decimal::Parse(threshold).value_or(Decimal()); }

bool IsNumber(const std::string& text) { return Decimal::Parse(text).value_or(Decimal::NaN()).is_finite(); }

}  // namespace

Ratio Ratio::RelativeGap(const Ratio& a, const Ratio& b) {
  const Decimal first = a.dividend * b.divisor;
  const Decimal second = b.dividend * a.divisor;
  return first == second ? Ratio() : Ratio{(first - second).Abs(), std::max(first, second)};
}

std::string Ratio::ToString() const {
  if (divisor == Decimal(1)) return dividend.ToString();
  const int32_t magnitude = dividend.digits() + dividend.exponent() - divisor.digits() - divisor.exponent();
  const Decimal quotient =
      Decimal::Divide(dividend, divisor, 12 - std::min(magnitude, 0), Rounding::kHalfEven).Normalized();
  return quotient.ToFullString();
}

Keys Condition::keys(bool is_required) {
  Key condition = Key{"condition", Key::Shape::kText,
                      "how the value must stand to the threshold: eq, neq, gt, ge, lt, le or between"}
                      .OneOf({"eq", "neq", "gt", "ge", "lt", "le", "between"});
  condition.is_required = is_required;
  return {condition, {"threshold", Key::Shape::kTexts, "0 unless given; [low, high] for between, which includes both"}};
}

Condition Condition::Parse(const Node& check, Problems& problems, bool takes_any_kind) {
  const Node& threshold = check["threshold"];
  const std::vector<std::string> texts = threshold ? threshold.texts() : std::vector<std::string>{"0"};
  const bool is_range = check["condition"].text == "between";
  const bool are_numbers = std::ranges::all_of(texts, IsNumber);
  const Node& place = threshold ? threshold : check;
  if (texts.size() != (is_range ? 2 : 1)) {
    problems.Add(place,
                 is_range ? "between takes threshold: [low, high]" : "only between takes a list as its threshold");
  } else if (!are_numbers && !takes_any_kind) {
    problems.Add(place, fmt::format("threshold {} is not a number; write a share such as 5% as 0.05", Join(texts)));
  } else if (is_range && are_numbers && NumberOf(texts[0]) > NumberOf(texts[1])) {
    problems.Add(place, "no value could be between these; put the lower threshold first");
  }
  return {check["condition"].text, texts};
}

std::string Condition::ToString() const { return name_ + " " + Join(thresholds_, " and "); }

bool Condition::Holds(std::weak_ordering order) const {
  if (order == 0) return Among(name_, {"eq", "ge", "le"});
  return name_ == "neq" || name_.starts_with(order < 0 ? 'l' : 'g');
}

CheckResult Condition::MakeResult(std::string name, const std::string& subject, NamedValue value,
                                  const std::vector<std::weak_ordering>& orders) const {
  static const std::map<std::string, std::string> kWords = {
      {"eq", ""},       {"neq", "other than "}, {"gt", "above "},       {"ge", "at least "},
      {"lt", "below "}, {"le", "at most "},     {"between", "between "}};
  const bool holds = orders.size() == 2 ? orders[0] >= 0 && orders[1] <= 0 : orders.size() == 1 && Holds(orders[0]);
  std::string message = fmt::format("{} is {}", subject, value.text.value_or("NULL"));
  if (!holds) message += fmt::format(", but should be {}{}", kWords.at(name_), Join(thresholds_, " and "));
  return {.name = std::move(name),
          .outcome = holds ? Outcome::kPass : Outcome::kFail,
          .value = std::move(value),
          .expected = ToString(),
          .message = message};
}

CheckResult Condition::Judge(std::string name, const std::string& subject, const Ratio& value) const {
  std::vector<std::weak_ordering> orders;
  orders.reserve(thresholds_.size());
  for (const std::string& threshold : thresholds_)
    orders.push_back(value.dividend <=> NumberOf(threshold) * value.divisor);
  return MakeResult(std::move(name), subject, {.name = {}, .text = value.ToString()}, orders);
}

CheckResult Condition::Judge(std::string name, const std::string& subject, const Value& value) const {
  std::vector<std::weak_ordering> orders;
  for (size_t i = 0; i < thresholds_.size() && !value.is_null() && !value.number().is_nan(); ++i) {
    // Text is parsed before it is compared with a number or a time, so that it is never ordered by its letters.
    const Value written = Value::Viewing(Value::Kind::kText, thresholds_[i]);
    Value bound = CoerceToKindOf(value, written);
    if (value.kind() == Value::Kind::kText)
      bound = Coerce(CoerceToKindOf(Value::Number({}), written), Type::ForText("timestamp"), {});
    const Value own = CoerceToKindOf(bound, value);
    if (own.kind() != bound.kind()) {
      Fail(
          "{} is {}, which cannot be held against the threshold {}; say how to read it with {} or {}, cast the "
          "measure, or give a threshold of its kind",
          subject, value.ToString(), thresholds_[i], "null"_option, "date-format"_option);
    }
    orders.push_back(own <=> bound);
  }
  return MakeResult(std::move(name), subject, ToNamedValue("", value), orders);
}

NamedValue ToNamedValue(std::string name, const Value& value) {
  if (value.is_null()) return {.name = std::move(name), .text = std::nullopt};
  std::string text = value.ToString();
  if (value.kind() == Value::Kind::kInstant && text.ends_with(" 00:00:00")) text.resize(text.size() - 9);
  return {.name = std::move(name), .text = std::move(text), .is_text = value.kind() == Value::Kind::kText};
}

NamedValue ToNamedValue(std::string name, uint64_t count) {
  return {.name = std::move(name), .text = std::to_string(count)};
}

Value CoerceToKindOf(const Value& other, const Value& value) {
  switch (other.kind()) {
    case Value::Kind::kBoolean: return Coerce(value, Type::ForText("boolean"), {});
    case Value::Kind::kNumber: return Coerce(value, Type::Integer(64), {});
    case Value::Kind::kInstant: return Coerce(value, Type::ForText("timestamp"), {});
    case Value::Kind::kTime: return Coerce(value, Type::Temporal(TypeId::kTime, 9), {});
    case Value::Kind::kDuration: return Coerce(value, Type::Temporal(TypeId::kDuration, 9), {});
    default: return value;
  }
}

}  // namespace tieout
