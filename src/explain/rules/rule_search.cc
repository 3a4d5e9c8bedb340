#include "explain/rules/rule_search.h"

#include <algorithm>
#include <utility>

#include "base/text.h"
#include "explain/rules/renames.h"

namespace tieout {
namespace {

/// Each round reads both tables, so the search starts none after this many.
constexpr size_t kMostRounds = 40;
/// Without a key, a rule's cells are counted by a round without it. With more rules than this, they are estimated.
constexpr size_t kMostCountedApart = 6;
constexpr size_t kExamples = 3;

uint64_t Fewer(uint64_t before, uint64_t after) { return before - std::min(before, after); }

uint64_t UnpairedRows(const Round& round) { return round.result().rows.removed + round.result().rows.added; }

uint64_t CoveredCells(const ColumnResult& column, const Proposal& proposal) {
  uint64_t cells = 0;
  for (const CauseResult& cause : column.causes) cells += proposal.Covered(cause.cause, cause.cells, cause.reversed);
  return cells;
}

bool HasCause(const ColumnResult& column, Cause cause) {
  return std::ranges::count(column.causes, cause, &CauseResult::cause) > 0;
}

std::vector<Both<NamedValue>> ExamplesOf(const Trial& trial, const Pairing& pairing) {
  std::vector<Both<NamedValue>> examples;
  for (const uint32_t row : trial.proposal().absorbed) {
    if (examples.size() == kExamples || pairing.masked(trial.pair)) break;
    Both<NamedValue> example;
    for (const Side side : kSides) example[side] = PrintCell(pairing.slots[side][trial.pair], trial.cells[side], row);
    const auto is_alike = [&](const Both<NamedValue>& other) { return other[kLeft].text == example[kLeft].text; };
    if (std::ranges::none_of(examples, is_alike)) examples.push_back(std::move(example));
  }
  return examples;
}

}  // namespace

RuleSearch::RuleSearch(std::unique_ptr<Round> first)
    : spec_(first->spec()), round_(std::move(first)), planner_(spec_, round_->result()) {}

void RuleSearch::Run() {
  // Rows that do not pair hide everything else, and a column that does not pair hides its own cells.
  while (Prove(planner_.ForUnpairedRows(*round_))) {
  }
  if (PairRenamedColumns() && round_->pairing().keyless()) {
    while (Prove(planner_.ForUnpairedRows(*round_))) {
    }
  }
  while (Prove(planner_.ForChangedCells(*round_))) {
  }
}

bool RuleSearch::PairRenamedColumns() {
  const std::vector<Both<std::string>> renames = FindRenamedColumns(*round_);
  if (renames.empty()) return false;
  RuleSet renamed = rule_set_;
  for (const Both<std::string>& names : renames) renamed.Rename(names);
  const uint64_t paired = round_->result().rows.equal + round_->result().rows.changed;
  try {
    round_ = std::make_unique<Round>(renamed.AppliedTo(spec_), round_->context());
  } catch (const Error& error) {
    if (!IsAboutAnOption(error)) throw;
    return false;
  }
  ++rounds_;
  rule_set_ = std::move(renamed);
  for (const Both<std::string>& names : renames) {
    rules_.push_back({.cause = "renamed",
                      .column = names[kLeft],
                      .message = fmt::format("renamed \"{}\"", names[kRight]),
                      .settings = {RuleSet::RenameSetting(names)},
                      .cells = paired,
                      .step = rules_.size()});
  }
  rules_.back().rows_left = DifferingRows(round_->result().rows);
  return true;
}

bool RuleSearch::Prove(std::vector<Trial> trials) {
  for (TrialPlanner::Prune(*round_, trials); !trials.empty() && rounds_ < kMostRounds;
       TrialPlanner::Prune(*round_, trials)) {
    Attempt attempt = Try(trials);
    if (HasFailed(attempt, trials)) {
      attempt = {};
      planner_.Reject(trials[FindCulprit(trials)], /*has_side_effects=*/false);
      continue;
    }
    const bool pairs_rows = trials[0].pair < round_->pairing().identity_end();
    const std::vector<uint64_t> cells =
        pairs_rows ? CountPairedRows(attempt, trials) : CountAbsorbedCells(attempt, trials);
    if (std::ranges::count(cells, 0) == 0) {
      Accept(std::move(attempt), trials, cells);
      return true;
    }
    for (size_t i = 0; i < trials.size(); ++i) {
      if (cells[i] > 0) continue;
      const bool has_side_effects = attempt.effects->broken_columns().contains(trials[i].pair);
      if (has_side_effects && !pairs_rows) KeepIfNearMiss(attempt, trials[i]);
      planner_.Reject(trials[i], has_side_effects);
    }
  }
  return false;
}

RuleSearch::Attempt RuleSearch::Try(std::span<const Trial> trials) {
  ++rounds_;
  RuleSet tried = rule_set_;
  std::vector<size_t> pairs;
  for (const Trial& trial : trials) {
    tried.Add(trial.names, trial.proposal().remedy);
    pairs.push_back(trial.pair);
  }
  round_->context().progress().Remark(fmt::format("round {} tried {}", rounds_, Counted(trials.size(), "rule")));
  Attempt attempt{.effects = std::make_unique<SideEffects>(*round_, std::move(pairs)), .round = nullptr};
  try {
    DiffSpec spec = tried.AppliedTo(spec_);
    attempt.effects->AddCopiesTo(spec);
    attempt.round =
        std::make_unique<Round>(std::move(spec), round_->context(), std::vector<RowObserver*>{attempt.effects.get()});
  } catch (const Error& error) {
    if (!IsAboutAnOption(error)) throw;
  }
  return attempt;
}

bool RuleSearch::HasFailed(const Attempt& attempt, std::span<const Trial> trials) const {
  const auto is_on_trial = [&](const auto& broken) {
    return std::ranges::count(trials, broken.first, &Trial::pair) > 0;
  };
  return !attempt.round || !std::ranges::all_of(attempt.effects->broken_columns(), is_on_trial) ||
         attempt.effects->HasPartedRows(*attempt.round);
}

size_t RuleSearch::FindCulprit(std::span<const Trial> trials) {
  size_t first = 0;
  while (trials.size() > 1) {
    const std::span half = trials.first(trials.size() / 2);
    if (HasFailed(Try(half), half)) {
      trials = half;
    } else {
      first += half.size();
      trials = trials.subspan(half.size());
    }
  }
  return first;
}

std::vector<uint64_t> RuleSearch::CountAbsorbedCells(const Attempt& attempt, const std::vector<Trial>& trials) const {
  std::vector<uint64_t> counts;
  for (const Trial& trial : trials) {
    const Proposal& proposal = trial.proposal();
    const ColumnResult& before = round_->result().columns[trial.pair - round_->pairing().keys];
    const ColumnResult& after = attempt.round->result().columns[trial.pair - round_->pairing().keys];
    const uint64_t cells = Fewer(before.changed, after.changed);
    const bool is_sound = cells >= kLeastAbsorbed && 2 * cells > before.changed &&
                          !attempt.effects->broken_columns().contains(trial.pair) &&
                          (proposal.covers.empty() || cells <= CoveredCells(before, proposal)) &&
                          (!proposal.clears || !HasCause(after, *proposal.clears));
    counts.push_back(is_sound ? cells : 0);
  }
  return counts;
}

std::vector<uint64_t> RuleSearch::CountPairedRows(const Attempt& attempt, const std::vector<Trial>& trials) {
  const uint64_t unpaired = UnpairedRows(*attempt.round);
  const uint64_t gained = Fewer(UnpairedRows(*round_), unpaired) / 2;
  std::vector<uint64_t> counts;
  for (size_t i = 0; i < trials.size(); ++i) {
    uint64_t cells = gained;
    if (trials.size() > kMostCountedApart) {
      cells = std::min(gained, trials[i].changed * trials[i].proposal().absorbed.size() / trials[i].cells[kLeft].rows);
    } else if (trials.size() > 1 && gained > 0) {
      // Columns that share a time zone are left out together.
      const Both<std::string>& zones = trials[i].proposal().remedy.zones;
      std::vector<Trial> others = trials;
      std::erase_if(others, [&](const Trial& other) {
        return other.pair == trials[i].pair || (zones != Both<std::string>() && other.proposal().remedy.zones == zones);
      });
      const Attempt without = Try(others);
      if (without.round) cells = Fewer(UnpairedRows(*without.round), unpaired) / 2;
    }
    counts.push_back(cells >= kLeastAbsorbed ? cells : 0);
  }
  return counts;
}

void RuleSearch::KeepIfNearMiss(const Attempt& attempt, const Trial& trial) {
  const size_t column = trial.pair - round_->pairing().keys;
  const uint64_t broken = attempt.effects->broken_columns().at(trial.pair);
  const uint64_t cells =
      Fewer(round_->result().columns[column].changed + broken, attempt.round->result().columns[column].changed);
  const auto is_of_column = [&](const NearMiss& other) { return other.rule.column == trial.names[kLeft]; };
  if (cells < kNearMissRatio * broken || std::ranges::any_of(near_misses_, is_of_column)) return;
  const Proposal& proposal = trial.proposal();
  near_misses_.push_back(
      {.rule = {.cause = proposal.cause,
                .column = trial.names[kLeft],
                .message = proposal.words,
                .settings = RuleSet(rule_set_).Add(trial.names, proposal.remedy).SettingsFor(trial.names),
                .cells = cells},
       .broken_cells = broken});
}

void RuleSearch::Accept(Attempt attempt, const std::vector<Trial>& trials, const std::vector<uint64_t>& cells) {
  const Pairing& pairing = round_->pairing();
  for (size_t step = 0; step < trials.size(); ++step) {
    const Trial& trial = trials[step];
    const Proposal& proposal = trial.proposal();
    const bool pairs_rows = trial.pair < pairing.identity_end();
    Rule rule{.cause = proposal.cause,
              .column = trial.names[kLeft],
              .message = proposal.words,
              .settings = rule_set_.Add(trial.names, proposal.remedy).SettingsFor(trial.names),
              .cells = cells[step],
              .estimated = pairs_rows && trials.size() > kMostCountedApart,
              .loses_information = proposal.loses_information,
              .examples = ExamplesOf(trial, pairing),
              .step = rules_.size()};
    if (trial.pair < pairing.keys) {
      rule.message = "the keys did not pair: " + rule.message;
      if (Among(rule.cause, {"whitespace", "case", "unicode_form", "leading_zeros"})) rule.cause = "key_spelling";
    }
    const std::optional<uint64_t> changed = pairs_rows ? std::nullopt : attempt.effects->ChangedRowsAfter(step);
    if (changed) rule.rows_left = *changed + UnpairedRows(*attempt.round);
    planner_.Forget(rule.column);
    std::erase_if(near_misses_, [&](const NearMiss& miss) { return miss.rule.column == rule.column; });
    rules_.push_back(std::move(rule));
  }
  rules_.back().rows_left = DifferingRows(attempt.round->result().rows);
  round_ = std::move(attempt.round);
}

}  // namespace tieout
