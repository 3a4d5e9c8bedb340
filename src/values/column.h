#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "base/buffer.h"

namespace tieout {

using RowList = std::vector<uint32_t>;

struct Dictionary;

/// The cells of one column in a batch. Copies share their memory. A `Type` says what the bytes mean.
///
/// A cell of varying length is a view into one of the `heaps`, which are the pages and file blocks where
/// it was found: reading text copies none of it. A NULL's slot holds zeros, or an empty view.
struct Column {
  size_t rows = 0;
  /// As in `Type`: 0 where `values` holds views.
  uint32_t width = 0;
  Buffer values;
  /// A byte a row, 0 for NULL. Absent when no cell is NULL.
  Buffer valid;
  std::vector<Buffer> heaps;
  /// Optional, beside `values`: the same cells as 32-bit places in a dictionary, so that each is hashed once.
  std::shared_ptr<Dictionary> dictionary;
  Buffer codes;

  Column() = default;
  /// With slots yet to be filled.
  Column(size_t row_count, uint32_t cell_width);
  static Column Nulls(size_t rows, uint32_t width);

  size_t slot_size() const { return width == 0 ? sizeof(std::string_view) : width; }
  std::string_view* views() const { return values.as<std::string_view>(); }
  bool IsNull(size_t row) const { return valid && valid.data()[row] == 0; }
  std::string_view Cell(size_t row) const {
    return width == 0 ? views()[row] : std::string_view(values.data() + row * width, width);
  }
  std::optional<std::string_view> CellOrNull(size_t row) const {
    return IsNull(row) ? std::nullopt : std::optional(Cell(row));
  }

  /// Only for a column that is being filled, and that no copy shares.
  void SetNull(size_t row);
  Column Take(std::span<const uint32_t> picked) const;
  /// Copies the text to a heap of its own, letting go of the larger ones that it lay in.
  void Compact();
};

/// Belongs to one reader, and so to one thread.
struct Dictionary {
  Column entries;
  /// Filled by the first hasher that needs them.
  Buffer hashes;
  uint64_t hash_seed = 0;
};

/// Builds a column a cell at a time, copying each.
class ColumnBuilder {
 public:
  explicit ColumnBuilder(uint32_t width) : width_(width) {}

  /// Nothing is NULL.
  void Append(std::optional<std::string_view> cell);
  void AppendNull();
  Column Finish() const;

 private:
  uint32_t width_;
  std::string bytes_;
  std::vector<size_t> ends_;
  std::vector<uint32_t> nulls_;
};

struct Batch {
  size_t rows = 0;
  std::vector<Column> columns;

  Batch Take(std::span<const uint32_t> picked) const;
};

/// Calls `visit` with the width as a compile-time constant if it is a usual one, so that loops over cells
/// compile to plain loads.
template <typename Visitor>
void WithWidth(size_t width, const Visitor& visit) {
  switch (width) {
    case 1: return visit(std::integral_constant<size_t, 1>());
    case 4: return visit(std::integral_constant<size_t, 4>());
    case 8: return visit(std::integral_constant<size_t, 8>());
    case 16: return visit(std::integral_constant<size_t, 16>());
    default: return visit(width);
  }
}

/// Copies slot `picked[i]` of `from` to slot `i` of `to`.
void GatherSlots(const char* from, size_t slot_size, std::span<const uint32_t> picked, char* to);

}  // namespace tieout
