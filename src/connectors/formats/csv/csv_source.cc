#include "connectors/formats/csv/csv_source.h"

#include <fmt/ranges.h>

#include <algorithm>
#include <atomic>
#include <mutex>
#include <utility>

#include "base/error.h"
#include "base/text.h"
#include "base/unicode.h"
#include "connectors/formats/csv/csv_header.h"
#include "connectors/formats/csv/csv_reader.h"
#include "connectors/formats/csv/csv_splits.h"
#include "connectors/formats/csv/padding.h"
#include "connectors/formats/csv/rewriting.h"
#include "connectors/formats/text/encoding.h"
#include "connectors/formats/text/header_rules.h"
#include "connectors/formats/text/type_inference.h"

namespace tieout {
namespace {

/// A split of this size is still in the cache when it is scanned and hashed, straight after it was read.
constexpr uint64_t kSplitBytes = 256 << 10;
/// Reading one record separately costs about as much as reading and scanning this many bytes.
constexpr uint64_t kBytesWorthOneRead = 2 << 10;

/// Reads a CSV file as a table. A row's position is its offset from the base of its split.
class CsvSource final : public Source {
 public:
  CsvSource(std::shared_ptr<File> file, CsvDialect dialect, ReadOptions options, Context& context)
      : options_(std::move(options)),
        batch_rows_(context.tuning().batch_rows),
        split_bytes_(context.tuning().split_size != 0 ? context.tuning().split_size : kSplitBytes),
        notes_(std::move(dialect.notes)),
        conventions_(std::move(dialect.conventions)),
        file_(std::move(file), conventions_.syntax, options_.skip_last_rows, context),
        header_(CsvHeader::Read(file_, dialect.offset, options_, context)),
        splits_(file_, header_.first_row, split_bytes_),
        counts_(splits_.count()) {
    for (const std::string& name : header_.names)
      fields_.push_back({.name = name,
                         .type = Type::Of(TypeId::kText),
                         .empty_is_null = conventions_.empty_text == CsvConventions::EmptyText::kNone});
    RefuseRepeatedNames(fields_, file_.PlaceOf(dialect.offset));
    options_.delimiter = conventions_.syntax.separator;
    InferTypes(*this, AllColumns(*this), options_, context, fields_);
    const RecordIndex head =
        file_.ReadRecords(header_.first_row, std::min(header_.first_row + kSplitBytes, file_.end())).index;
    row_bytes_ = head.next / std::max<size_t>(head.records.size(), 1) + 1;
  }

  const std::string& name() const override { return file_.file().name(); }
  const std::vector<Field>& fields() const override { return fields_; }
  size_t split_count() const override { return splits_.count(); }
  uint64_t EstimateRows() const override { return file_.end() / row_bytes_; }

  std::string RawDialect() const override {
    return fmt::format("csv {} / {}", fmt::join(header_.places, " "), conventions_.Signature());
  }

  std::unique_ptr<BatchReader> Read(const ReadRequest& request) override {
    const uint64_t base = splits_.BaseOf(request.split);
    std::optional<CsvBlock> picked;
    if (request.positions && request.positions->size() * (kBytesWorthOneRead + 2 * row_bytes_) < split_bytes_) {
      picked = file_.PickRecords(base, *request.positions, 2 * row_bytes_ + 128);
    }
    CsvBlock block = picked ? std::move(*picked) : splits_.Read(request.split);
    std::vector<RecordIndex::Record>& records = block.index.records;
    const auto position_of = [&](const RecordIndex::Record& record) {
      return static_cast<uint32_t>(block.offset - base + record.begin);
    };

    RowList positions;
    if (request.positions) {
      positions.assign(request.positions->begin(), request.positions->end());
      if (!picked)
        std::erase_if(records,
                      [&](const auto& record) { return !std::ranges::binary_search(positions, position_of(record)); });
      if (records.size() != positions.size() ||
          !std::ranges::all_of(records, [&](const auto& record) { return HasHeaderWidth(record); })) {
        FailChanged(name());
      }
    } else {
      counts_[request.split].skipped_lines =
          std::erase_if(records, [&](const auto& record) { return !IsRow(block, record); });
      positions.resize(records.size());
      std::ranges::transform(records, positions.begin(), position_of);
    }
    const bool is_ascii_or_named =
        !options_.encoding.empty() || records.empty() || IsAscii({block.bytes, records.back().end});
    // Some text in a code page is valid UTF-8 by chance, so the file decides this and not the rows at hand.
    const bool transcodes = !is_ascii_or_named && LateEncoding() != kUtf8;
    if (transcodes) was_transcoded_ = true;
    if (!is_ascii_or_named && !transcodes && !request.positions)
      counts_[request.split].rows_outside_utf8 = CountRowsOutsideUtf8(block);
    std::vector<int> places = request.columns;
    for (int& place : places) place = place == kRawRecord ? kRawRecord : header_.places[static_cast<size_t>(place)];
    auto reader =
        std::make_unique<CsvReader>(std::move(block), std::move(positions), places, conventions_, batch_rows_);
    if (!transcodes) return reader;
    return EditBatches(std::move(reader), [this](SourceBatch& batch) {
      for (Column& column : batch.columns) column = Transcode(column);
    });
  }

  std::vector<Note> Finish() override {
    file_.file().CheckUnchanged();
    std::vector<Note> notes = notes_;
    std::ranges::copy(header_.notes, std::back_inserter(notes));
    uint64_t skipped = file_.blank_lines_at_end();
    uint64_t outside_utf8 = 0;
    for (const SplitCounts& counts : counts_) {
      skipped += counts.skipped_lines;
      outside_utf8 += counts.rows_outside_utf8;
    }
    if (options_.skip_last_rows > 0) notes.push_back(LastRowsNote(name(), options_.skip_last_rows));
    if (was_transcoded_) {
      notes.push_back(EncodingNote(name(), LateEncoding()));
    } else if (outside_utf8 > 0) {
      notes.push_back(
          MakeNote("encoding_mixed", Message::Format("{}: in {}, bytes that are not UTF-8 were kept as they are ({})",
                                                     name(), Counted(outside_utf8, "row"), "encoding"_option)));
    }
    if (skipped > 0) {
      notes.push_back({"blank_lines_skipped",
                       fmt::format("{}: skipped {} with no field filled in", name(), Counted(skipped, "line"))});
    }
    return notes;
  }

 private:
  struct SplitCounts {
    std::atomic<uint64_t> skipped_lines = 0;
    std::atomic<uint64_t> rows_outside_utf8 = 0;
  };

  bool HasHeaderWidth(const RecordIndex::Record& record) const { return record.separators + 1 == header_.width; }

  /// Returns the encoding of a file that looked like UTF-8 at first. Detection saw only the first megabyte, and a code
  /// page's first accent may come long after that.
  const std::string& LateEncoding() {
    std::call_once(late_encoding_once_, [this] { late_encoding_ = DetectLateEncoding(file_.file()); });
    return late_encoding_;
  }

  Column Transcode(const Column& cells) {
    ColumnBuilder converted(0);
    for (size_t row = 0; row < cells.rows; ++row) {
      const std::optional<std::string> text = ToUtf8(cells.Cell(row), LateEncoding());
      if (!text) Fail("{} is not {}; name its encoding with {}", name(), LateEncoding(), "encoding"_option);
      cells.IsNull(row) ? converted.AppendNull() : converted.Append(*text);
    }
    return converted.Finish();
  }

  static uint64_t CountRowsOutsideUtf8(const CsvBlock& block) {
    const std::vector<RecordIndex::Record>& records = block.index.records;
    if (IsUtf8({block.bytes, records.back().end})) return 0;
    return static_cast<uint64_t>(std::ranges::count_if(
        records, [&](const auto& record) { return !IsUtf8({block.bytes + record.begin, record.end - record.begin}); }));
  }

  Message AdviceFor(const CsvBlock& block, const RecordIndex::Record& record) const {
    const Message if_last = block.offset + record.end == file_.end() && record.separators < header_.width
                                ? Message::Format("if it is a footer, pass {} 1; else ", "skip-last-rows"_option)
                                : file_.AdviceOnEscapes({block.bytes + record.begin, record.end - record.begin});
    if (record.separators < header_.width)
      return if_last +
             "add the missing ones, put a field that holds a line break in quotes, or check that the file is whole";
    return Message::Format(
        "{}put any field that holds {} in quotes, name another separator with {}, or pass over a title with {}",
        if_last, DescribeSeparator(conventions_.syntax.separator), "delimiter"_option, "skip-rows"_option);
  }

  /// Returns false for a line that holds nothing, unless that is the one column's NULL.
  bool IsRow(const CsvBlock& block, const RecordIndex::Record& record) const {
    const uint32_t size = record.end - record.begin;
    return HasHeaderWidth(record) ? size > record.separators || header_.width == 1 || !options_.dialect.empty()
                                  : IsRaggedRow(block, record);
  }

  /// Returns false for a blank line, and throws for any other record with too few or too many fields.
  bool IsRaggedRow(const CsvBlock& block, const RecordIndex::Record& record) const {
    const uint32_t size = record.end - record.begin;
    if (size == record.separators || Trim({block.bytes + record.begin, size}).empty()) return false;
    Fail("{}: this row has {} but the header has {}; {}", file_.PlaceOf(block.offset + record.begin),
         Counted(record.separators + 1, "field"), header_.width, AdviceFor(block, record));
  }

  ReadOptions options_;
  size_t batch_rows_;
  uint64_t split_bytes_;
  std::vector<Note> notes_;
  CsvConventions conventions_;
  CsvFile file_;
  CsvHeader header_;
  CsvSplits splits_;
  /// The counts are kept for each split, so that reading one twice does not count it twice.
  std::vector<SplitCounts> counts_;
  std::vector<Field> fields_;
  uint64_t row_bytes_ = 1;
  std::once_flag late_encoding_once_;
  std::string late_encoding_;
  std::atomic<bool> was_transcoded_ = false;
};

}  // namespace

std::unique_ptr<Source> OpenCsv(std::shared_ptr<File> file, const ReadOptions& options, char usual_separator,
                                Context& context) {
  CsvConventions conventions = CsvConventions::Of(options, usual_separator);
  if (conventions.is_report) {
    file = TableInReport(*file, conventions, context);
  } else if (!options.long_delimiter.empty()) {
    file = WithShortSeparator(*file, options.long_delimiter, conventions, context);
  }
  const bool is_separator_known = options.delimiter || !options.long_delimiter.empty() || !options.dialect.empty();
  CsvDialect dialect = CsvDialect::Detect(*file, options, std::move(conventions), is_separator_known);
  const bool is_plain = options.dialect.empty() && options.quote.empty() && options.escape.empty();
  if (is_plain && !options.no_trim && IsPadded(*file, dialect)) {
    file = WithoutPadding(*file, dialect, context);
    dialect.notes.push_back(
        MakeNote("spaces_trimmed",
                 Message::Format("{}: dropped the space after each separator ({})", file->name(), "no-trim"_option)));
  }
  return std::make_unique<CsvSource>(std::move(file), std::move(dialect), options, context);
}

}  // namespace tieout
