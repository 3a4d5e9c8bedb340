#include "connectors/formats/text/header_rules.h"

#include <fmt/format.h>

#include <algorithm>
#include <map>

#include "base/message.h"
#include "base/text.h"
#include "values/calendar.h"

namespace tieout {
namespace {

size_t FilledCells(const RowText& row) {
  return static_cast<size_t>(std::ranges::count_if(row, [](const std::string& cell) { return !Trim(cell).empty(); }));
}

/// Returns the commonest number of cells among the rows that are not blank. A tie goes to the greater number.
size_t UsualWidth(std::span<const RowText> rows) {
  std::map<size_t, size_t> counts;
  for (const RowText& row : rows) counts[row.size()] += static_cast<size_t>(FilledCells(row) > 0);
  return std::ranges::max_element(counts, {}, [](const auto& count) { return std::pair(count.second, count.first); })
      ->first;
}

bool IsValue(const std::string& cell) {
  return Decimal::Parse(Trim(cell)).has_value() || ParseTimestamp(Trim(cell)).has_value();
}

bool IsComment(const RowText& row) { return !row.empty() && row[0].starts_with('#'); }

/// Returns whether the rows `above` a table are titles. Being sparse is not enough, because skipping rows of data would
/// hide their differences.
bool AreTitles(std::span<const RowText> above, std::span<const RowText> table) {
  constexpr size_t kMostTitles = 12;
  size_t titles = 0;
  size_t widest = 0;
  for (const RowText& row : above) {
    if (FilledCells(row) == 0 || IsComment(row)) continue;
    if (++titles > kMostTitles || (FilledCells(row) > 1 && IsValue(row[0]))) return false;
    widest = std::max(widest, FilledCells(row));
  }
  if (FilledCells(above.back()) == 0 || titles == 0) return true;
  if (table.size() < 2 || !CouldBeNames(table[0])) return false;
  const bool has_values_under_names = std::ranges::any_of(table[1], IsValue);
  return has_values_under_names || (widest == 1 && FilledCells(table[0]) >= 3 && FilledCells(table[1]) >= 3);
}

}  // namespace

bool CouldBeNames(const RowText& row) {
  const auto values = std::ranges::count_if(row, IsValue);
  const bool has_years = std::ranges::all_of(row, [](const std::string& cell) {
    return !Decimal::Parse(Trim(cell)) ||
           (Trim(cell).size() == 4 && (cell.starts_with("19") || cell.starts_with("20")));
  });
  return values == 0 || (has_years && !IsDigit(row[0].empty() ? ' ' : row[0][0]));
}

size_t FindHeaderRow(std::span<const RowText> rows) {
  const auto first = static_cast<size_t>(
      std::ranges::find_if(rows, [](const RowText& row) { return FilledCells(row) > 0; }) - rows.begin());
  if (first == rows.size()) return 0;
  const size_t width = UsualWidth(rows);
  size_t fullest = 0;
  for (const RowText& row : rows) fullest = std::max(fullest, row.size() == width ? FilledCells(row) : 0);

  for (size_t row = first; row < rows.size(); ++row) {
    const size_t filled = FilledCells(rows[row]);
    // A table with an index column, as pandas writes it, has a header whose first cell alone is empty.
    const bool is_index_header = rows[row].size() == width && filled + 1 == width && Trim(rows[row][0]).empty();
    const bool is_sparse =
        filled < fullest && !is_index_header && (filled <= 1 || (2 * filled <= fullest && rows[row].size() <= width));
    // A full row of the wrong width may be a header over faulty rows, which must be an error and not a title.
    const bool is_no_header =
        rows[row].size() < width || (filled < fullest && (row > first || !CouldBeNames(rows[row])));
    const bool is_set_apart = is_no_header && row + 1 < rows.size() && FilledCells(rows[row + 1]) == 0;
    if (filled == 0 || is_sparse || is_set_apart || (IsComment(rows[row]) && rows[row].size() != width)) continue;
    return row > first && rows[row].size() == width && AreTitles(rows.subspan(first, row - first), rows.subspan(row))
               ? row
               : first;
  }
  return first;
}

Note TitleRowsNote(const std::string& source_name, size_t rows) {
  return MakeNote("title_rows_skipped", Message::Format("{}: skipped {} above the header ({})", source_name,
                                                        Counted(rows, "row"), "skip-rows"_option));
}

Note LastRowsNote(const std::string& source_name, size_t rows) {
  return MakeNote("last_rows_skipped", Message::Format("{}: skipped {} at the end ({})", source_name,
                                                       Counted(rows, "row"), "skip-last-rows"_option));
}

}  // namespace tieout
