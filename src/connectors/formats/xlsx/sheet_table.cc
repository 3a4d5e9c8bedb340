#include "connectors/formats/xlsx/sheet_table.h"

#include <algorithm>
#include <set>

#include "base/error.h"
#include "base/text.h"
#include "connectors/formats/text/header_rules.h"
#include "connectors/formats/text/stored_places.h"

namespace tieout {
namespace {

/// The header is searched for among this many non-empty rows.
constexpr size_t kHeadRows = 50;

std::set<size_t> FilledColumns(const std::deque<SheetRow>& rows) {
  std::set<size_t> columns;
  for (const SheetRow& row : rows) {
    for (const SheetCell& cell : row.cells) columns.insert(cell.column);
  }
  return columns;
}

void Count(const SheetValue& value, SheetColumn& column) {
  ++column.cells[static_cast<size_t>(value.kind)];
  if (value.kind == CellKind::kNumber) column.places = std::max(column.places, PlacesToStore(value.text));
}

}  // namespace

void SheetTable::Add(SheetRow row) {
  if (!options_->quoted_empty_is_text)
    std::erase_if(row.cells, [](const SheetCell& cell) { return cell.value.text.empty(); });
  if (row.cells.empty()) return;
  is_blank_ = false;
  if (row.number <= options_->skip_rows.value_or(0)) return;
  waiting_.push_back(std::move(row));
  if (has_started_ || waiting_.size() >= kHeadRows) Drain();
}

void SheetTable::AddMerged(uint64_t last_row) {
  if (waiting_.empty() && !has_started_) return;
  Drain();
  merged_ += static_cast<uint64_t>(last_row > top_ && last_row <= last_row_);
}

size_t SheetTable::FindHeader() const {
  const std::set<size_t> filled = FilledColumns(waiting_);
  const std::vector<size_t> columns(filled.begin(), filled.end());
  std::vector<RowText> rows;
  // This maps each of `rows` to its index among the waiting rows. One blank row stands for a gap of any size.
  std::vector<size_t> places;
  for (size_t place = 0; place < waiting_.size(); ++place) {
    const bool follows_gap = place > 0 && waiting_[place].number > waiting_[place - 1].number + 1;
    rows.resize(rows.size() + (follows_gap ? 2 : 1), RowText(columns.size()));
    places.resize(rows.size(), place);
    for (const SheetCell& cell : waiting_[place].cells)
      rows.back()[static_cast<size_t>(std::ranges::lower_bound(columns, cell.column) - columns.begin())] =
          cell.value.text;
  }
  return places[FindHeaderRow(rows)];
}

void SheetTable::Start() {
  has_started_ = true;
  if (!options_->skip_rows && !options_->no_header)
    waiting_.erase(waiting_.begin(), waiting_.begin() + static_cast<ptrdiff_t>(FindHeader()));
  has_one_column_ = FilledColumns(waiting_).size() == 1;
  top_ = rows_above_ = waiting_.front().number - 1;
  if (!options_->no_header) {
    RefuseUncalculated(waiting_.front());
    for (const SheetCell& cell : waiting_.front().cells) {
      if (!Trim(cell.value.text).empty()) ColumnAt(cell.column).name = cell.value.text;
    }
    waiting_.pop_front();
    ++top_;
  }
  last_row_ = top_;
}

void SheetTable::Drain() {
  if (!has_started_) Start();
  for (; waiting_.size() > options_->skip_last_rows; waiting_.pop_front()) Write(waiting_.front());
}

void SheetTable::RefuseUncalculated(const SheetRow& row) const {
  for (const SheetCell& cell : row.cells) {
    if (cell.value.kind != CellKind::kUncalculated) continue;
    Fail(
        "{}!{}: this formula was never calculated, so the file holds no value for it; open the workbook in a "
        "spreadsheet program and save it, or leave out a row of totals with {}",
        name_, CellName(cell.column, row.number), "skip-last-rows"_option);
  }
}

SheetColumn& SheetTable::ColumnAt(size_t column) {
  const auto [found, is_new] = columns_.try_emplace(column);
  if (is_new) found->second.spooled = static_cast<int>(writer_.AddColumn());
  return found->second;
}

void SheetTable::Write(const SheetRow& row) {
  RefuseUncalculated(row);
  formulas_ += row.formulas;
  const uint64_t gap = row.number - std::exchange(last_row_, row.number) - 1;
  // As in a CSV file, a blank row is a NULL in a table of one column, which has no other way to show one.
  const bool are_nulls = has_one_column_ && columns_.size() == 1;
  blank_rows_ += are_nulls ? 0 : gap;
  for (uint64_t blank = 0; are_nulls && blank < gap; ++blank) {
    writer_.AppendNull(0);
    writer_.EndRow();
  }

  values_.assign(columns_.size(), nullptr);
  for (const auto& [place, value] : row.cells) {
    SheetColumn& column = ColumnAt(place);
    values_.resize(columns_.size());
    if (value.kind == CellKind::kText && std::ranges::count(options_->null_tokens, value.text) > 0) continue;
    values_[static_cast<size_t>(column.spooled)] = &value;
    if (!value.text.empty()) Count(value, column);
  }
  for (size_t column = 0; column < values_.size(); ++column) {
    if (const SheetValue* value = values_[column]) {
      char* const cell = writer_.Reserve(column, value->text.size() + 1);
      cell[value->text.copy(cell, value->text.size())] = static_cast<char>(value->kind);
      writer_.Commit(column, value->text.size() + 1);
    } else {
      writer_.AppendNull(column);
    }
  }
  writer_.EndRow();
}

std::vector<SheetColumn> SheetTable::NameColumns(std::vector<Note>& notes) {
  const size_t first = columns_.begin()->first;
  const size_t last = columns_.rbegin()->first;
  // Without a header, columns are paired by position, so the empty ones must be kept.
  for (size_t place = first; options_->no_header && place < last; ++place) ColumnAt(place);
  if (const size_t empty = last + 1 - first - columns_.size(); empty > 0) {
    notes.push_back({"empty_columns_skipped",
                     fmt::format("{}: skipped {} with no name and no value", name_, Counted(empty, "column"))});
  }
  std::vector<SheetColumn> columns;
  std::vector<std::string> made_up;
  for (auto& [place, column] : columns_) {
    if (column.name.empty()) column.name = made_up.emplace_back(ColumnNameAt(place - first));
    columns.push_back(column);
  }
  if (!made_up.empty() && !options_->no_header) {
    notes.push_back({"unnamed_columns", fmt::format("{}: named {} that the header leaves out: {}", name_,
                                                    Counted(made_up.size(), "column"), SomeOf(made_up))});
  }
  return columns;
}

std::vector<SheetColumn> SheetTable::Finish(std::vector<Note>& notes) {
  if (has_started_ || !waiting_.empty()) Drain();
  if (columns_.empty()) {
    const bool has_skipped = options_->skip_rows.value_or(0) > 0 || options_->skip_last_rows > 0;
    Fail("{} has no table; {}", name_,
         has_skipped && !is_blank_
             ? Message::Format("skip fewer rows with {} or {}", "skip-rows"_option, "skip-last-rows"_option)
             : Message::Format("name another sheet with {}", "sheet"_option));
  }
  writer_.Flush();
  if (rows_above_ > 0) notes.push_back(TitleRowsNote(name_, rows_above_));
  if (blank_rows_ > 0) {
    notes.push_back({"blank_lines_skipped",
                     fmt::format("{}: skipped {} with no cell filled in", name_, Counted(blank_rows_, "row"))});
  }
  if (!waiting_.empty()) notes.push_back(LastRowsNote(name_, waiting_.size()));
  if (merged_ > 0) {
    notes.push_back({"merged_cells", fmt::format("{}: the table has {} of merged cells, whose value is not repeated in "
                                                 "the cells that it covers",
                                                 name_, Counted(merged_, "range"))});
  }
  return NameColumns(notes);
}

}  // namespace tieout
