#include "connectors/formats/csv/csv_header.h"

#include <algorithm>

#include "base/error.h"
#include "base/text.h"
#include "connectors/formats/text/header_rules.h"
#include "source/source.h"
#include "source/table_limits.h"

namespace tieout {
namespace {

/// Clears the mark of each column that has a value in any row. It reads until no mark is left or the file ends.
void UnmarkFilledColumns(const CsvFile& file, uint64_t offset, std::vector<bool>& marks, Context& context) {
  while (offset < file.end() && std::ranges::count(marks, true) > 0) {
    context.CheckInterrupt();
    const CsvBlock block = file.ReadRecords(offset, std::min(offset + (256 << 10), file.end()));
    for (const RecordIndex::Record& record : block.index.records) {
      FieldCursor fields(block.index, record, block.bytes);
      for (size_t place = 0; place < std::min<size_t>(marks.size(), record.separators + 1); ++place) {
        const std::string_view field = fields.Next();
        if (!field.empty() && field != "\"\"") marks[place] = false;
      }
    }
    offset += block.index.next;
  }
}

}  // namespace

CsvHeader CsvHeader::Read(const CsvFile& file, uint64_t offset, const ReadOptions& options, Context& context) {
  const std::string& name = file.file().name();
  if (offset >= file.end())
    Fail("{} has no header left after {} {}; lower it", name, "skip-last-rows"_option, options.skip_last_rows);
  const CsvBlock block = file.ReadRecords(offset, offset + 1);
  RefuseTooManyColumns(size_t{block.index.records.at(0).separators} + 1, name);
  const RowText first = FieldsOf(block.index, block.index.records.at(0), block.bytes, file.syntax());
  CsvHeader header;
  header.width = first.size();
  header.first_row = offset + (options.no_header ? 0 : block.index.next);

  std::vector<bool> is_empty_column(first.size());
  for (size_t place = 0; place < first.size(); ++place)
    is_empty_column[place] = first[place].empty() && first.size() > 1 && !options.no_trim && !options.no_header;
  UnmarkFilledColumns(file, header.first_row, is_empty_column, context);
  for (size_t place = 0; place < first.size(); ++place) {
    if (is_empty_column[place]) continue;
    header.places.push_back(static_cast<int>(place));
    const std::string& text = first[place];
    header.names.push_back(options.no_header ? ColumnNameAt(place) : text);
  }
  if (header.names.empty())
    Fail("{} holds nothing but separators: a table needs at least a header; check what wrote it", name);
  if (header.names.size() < header.width) {
    header.notes.push_back(
        MakeNote("empty_columns_skipped",
                 Message::Format("{}: skipped {} with no name and no value ({})", name,
                                 Counted(header.width - header.names.size(), "column"), "no-trim"_option)));
  }
  if (!options.no_header && !CouldBeNames(first)) {
    header.notes.push_back(
        MakeNote("header_looks_like_data",
                 Message::Format("{}: the first row was taken for the header, but looks like data ({})", name,
                                 "no-header"_option)));
  }
  return header;
}

}  // namespace tieout
