#include "connectors/formats/parquet/slice_reader.h"

#include <fmt/format.h>
#include <parquet/metadata.h>

#include <algorithm>
#include <numeric>
#include <utility>

#include "connectors/formats/parquet/column_reader.h"

namespace tieout {
namespace {

std::string PlaceOf(const ParquetFile& file, int row_group, int column) {
  return fmt::format("column \"{}\" of row group {}", file.fields()[static_cast<size_t>(column)].name, row_group + 1);
}

class SliceReader final : public BatchReader {
 public:
  SliceReader(const ParquetFile& file, RowGroupSlice slice, ReadRequest request, const Context& context)
      : file_(&file),
        tuning_(&context.tuning()),
        slice_(slice),
        request_(std::move(request)),
        rows_(request_.positions ? request_.positions->size() : slice.rows),
        readers_(request_.columns.size()) {
    // Nested columns are opened first, because their dictionaries decide how large their cells are.
    for (size_t place = 0; tuning_->page_kernels && rows_ > 0 && place < readers_.size(); ++place) {
      const int column = request_.columns[place];
      file.Explaining([&] { return PlaceOf(file, slice.row_group, column); },
                      [&] { readers_[place] = OpenNestedColumn(file, slice.row_group, column); });
    }
    file.Explaining([] { return "the footer"; }, [&] { FitToMemory(context.worker_memory()); });
  }

  std::optional<SourceBatch> Next() override {
    if (handed_out_ == decoded_.rows) {
      if (done_ == rows_) return std::nullopt;
      decoded_ = {};
      handed_out_ = 0;
      SourceBatch batch = Decode();
      if (batch.rows <= batch_rows_) return batch;
      decoded_ = std::move(batch);
    }
    RowList part(std::min(batch_rows_, decoded_.rows - handed_out_));
    std::iota(part.begin(), part.end(), static_cast<uint32_t>(handed_out_));
    handed_out_ += part.size();
    return decoded_.Pick(part);
  }

 private:
  SourceBatch Decode() {
    SourceBatch batch;
    batch.rows = std::min(rows_per_decode_, rows_ - done_);
    batch.positions.resize(batch.rows);
    if (request_.positions) {
      std::ranges::copy(request_.positions->subspan(done_, batch.rows), batch.positions.begin());
    } else {
      std::iota(batch.positions.begin(), batch.positions.end(), static_cast<uint32_t>(done_));
    }
    done_ += batch.rows;
    size_t place = 0;
    file_->Explaining([&] { return PlaceOf(*file_, slice_.row_group, request_.columns[place]); },
                      [&] {
                        for (; place < readers_.size(); ++place)
                          batch.columns.push_back(ReadColumn(place, batch.positions));
                      });
    return batch;
  }

  /// Chooses batch sizes that fit `budget`. An open column holds a dictionary, a decompressed page and that page as
  /// stored. If those of all columns would not fit, the columns are opened one at a time, and reopened for each run of
  /// as many rows as do fit.
  void FitToMemory(uint64_t budget) {
    constexpr uint64_t kUsualOpenColumn = 3 << 20;
    const std::unique_ptr<parquet::RowGroupMetaData> group = file_->metadata().RowGroup(slice_.row_group);
    uint64_t open_bytes = 0;
    uint64_t row_bytes = 1;
    for (const int column : request_.columns) {
      const uint32_t width = file_->fields()[static_cast<size_t>(column)].type.width;
      for (const int leaf : file_->layout(column).leaves) {
        const auto bytes =
            static_cast<uint64_t>(std::max<int64_t>(group->ColumnChunk(leaf)->total_uncompressed_size(), 0));
        open_bytes += std::min(2 * bytes, kUsualOpenColumn);
        row_bytes += width != 0 ? width : sizeof(std::string_view) + bytes / static_cast<uint64_t>(group->num_rows());
      }
    }
    for (const std::unique_ptr<ColumnReader>& reader : readers_) row_bytes += reader ? reader->ExpandedRowBytes() : 0;
    const bool all_flat =
        std::ranges::all_of(request_.columns, [&](int column) { return UsesPageKernels(*file_, column, *tuning_); });
    // A sparse selection has few rows. Decoding them all at once keeps only one column open at a time.
    const bool few = request_.positions && rows_ < slice_.rows / kSparse;
    reopens_columns_ = open_bytes > budget && readers_.size() > 1 && all_flat;
    batch_rows_ = std::clamp<uint64_t>(budget / 8 / row_bytes, 1, tuning_->batch_rows);
    rows_per_decode_ = reopens_columns_ || few ? std::max<uint64_t>(budget / row_bytes, 1) : batch_rows_;
  }

  Column ReadColumn(size_t place, const RowList& positions) {
    const int column = request_.columns[place];
    std::unique_ptr<ColumnReader>& reader = readers_[place];
    if (!reader && UsesPageKernels(*file_, column, *tuning_)) reader = OpenFlatColumn(*file_, slice_.row_group, column);
    if (!reader) reader = OpenArrowColumn(*file_, slice_.row_group, column);
    const size_t span = positions.back() - positions.front() + size_t{1};
    Column cells;
    if (span > kSparse * positions.size()) {
      cells = reader->Pick(slice_.first, positions);
    } else {
      cells = reader->ReadRange(slice_.first + positions.front(), span);
      if (span > positions.size()) {
        RowList within(positions);
        for (uint32_t& row : within) row -= positions.front();
        cells = cells.Take(within);
      }
      if (reopens_columns_) cells.Compact();
    }
    if (reopens_columns_ || done_ == rows_) reader.reset();
    file_->calendar().Rebase(file_->fields()[static_cast<size_t>(column)].type, cells);
    return cells;
  }

  /// If fewer than one row in this many is wanted, seeking to each costs less than decoding them all.
  static constexpr size_t kSparse = 12;

  const ParquetFile* file_;
  const Tuning* tuning_;
  RowGroupSlice slice_;
  ReadRequest request_;
  size_t rows_;
  size_t done_ = 0;
  size_t batch_rows_ = 1;
  size_t rows_per_decode_ = 1;
  SourceBatch decoded_;
  size_t handed_out_ = 0;
  bool reopens_columns_ = false;
  std::vector<std::unique_ptr<ColumnReader>> readers_;
};

}  // namespace

bool UsesPageKernels(const ParquetFile& file, int column, const Tuning& tuning) {
  return file.layout(column).is_flat && (tuning.page_kernels || file.layout(column).has_legacy_time);
}

std::unique_ptr<BatchReader> ReadSlice(const ParquetFile& file, RowGroupSlice slice, const ReadRequest& request,
                                       const Context& context) {
  return std::make_unique<SliceReader>(file, slice, request, context);
}

}  // namespace tieout
