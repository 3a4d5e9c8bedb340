#include "sources/parquet/parquet_source.h"

#include <parquet/metadata.h>

#include <algorithm>
#include <numeric>
#include <utility>

#include "base/error.h"
#include "sources/arrow/arrow_status.h"
#include "sources/parquet/chunk_bounds.h"
#include "sources/parquet/column_reader.h"
#include "sources/parquet/same_pages.h"

namespace tieout {
namespace {

std::string PlaceOf(const ParquetFile& file, int row_group, int column) {
  return fmt::format("column \"{}\" of row group {}", file.fields()[static_cast<size_t>(column)].name, row_group + 1);
}

bool UsesPageKernels(const ParquetFile& file, int column, const Tuning& tuning) {
  return file.layout(column).is_flat && (tuning.page_kernels || file.layout(column).has_legacy_time);
}

class ParquetReader final : public BatchReader {
 public:
  ParquetReader(const ParquetFile& file, RowGroupSlice slice, ReadRequest request, const Context& context)
      : file_(&file),
        tuning_(&context.tuning()),
        slice_(slice),
        request_(std::move(request)),
        rows_(request_.positions ? request_.positions->size() : slice.rows),
        readers_(request_.columns.size()) {
    file.Explaining([] { return "the footer"; }, [&] { FitToMemory(context.worker_memory()); });
  }

  std::optional<SourceBatch> Next() override {
    SourceBatch batch;
    batch.rows = std::min(batch_rows_, rows_ - done_);
    if (batch.rows == 0) return std::nullopt;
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

 private:
  /// An open column holds a dictionary, a page and that page as stored. Where those of all columns would not fit,
  /// each is opened anew for every batch, and batches are made large instead.
  void FitToMemory(uint64_t budget) {
    constexpr uint64_t kUsualOpenColumn = 3 << 20;
    const std::unique_ptr<parquet::RowGroupMetaData> group = file_->metadata().RowGroup(slice_.row_group);
    uint64_t open_bytes = 0;
    uint64_t row_bytes = 1;
    for (const int column : request_.columns) {
      for (const int leaf : file_->layout(column).leaves) {
        const auto bytes =
            static_cast<uint64_t>(std::max<int64_t>(group->ColumnChunk(leaf)->total_uncompressed_size(), 0));
        open_bytes += std::min(2 * bytes, kUsualOpenColumn);
        row_bytes += sizeof(std::string_view) + bytes / static_cast<uint64_t>(group->num_rows());
      }
    }
    const bool all_flat =
        std::ranges::all_of(request_.columns, [&](int column) { return UsesPageKernels(*file_, column, *tuning_); });
    const size_t affordable = std::max<uint64_t>(budget / 4 / row_bytes, 1);
    // Rows picked here and there are few. In one batch, they keep only one column open at a time.
    const bool few = request_.positions && rows_ < slice_.rows / kSparse && tuning_->batch_rows >= Tuning().batch_rows;
    reopens_columns_ = open_bytes > budget && readers_.size() > 1 && all_flat;
    batch_rows_ = reopens_columns_ || few ? affordable : std::min(affordable, tuning_->batch_rows);
  }

  Column ReadColumn(size_t place, const RowList& positions) {
    const int column = request_.columns[place];
    std::unique_ptr<ColumnReader>& reader = readers_[place];
    if (!reader) {
      reader = UsesPageKernels(*file_, column, *tuning_) ? OpenFlatColumn(*file_, slice_.row_group, column)
                                                         : OpenArrowColumn(*file_, slice_.row_group, column);
    }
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
    return cells;
  }

  /// Below one row in so many, finding each row costs less than decoding them all.
  static constexpr size_t kSparse = 12;

  const ParquetFile* file_;
  const Tuning* tuning_;
  RowGroupSlice slice_;
  ReadRequest request_;
  size_t rows_;
  size_t done_ = 0;
  size_t batch_rows_ = 1;
  bool reopens_columns_ = false;
  std::vector<std::unique_ptr<ColumnReader>> readers_;
};

/// A split is a row group, or a slice of a large one.
class ParquetSource final : public Source {
 public:
  ParquetSource(std::shared_ptr<File> file, const Context& context)
      : context_(&context), file_(std::move(file), context.tuning().batch_rows) {
    file_.Explaining([] { return "the footer"; }, [&] { CutIntoSlices(); });
  }

  const std::string& name() const override { return file_.file().name(); }
  const std::vector<Field>& fields() const override { return file_.fields(); }
  size_t split_count() const override { return slices_.size(); }
  uint64_t EstimateRows() const override { return rows_; }
  std::optional<uint32_t> RowsIn(size_t split) const override { return slices_[split].rows; }
  bool IsColumnar() const override { return true; }

  std::unique_ptr<BatchReader> Read(const ReadRequest& request) override {
    return std::make_unique<ParquetReader>(file_, slices_[request.split], request, *context_);
  }

  std::optional<RowList> PositionsStoredUnlike(ColumnOfSplit own, const Source& other,
                                               ColumnOfSplit theirs) const override {
    const auto* peer = dynamic_cast<const ParquetSource*>(&other);
    std::optional<RowList> unlike;
    if (peer == nullptr) return unlike;
    try {
      file_.Explaining([] { return "a page"; },
                       [&] {
                         unlike = RowsOfUnlikePages(
                             {.file = &file_, .column = own.column, .slice = slices_[own.split]},
                             {.file = &peer->file_, .column = theirs.column, .slice = peer->slices_[theirs.split]});
                       });
    } catch (const Error&) {
      // Either file may be at fault. Reading the column will fail again, and say where.
      return std::nullopt;
    }
    return unlike;
  }

  ColumnBounds BoundsOf(ColumnOfSplit column) const override {
    ColumnBounds bounds;
    file_.Explaining([] { return "the statistics in the footer"; },
                     [&] { bounds = BoundsOfChunk(file_, slices_[column.split].row_group, column.column); });
    return bounds;
  }

  std::vector<Note> Finish() override {
    file_.file().CheckUnchanged();
    return {};
  }

 private:
  void CutIntoSlices() {
    std::vector<uint64_t> group_rows;
    for (int group = 0; group < file_.metadata().num_row_groups(); ++group) {
      // The footer's own total is wrong in some files.
      const int64_t rows = file_.metadata().RowGroup(group)->num_rows();
      if (rows < 0 || rows > (int64_t{1} << 40)) throw ArrowFailure("a row group has an impossible number of rows");
      rows_ += group_rows.emplace_back(static_cast<uint64_t>(rows));
    }
    const uint64_t most = MostRowsInSlice();
    for (size_t group = 0; group < group_rows.size(); ++group) {
      const uint64_t rows = group_rows[group];
      const uint64_t pieces = (rows + most - 1) / most;
      for (uint64_t first = 0; first < rows;) {
        const uint64_t size = std::min((rows + pieces - 1) / pieces, rows - first);
        slices_.push_back({.row_group = static_cast<int>(group), .first = first, .rows = static_cast<uint32_t>(size)});
        first += size;
      }
    }
  }

  /// Each slice decodes its chunk's dictionary again, so row groups are cut only as far as cores and memory ask.
  /// Arrow's reader cannot start in the middle of one at all.
  uint64_t MostRowsInSlice() const {
    const Tuning& tuning = context_->tuning();
    if (tuning.split_size != 0) return tuning.split_size;
    const uint64_t affordable = std::clamp<uint64_t>(context_->worker_memory() / 128, 1 << 17, 1 << 24);
    const bool all_flat =
        std::ranges::all_of(AllColumns(*this), [&](int column) { return UsesPageKernels(file_, column, tuning); });
    if (!all_flat) return affordable;
    return std::min(affordable,
                    std::clamp<uint64_t>(std::bit_ceil(rows_ / (2 * context_->threads())), 1 << 17, 1 << 20));
  }

  const Context* context_;
  ParquetFile file_;
  std::vector<RowGroupSlice> slices_;
  uint64_t rows_ = 0;
};

}  // namespace

std::unique_ptr<Source> OpenParquet(std::shared_ptr<File> file, Context& context) {
  return std::make_unique<ParquetSource>(std::move(file), context);
}

}  // namespace tieout
