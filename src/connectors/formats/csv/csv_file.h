#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <string>

#include "base/buffer.h"
#include "base/context.h"
#include "base/file.h"
#include "connectors/formats/csv/record_scanner.h"

namespace tieout {

/// Whole records in memory, with their index.
struct CsvBlock {
  Buffer buffer;
  /// The first record, within `buffer`. The index counts from here.
  const char* bytes = nullptr;
  /// Where that is in the file.
  uint64_t offset = 0;
  RecordIndex index;
};

/// Reads whole records from anywhere in a CSV file. Any thread may call it.
class CsvFile {
 public:
  /// The file is taken to end before its `last_lines` filled lines.
  CsvFile(std::shared_ptr<File> file, char separator, uint64_t last_lines, const Context& context);

  const File& file() const { return *file_; }
  /// The size without the line breaks at the very end.
  uint64_t end() const { return end_; }
  uint64_t blank_lines_at_end() const { return blank_lines_at_end_; }
  char separator() const { return separator_; }

  /// The records that begin in [begin, limit), where one is known to begin at `begin`.
  CsvBlock ReadRecords(uint64_t begin, uint64_t limit) const;
  /// The same on the guess that the first line break from `around` on is not inside quotes. Nothing where
  /// that leads nowhere; a block that is returned may still be wrong.
  std::optional<CsvBlock> GuessRecords(uint64_t around, uint64_t limit) const;
  /// The records at these offsets after `base`, by a small read each. Nothing if one is longer than `most_bytes`.
  std::optional<CsvBlock> PickRecords(uint64_t base, std::span<const uint32_t> offsets, size_t most_bytes) const;

  /// "orders.csv:17". It reads the file up to there, so it is for errors only.
  std::string PlaceOf(uint64_t offset) const;

 private:
  Buffer ReadUpToEnd(uint64_t offset, uint64_t at_most) const;
  CsvBlock Index(Buffer buffer, size_t skip, uint64_t offset, uint64_t limit) const;

  std::shared_ptr<File> file_;
  RecordScanner scanner_;
  uint64_t longest_record_;
  uint64_t end_;
  uint64_t blank_lines_at_end_ = 0;
  char separator_;
};

uint64_t CountLineBreaks(const File& file, uint64_t begin, uint64_t end);

}  // namespace tieout
