#include "source/source.h"

#include <numeric>
#include <unordered_map>
#include <utility>

#include "base/error.h"

namespace tieout {
namespace {

class EditingReader final : public BatchReader {
 public:
  EditingReader(std::unique_ptr<BatchReader> reader, std::function<void(SourceBatch&)> edit,
                std::function<void()> at_end)
      : reader_(std::move(reader)), edit_(std::move(edit)), at_end_(std::move(at_end)) {}

  std::optional<SourceBatch> Next() override {
    while (std::optional<SourceBatch> batch = reader_->Next()) {
      edit_(*batch);
      if (batch->rows > 0) return batch;
    }
    if (at_end_) at_end_();
    return std::nullopt;
  }

 private:
  std::unique_ptr<BatchReader> reader_;
  std::function<void(SourceBatch&)> edit_;
  std::function<void()> at_end_;
};

class OneBatch final : public BatchReader {
 public:
  explicit OneBatch(SourceBatch batch) {
    if (batch.rows > 0) batch_ = std::move(batch);
  }

  std::optional<SourceBatch> Next() override { return std::exchange(batch_, std::nullopt); }

 private:
  std::optional<SourceBatch> batch_;
};

}  // namespace

std::unique_ptr<BatchReader> ReadOneBatch(SourceBatch batch) { return std::make_unique<OneBatch>(std::move(batch)); }

std::unique_ptr<BatchReader> EditBatches(std::unique_ptr<BatchReader> reader, std::function<void(SourceBatch&)> edit,
                                         std::function<void()> at_end) {
  return std::make_unique<EditingReader>(std::move(reader), std::move(edit), std::move(at_end));
}

SourceBatch SourceBatch::Pick(std::span<const uint32_t> picked) const {
  SourceBatch batch{Take(picked), RowList(picked.size())};
  for (size_t i = 0; i < picked.size(); ++i) batch.positions[i] = positions[picked[i]];
  return batch;
}

std::vector<SourceBatch> ReadHead(Source& source, const std::vector<int>& columns, size_t rows) {
  std::vector<SourceBatch> head;
  for (size_t split = 0; split < source.split_count() && rows > 0; ++split) {
    ReadRequest request{.split = split, .columns = columns};
    RowList first;
    if (const std::optional<uint32_t> available = source.RowsIn(split); available && *available > rows) {
      first.resize(rows);
      std::iota(first.begin(), first.end(), 0U);
      request.positions = first;
    }
    const std::unique_ptr<BatchReader> reader = source.Read(request);
    while (rows > 0) {
      std::optional<SourceBatch> batch = reader->Next();
      if (!batch) break;
      if (batch->rows > rows) {
        RowList kept(rows);
        std::iota(kept.begin(), kept.end(), 0U);
        batch = batch->Pick(kept);
      }
      rows -= batch->rows;
      head.push_back(std::move(*batch));
    }
  }
  return head;
}

std::string ColumnNameAt(size_t place) { return fmt::format("column{}", place + 1); }

std::vector<int> AllColumns(const Source& source) {
  std::vector<int> columns(source.fields().size());
  std::iota(columns.begin(), columns.end(), 0);
  return columns;
}

void RefuseRepeatedNames(const std::vector<Field>& fields, const std::string& place) {
  std::unordered_map<std::string_view, size_t> seen;
  for (size_t i = 0; i < fields.size(); ++i) {
    const auto [first, is_new] = seen.emplace(fields[i].name, i);
    if (!is_new) {
      Fail("{}: columns {} and {} are both named \"{}\"; give each column a name of its own", place, first->second + 1,
           i + 1, fields[i].name);
    }
  }
}

}  // namespace tieout
