// An input is a byte of options, a byte for the size of splits, and the file.

#include "connectors/formats/csv/csv_source.h"
#include "connectors/formats/csv/record_scanner.h"
#include "connectors/formats/text/encoding.h"
#include "support/input.h"
#include "support/memory_file.h"
#include "support/reading.h"

namespace tieout::fuzz {
namespace {

/// Returns the fields as the reader would take them, followed by where and why the scan ended.
Rows Scan(const std::string& kernel, const ScanInput& input) {
  const RecordIndex index = RecordScanner(kernel).Scan(input);
  Rows rows;
  std::string scratch;
  for (const RecordIndex::Record& record : index.records) {
    auto& fields = rows.emplace_back();
    FieldCursor cursor(index, record, input.bytes.data());
    while (fields.size() <= record.separators) {
      std::string_view field = cursor.Next();
      const bool is_simple = index.simple_quotes && !input.syntax.escape && input.syntax.IsQuoted(field);
      field = is_simple ? field.substr(1, field.size() - 2) : input.syntax.Decode(field, scratch);
      fields.emplace_back(field);
    }
  }
  rows.push_back({std::to_string(index.next), std::to_string(static_cast<int>(index.outcome))});
  return rows;
}

void CompareKernels(const ScanInput& input) {
  static const std::vector<std::string> kKernels = RecordScanner::Kernels();
  const Rows expected = Scan("scalar", input);
  for (const std::string& kernel : kKernels)
    Require(kernel == "scalar" || Scan(kernel, input) == expected, "every kernel agrees with the scalar one");
}

ReadOptions OptionsOf(uint8_t bits) {
  ReadOptions options;
  options.no_header = (bits & 1) != 0;
  options.quoted_empty_is_text = (bits & 2) != 0;
  options.no_trim = (bits & 4) != 0;
  options.skip_last_rows = (bits & 8) != 0 ? 1 : 0;
  if ((bits & 16) != 0) options.skip_rows = 1;
  if ((bits & 32) != 0) options.delimiter = ';';
  if ((bits & 64) != 0) options.null_tokens = {"NA"};
  return options;
}

}  // namespace

void Csv(std::string_view input) {
  const uint8_t bits = TakeByte(input);
  const size_t split_size = 1 + TakeByte(input) + input.size() / 8;
  if (input.empty()) return;
  const Buffer padded = Buffer::CopyOf(input);
  const bool ends_file = (bits & 128) == 0;
  CompareKernels({.bytes = padded.view(), .limit = ends_file ? input.size() : split_size, .ends_file = ends_file});
  const CsvSyntax escaped{.escape = '\\', .escaping = static_cast<CsvSyntax::Escaping>(bits % 3)};
  CompareKernels({.bytes = padded.view(), .limit = input.size(), .ends_file = ends_file, .syntax = escaped});
  ReadInAnySplits(split_size, [&](Context& context) {
    std::vector<Note> notes;
    return OpenCsv(InUtf8(std::make_shared<MemoryFile>(input), {}, notes, context), OptionsOf(bits), ',', context);
  });
}

}  // namespace tieout::fuzz
