#include "source/empty_as_null.h"

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <mutex>
#include <utility>

#include "base/message.h"
#include "base/text.h"
#include "values/mixed.h"

namespace tieout {

uint64_t NullifyEmptyCells(Column& column) {
  const auto is_empty = [&](size_t row) { return column.views()[row].empty() && !column.IsNull(row); };
  uint64_t empty = 0;
  for (size_t row = 0; row < column.rows; ++row) empty += static_cast<uint64_t>(is_empty(row));
  if (empty == 0) return 0;
  const Buffer valid(column.rows);
  for (size_t row = 0; row < column.rows; ++row) valid.data()[row] = static_cast<char>(!column.views()[row].empty());
  column.valid = valid;
  return empty;
}

namespace {

class EmptyAsNull final : public SourceAdapter {
 public:
  EmptyAsNull(std::shared_ptr<Source> source, std::vector<int> columns)
      : SourceAdapter(std::move(source)), columns_(std::move(columns)) {}

  std::optional<uint32_t> RowsIn(size_t split) const override { return inner().RowsIn(split); }
  std::optional<uint32_t> UnfilteredRowsIn(size_t split) const override { return inner().UnfilteredRowsIn(split); }
  bool IsColumnar() const override { return inner().IsColumnar(); }

  std::unique_ptr<BatchReader> Read(const ReadRequest& request) override {
    auto counts = std::make_shared<std::map<size_t, uint64_t>>();
    for (size_t place = 0; place < request.columns.size(); ++place) {
      if (std::ranges::count(columns_, request.columns[place]) > 0) (*counts)[place] = 0;
    }
    const auto nullify = [counts](SourceBatch& batch) {
      for (auto& [place, count] : *counts) count += NullifyEmptyCells(batch.columns[place]);
    };
    return EditBatches(inner().Read(request), nullify, [this, counts, request] {
      const std::scoped_lock lock(mutex_);
      for (const auto& [place, count] : *counts) {
        if (count > 0 && !request.positions) nullified_[{request.split, request.columns[place]}] = count;
      }
    });
  }

  std::vector<Note> Finish() override {
    std::vector<Note> notes = inner().Finish();
    uint64_t cells = 0;
    for (const auto& [place, count] : nullified_) cells += count;
    if (cells > 0) {
      notes.push_back(
          MakeNote("empty_text_as_null", Message::Format("{}: read {} as NULL, as an empty CSV field is ({})", name(),
                                                         Counted(cells, "empty text"), "quoted-empty-is-text"_option)));
    }
    return notes;
  }

 private:
  std::vector<int> columns_;
  std::mutex mutex_;
  /// The counts are kept by split and column, so that reading a split twice does not count it twice.
  std::map<std::pair<size_t, int>, uint64_t> nullified_;
};

}  // namespace

bool MustReadEmptyAsNull(const Field& own, const Field& partner) {
  const TypeId id = own.declared_type().id;
  return (id == TypeId::kText || id == TypeId::kBytes || IsMixed(own.type)) && !own.empty_is_null &&
         partner.empty_is_null;
}

void ReadEmptyAsNull(Both<std::shared_ptr<Source>>& sources, const Both<std::vector<int>>& paired) {
  const auto field_of = [&](Side side, size_t pair) -> const Field& {
    return sources[side]->fields().at(static_cast<size_t>(paired[side][pair]));
  };
  for (const Side side : kSides) {
    std::vector<int> columns;
    for (size_t pair = 0; pair < paired[side].size(); ++pair) {
      if (MustReadEmptyAsNull(field_of(side, pair), field_of(Other(side), pair))) columns.push_back(paired[side][pair]);
    }
    if (!columns.empty()) sources[side] = std::make_unique<EmptyAsNull>(std::move(sources[side]), std::move(columns));
  }
}

}  // namespace tieout
