#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string_view>

#include "base/buffer.h"

namespace tieout::postgres {

/// The binary forms in which values are read. The server converts any other type to text.
enum class Wire : uint8_t {
  kBoolean,
  kInt16,
  kInt32,
  kInt64,
  kOid,
  kFloat,
  kDouble,
  kNumeric,
  kDate,
  kTimestamp,
  kInstant,
  kTime,
  kInterval,
  kUuid,
  kText,
  kPaddedText,
  kJsonb,
  kBytes,
};

/// PostgreSQL counts from 2000-01-01.
inline constexpr int64_t kEpochDays = 10'957;

/// This is thrown for bytes that do not follow PostgreSQL's binary format.
struct Garbled {};

/// Takes big-endian numbers and cells from the front of a message.
class WireReader {
 public:
  explicit WireReader(std::string_view bytes) : rest_(bytes) {}

  std::string_view rest() const { return rest_; }

  [[gnu::always_inline]] std::string_view Bytes(size_t size) {
    if (size > rest_.size()) [[unlikely]] {
      throw Garbled();
    }
    const std::string_view taken(rest_.data(), size);
    rest_.remove_prefix(size);
    return taken;
  }
  int16_t Int16() { return static_cast<int16_t>(__builtin_bswap16(Load<uint16_t>(Bytes(2).data()))); }
  int32_t Int32() { return static_cast<int32_t>(__builtin_bswap32(Load<uint32_t>(Bytes(4).data()))); }
  int64_t Int64() { return static_cast<int64_t>(__builtin_bswap64(Load<uint64_t>(Bytes(8).data()))); }
  /// Takes a length-prefixed cell. Returns nothing if the cell is NULL.
  std::optional<std::string_view> Cell() {
    const int32_t size = Int32();
    return size == -1 ? std::nullopt : std::optional(Bytes(static_cast<uint32_t>(size)));
  }

 private:
  std::string_view rest_;
};

}  // namespace tieout::postgres
