#include "connectors/formats/arrow/column_from_arrow.h"

#include <arrow/array/data.h>
#include <arrow/buffer.h>
#include <arrow/type.h>
#include <arrow/type_traits.h>
#include <arrow/util/binary_view_util.h>

#include <algorithm>
#include <cstring>
#include <optional>
#include <string>

#include "connectors/formats/arrow/from_arrow.h"
#include "connectors/storage/arrow_status.h"

namespace tieout {
namespace {

using ArrowId = arrow::Type;

/// Converts rows of an Arrow array to a `Column`. The slot of a NULL may hold anything, so it is never used unchecked
/// as an offset or index.
class Converter {
 public:
  Converter(const arrow::ArrayData& array, const ArrowRows& rows, const Type& type)
      : array_(&array),
        first_(rows.first),
        rows_(rows.count),
        picked_(rows.picked),
        is_lasting_(rows.is_lasting),
        type_(&type) {}

  Column Convert() const {
    if (type_->id == TypeId::kNull || rows_ == 0) return Column::Nulls(rows_, type_->width);
    std::optional<Column> column = Typed();
    if (!column) return CellByCell();
    if (array_->MayHaveNulls()) {
      for (size_t row = 0; row < rows_; ++row) {
        if (IsNull(At(row))) column->SetNull(row);
      }
    }
    return std::move(*column);
  }

 private:
  std::optional<Column> Typed() const {
    const arrow::DataType& storage = StorageOf(*array_);
    switch (storage.id()) {
      case ArrowId::BOOL: return Fill<uint8_t>([&](size_t row) { return BitAt(1, row); });
      case ArrowId::INT8:
        if (type_->id != TypeId::kBoolean) return Widen<int8_t, int32_t>();
        return Fill<uint8_t>([flags = Values<int8_t>()](size_t row) { return flags[row] != 0; });
      case ArrowId::INT16: return Widen<int16_t, int32_t>();
      case ArrowId::UINT8: return Widen<uint8_t, uint32_t>();
      case ArrowId::UINT16: return Widen<uint16_t, uint32_t>();
      case ArrowId::TIME32:
      case ArrowId::DECIMAL32: return Widen<int32_t, int64_t>();
      case ArrowId::STRING:
      case ArrowId::BINARY: return Strings<int32_t>();
      case ArrowId::LARGE_STRING:
      case ArrowId::LARGE_BINARY: return Strings<int64_t>();
      case ArrowId::STRING_VIEW:
      case ArrowId::BINARY_VIEW: return Views();
      case ArrowId::DICTIONARY: return LookedUp(storage.byte_width());
      default: break;
    }
    if (storage.id() == ArrowId::DECIMAL128 && type_->width == sizeof(int64_t)) return NarrowDecimals();
    const bool is_plain = arrow::is_primitive(storage.id()) || arrow::is_fixed_size_binary(storage.id());
    if (!is_plain || type_->width == 0 || storage.byte_width() != static_cast<int>(type_->width)) return std::nullopt;
    Column column(rows_, type_->width);
    const char* const values = array_->GetValues<char>(1, (array_->offset + first_) * type_->width);
    if (picked_.empty()) {
      std::memcpy(column.values.data(), values, column.values.size());
    } else {
      GatherSlots(values, type_->width, picked_, column.values.data());
    }
    return column;
  }

  /// Returns the offset from `first_` of a row of the column. The methods below take such offsets.
  size_t At(size_t row) const { return picked_.empty() ? row : picked_[row]; }

  template <typename T>
  const T* Values() const {
    return array_->GetValues<T>(1) + first_;
  }
  bool BitAt(int buffer, size_t row) const {
    return arrow::bit_util::GetBit(array_->GetValues<uint8_t>(buffer, 0),
                                   static_cast<uint64_t>(array_->offset + first_) + row);
  }
  bool IsNull(size_t row) const { return array_->MayHaveNulls() && !BitAt(0, row); }

  template <typename Slot, typename Cell>
  Column Fill(const Cell& cell) const {
    Column column(rows_, type_->width);
    Slot* const slots = column.values.as<Slot>();
    const size_t rows = rows_;
    if (picked_.empty()) {
      for (size_t row = 0; row < rows; ++row) slots[row] = static_cast<Slot>(cell(row));
    } else {
      for (size_t row = 0; row < rows; ++row) slots[row] = static_cast<Slot>(cell(picked_[row]));
    }
    return column;
  }

  template <typename Narrow, typename Wide>
  Column Widen() const {
    return Fill<Wide>([values = Values<Narrow>()](size_t row) { return values[row]; });
  }

  Column NarrowDecimals() const {
    const char* const values = array_->GetValues<char>(1, (array_->offset + first_) * 16);
    return Fill<int64_t>([&](size_t row) {
      const auto wide = Load<Int128>(values + row * sizeof(Int128));
      if (wide != static_cast<int64_t>(wide) && !IsNull(row))
        throw ArrowFailure("a decimal has more digits than its type");
      return wide;
    });
  }

  /// Returns whether cells can be viewed in place. Kernels read past the end of a cell, so the buffer needs padding
  /// after `end`.
  bool CanView(size_t buffer, int64_t end) const {
    return is_lasting_ && array_->buffers[buffer] && end + int64_t{Buffer::kPadding} <= array_->buffers[buffer]->size();
  }

  template <typename Offset>
  Column Strings() const {
    const auto* const offsets = Values<Offset>();
    const Offset end = offsets[At(rows_ - 1) + 1];
    const char* text = array_->GetValues<char>(2, offsets[0]);
    Buffer heap;
    if (!CanView(2, end) && picked_.empty()) {
      heap = Buffer::CopyOf({text, static_cast<size_t>(end - offsets[0])});
      text = heap.data();
    }
    Column column = Fill<std::string_view>([offsets, text](size_t row) {
      return std::string_view(text + (offsets[row] - offsets[0]), static_cast<size_t>(offsets[row + 1] - offsets[row]));
    });
    if (heap) column.heaps = {heap};
    if (!heap && !CanView(2, end)) column.Compact();
    return column;
  }

  Column Views() const {
    using View = arrow::BinaryViewType::c_type;
    bool can_view =
        CanView(1, (array_->offset + first_ + static_cast<int64_t>(At(rows_ - 1)) + 1) * int64_t{sizeof(View)});
    const std::shared_ptr<arrow::Buffer>* const heaps = array_->buffers.data() + 2;
    Column column = Fill<std::string_view>([&, views = Values<View>(), has_nulls = array_->MayHaveNulls()](size_t row) {
      if (has_nulls && IsNull(row)) return std::string_view();
      const View& view = views[row];
      if (!view.is_inline())
        can_view &=
            view.ref.offset + int64_t{view.size()} + int64_t{Buffer::kPadding} <= heaps[view.ref.buffer_index]->size();
      return arrow::util::FromBinaryView(view, heaps);
    });
    if (!can_view) column.Compact();
    return column;
  }

  /// Decodes a dictionary array by converting the range of entries that its rows use. Returns nullopt if those entries
  /// far outnumber the rows.
  std::optional<Column> LookedUp(int code_width) const {
    const auto entries = static_cast<uint64_t>(array_->dictionary->length);
    if (entries > UINT32_MAX) return std::nullopt;
    const char* const stored = array_->GetValues<char>(1, (array_->offset + first_) * code_width);
    RowList codes(rows_);
    uint32_t least = UINT32_MAX;
    uint32_t greatest = 0;
    WithWidth(static_cast<size_t>(code_width), [&](auto width) {
      for (size_t row = 0; row < rows_; ++row) {
        if (IsNull(At(row))) continue;
        uint64_t code = 0;
        std::memcpy(&code, stored + At(row) * width, std::min<size_t>(width, sizeof(code)));
        if (code >= entries) throw ArrowFailure("a dictionary index is out of range");
        codes[row] = static_cast<uint32_t>(code);
        least = std::min(least, codes[row]);
        greatest = std::max(greatest, codes[row]);
      }
    });
    if (least > greatest || greatest - least > 8 * rows_) return std::nullopt;
    for (uint32_t& code : codes) code = std::max(code, least) - least;
    return ColumnFromArrow(*array_->dictionary,
                           {.first = least, .count = size_t{greatest - least} + 1, .is_lasting = is_lasting_}, *type_)
        .Take(codes);
  }

  Column CellByCell() const {
    ColumnBuilder builder(type_->width);
    std::string cell;
    for (size_t row = 0; row < rows_; ++row) {
      cell.clear();
      const bool is_present = AppendArrowCell(*array_, first_ + static_cast<int64_t>(At(row)), *type_, cell);
      is_present ? builder.Append(cell) : builder.AppendNull();
    }
    return builder.Finish();
  }

  const arrow::ArrayData* array_;
  int64_t first_;
  size_t rows_;
  std::span<const uint32_t> picked_;
  bool is_lasting_;
  const Type* type_;
};

}  // namespace

Column ColumnFromArrow(const arrow::ArrayData& array, const ArrowRows& rows, const Type& type) {
  return Converter(array, rows, type).Convert();
}

}  // namespace tieout
