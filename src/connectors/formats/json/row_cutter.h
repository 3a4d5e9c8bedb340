#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string_view>
#include <vector>

#include "base/file.h"
#include "connectors/formats/json/json_fault.h"

namespace tieout {

/// A row is held whole, and simdjson takes several times its size.
inline constexpr size_t kMostJsonRowBytes = 64'000'000;

struct ByteRange {
  uint64_t begin = 0;
  uint64_t end = 0;
};

/// Whole rows, as they stand in the file.
struct JsonBlock {
  uint64_t offset = 0;
  Buffer bytes;
  std::vector<std::string_view> rows;
  /// What was wrong with the text after them.
  std::optional<JsonFault> fault;

  uint64_t OffsetOf(const char* at) const { return offset + static_cast<uint64_t>(at - bytes.data()); }
};

/// Cuts an array of objects, or objects that follow one another, into blocks. It checks what lies between the rows.
class RowCutter {
 public:
  RowCutter(const File& file, ByteRange range, size_t block_bytes)
      : file_(&file), rest_(range), block_bytes_(block_bytes) {}

  /// A block may have no rows. None follows one with a fault.
  std::optional<JsonBlock> Next();

 private:
  enum class State : uint8_t { kStart, kSequence, kFirstItem, kAfterItem, kAfterComma, kAfterArray };

  /// Returns how many bytes it used.
  size_t Cut(JsonBlock& block);
  /// False for the first byte of a row.
  bool TakePunctuation(const char* at);

  const File* file_;
  ByteRange rest_;
  size_t block_bytes_;
  State state_ = State::kStart;
};

/// Where the rows of a block lie.
struct JsonSplit {
  ByteRange bytes;
  uint32_t rows = 0;
  /// Then they can be found without looking into them.
  bool has_row_a_line = false;

  /// For a block that has rows.
  static JsonSplit Of(const JsonBlock& block);
  /// May throw a `JsonFault`.
  JsonBlock ReadAgain(const File& file) const;
};

}  // namespace tieout
