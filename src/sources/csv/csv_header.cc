#include "sources/csv/csv_header.h"

#include <algorithm>

#include "base/error.h"

namespace tieout {
namespace {

constexpr size_t kSampleBytes = 64 << 10;

/// Past a byte-order mark and blank lines.
uint64_t FindHeader(const CsvFile& file) {
  constexpr std::string_view kByteOrderMark = "\xEF\xBB\xBF";
  const Buffer head = file.file().Read(0, kSampleBytes);
  const size_t begin = head.view().find_first_not_of("\r\n", head.view().starts_with(kByteOrderMark) ? 3 : 0);
  if (begin == std::string_view::npos) {
    Fail("{} is empty but for line breaks: a table needs at least a header; check what wrote it", file.file().name());
  }
  return begin;
}

/// The share of the first rows that have as many fields as the header, and 0 if the header has only one.
double Fit(const Buffer& sample, bool ends_file, char separator) {
  const RecordIndex index = RecordScanner("").Scan(
      {.bytes = sample.view(), .limit = sample.size(), .ends_file = ends_file, .separator = separator});
  // A header longer than the sample.
  if (index.records.empty()) return static_cast<double>(std::ranges::count(sample.view(), separator)) / kSampleBytes;
  const uint32_t separators = index.records[0].separators;
  if (separators == 0) return 0;
  const auto filled =
      std::ranges::count_if(index.records, [](const auto& record) { return record.end > record.begin; });
  const auto fitting = std::ranges::count(index.records, separators, &RecordIndex::Record::separators);
  return static_cast<double>(fitting) / static_cast<double>(filled);
}

char DetectSeparator(const CsvFile& file, uint64_t header, char usual) {
  const Buffer sample = file.file().Read(header, kSampleBytes);
  const bool ends_file = header + sample.size() >= file.file().size();
  char best = usual;
  double best_fit = Fit(sample, ends_file, usual);
  for (const char candidate : {',', '\t', ';', '|'}) {
    const double fit = best_fit < 1 ? Fit(sample, ends_file, candidate) : 0;
    if (fit > best_fit) {
      best = candidate;
      best_fit = fit;
    }
  }
  return best;
}

}  // namespace

std::string DescribeSeparator(char separator) { return separator == '\t' ? "tabs" : fmt::format("'{}'", separator); }

CsvHeader ReadCsvHeader(CsvFile& file, const ReadOptions& options, char usual_separator) {
  CsvHeader header;
  header.offset = FindHeader(file);
  file.set_separator(options.delimiter ? *options.delimiter : DetectSeparator(file, header.offset, usual_separator));
  if (!options.delimiter && file.separator() != usual_separator) {
    header.notes.push_back(
        {"separator_detected", fmt::format("{}: fields are separated by {} (--delimiter)", file.file().name(),
                                           DescribeSeparator(file.separator()))});
  }

  const CsvBlock block = file.ReadRecords(header.offset, header.offset + 1);
  header.first_row = header.offset + block.index.next;
  const RecordIndex::Record& record = block.index.records.at(0);
  FieldCursor fields(block.index, record, block.bytes);
  std::string scratch;
  for (uint32_t i = 0; i <= record.separators; ++i) {
    const std::string_view field = fields.Next();
    header.names.emplace_back(field.starts_with('"') ? Unquote(field, scratch) : field);
  }
  return header;
}

}  // namespace tieout
