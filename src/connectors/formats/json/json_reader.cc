#include "connectors/formats/json/json_reader.h"

#include <algorithm>
#include <cmath>
#include <functional>
#include <numeric>
#include <string>
#include <vector>

#include "values/value.h"

namespace tieout {
namespace {

/// Batches are limited by cells, because a row of a few bytes may expand to thousands of NULLs.
constexpr size_t kMostCellsInBatch = 1 << 17;

/// Returns how many rows keep a batch within its cells. Columns that no row of a batch names share their cells, so rows
/// with few members make long batches however wide the table is.
size_t RowsInBatch(const JsonSplit& split, size_t width) {
  constexpr size_t kShortestMember = sizeof(R"("a":1)");
  const size_t members = (split.bytes.end - split.bytes.begin) / std::max<size_t>(split.rows, 1) / kShortestMember + 1;
  return std::max(kMostCellsInBatch / (width + 1), static_cast<size_t>(std::sqrt(4 * kMostCellsInBatch / members)));
}

class JsonReader final : public BatchReader {
 public:
  JsonReader(const File& file, const JsonSplit& split, const JsonColumns& columns, const ReadRequest& request,
             size_t batch_rows)
      : file_(&file),
        split_(split),
        columns_(&columns),
        width_(request.columns.size()),
        batch_rows_(std::min(batch_rows, RowsInBatch(split, width_))),
        places_(columns.all().size(), -1),
        positions_(split.rows) {
    for (size_t place = 0; place < width_; ++place)
      places_[static_cast<size_t>(request.columns[place])] = static_cast<int>(place);
    std::iota(positions_.begin(), positions_.end(), 0U);
    if (request.positions) positions_.assign(request.positions->begin(), request.positions->end());
  }

  std::optional<SourceBatch> Next() override {
    if (done_ == positions_.size()) return std::nullopt;
    SourceBatch batch;
    batch.rows = std::min(batch_rows_, positions_.size() - done_);
    const std::span<const uint32_t> positions = std::span(positions_).subspan(done_, batch.rows);
    batch.positions.assign(positions.begin(), positions.end());
    done_ += batch.rows;
    try {
      if (width_ > 0) Fill(batch);
    } catch (const JsonFault&) {
      FailChanged(file_->name());
    }
    return batch;
  }

 private:
  /// Records a cell whose text had to be copied, because it does not appear verbatim in the block.
  struct Copy {
    std::string_view* cell;
    size_t begin;
    size_t size;
  };

  /// Says where in the batch a requested member of the current row goes.
  struct Target {
    size_t member;
    const JsonColumn* column;
    std::string_view* cells;
    char* valid;
  };

  void FindTargets(std::span<const JsonMember> members, Batch& batch) {
    targets_.clear();
    for (size_t member = 0, next = 0; member < members.size(); ++member) {
      const std::optional<size_t> column = columns_->Find(members[member].name, next);
      if (!column) FailChanged(file_->name());
      next = *column + 1;
      if (places_[*column] < 0) continue;
      Column& cells = batch.columns[static_cast<size_t>(places_[*column])];
      if (!cells.valid) cells = Column::Nulls(batch.rows, 0);
      targets_.push_back(
          {.member = member, .column = &columns_->all()[*column], .cells = cells.views(), .valid = cells.valid.data()});
    }
  }

  void Fill(SourceBatch& batch) {
    if (!block_.bytes) block_ = split_.ReadAgain(*file_);
    batch.columns.resize(width_);
    copies_.clear();
    copied_.clear();
    for (size_t row = 0; row < batch.rows; ++row) {
      const std::span<const JsonMember> members = parser_.ParseUtf8(block_.rows[batch.positions[row]]);
      if (row == 0 || !parser_.repeats_names()) FindTargets(members, batch);
      for (const Target& target : targets_) {
        const JsonMember& member = members[target.member];
        if (member.kind == JsonKind::kNull) continue;
        target.valid[row] = 1;
        Put(member, *target.column, target.cells[row]);
      }
    }
    const Buffer heap = Buffer::CopyOf(copied_);
    for (const Copy& copy : copies_) *copy.cell = heap.view().substr(copy.begin, copy.size);
    std::optional<Column> absent;
    for (Column& cells : batch.columns) {
      if (!cells.valid) {
        if (!absent) absent = Column::Nulls(batch.rows, 0);
        cells = *absent;
        continue;
      }
      cells.heaps = {block_.bytes, heap};
      if (cells.valid.view().find('\0') == std::string_view::npos) cells.valid = {};
    }
  }

  void Put(const JsonMember& member, const JsonColumn& column, std::string_view& cell) {
    const size_t begin = copied_.size();
    const char* const block = block_.bytes.data();
    if (column.is_mixed() && member.kind == JsonKind::kString && ReadsAsJson(member.text)) {
      AppendJsonString(copied_, member.text);
    } else if (std::less()(member.text.data(), block) || std::less()(block + block_.bytes.size(), member.text.data())) {
      copied_ += member.text;
    } else {
      cell = member.text;
      return;
    }
    copies_.push_back({.cell = &cell, .begin = begin, .size = copied_.size() - begin});
  }

  const File* file_;
  JsonSplit split_;
  const JsonColumns* columns_;
  size_t width_;
  size_t batch_rows_;
  /// Maps each column to its index in a batch, or to -1 if it was not requested.
  std::vector<int> places_;
  RowList positions_;
  size_t done_ = 0;
  JsonBlock block_;
  RowParser parser_;
  std::vector<Target> targets_;
  std::vector<Copy> copies_;
  std::string copied_;
};

}  // namespace

std::unique_ptr<BatchReader> ReadJsonSplit(const File& file, const JsonSplit& split, const JsonColumns& columns,
                                           const ReadRequest& request, size_t batch_rows) {
  return std::make_unique<JsonReader>(file, split, columns, request, batch_rows);
}

}  // namespace tieout
