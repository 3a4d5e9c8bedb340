#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "base/message.h"
#include "values/decimal.h"

namespace tieout {

/// Says how far two numbers or times may differ without counting as changed.
struct Tolerance {
  enum class Kind : uint8_t { kAbsolute, kRelative, kTime };

  Kind kind = Kind::kAbsolute;
  /// Depending on `kind`, this is a number, a share of the left value, or seconds.
  Decimal amount;
  /// This is the tolerance as the user wrote it.
  std::string text;

  /// Parses `0.01`, `10%`, or a time such as `25ms`, `2s`, `5m`, `3h` or `1d`.
  static std::optional<Tolerance> Parse(std::string_view text);
  /// Returns whether the difference is within the tolerance, inclusively. NaN and the infinities never are.
  bool Covers(const Decimal& left, const Decimal& right) const;
};

/// Parses a positive time, written like a tolerance or as plain seconds. Otherwise throws an error that names `option`.
double ParseSeconds(const Message& option, const std::string& text);

/// Lists the differences that the user accepts in one column.
struct Relaxations {
  bool whitespace = false;
  bool letter_case = false;
  bool unicode_form = false;
  std::optional<Tolerance> number;
  std::optional<Tolerance> time;

  bool relaxes_text() const { return whitespace || letter_case || unicode_form; }
  bool any() const { return relaxes_text() || number || time; }
  /// Normalizes text, so that texts that differ only in the accepted ways become equal.
  std::string Apply(std::string_view text) const;
  /// Returns the options that ask for these relaxations, or an empty message.
  Message Describe() const;
};

}  // namespace tieout
