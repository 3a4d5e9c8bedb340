#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "checks/keys.h"
#include "result/suite_result.h"
#include "values/value.h"

namespace tieout {

/// Holds a quotient without dividing, so that rounding cannot move a share to the wrong side of a threshold.
struct Ratio {
  Decimal dividend;
  /// The divisor is always above 0.
  Decimal divisor = Decimal(1);

  /// Returns part / whole. An empty whole gives a share of 0.
  static Ratio Share(uint64_t part, uint64_t whole) { return {Decimal(part), Decimal(whole == 0 ? 1 : whole)}; }
  /// Returns |a − b| / max(a, b), or 0 if both are 0.
  static Ratio RelativeGap(const Ratio& a, const Ratio& b);
  /// Formats the quotient, rounded to 12 decimal places, or to about 12 significant digits if it is below 1.
  std::string ToString() const;
};

/// Holds a check's `condition` and `threshold`, and judges values by them.
class Condition {
 public:
  /// Returns the keys of a suite file that a condition takes.
  static Keys keys(bool is_required = true);
  /// Reads the condition of a check. `takes_any_kind` lets a threshold be a time or a text as well as a number.
  static Condition Parse(const Node& check, Problems& problems, bool takes_any_kind = false);
  Condition(std::string name, std::vector<std::string> thresholds)
      : name_(std::move(name)), thresholds_(std::move(thresholds)) {}

  /// Returns the condition as results show it, such as "le 0.05".
  std::string ToString() const;
  /// Returns whether the condition holds, given how the value compares with a single threshold.
  bool Holds(std::weak_ordering order) const;

  /// Returns a result with its verdict, value and message. `subject` names the value in the message, as in "The row
  /// count".
  CheckResult Judge(std::string name, const std::string& subject, const Ratio& value) const;
  /// Judges a value of any kind in the same way. NULL and NaN always fail.
  CheckResult Judge(std::string name, const std::string& subject, const Value& value) const;

 private:
  CheckResult MakeResult(std::string name, const std::string& subject, NamedValue value,
                         const std::vector<std::weak_ordering>& orders) const;

  std::string name_;
  std::vector<std::string> thresholds_;
};

/// Returns a value as results show it. A timestamp at midnight is shown as its date.
NamedValue ToNamedValue(std::string name, const Value& value);
NamedValue ToNamedValue(std::string name, uint64_t count);
/// Converts `value` to the kind of `other` if it is text that spells such a value, or a boolean beside a number.
/// Returns any other value unchanged.
Value CoerceToKindOf(const Value& other, const Value& value);

}  // namespace tieout
