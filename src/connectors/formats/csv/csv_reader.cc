#include "connectors/formats/csv/csv_reader.h"

#include <algorithm>
#include <cstring>
#include <utility>

namespace tieout {

CsvReader::CsvReader(CsvBlock block, RowList positions, const std::vector<int>& columns,
                     const CsvConventions& conventions, size_t batch_rows)
    : block_(std::move(block)),
      positions_(std::move(positions)),
      conventions_(&conventions),
      batch_rows_(batch_rows),
      column_count_(columns.size()) {
  for (size_t place = 0; place < columns.size(); ++place) {
    if (columns[place] == kRawRecord) {
      place_of_raw_record_ = place;
      continue;
    }
    const auto field = static_cast<size_t>(columns[place]);
    place_of_field_.resize(std::max(place_of_field_.size(), field + 1), -1);
    place_of_field_[field] = static_cast<int>(place);
  }
}

std::optional<SourceBatch> CsvReader::Next() {
  const size_t rows = std::min(batch_rows_, block_.index.records.size() - next_record_);
  if (rows == 0) return std::nullopt;
  const std::span records = std::span(block_.index.records).subspan(next_record_, rows);
  const std::span positions = std::span(positions_).subspan(next_record_, rows);
  next_record_ += rows;

  SourceBatch batch;
  batch.rows = rows;
  batch.positions.assign(positions.begin(), positions.end());
  for (size_t place = 0; place < column_count_; ++place) batch.columns.emplace_back(rows, 0).heaps = {block_.buffer};

  std::vector<std::string_view*> targets;
  targets.reserve(place_of_field_.size());
  for (const int place : place_of_field_) {
    targets.push_back(place < 0 ? nullptr : batch.columns[static_cast<size_t>(place)].views());
  }
  for (size_t row = 0; row < rows; ++row) {
    FieldCursor fields(block_.index, records[row], block_.bytes);
    for (std::string_view* target : targets) {
      const std::string_view field = fields.Next();
      if (target != nullptr) target[row] = field;
    }
  }
  for (size_t place = 0; place < column_count_; ++place) {
    if (place != place_of_raw_record_) Decode(batch.columns[place]);
  }
  if (place_of_raw_record_) {
    std::ranges::transform(records, batch.columns[*place_of_raw_record_].views(),
                           [&](const RecordIndex::Record& record) {
                             return std::string_view(block_.bytes + record.begin, record.end - record.begin);
                           });
  }
  return batch;
}

void CsvReader::Decode(Column& column) const {
  using EmptyText = CsvConventions::EmptyText;
  const CsvSyntax syntax = conventions_->syntax;
  const EmptyText empty_text = conventions_->empty_text;
  const std::span<const std::string> null_words = conventions_->null_words;
  const bool simple_quotes = block_.index.simple_quotes;
  // The cells lie in the block in order, so one search for the next escape serves all cells before it.
  const char* const end = block_.buffer.data() + block_.buffer.size();
  const char* next_escape = syntax.escape ? block_.bytes : end;
  const auto has_escape = [&](std::string_view cell) {
    if (next_escape >= cell.end()) return false;
    const void* found = std::memchr(cell.data(), *syntax.escape, static_cast<size_t>(end - cell.data()));
    next_escape = found != nullptr ? static_cast<const char*>(found) : end;
    return next_escape < cell.end();
  };
  std::string_view* const cells = column.views();
  std::string scratch;
  char* heap = nullptr;
  for (size_t row = 0, rows = column.rows; row < rows; ++row) {
    std::string_view& cell = cells[row];
    if (syntax.IsQuoted(cell)) {
      cell = simple_quotes && !has_escape(cell) ? std::string_view(cell.data() + 1, cell.size() - 2)
                                                : syntax.Decode(cell, scratch);
      if (cell.empty() && empty_text == EmptyText::kNone) column.SetNull(row);
    } else if (cell.empty() ? empty_text != EmptyText::kAll : std::ranges::find(null_words, cell) != null_words.end()) {
      column.SetNull(row);
    } else if (has_escape(cell)) {
      cell = syntax.Decode(cell, scratch);
    } else if (empty_text == EmptyText::kZeroByte && cell.size() == 1 && cell[0] == '\0') {
      cell.remove_prefix(1);
    }
    if (cell.data() != scratch.data()) continue;
    // The unquoted text goes to a heap of its own. It cannot overwrite the block, because raw records point into that.
    if (heap == nullptr) {
      size_t bytes_left = 0;
      for (size_t later = row; later < rows; ++later) bytes_left += cells[later].size();
      heap = column.heaps.emplace_back(bytes_left).data();
    }
    cell = {heap, cell.copy(heap, cell.size())};
    heap += cell.size();
  }
}

}  // namespace tieout
