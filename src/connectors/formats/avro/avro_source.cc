#include "connectors/formats/avro/avro_source.h"

#include <algorithm>
#include <span>
#include <utility>

#include "connectors/formats/avro/avro_decoder.h"
#include "connectors/formats/avro/avro_file.h"
#include "connectors/storage/arrow_file.h"
#include "connectors/storage/arrow_status.h"
#include "source/table_limits.h"

namespace tieout {
namespace {

constexpr std::string_view kAvroFormat = "Avro";

class BlockReader final : public BatchReader {
 public:
  BlockReader(const AvroFile& file, std::span<const AvroFile::Block> blocks, const ReadRequest& request,
              size_t batch_rows)
      : file_(&file),
        blocks_(blocks),
        columns_(request.columns),
        wanted_(request.positions),
        slots_(file.schema().children.size(), kSkipped),
        batch_rows_(batch_rows) {
    for (size_t slot = 0; slot < columns_.size(); ++slot) slots_[static_cast<size_t>(columns_[slot])] = slot;
  }

  std::optional<SourceBatch> Next() override {
    std::vector<ColumnBuilder> builders;
    builders.reserve(columns_.size());
    for (const int column : columns_)
      builders.emplace_back(file_->schema().children[static_cast<size_t>(column)].field.type.width);
    SourceBatch batch;
    ExplainingFailures(file_->file(), kAvroFormat, [&] {
      // Long cells end a batch early, so that it stays small.
      constexpr size_t kBatchBytes = 4 << 20;
      for (size_t bytes = 0; batch.rows < batch_rows_ && bytes < kBatchBytes && SeekNextRow(); ++batch.rows) {
        batch.positions.push_back(position_);
        bytes += ReadRow(builders);
      }
    });
    if (batch.rows == 0) return std::nullopt;
    for (const ColumnBuilder& builder : builders) batch.columns.push_back(builder.Finish());
    return batch;
  }

 private:
  static constexpr size_t kSkipped = SIZE_MAX;

  /// Moves to the next row that is wanted, and returns false if there is none.
  bool SeekNextRow() {
    if (wanted_ && wanted_->empty()) return false;
    const uint32_t row = wanted_ ? wanted_->front() : position_;
    if (wanted_) wanted_ = wanted_->subspan(1);
    while (row >= block_end_) {
      if (blocks_.empty()) return false;
      position_ = std::exchange(block_end_, block_end_ + blocks_[0].rows);
      if (row < block_end_) {
        block_ = file_->Decompress(blocks_[0]);
        decoder_ = AvroDecoder(block_.view());
      }
      blocks_ = blocks_.subspan(1);
    }
    for (; position_ < row; ++position_) {
      for (const AvroNode& column : file_->schema().children) decoder_.Skip(column);
    }
    return true;
  }

  /// Returns how many bytes the row took.
  size_t ReadRow(std::vector<ColumnBuilder>& builders) {
    const size_t before = decoder_.rest().size();
    const std::vector<AvroNode>& columns = file_->schema().children;
    for (size_t column = 0; column < columns.size(); ++column) {
      if (slots_[column] == kSkipped) {
        decoder_.Skip(columns[column]);
      } else {
        builders[slots_[column]].Append(decoder_.Cell(columns[column], scratch_));
      }
    }
    if (++position_ == block_end_ && !decoder_.rest().empty()) throw ArrowFailure("a block holds more than its rows");
    return before - decoder_.rest().size();
  }

  const AvroFile* file_;
  /// Holds the blocks that have not been entered.
  std::span<const AvroFile::Block> blocks_;
  std::vector<int> columns_;
  std::optional<std::span<const uint32_t>> wanted_;
  /// Holds each of the file's columns' place in a batch.
  std::vector<size_t> slots_;
  size_t batch_rows_;
  Buffer block_;
  AvroDecoder decoder_;
  std::string scratch_;
  uint32_t position_ = 0;
  uint32_t block_end_ = 0;
};

class AvroSource final : public Source {
 public:
  AvroSource(std::shared_ptr<const File> file, const Context& context)
      : file_(std::move(file), context), batch_rows_(context.tuning().batch_rows) {
    RefuseTooManyColumns(file_.schema().children.size(), file_.file().name());
    for (const AvroNode& column : file_.schema().children) fields_.push_back(column.field);
    RefuseRepeatedNames(fields_, file_.file().name());
    const size_t enough_rows = context.tuning().split_size != 0 ? context.tuning().split_size : 16'384;
    for (size_t block = 0; block < file_.blocks().size(); ++block) {
      if (splits_.empty() || splits_.back().rows >= enough_rows) splits_.push_back({.first_block = block});
      ++splits_.back().blocks;
      splits_.back().rows += file_.blocks()[block].rows;
      rows_ += file_.blocks()[block].rows;
    }
  }

  const std::string& name() const override { return file_.file().name(); }
  const std::vector<Field>& fields() const override { return fields_; }
  size_t split_count() const override { return splits_.size(); }
  uint64_t EstimateRows() const override { return rows_; }
  std::optional<uint32_t> RowsIn(size_t split) const override { return splits_[split].rows; }
  std::vector<std::string> LabelsOf(size_t split) const override {
    return {fmt::format("avro:{}:{}", file_.file().size(), split)};
  }

  std::unique_ptr<BatchReader> Read(const ReadRequest& request) override {
    const Split& split = splits_[request.split];
    return std::make_unique<BlockReader>(file_, std::span(file_.blocks()).subspan(split.first_block, split.blocks),
                                         request, batch_rows_);
  }

  std::vector<Note> Finish() override {
    file_.file().CheckUnchanged();
    return {};
  }

 private:
  struct Split {
    size_t first_block = 0;
    size_t blocks = 0;
    uint32_t rows = 0;
  };

  AvroFile file_;
  size_t batch_rows_;
  std::vector<Field> fields_;
  std::vector<Split> splits_;
  uint64_t rows_ = 0;
};

}  // namespace

std::unique_ptr<Source> OpenAvro(std::shared_ptr<File> file, Context& context) {
  const std::shared_ptr<const File> avro = std::move(file);
  std::unique_ptr<Source> source;
  ExplainingFailures(*avro, kAvroFormat, [&] { source = std::make_unique<AvroSource>(avro, context); });
  return source;
}

std::string AvroProperty(const std::shared_ptr<File>& file, const std::string& name, Context& context) {
  std::string value;
  ExplainingFailures(*file, kAvroFormat, [&] { value = AvroFile(file, context).Property(name); });
  return value;
}

}  // namespace tieout
