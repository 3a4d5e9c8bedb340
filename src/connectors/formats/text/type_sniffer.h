#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <string_view>

#include "values/notation.h"
#include "values/type.h"

namespace tieout {

/// Infers the type of a text column by counting how many of its first cells look like numbers, dates or booleans.
class TypeSniffer {
 public:
  /// `format` is the user's `--date-format`, or null. It must outlive the sniffer.
  explicit TypeSniffer(const DateStyle* format) : format_(format) {}

  bool complete() const { return cells_ >= kCellsWanted; }
  void Count(std::string_view text);

  /// Returns the decimal mark that the column's own cells show, or nullopt if they would be numbers with either mark or
  /// are mostly not numbers.
  std::optional<char> ShownDecimalMark() const;
  /// Returns whether the column holds dates in digits of which none has yet shown whether day or month comes first.
  bool NeedsDateOrder() const;
  /// Counts a cell only for the order of day and month. It is for cells beyond those that `Count` saw.
  void CountDateOrder(std::string_view text);

  /// Sets `inferred` and `notation`. `mark` is the decimal mark unless the column shows the other.
  void SetInferredType(char mark, bool is_mark_given, Field& field) const;

 private:
  static constexpr size_t kCellsWanted = 1000;

  /// Counts the cells that are numbers when read with one decimal mark.
  struct Numbers {
    size_t cells = 0;
    /// This many of them would not be numbers with the other mark.
    size_t unambiguous = 0;
    NumberStyle style;
    int32_t places = 0;
  };
  /// Counts the cells that are dates when read in one order of day and month.
  struct Dates {
    size_t cells = 0;
    size_t unambiguous = 0;
    DateStyle style;
  };

  bool CountNumber(std::string_view text);
  bool CountDate(std::string_view text);
  /// Reads a date day first and month first. If only one order fits, it adds the cell to that order's `unambiguous`.
  std::array<std::optional<DateStyle>, 2> ReadInBothOrders(std::string_view text);
  void CountTime(std::string_view plain);
  bool IsMost(size_t count) const { return 2 * count > cells_; }
  std::optional<DateStyle> ChooseDateStyle() const;

  const DateStyle* format_;
  size_t cells_ = 0;
  size_t zeros_and_ones_ = 0;
  size_t truth_words_ = 0;
  /// The first entry is for a decimal point, and the second for a comma.
  std::array<Numbers, 2> numbers_;
  size_t plain_dates_ = 0;
  size_t formatted_dates_ = 0;
  /// The first entry is for day-first dates, and the second for month-first ones.
  std::array<Dates, 2> dates_;
  size_t timestamps_ = 0;
  size_t zoned_ = 0;
};

}  // namespace tieout
