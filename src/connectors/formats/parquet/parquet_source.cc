#include "connectors/formats/parquet/parquet_source.h"

#include <parquet/metadata.h>
#include <parquet/schema.h>

#include <algorithm>
#include <bit>
#include <utility>

#include "base/error.h"
#include "connectors/formats/arrow/annotations.h"
#include "connectors/formats/parquet/chunk_bounds.h"
#include "connectors/formats/parquet/chunk_pages.h"
#include "connectors/formats/parquet/same_pages.h"
#include "connectors/formats/parquet/slice_reader.h"
#include "connectors/storage/arrow_status.h"
#include "connectors/storage/remote_file.h"

namespace tieout {
namespace {

/// Checks a row group's row count, since too low a count would leave whole pages unread. It uses the first column
/// without lists, which must have one value or NULL for each row.
void CheckRowCount(const parquet::RowGroupMetaData& group) {
  for (int leaf = 0; leaf < group.schema()->num_columns(); ++leaf) {
    if (group.schema()->Column(leaf)->max_repetition_level() > 0) continue;
    if (group.ColumnChunk(leaf)->num_values() == group.num_rows()) return;
    throw ArrowFailure("a row group and its columns disagree on their number of rows");
  }
}

/// Reads a Parquet file. Each split is a row group, or a slice of a large one.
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
  bool WaitsForNetwork() const override { return IsRemoteFile(file_.file()); }

  void Prefetch(const ReadRequest& request) override {
    for (const int column : request.columns) PrefetchColumn({.split = request.split, .column = column});
  }

  /// The end of the footer has the statistics of the last columns, in which files of one size mostly differ.
  std::vector<std::string> LabelsOf(size_t split) const override {
    constexpr uint64_t kTailBytes = 4096;
    const uint64_t size = file_.file().size();
    const Buffer tail = file_.file().Read(size - std::min(size, kTailBytes), kTailBytes);
    return {fmt::format("parquet:{}:{:x}:{}", size, std::hash<std::string_view>()(tail.view()), split)};
  }

  std::unique_ptr<BatchReader> Read(const ReadRequest& request) override {
    return ReadSlice(file_, slices_[request.split], request, *context_);
  }

  std::optional<RowList> PositionsStoredUnlike(ColumnOfSplit own, const Source& other,
                                               ColumnOfSplit theirs) const override {
    const auto* peer = dynamic_cast<const ParquetSource*>(&other);
    // A folder knows which of its files to compare with this one.
    if (peer == nullptr) return other.PositionsStoredUnlike(theirs, *this, own);
    std::optional<RowList> unlike;
    try {
      PrefetchColumn(own);
      peer->PrefetchColumn(theirs);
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
    const RowGroupSlice& slice = slices_[column.split];
    if (slice.rows != file_.metadata().RowGroup(slice.row_group)->num_rows()) bounds.nulls.reset();
    return bounds;
  }

  std::vector<Note> Finish() override {
    file_.file().CheckUnchanged();
    return NoteUnstoredIndex(file_.metadata().key_value_metadata().get(), name());
  }

 private:
  void PrefetchColumn(ColumnOfSplit column) const {
    if (!WaitsForNetwork()) return;
    file_.Explaining([] { return "the footer"; },
                     [&] {
                       for (const int leaf : file_.layout(column.column).leaves)
                         PrefetchChunk(file_, slices_[column.split].row_group, leaf);
                     });
  }

  void CutIntoSlices() {
    std::vector<uint64_t> group_rows;
    for (int group = 0; group < file_.metadata().num_row_groups(); ++group) {
      // The footer's own total is wrong in some files.
      const int64_t rows = file_.metadata().RowGroup(group)->num_rows();
      if (rows < 0 || rows > (int64_t{1} << 40)) throw ArrowFailure("a row group has an impossible number of rows");
      CheckRowCount(*file_.metadata().RowGroup(group));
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

  /// Returns the most rows that a slice may have. Each slice decodes its chunk's dictionary again, so row groups are
  /// cut only as far as parallelism and memory require. Only a flat column can be entered in the middle, so only memory
  /// counts if there is another kind.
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
