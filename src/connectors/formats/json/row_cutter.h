#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string_view>
#include <vector>

#include "base/file.h"
#include "connectors/formats/json/json_fault.h"

namespace tieout {

/// Rows are limited in size because each is held whole in memory, and simdjson needs several times that.
inline constexpr size_t kMostJsonRowBytes = 64'000'000;

struct ByteRange {
  uint64_t begin = 0;
  uint64_t end = 0;
};

/// Holds a run of whole rows, exactly as they appear in the file.
struct JsonBlock {
  uint64_t offset = 0;
  Buffer bytes;
  std::vector<std::string_view> rows;
  /// Holds the error in the text after the rows, if there is one.
  std::optional<JsonFault> fault;

  bool IsUtf8() const;
  uint64_t OffsetOf(const char* at) const { return offset + static_cast<uint64_t>(at - bytes.data()); }
};

/// Cuts an array of objects, or objects that follow one another, into blocks. It checks what lies between the rows.
class RowCutter {
 public:
  /// `follows_rows` says that the range comes after some objects that are in no array.
  RowCutter(const File& file, ByteRange range, size_t block_bytes, bool follows_rows)
      : file_(&file),
        rest_(range),
        block_bytes_(block_bytes),
        state_(follows_rows ? State::kSequence : State::kStart) {}

  /// Returns the next block, which may have no rows. Returns nullopt at the end, or after a block with a fault.
  std::optional<JsonBlock> Next();

 private:
  enum class State : uint8_t { kStart, kSequence, kFirstItem, kAfterItem, kAfterComma, kAfterArray };

  /// Returns how many bytes it used.
  size_t Cut(JsonBlock& block);
  /// Consumes a byte between rows. Returns false if it is the first byte of a row instead.
  bool TakePunctuation(const char* at);

  const File* file_;
  ByteRange rest_;
  size_t block_bytes_;
  State state_;
};

/// Cuts out the lines of `file` that begin in `part` of `range`, as rows. It does not check that they are rows. Returns
/// nothing if the last of them is very long.
std::optional<JsonBlock> CutLines(const File& file, ByteRange range, ByteRange part);

/// Records where the rows of a block are in the file.
struct JsonSplit {
  ByteRange bytes;
  uint32_t rows = 0;
  /// Whether each row is on a line of its own, in which case the rows can be found without parsing them.
  bool has_row_a_line = false;

  /// Returns the split for a block, which must have rows.
  static JsonSplit Of(const JsonBlock& block, bool is_cut_by_line);
  /// Reads the block from the file again. May throw a `JsonFault`.
  JsonBlock ReadAgain(const File& file) const;
};

}  // namespace tieout
