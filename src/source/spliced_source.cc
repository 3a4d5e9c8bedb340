#include "source/spliced_source.h"

#include <algorithm>
#include <utility>

namespace tieout {
namespace {

class SplicedSource final : public SourceAdapter {
 public:
  SplicedSource(std::shared_ptr<Source> whole, std::vector<Splice> splices)
      : SourceAdapter(std::move(whole)), splices_(std::move(splices)) {
    for (Splice& splice : splices_) {
      splice.positions.resize(splice.source->split_count());
      if (!splice.lists_wanted_rows) rows_ += splice.source->EstimateRows();
      for (size_t split = 0; split < splice.positions.size(); ++split) {
        if (splice.lists_wanted_rows) rows_ += splice.positions[split].size();
        if (!splice.lists_wanted_rows || !splice.positions[split].empty()) splits_.emplace_back(&splice, split);
      }
    }
  }

  bool NeedsFetch() const override { return false; }
  size_t split_count() const override { return splits_.size(); }
  uint64_t EstimateRows() const override { return rows_; }
  std::string FileOf(size_t split) const override {
    return splits_[split].first->source->FileOf(splits_[split].second);
  }

  std::unique_ptr<BatchReader> Read(const ReadRequest& request) override {
    const auto [splice, split] = splits_.at(request.split);
    const RowList& listed = splice->positions[split];
    ReadRequest own = request;
    own.split = split;
    if (splice->lists_wanted_rows && !own.positions) own.positions = listed;
    if (own.positions || listed.empty()) return splice->source->Read(own);
    return EditBatches(splice->source->Read(own), [&listed](SourceBatch& batch) {
      RowList kept;
      for (uint32_t row = 0; row < batch.rows; ++row) {
        if (!std::ranges::binary_search(listed, batch.positions[row])) kept.push_back(row);
      }
      if (kept.size() < batch.rows) batch = batch.Pick(kept);
    });
  }

 private:
  std::vector<Splice> splices_;
  /// Maps each split to its splice, and to its number in that splice's source.
  std::vector<std::pair<const Splice*, size_t>> splits_;
  uint64_t rows_ = 0;
};

}  // namespace

std::unique_ptr<Source> SpliceRows(std::shared_ptr<Source> whole, std::vector<Splice> splices) {
  return std::make_unique<SplicedSource>(std::move(whole), std::move(splices));
}

}  // namespace tieout
