#pragma once

#include <optional>
#include <string>
#include <string_view>

namespace tieout {

/// Describes a local way to write numbers, such as `1.250,50`, `1'250.50` or `(12.50)`.
struct NumberStyle {
  char decimal_mark = '.';
  /// Separates groups of three digits, or of two before the last three as in India. It is empty if there is none.
  std::string thousands;
  /// Is true if a negative number may be in brackets, have a trailing minus, or use U+2212 as its minus.
  bool has_other_minus = false;

  /// Returns the simplest style with that decimal mark in which the text is a number, if there is one.
  static std::optional<NumberStyle> Of(std::string_view text, char decimal_mark);

  std::optional<std::string> ToPlain(std::string_view text) const;
  std::string Describe() const;

  bool operator==(const NumberStyle&) const = default;
};

}  // namespace tieout
