#include "connectors/formats/arrow/arrow_table.h"

#include <arrow/array/data.h>
#include <arrow/record_batch.h>
#include <arrow/type.h>

#include <algorithm>
#include <numeric>
#include <utility>

#include "base/error.h"
#include "connectors/formats/arrow/annotations.h"
#include "connectors/formats/arrow/from_arrow.h"
#include "connectors/storage/arrow_status.h"
#include "source/table_limits.h"

namespace tieout {

class ArrowTable::SplitReader final : public BatchReader {
 public:
  SplitReader(const ArrowTable& table, ReadRequest request, uint32_t rows, RecordBatches batches, bool is_lasting)
      : table_(&table),
        request_(std::move(request)),
        rows_(rows),
        batches_(std::move(batches)),
        is_lasting_(is_lasting) {}

  std::optional<SourceBatch> Next() override {
    std::optional<std::span<const uint32_t>>& wanted = request_.positions;
    if (wanted) next_ = wanted->empty() ? rows_ : wanted->front();
    if (next_ >= rows_) return std::nullopt;
    while (next_ >= end_) Load();
    const uint64_t stop = std::min<uint64_t>(end_, rows_);
    const size_t most = table_->context_->tuning().batch_rows;

    SourceBatch batch;
    if (wanted) {
      batch.positions.assign(wanted->begin(),
                             std::ranges::lower_bound(wanted->first(std::min(most, wanted->size())), stop));
      wanted = wanted->subspan(batch.positions.size());
    } else {
      batch.positions.resize(std::min<uint64_t>(most, stop - next_));
      std::iota(batch.positions.begin(), batch.positions.end(), static_cast<uint32_t>(next_));
    }
    RowList picked;
    if (batch.positions.back() - next_ >= batch.positions.size()) picked = batch.positions;
    for (uint32_t& row : picked) row -= static_cast<uint32_t>(next_);
    Batch& cells = batch;
    cells = table_->Convert(arrays_, request_.columns,
                            {.first = static_cast<int64_t>(next_ - begin_),
                             .count = batch.positions.size(),
                             .picked = picked,
                             .is_lasting = is_lasting_});
    next_ = uint64_t{batch.positions.back()} + 1;
    return batch;
  }

 private:
  void Load() {
    table_->context_->CheckInterrupt();
    begin_ = std::exchange(end_, rows_);
    if (request_.columns.empty()) return;
    arrays_.clear();
    const std::shared_ptr<arrow::RecordBatch> batch = batches_();
    if (!batch) Fail("{} holds fewer rows than it says; it is damaged, so copy or write it again", table_->name_);
    arrays_ = table_->Find(*batch, request_.columns);
    end_ = begin_ + static_cast<uint64_t>(batch->num_rows());
  }

  const ArrowTable* table_;
  ReadRequest request_;
  uint32_t rows_;
  RecordBatches batches_;
  bool is_lasting_;
  /// These arrays hold the rows at the positions from `begin_` to `end_`.
  Arrays arrays_;
  uint64_t begin_ = 0;
  uint64_t end_ = 0;
  uint64_t next_ = 0;
};

ArrowTable::ArrowTable(std::string name, const arrow::Schema& schema, const Context& context)
    : name_(std::move(name)), context_(&context) {
  RefuseTooManyColumns(schema.fields().size(), name_);
  for (const std::shared_ptr<arrow::Field>& field : schema.fields()) {
    RefuseDeepType(*field->type(), name_);
    try {
      fields_.push_back({.name = field->name(),
                         .type = TypeFromArrow(*field->type()),
                         .extension = ExtensionsOf(*field),
                         .id = FieldIdOf(*field)});
    } catch (const ArrowFailure&) {
      fields_.push_back({.name = field->name(), .type = Type::Of(TypeId::kBytes)});
    }
  }
  if (fields_.empty()) Fail("{} has no columns; a table needs at least one", name_);
  RefuseRepeatedNames(fields_, name_);
}

void ArrowTable::CopyTo(SpoolWriter& writer, const std::vector<int>& columns, const RecordBatches& batches,
                        const Mend& mend) const {
  const auto step = static_cast<int64_t>(context_->tuning().batch_rows);
  while (const std::shared_ptr<arrow::RecordBatch> batch = batches()) {
    context_->CheckInterrupt();
    const Arrays arrays = Find(*batch, columns);
    for (int64_t first = 0; first < batch->num_rows(); first += step) {
      Batch cells = Convert(arrays, columns,
                            {.first = first, .count = static_cast<size_t>(std::min(step, batch->num_rows() - first))});
      if (mend) mend(cells);
      writer.Append(cells);
    }
  }
  writer.Flush();
}

std::unique_ptr<BatchReader> ArrowTable::Read(const ReadRequest& request, uint32_t rows, RecordBatches batches,
                                              bool is_lasting) const {
  return std::make_unique<SplitReader>(*this, request, rows, std::move(batches), is_lasting);
}

ArrowTable::Arrays ArrowTable::Find(const arrow::RecordBatch& batch, const std::vector<int>& columns) const {
  Arrays arrays;
  for (const int column : columns) {
    const Field& field = fields_[static_cast<size_t>(column)];
    const int place = batch.schema()->GetFieldIndex(field.name);
    if (place < 0) FailColumn(column, "the rows came without it");
    try {
      const Type type = TypeFromArrow(*arrays.emplace_back(batch.column_data(place))->type);
      if (!type.StoredLike(field.type))
        FailColumn(column, fmt::format("it was announced as {} and came as {}", field.type.Name(), type.Name()));
    } catch (const ArrowFailure& failure) {
      FailColumn(column, failure.what());
    }
  }
  return arrays;
}

Batch ArrowTable::Convert(const Arrays& arrays, const std::vector<int>& columns, const ArrowRows& rows) const {
  Batch batch{.rows = rows.count, .columns = {}};
  for (size_t i = 0; i < columns.size(); ++i) {
    try {
      batch.columns.push_back(ColumnFromArrow(*arrays[i], rows, fields_[static_cast<size_t>(columns[i])].type));
    } catch (const ArrowFailure& failure) {
      FailColumn(columns[i], failure.what());
    }
  }
  return batch;
}

void ArrowTable::FailColumn(int column, const std::string& reason) const {
  Fail("{}: cannot read column \"{}\": {}; convert it where it comes from, or leave it out with {}", name_,
       fields_[static_cast<size_t>(column)].name, reason, "ignore"_option);
}

}  // namespace tieout
