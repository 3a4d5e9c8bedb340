#pragma once

#include <bit>
#include <cstddef>
#include <cstdint>
#include <string_view>
#include <vector>

#include "base/buffer.h"
#include "connectors/formats/csv/csv_syntax.h"

namespace tieout {

/// Describes CSV bytes to scan. They must start at the beginning of a record.
struct ScanInput {
  /// The 64 bytes that follow these must be readable too, because the scanner may load them.
  std::string_view bytes;
  /// Only records that begin before this offset are wanted. The last may run on past it.
  size_t limit = 0;
  bool ends_file = false;
  CsvSyntax syntax = {};
};

/// Says where the records and fields of a `ScanInput` lie.
struct RecordIndex {
  struct Record {
    uint32_t begin;
    /// The record ends before its line break.
    uint32_t end;
    uint32_t separators;
  };
  enum class Outcome : uint8_t {
    kComplete,
    /// The bytes ended inside a wanted record.
    kNeedsMoreBytes,
    /// A quoted field of the record at `next` runs to the end of the file, or over a line break to a stray quote.
    kUnclosedQuote,
  };

  std::vector<Record> records;
  /// Has one bit for each byte, which is set at the separators that end a field. A spare word follows the last.
  std::vector<uint64_t> separator_bits;
  /// This is the offset of the record that follows the last of `records`.
  size_t next = 0;
  Outcome outcome = Outcome::kComplete;
  /// Whether every field that begins with a quote is just its text between two quotes.
  bool simple_quotes = true;

  /// Ends the record at `next` with the line break at `at`. Returns false if the bytes end too soon to tell CR from
  /// CRLF.
  bool EndRecord(const ScanInput& input, size_t at, uint32_t separators) {
    const bool is_return = at < input.bytes.size() && input.bytes[at] == '\r';
    if (is_return && at + 1 == input.bytes.size() && !input.ends_file) return false;
    records.push_back({static_cast<uint32_t>(next), static_cast<uint32_t>(at), separators});
    next = at + (is_return && at + 1 < input.bytes.size() && input.bytes[at + 1] == '\n' ? 2 : 1);
    return true;
  }

  /// Sets the outcome when the bytes run out before the limit is reached.
  void EndBytes(const ScanInput& input, bool in_quotes, uint32_t separators) {
    if (!input.ends_file) {
      outcome = Outcome::kNeedsMoreBytes;
    } else if (in_quotes) {
      outcome = Outcome::kUnclosedQuote;
    } else if (next < input.bytes.size()) {
      EndRecord(input, input.bytes.size(), separators);
    }
  }
};

/// Walks the fields of one record.
class FieldCursor {
 public:
  FieldCursor(const RecordIndex& index, const RecordIndex::Record& record, const char* bytes)
      : bytes_(bytes),
        bits_(reinterpret_cast<const char*>(index.separator_bits.data())),
        begin_(record.begin),
        end_(record.end),
        separators_left_(record.separators) {}

  /// Returns the next field, with its quotes if it has any.
  std::string_view Next() {
    size_t end = end_;
    if (separators_left_ > 0) {
      --separators_left_;
      // The bits are loaded from the field's own start, so this loop, which is hard to predict, runs only for long
      // fields.
      for (end = begin_; BitsFrom(end) == 0;) end += 56;
      end += static_cast<size_t>(std::countr_zero(BitsFrom(end)));
    }
    const std::string_view field(bytes_ + begin_, end - begin_);
    begin_ = end + 1;
    return field;
  }

 private:
  /// Returns the separator bits from byte `at` on. At least the low 57 are valid.
  uint64_t BitsFrom(size_t at) const { return Load<uint64_t>(bits_ + at / 8) >> (at % 8); }

  const char* bytes_;
  const char* bits_;
  size_t begin_;
  size_t end_;
  uint32_t separators_left_;
};

}  // namespace tieout
