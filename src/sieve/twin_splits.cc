#include "sieve/twin_splits.h"

#include <algorithm>
#include <map>
#include <string>

namespace tieout {

std::vector<Both<size_t>> PairSplits(const TablePair& tables) {
  Both<std::vector<std::vector<std::string>>> labels;
  Both<std::vector<bool>> is_paired;
  size_t ranks = 0;
  for (const Side side : kSides) {
    for (size_t split = 0; split < tables.sources[side]->split_count(); ++split)
      ranks = std::max(ranks, labels[side].emplace_back(tables.sources[side]->LabelsOf(split)).size());
    is_paired[side].resize(labels[side].size());
  }
  std::vector<Both<size_t>> pairs;
  // In the last round no split has a label, so that all pair in their order.
  for (size_t rank = 0; rank <= ranks; ++rank) {
    const auto takes_part = [&](Side side, size_t split) {
      return !is_paired[side][split] && (rank == ranks || rank < labels[side][split].size());
    };
    const auto label_of = [&](Side side, size_t split) {
      return rank == ranks ? std::string_view() : std::string_view(labels[side][split][rank]);
    };
    std::multimap<std::string_view, size_t> waiting;
    for (size_t right = 0; right < labels[kRight].size(); ++right) {
      if (takes_part(kRight, right)) waiting.emplace(label_of(kRight, right), right);
    }
    for (size_t left = 0; left < labels[kLeft].size(); ++left) {
      const auto first = takes_part(kLeft, left) ? waiting.lower_bound(label_of(kLeft, left)) : waiting.end();
      if (first == waiting.end() || first->first != label_of(kLeft, left)) continue;
      pairs.push_back({left, first->second});
      is_paired[kLeft][left] = is_paired[kRight][first->second] = true;
      waiting.erase(first);
    }
  }
  return pairs;
}

}  // namespace tieout
