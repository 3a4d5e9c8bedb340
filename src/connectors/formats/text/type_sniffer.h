#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <string_view>

#include "values/notation.h"
#include "values/type.h"

namespace tieout {

/// Counts what the first cells of a column of text look like.
class TypeSniffer {
 public:
  /// `format` is what the user said of dates, and must outlive the sniffer.
  explicit TypeSniffer(const DateStyle* format) : format_(format) {}

  bool complete() const { return cells_ >= kCellsWanted; }
  void Count(std::string_view text);

  /// The decimal mark without which many of the column's numbers would be none.
  std::optional<char> ShownDecimalMark() const;
  /// Whether it holds dates in digits, and none so far says which of day and month comes first.
  bool NeedsDateOrder() const;
  /// For cells after the first few.
  void CountDateOrder(std::string_view text);

  /// Sets `inferred` and `notation`. `mark` is the decimal mark unless the column shows the other.
  void SetInferredType(char mark, bool is_mark_given, Field& field) const;

 private:
  static constexpr size_t kCellsWanted = 1000;

  /// The cells as they read with one decimal mark.
  struct Numbers {
    size_t cells = 0;
    /// Those that are no number with the other mark.
    size_t telling = 0;
    NumberStyle style;
    int32_t places = 0;
  };
  /// The cells as they read in one order of day and month.
  struct Dates {
    size_t cells = 0;
    size_t telling = 0;
    DateStyle style;
  };

  bool CountNumber(std::string_view text);
  bool CountDate(std::string_view text);
  /// Counts the cell as telling if only one order fits.
  std::array<std::optional<DateStyle>, 2> ReadInBothOrders(std::string_view text);
  void CountTime(std::string_view plain);
  bool IsMost(size_t count) const { return 2 * count > cells_; }
  std::optional<DateStyle> ChooseDateStyle() const;

  const DateStyle* format_;
  size_t cells_ = 0;
  size_t zeros_and_ones_ = 0;
  size_t truth_words_ = 0;
  /// With a point, and with a comma.
  std::array<Numbers, 2> numbers_;
  size_t plain_dates_ = 0;
  size_t formatted_dates_ = 0;
  /// Day first, and month first.
  std::array<Dates, 2> dates_;
  size_t timestamps_ = 0;
  size_t zoned_ = 0;
};

}  // namespace tieout
