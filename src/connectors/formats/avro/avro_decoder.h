#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "connectors/formats/avro/avro_schema.h"

namespace tieout {

/// Reads values in Avro's binary encoding, one after another. It throws `ArrowFailure` for bytes that hold none.
class AvroDecoder {
 public:
  explicit AvroDecoder(std::string_view bytes = {}) : rest_(bytes) {}

  std::string_view rest() const { return rest_; }

  std::string_view Take(uint64_t size);
  int64_t Long();
  std::string_view Bytes() { return Take(static_cast<uint64_t>(Long())); }
  /// Returns how many items the next part of an array or a map has. It is 0 at the end.
  uint64_t ItemCount();

  /// Returns the next value as a cell of the node's type, or nothing for NULL. The cell may lie in `scratch`.
  std::optional<std::string_view> Cell(const AvroNode& node, std::string& scratch);
  void Skip(const AvroNode& node);

 private:
  size_t Index(size_t choices);
  std::string_view Integer(const AvroNode& node, std::string& scratch);
  void AppendChildren(const AvroNode& node, std::string& parent);
  void AppendBranch(const AvroNode& node, std::string& parent);

  std::string_view rest_;
  /// NULLs take no bytes, so only this stops a damaged count of them.
  uint64_t weightless_items_left_ = uint64_t{1} << 26;
};

}  // namespace tieout
