#include "connectors/formats/arrow/orc_source.h"

#include <arrow/adapters/orc/adapter.h>

#include <algorithm>
#include <utility>

#include "base/error.h"
#include "base/text.h"
#include "connectors/formats/arrow/arrow_table.h"
#include "connectors/formats/arrow/orc_depth.h"
#include "connectors/formats/arrow/orc_footer.h"
#include "connectors/storage/arrow_file.h"
#include "connectors/storage/arrow_status.h"
#include "source/table_limits.h"

namespace tieout {
namespace {

using arrow::adapters::orc::ORCFileReader;

constexpr std::string_view kOrcFormat = "ORC";

std::unique_ptr<ORCFileReader> OpenReader(const std::shared_ptr<const File>& file) {
  return Unwrap(ORCFileReader::Open(AsArrowFile(file), arrow::default_memory_pool()));
}

/// Reads an ORC file. A split is a stripe, or a slice of a long one, and is decoded a batch at a time.
class OrcSource final : public Source {
 public:
  OrcSource(std::shared_ptr<const File> file, ORCFileReader& reader, const Context& context)
      : file_(std::move(file)),
        batch_rows_(static_cast<int64_t>(context.tuning().batch_rows)),
        table_(file_->name(), *Unwrap(reader.ReadSchema()), context),
        footer_(reader.GetSerializedFileTail()),
        fields_(table_.fields()) {
    for (const int column : AllColumns(*this)) {
      Type& type = fields_[static_cast<size_t>(column)].type;
      type = footer_.TrueType(column, type);
    }
    CutIntoSlices(reader, context.tuning());
  }

  const std::string& name() const override { return file_->name(); }
  const std::vector<Field>& fields() const override { return fields_; }
  /// The fetch copies nothing. Asking for one stops even the preview from reading an ignored column, which may be
  /// unreadable.
  bool NeedsFetch() const override { return !is_fetched_; }
  void Fetch(const FetchRequest& /*request*/) override { is_fetched_ = true; }
  size_t split_count() const override { return slices_.size(); }
  uint64_t EstimateRows() const override { return static_cast<uint64_t>(rows_); }
  std::optional<uint32_t> RowsIn(size_t split) const override { return slices_[split].rows; }
  bool IsColumnar() const override { return true; }
  std::vector<std::string> LabelsOf(size_t split) const override {
    return {fmt::format("orc:{}:{}", file_->size(), split)};
  }

  std::unique_ptr<BatchReader> Read(const ReadRequest& request) override {
    const Slice slice = slices_[request.split];
    return EditBatches(table_.Read(request, slice.rows, BatchesFrom(slice.first, request.columns)),
                       [this, columns = request.columns](SourceBatch& batch) { Mend(columns, batch); });
  }

  std::vector<Note> Finish() override {
    file_->CheckUnchanged();
    return {};
  }

 private:
  struct Slice {
    int64_t first = 0;
    uint32_t rows = 0;
  };

  void CutIntoSlices(ORCFileReader& reader, const Tuning& tuning) {
    constexpr int64_t kSliceRows = 250'000;
    const int64_t wanted = tuning.split_size != 0 ? static_cast<int64_t>(tuning.split_size) : kSliceRows;
    const int64_t stride = reader.GetRowIndexStride();
    for (int64_t stripe = 0; stripe < reader.NumberOfStripes(); ++stripe) {
      const int64_t rows = reader.GetStripeInformation(stripe).num_rows;
      if (!std::in_range<uint32_t>(rows)) throw ArrowFailure("a stripe has an impossible number of rows");
      // A slice starts at an index entry. To reach any other row the library skips rows, which fails on empty strings.
      const int64_t most = stride > 0 && stride < rows ? (wanted + stride - 1) / stride * stride : rows;
      for (int64_t first = 0; first < rows; first += most)
        slices_.push_back({.first = rows_ + first, .rows = static_cast<uint32_t>(std::min(most, rows - first))});
      rows_ += rows;
    }
    if (rows_ != reader.NumberOfRows()) throw ArrowFailure("its stripes do not add up to its number of rows");
  }

  RecordBatches BatchesFrom(int64_t row, const std::vector<int>& columns) const {
    struct Readers {
      std::unique_ptr<ORCFileReader> file;
      std::shared_ptr<arrow::RecordBatchReader> stripe;
    };
    return [this, row, columns, readers = std::make_shared<Readers>()] {
      std::shared_ptr<arrow::RecordBatch> batch;
      ExplainingFailures(*file_, kOrcFormat, [&] {
        if (!readers->file) {
          readers->file = OpenReader(file_);
          Check(readers->file->Seek(row));
          readers->stripe = Unwrap(readers->file->NextStripeReader(batch_rows_, columns));
        }
        const arrow::Status status = readers->stripe->ReadNext(&batch);
        if (status.message().find("out of range for nanosecond") != std::string::npos)
          FailFarTimestamp(status, columns);
        Check(status);
        if (batch) Check(batch->Validate());
      });
      return batch;
    };
  }

  [[noreturn]] void FailFarTimestamp(const arrow::Status& status, const std::vector<int>& columns) const {
    std::vector<std::string> names;
    for (const int column : columns) {
      const Field& field = table_.fields()[static_cast<size_t>(column)];
      if (field.type.Name().find("timestamp") != std::string::npos) names.push_back('"' + field.name + '"');
    }
    Fail(
        "{}: in column {}, {}: tieout reads ORC timestamps only from 1677 to 2262; leave the column out with {}, or "
        "compare a Parquet copy",
        name(), Join(names, " or "), status.message(), "ignore"_option);
  }

  void Mend(const std::vector<int>& columns, Batch& batch) const {
    ExplainingFailures(*file_, kOrcFormat, [&] {
      for (size_t i = 0; i < columns.size(); ++i)
        footer_.Mend(columns[i], fields_[static_cast<size_t>(columns[i])].type, batch.columns[i]);
    });
  }

  std::shared_ptr<const File> file_;
  int64_t batch_rows_;
  ArrowTable table_;
  OrcFooter footer_;
  std::vector<Field> fields_;
  std::vector<Slice> slices_;
  int64_t rows_ = 0;
  bool is_fetched_ = false;
};

}  // namespace

std::unique_ptr<Source> OpenOrc(std::shared_ptr<File> file, Context& context) {
  const std::shared_ptr<const File> orc = std::move(file);
  std::unique_ptr<Source> source;
  ExplainingFailures(*orc, kOrcFormat, [&] {
    if (OrcTypeDepth(*orc) > kDeepestType) FailTooDeep(orc->name());
    source = std::make_unique<OrcSource>(orc, *OpenReader(orc), context);
  });
  return source;
}

}  // namespace tieout
