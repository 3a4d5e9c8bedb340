#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

namespace tieout {

enum class DateOrder : uint8_t { kYearFirst, kDayFirst, kMonthFirst, kOpen };

/// Describes a local way to write dates, such as `15.03.2024`, `3/15/24 2:05 PM` or `15 Mar 2024`. As in POSIX, a
/// two-digit year lies from 1969 to 2068, but in Oracle's `15-MAR-24` from 1950 to 2049.
struct DateStyle {
  /// The order applies to dates written only in digits. A date that begins with a four-digit year, or names its month,
  /// is read whatever the order.
  DateOrder order = DateOrder::kYearFirst;
  /// This is the separator in most of the dates whose order matters, or 0.
  char separator = 0;
  bool has_short_years = false;
  /// If this strptime format is given, it overrides the other members. A time of day may follow it in the text.
  std::string format;

  /// Returns the simplest style with that order in which the text is a date, if there is one.
  static std::optional<DateStyle> Of(std::string_view text, DateOrder order);
  /// Returns the style for a strptime format. Throws if the format could not give a date.
  static DateStyle OfFormat(const std::string& format);

  /// Rewrites the text in ISO 8601. Returns nothing if it is not a date in this style.
  std::optional<std::string> ToPlain(std::string_view text) const;
  std::string Describe() const;

  bool operator==(const DateStyle&) const = default;
};

}  // namespace tieout
