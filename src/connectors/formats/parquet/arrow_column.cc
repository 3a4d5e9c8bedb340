#include <arrow/array/data.h>
#include <arrow/record_batch.h>
#include <parquet/arrow/reader.h>

#include <string>

#include "connectors/formats/arrow/from_arrow.h"
#include "connectors/formats/parquet/column_reader.h"
#include "connectors/storage/arrow_status.h"
#include "values/nested.h"

namespace tieout {
namespace {

/// Reads the cells of one column through Arrow's reader, in row order.
class ArrowCells {
 public:
  ArrowCells(parquet::arrow::FileReader& reader, int row_group, const std::vector<int>& leaves)
      : batches_(Unwrap(reader.GetRecordBatchReader({row_group}, leaves))) {}

  /// Writes a row's value to `cell`. Returns false if it is NULL.
  bool Read(uint64_t row, const Type& type, std::string& cell) {
    while (row >= end_) {
      const std::shared_ptr<arrow::RecordBatch> batch = Unwrap(batches_->Next());
      if (!batch) throw ArrowFailure("the column holds fewer rows than its row group");
      array_ = batch->column_data(0);
      begin_ = end_;
      end_ += static_cast<uint64_t>(array_->length);
    }
    cell.clear();
    return AppendArrowCell(*array_, static_cast<int64_t>(row - begin_), type, cell);
  }

 private:
  std::unique_ptr<arrow::RecordBatchReader> batches_;
  std::shared_ptr<arrow::ArrayData> array_;
  uint64_t begin_ = 0;
  uint64_t end_ = 0;
};

/// Restores the exact INT96 timestamps in `fine`. Arrow gives an INT96 either in nanoseconds, which may wrap around, or
/// in milliseconds, which lose precision. The two together determine the value. `part` lies within `fine`, the cell in
/// nanoseconds, and `coarse` is the same cell in milliseconds.
void RestoreInt96(const Type& type, std::string_view part, std::string& fine, const std::string& coarse) {
  if (type.is_nested()) {
    ForEachChild(type, part, [&](size_t child, std::optional<std::string_view> cell) {
      if (cell) RestoreInt96(type.children[child].type, *cell, fine, coarse);
    });
  } else if (type.id == TypeId::kTimestamp && type.width == sizeof(Int128)) {
    const auto offset = static_cast<size_t>(part.data() - fine.data());
    const Int128 roughly = Load<Int128>(&coarse[offset]) * 1'000'000;
    Store(&fine[offset], roughly + static_cast<int64_t>(Load<Int128>(&fine[offset]) - roughly));
  }
}

class ArrowColumnReader final : public ColumnReader {
 public:
  ArrowColumnReader(const ParquetFile& file, int row_group, int column)
      : type_(&file.fields()[static_cast<size_t>(column)].type),
        cells_(file.arrow_reader(), row_group, file.layout(column).leaves) {
    if (file.layout(column).has_legacy_time)
      coarse_cells_.emplace(file.coarse_arrow_reader(), row_group, file.layout(column).leaves);
  }

  Column ReadRange(uint64_t first, size_t count) override {
    ColumnBuilder builder(type_->width);
    for (size_t i = 0; i < count; ++i) Append(first + i, builder);
    return builder.Finish();
  }

  Column Pick(uint64_t base, std::span<const uint32_t> positions) override {
    ColumnBuilder builder(type_->width);
    for (const uint32_t position : positions) Append(base + position, builder);
    return builder.Finish();
  }

 private:
  void Append(uint64_t row, ColumnBuilder& builder) {
    if (!cells_.Read(row, *type_, cell_)) return builder.AppendNull();
    if (coarse_cells_ && coarse_cells_->Read(row, *type_, coarse_cell_))
      RestoreInt96(*type_, cell_, cell_, coarse_cell_);
    builder.Append(cell_);
  }

  const Type* type_;
  ArrowCells cells_;
  std::optional<ArrowCells> coarse_cells_;
  std::string cell_;
  std::string coarse_cell_;
};

}  // namespace

std::unique_ptr<ColumnReader> OpenArrowColumn(const ParquetFile& file, int row_group, int column) {
  return std::make_unique<ArrowColumnReader>(file, row_group, column);
}

}  // namespace tieout
