#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "base/message.h"
#include "values/type.h"
#include "values/written_dates.h"
#include "values/written_numbers.h"

namespace tieout {

/// Describes how a text column writes its numbers or dates, if not in the plain way that `ParseAs` reads. One of
/// `number`, `date` and `is_binary` is set.
struct Notation {
  std::optional<NumberStyle> number = std::nullopt;
  std::optional<DateStyle> date = std::nullopt;
  /// Is true if the notation was taken from the other side. It then applies only to cells that have no plain reading.
  bool is_borrowed = false;
  /// Is true for strings of bits, which stand for whole numbers.
  bool is_binary = false;

  /// Rewrites text in the plain notation. Returns nothing if the text is not in this one.
  std::optional<std::string> ToPlain(std::string_view text) const;
  /// Returns whether the notation applies to text that is read as that type.
  bool Serves(const Type& type) const;
  /// Returns whether the data does not show if day or month comes first. No cell is then read in this notation.
  bool is_open() const { return date && date->order == DateOrder::kOpen; }
  /// Returns whether both write dates in digits, with the same separator.
  bool IsWrittenLike(const Notation& other) const;
  /// Returns the words that follow "read … with" in a note. They end with the option that overrides this notation.
  Message Describe(Side side) const;

  bool operator==(const Notation&) const = default;
};

/// Returns whether two notations are equal. Either may be null.
bool SameNotation(const Notation* a, const Notation* b);

}  // namespace tieout
