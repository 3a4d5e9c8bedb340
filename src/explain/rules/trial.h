#pragma once

#include <set>
#include <string>
#include <utility>
#include <vector>

#include "explain/rules/proposal.h"

namespace tieout {

/// Holds the proposals for one column that are still to be proven on all rows.
struct Trial {
  size_t pair = 0;
  Both<std::string> names;
  /// The first is the next to be tried.
  Proposals proposals;
  /// These are the sampled cells, to which `Proposal::absorbed` refers.
  Both<Column> cells;
  /// This is about how many cells the column has that differ.
  uint64_t changed = 0;

  const Proposal& proposal() const { return proposals.front(); }
};

/// Draws up trials, and remembers the proposals that failed, so that no later round tries them again.
class TrialPlanner {
 public:
  /// `asked` is the user's own spec, which the rules' options must not contradict.
  TrialPlanner(const DiffSpec& asked, const DiffResult& first);

  /// Returns trials for the columns that pair the rows: the key, or else all columns.
  std::vector<Trial> ForUnpairedRows(const Round& round);
  /// Returns trials for the other columns, with the most changed first.
  std::vector<Trial> ForChangedCells(const Round& round) const;

  /// Drops a trial's first proposal. If that made equal cells differ, it also drops those that do the same thing by
  /// other options.
  void Reject(Trial& trial, bool has_side_effects);
  /// Lets the proposals that failed on a column be tried again, since a new rule has changed what is left to absorb.
  void Forget(const std::string& column);
  /// Drops the trials that have no proposal left, and any time zone that would move a column which does not need it.
  static void Prune(const Round& round, std::vector<Trial>& trials);

 private:
  /// `cells` are the column's cells to be explained, and `partners` are rows that may have equal cells in it.
  void AddTrial(const Round& round, size_t pair, const Both<Column>& cells, const Both<Batch>& partners,
                uint64_t changed, std::vector<Trial>& trials) const;
  /// Rejects the proposals that would part a sample of the rows that pair now. Unpaired rows alone cannot show that.
  void RejectThoseThatPartRows(const Round& round, std::vector<Trial>& trials);
  bool IsAllowed(const Round& round, const Trial& trial, const Proposal& proposal) const;

  const DiffSpec* asked_;
  /// Is false if a table used its time zone as it was opened, so that later rounds would not see another.
  bool may_set_zones_;
  /// Each holds the left name of a column, and the flags that failed on it.
  std::set<std::pair<std::string, std::string>> rejected_;
};

}  // namespace tieout
