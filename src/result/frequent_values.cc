#include "result/frequent_values.h"

#include <algorithm>

namespace tieout {

void FrequentValues::Count(std::string_view text, uint64_t rows) {
  if (!is_exact_) return;
  if (const auto found = counts_.find(text); found != counts_.end()) {
    found->second += rows;
  } else if (counts_.size() < kExactTexts) {
    counts_.emplace(text, rows);
  } else {
    is_exact_ = false;
    counts_ = {};
  }
}

void FrequentValues::Merge(FrequentValues other) {
  total_ += other.total_;
  is_exact_ = is_exact_ && other.is_exact_;
  for (const auto& [text, rows] : other.counts_) Count(text, rows);
  drawn_.Merge(std::move(other.drawn_));
}

void FrequentValues::Transfer(Archive& archive) { archive(total_, is_exact_, counts_, drawn_); }

std::vector<Frequent<std::string>> FrequentValues::Top(size_t count) const {
  constexpr uint64_t kEnoughDraws = 10;
  const bool estimated = !is_exact_ && total_ > kDrawnRows;
  TextMap<uint64_t> among_drawn;
  if (!is_exact_) {
    for (const auto& [rank, text] : drawn_.Sorted()) ++among_drawn[text];
  }
  std::vector<Frequent<std::string>> top;
  for (const auto& [text, rows] : is_exact_ ? counts_ : among_drawn) {
    if (!estimated) top.push_back({.what = text, .cells = rows, .estimated = false});
    if (estimated && rows >= kEnoughDraws)
      top.push_back({.what = text, .cells = rows * total_ / kDrawnRows, .estimated = true});
  }
  std::ranges::sort(
      top, [](const auto& a, const auto& b) { return a.cells != b.cells ? a.cells > b.cells : a.what < b.what; });
  top.resize(std::min(top.size(), count));
  return top;
}

}  // namespace tieout
