#pragma once

#include <atomic>
#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <string>

#include "base/buffer.h"
#include "base/context.h"
#include "base/file.h"
#include "base/message.h"
#include "connectors/formats/csv/record_scanner.h"

namespace tieout {

/// Holds whole records in memory, with their index.
struct CsvBlock {
  Buffer buffer;
  /// Points to the first record within `buffer`. The offsets in the index count from here.
  const char* bytes = nullptr;
  /// This is the offset of the first record in the file.
  uint64_t offset = 0;
  RecordIndex index;
};

/// Reads whole records from anywhere in a CSV file. Any thread may call it.
class CsvFile {
 public:
  /// The last `last_lines` lines that are not blank are treated as if they were not in the file.
  CsvFile(std::shared_ptr<File> file, const CsvSyntax& syntax, uint64_t last_lines, const Context& context);

  const File& file() const { return *file_; }
  /// Returns the offset at which the content ends, which is before any skipped last lines and final line breaks.
  uint64_t end() const { return end_; }
  uint64_t blank_lines_at_end() const { return blank_lines_at_end_; }
  const CsvSyntax& syntax() const { return syntax_; }

  /// Reads the records that begin in [begin, limit). A record must be known to begin at `begin`.
  CsvBlock ReadRecords(uint64_t begin, uint64_t limit) const;
  /// Reads the records from the first line break at or after `around`, guessing that this break is not inside quotes.
  /// Returns nullopt if the guess gives no complete records. A block that is returned may still be wrong.
  std::optional<CsvBlock> GuessRecords(uint64_t around, uint64_t limit) const;
  /// Reads the records at these offsets after `base`, with one small read each. Returns nullopt if one is longer than
  /// `most_bytes`.
  std::optional<CsvBlock> PickRecords(uint64_t base, std::span<const uint32_t> offsets, size_t most_bytes) const;

  /// Returns the file and line of an offset, such as "orders.csv:17". It reads the file up to there, so use it only for
  /// errors.
  std::string PlaceOf(uint64_t offset) const;
  /// Returns the start of an error's advice, if the text at fault looks as if it has escapes. Otherwise it is empty.
  Message AdviceOnEscapes(std::string_view text) const;

 private:
  Buffer ReadUpToEnd(uint64_t offset, uint64_t at_most) const;
  CsvBlock Index(Buffer buffer, size_t skip, uint64_t offset, uint64_t limit) const;

  std::shared_ptr<File> file_;
  RecordScanner scanner_;
  uint64_t longest_record_;
  uint64_t end_;
  uint64_t blank_lines_at_end_ = 0;
  CsvSyntax syntax_;
  /// The length of the last record that any thread has read. It only sizes the next read.
  mutable std::atomic<uint64_t> last_record_bytes_ = 0;
};

uint64_t CountLineBreaks(const File& file, uint64_t begin, uint64_t end);

}  // namespace tieout
