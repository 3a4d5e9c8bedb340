#pragma once

#include <algorithm>
#include <functional>
#include <map>
#include <string>
#include <vector>

#include "explain/rules/cell_pairs.h"

namespace tieout {

/// A rule must absorb at least this many cells.
inline constexpr size_t kLeastAbsorbed = 3;
/// A rule that makes equal cells differ is a near miss if it absorbs at least this many times as many.
inline constexpr size_t kNearMissRatio = 20;

/// Describes a rule that may fit a column.
struct Proposal {
  std::string cause;
  std::string words;
  Remedy remedy;
  bool loses_information = false;
  /// Whether the words or the remedy give away values of the column.
  bool shows_values = false;
  /// A proposal is tried only after those of lower tiers, which are simpler or tighter.
  int tier = 0;
  /// If there are any, the rule may absorb no more cells than were diagnosed with these causes.
  std::vector<Cause> covers = {};
  /// Of the cells that were diagnosed as rounded, it covers only those whose rounded value is on this side.
  std::optional<Side> rounded_side = {};
  /// If this is set, the rule must leave no cell with this cause.
  std::optional<Cause> clears = {};
  /// These are the rows of the sample that it absorbs.
  RowList absorbed = {};

  /// Returns how many of the cells with a cause it covers. `reversed` is as in `CauseTally`.
  uint64_t Covered(Cause diagnosed, uint64_t cells, uint64_t reversed) const {
    if (std::ranges::count(covers, diagnosed) == 0) return 0;
    if (diagnosed != Cause::kRounding || !rounded_side) return cells;
    return *rounded_side == kLeft ? reversed : cells - reversed;
  }
};
using Proposals = std::vector<Proposal>;

/// Returns the proposals that absorb most of the sample, best first. A column that pairs the rows can take no
/// tolerance, but may lose a prefix.
Proposals ProposeRules(const CellPairs& sample, bool pairs_rows);

// Each of these adds, unchecked, what might fit one family of causes.
void ProposeForText(const CellPairs& sample, Proposals& proposals);
void ProposeForPrefixes(const CellPairs& sample, Proposals& proposals);
void ProposeForNumbers(const CellPairs& sample, Proposals& proposals);
void ProposeForTimes(const CellPairs& sample, Proposals& proposals);
void ProposeForCodes(const CellPairs& sample, Proposals& proposals);

inline Proposal Propose(Cause cause, std::string words, Remedy remedy, bool loses_information) {
  return {std::string(NameOf(cause)), std::move(words), std::move(remedy), loses_information};
}

/// Returns the plain diff's hint for a cause that some cell of the sample has.
Proposal ProposeHint(const CellPairs& sample, Cause cause, bool loses_information);

/// Returns the entries of a map of counts, with the highest count first.
template <typename Key, typename Count>
std::vector<std::pair<Key, Count>> ByCount(const std::map<Key, Count>& counts) {
  std::vector<std::pair<Key, Count>> ranked(counts.begin(), counts.end());
  std::ranges::stable_sort(ranked, std::greater(), &std::pair<Key, Count>::second);
  return ranked;
}

}  // namespace tieout
