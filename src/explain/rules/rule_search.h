#pragma once

#include <memory>
#include <span>
#include <vector>

#include "explain/rules/rule_set.h"
#include "explain/rules/side_effects.h"
#include "explain/rules/trial.h"
#include "result/explanation.h"

namespace tieout {

/// Finds rules on samples, proves them by another round on all rows, and repeats, since one cause may hide another.
class RuleSearch {
 public:
  explicit RuleSearch(std::unique_ptr<Round> first);

  void Run();

  /// The rules are in the order of their steps.
  const std::vector<Rule>& rules() const { return rules_; }
  const std::vector<NearMiss>& near_misses() const { return near_misses_; }
  const RuleSet& rule_set() const { return rule_set_; }
  /// Returns the round that has exactly these rules.
  const Round& last_round() const { return *round_; }

 private:
  /// Holds a round with some rules on trial. The round is null if they made it fail.
  struct Attempt {
    std::unique_ptr<SideEffects> effects;
    std::unique_ptr<Round> round;
  };

  bool PairRenamedColumns();
  /// Returns whether any rule was proven.
  bool Prove(std::vector<Trial> trials);
  Attempt Try(std::span<const Trial> trials);
  /// Returns whether the attempt failed in a way that does not show which rule is to blame.
  bool HasFailed(const Attempt& attempt, std::span<const Trial> trials) const;
  size_t FindCulprit(std::span<const Trial> trials);
  /// Returns how many cells each trial absorbed, or 0 for one that is not sound.
  std::vector<uint64_t> CountAbsorbedCells(const Attempt& attempt, const std::vector<Trial>& trials) const;
  std::vector<uint64_t> CountPairedRows(const Attempt& attempt, const std::vector<Trial>& trials);
  void KeepIfNearMiss(const Attempt& attempt, const Trial& trial);
  void Accept(Attempt attempt, const std::vector<Trial>& trials, const std::vector<uint64_t>& cells);

  DiffSpec spec_;
  std::unique_ptr<Round> round_;
  TrialPlanner planner_;
  RuleSet rule_set_;
  std::vector<Rule> rules_;
  std::vector<NearMiss> near_misses_;
  size_t rounds_ = 1;
};

}  // namespace tieout
