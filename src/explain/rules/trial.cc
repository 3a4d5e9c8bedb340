#include "explain/rules/trial.h"

#include <algorithm>

#include "explain/evidence/nearest_rows.h"
#include "explain/evidence/table_partners.h"

namespace tieout {
namespace {

constexpr size_t kProbedRows = 256;

std::pair<std::string, std::string> IdentityOf(const Trial& trial, const Proposal& proposal) {
  return {trial.names[kLeft], ShellTextOf(proposal.remedy.SettingsFor(trial.names))};
}

bool SetsZone(const Remedy& remedy) { return !remedy.zones[kLeft].empty() || !remedy.zones[kRight].empty(); }

bool MovesOneSide(const Remedy& remedy) {
  return SetsZone(remedy) || remedy.expressions[kLeft].empty() != remedy.expressions[kRight].empty();
}

/// Picks the near pairs that are likely to be partners whose keys differ.
RowList LikelyPartners(const Pairing& pairing, const NearPairs& near) {
  RowList by_key;
  RowList by_cells;
  for (uint32_t row = 0; row < near.like_cells.size(); ++row) {
    if (near.has_like_keys[row]) by_key.push_back(row);
    if (pairing.keyless() || 2 * near.like_cells[row] >= pairing.compared_end - pairing.keys) by_cells.push_back(row);
  }
  return by_key.size() >= kLeastAbsorbed && 4 * by_key.size() >= by_cells.size() ? by_key : by_cells;
}

}  // namespace

TrialPlanner::TrialPlanner(const DiffSpec& asked, const DiffResult& first)
    : asked_(&asked), may_set_zones_(std::ranges::count(first.notes, "partition_zone_assumed", &Note::code) == 0) {}

bool TrialPlanner::IsAllowed(const Round& round, const Trial& trial, const Proposal& proposal) const {
  const Remedy& remedy = proposal.remedy;
  const DiffSpec& spec = round.spec();
  for (const Side side : kSides) {
    if (!remedy.expressions[side].empty() && FindAssignment(*asked_, side, trial.names[side]) != nullptr) return false;
    if (!remedy.zones[side].empty() && (!may_set_zones_ || !spec.sides[side].read.timezone.empty())) return false;
  }
  const auto is_given = [&](const std::vector<ColumnSetting>& settings) {
    return std::ranges::count(settings, trial.names[kLeft], &ColumnSetting::column) > 0;
  };
  return (remedy.tolerance.empty() || !is_given(spec.tolerances)) && (remedy.type.empty() || !is_given(spec.types)) &&
         !(proposal.shows_values && round.pairing().masked(trial.pair)) &&
         !rejected_.contains(IdentityOf(trial, proposal));
}

void TrialPlanner::AddTrial(const Round& round, size_t pair, const Both<Column>& cells, const Both<Batch>& partners,
                            uint64_t changed, std::vector<Trial>& trials) const {
  round.context().CheckInterrupt();
  CellPairs sample(round, {round.FieldOf(pair, kLeft), round.FieldOf(pair, kRight)}, cells);
  sample.KeepEqualCells({partners[kLeft].columns[pair], partners[kRight].columns[pair]});
  Trial trial{.pair = pair,
              .names = round.NamesOf(pair),
              .proposals = ProposeRules(sample, pair < round.pairing().identity_end()),
              .cells = sample.cells(),
              .changed = changed * sample.size() / std::max<size_t>(cells[kLeft].rows, 1)};
  std::erase_if(trial.proposals, [&](const Proposal& proposal) { return !IsAllowed(round, trial, proposal); });
  if (!trial.proposals.empty()) trials.push_back(std::move(trial));
}

void TrialPlanner::RejectThoseThatPartRows(const Round& round, std::vector<Trial>& trials) {
  Both<std::vector<int>> fields;
  bool may_part = false;
  for (const Trial& trial : trials) {
    for (const Side side : kSides) fields[side].push_back(round.pairing().slots[side][trial.pair].field);
    may_part |= MovesOneSide(trial.proposal().remedy);
  }
  if (!may_part) return;
  const Both<Batch> partners = SampleTablePartners(round, fields);
  for (size_t i = 0; i < trials.size(); ++i) {
    Trial& trial = trials[i];
    CellPairs sample(round, {round.FieldOf(trial.pair, kLeft), round.FieldOf(trial.pair, kRight)}, trial.cells);
    sample.KeepEqualCells({partners[kLeft].columns[i], partners[kRight].columns[i]});
    std::erase_if(trial.proposals, [&](const Proposal& proposal) {
      if (sample.CountBroken(proposal.remedy) == 0) return false;
      rejected_.insert(IdentityOf(trial, proposal));
      return true;
    });
  }
}

std::vector<Trial> TrialPlanner::ForUnpairedRows(const Round& round) {
  const Pairing& pairing = round.pairing();
  const uint64_t unpaired = std::min(round.result().rows.removed, round.result().rows.added);
  std::vector<Trial> trials;
  if (pairing.matching == Matching::kByPosition || unpaired < kLeastAbsorbed) return trials;
  const NearPairs near = FindNearestRows(round, Nearness::kLoose, kProbedRows);
  const RowList likely = LikelyPartners(pairing, near);
  const Both<Batch> partners = {near.rows[kLeft].Take(likely), near.rows[kRight].Take(likely)};
  for (size_t pair = 0; pair < pairing.identity_end() && likely.size() >= kLeastAbsorbed; ++pair)
    AddTrial(round, pair, {partners[kLeft].columns[pair], partners[kRight].columns[pair]}, partners, unpaired, trials);
  if (round.result().rows.equal + round.result().rows.changed > unpaired) RejectThoseThatPartRows(round, trials);
  std::ranges::stable_sort(trials, std::greater(), &Trial::changed);
  return trials;
}

std::vector<Trial> TrialPlanner::ForChangedCells(const Round& round) const {
  std::vector<Trial> trials;
  const size_t keys = round.pairing().keys;
  const Both<Batch> partners = round.evidence().SamplePartners();
  for (size_t pair = keys; pair < round.pairing().compared_end; ++pair) {
    const uint64_t changed = round.result().columns[pair - keys].changed;
    if (changed >= kLeastAbsorbed) AddTrial(round, pair, round.evidence().SampleCells(pair), partners, changed, trials);
  }
  std::ranges::stable_sort(trials, std::greater(), &Trial::changed);
  return trials;
}

void TrialPlanner::Reject(Trial& trial, bool has_side_effects) {
  const Proposal failed = trial.proposal();
  std::erase_if(trial.proposals, [&](const Proposal& proposal) {
    const bool does_the_same = MovesOneSide(failed.remedy) && MovesOneSide(proposal.remedy) &&
                               proposal.words.starts_with(failed.words) && proposal.cause == failed.cause &&
                               proposal.cause != "null_token" && proposal.cause != "null_vs_empty";
    if (IdentityOf(trial, proposal) != IdentityOf(trial, failed) && !(has_side_effects && does_the_same)) return false;
    rejected_.insert(IdentityOf(trial, proposal));
    return true;
  });
}

void TrialPlanner::Forget(const std::string& column) {
  std::erase_if(rejected_, [&](const auto& entry) { return entry.first == column; });
}

void TrialPlanner::Prune(const Round& round, std::vector<Trial>& trials) {
  const auto moves_another_column = [&](const Trial& trial) {
    const Both<std::string>& zones = trial.proposal().remedy.zones;
    for (size_t pair = 0; SetsZone(trial.proposal().remedy) && pair < round.pairing().compared_end; ++pair) {
      const auto other = std::ranges::find(trials, pair, &Trial::pair);
      const bool is_moved = round.pairing().pairs[pair].Holds(
          [](const Type& type) { return type.id == TypeId::kTimestamp && !type.zoned; });
      if (is_moved && (other == trials.end() || other->proposal().remedy.zones != zones)) return true;
    }
    return false;
  };
  while (true) {
    std::erase_if(trials, [](const Trial& trial) { return trial.proposals.empty(); });
    const auto found = std::ranges::find_if(trials, moves_another_column);
    if (found == trials.end()) return;
    found->proposals.erase(found->proposals.begin());
  }
}

}  // namespace tieout
