#include "source/numbered_source.h"

#include <algorithm>
#include <numeric>
#include <utility>

#include "base/file.h"
#include "source/scan.h"

namespace tieout {
namespace {

/// Adds a column of row numbers. Its positions count the rows of a split, whatever those of the inner source mean.
class NumberedSource final : public SourceAdapter {
 public:
  NumberedSource(std::shared_ptr<Source> source, Context& context)
      : SourceAdapter(std::move(source)), rows_before_(CountRows(inner(), context)), fields_(inner().fields()) {
    fields_.push_back({.name = "", .type = Type::Integer(64)});
  }

  const std::vector<Field>& fields() const override { return fields_; }
  uint64_t EstimateRows() const override { return rows_before_.back(); }
  std::optional<uint32_t> RowsIn(size_t split) const override { return rows_before_[split + 1] - rows_before_[split]; }
  bool IsColumnar() const override { return inner().IsColumnar(); }

  std::optional<RowList> PositionsStoredUnlike(ColumnOfSplit own, const Source& other,
                                               ColumnOfSplit theirs) const override {
    const auto* peer = dynamic_cast<const NumberedSource*>(&other);
    if (peer == nullptr || rows_before_[own.split] != peer->rows_before_[theirs.split]) return std::nullopt;
    return own.column == number_column() ? RowList() : inner().PositionsStoredUnlike(own, peer->inner(), theirs);
  }

  std::unique_ptr<BatchReader> Read(const ReadRequest& request) override {
    ReadRequest narrowed = request;
    std::erase(narrowed.columns, number_column());
    const bool must_count = !inner().RowsIn(request.split);
    if (must_count) narrowed.positions.reset();
    const auto number_place = std::ranges::find(request.columns, number_column()) - request.columns.begin();
    return EditBatches(inner().Read(narrowed), [=, this, seen = uint32_t{0}](SourceBatch& batch) mutable {
      if (must_count) {
        if (seen + batch.rows > RowsIn(request.split)) FailChanged(name());
        std::iota(batch.positions.begin(), batch.positions.end(), std::exchange(seen, seen + batch.rows));
        if (request.positions) batch = batch.Pick(RowsAt(*request.positions, batch.positions));
      }
      if (std::cmp_equal(number_place, request.columns.size())) return;
      const Column& numbers =
          *batch.columns.emplace(batch.columns.begin() + number_place, batch.rows, sizeof(uint64_t));
      for (size_t row = 0; row < batch.rows; ++row)
        numbers.values.as<uint64_t>()[row] = rows_before_[request.split] + batch.positions[row] + 1;
    });
  }

 private:
  int number_column() const { return static_cast<int>(fields_.size()) - 1; }

  static RowList RowsAt(std::span<const uint32_t> wanted, const RowList& consecutive) {
    RowList rows(std::ranges::lower_bound(wanted, consecutive.front()),
                 std::ranges::upper_bound(wanted, consecutive.back()));
    for (uint32_t& row : rows) row -= consecutive.front();
    return rows;
  }

  std::vector<uint64_t> rows_before_;
  std::vector<Field> fields_;
};

}  // namespace

std::vector<uint64_t> CountRows(Source& source, Context& context) {
  std::vector<uint64_t> rows(source.split_count() + 1);
  context.RunStage("count rows", source.split_count(), [&](size_t /*worker*/, size_t split) {
    if (const std::optional<uint32_t> known = source.RowsIn(split)) {
      rows[split + 1] = *known;
      return;
    }
    ForEachBatch(source, {.split = split, .columns = {}}, context,
                 [&](const Batch& batch) { rows[split + 1] += batch.rows; });
    context.progress().AddRows(rows[split + 1]);
  });
  std::partial_sum(rows.begin(), rows.end(), rows.begin());
  return rows;
}

std::unique_ptr<Source> NumberRows(std::shared_ptr<Source> source, Context& context) {
  return std::make_unique<NumberedSource>(std::move(source), context);
}

}  // namespace tieout
