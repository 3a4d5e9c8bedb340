#include "explain/rules/proposal.h"

#include <fmt/format.h>

#include <utility>

namespace tieout {
namespace {

/// Returns a remedy that passes over the cells which are not of their untyped column's type, rather than fail on them.
std::optional<Remedy> SparingMisfits(const CellPairs& sample, Remedy remedy) {
  bool has_changed = false;
  for (const Side side : kSides) {
    const Type& type = sample.field(side).apparent_type();
    std::string& expression = remedy.expressions[side];
    if (expression.empty() || !sample.field(side).is_untyped() || (!type.is_numeric() && !IsDateOrTimestamp(type)))
      continue;
    expression = fmt::format("if(try_cast(@ AS {}) IS NULL, @, cast({} AS string))",
                             type.is_numeric() ? "number" : "timestamp", expression);
    has_changed = true;
  }
  return has_changed ? std::optional(std::move(remedy)) : std::nullopt;
}

void AddSparingMisfits(const CellPairs& sample, Proposals& proposals) {
  Proposals both;
  for (Proposal& proposal : proposals) {
    both.push_back(proposal);
    if (std::optional<Remedy> sparing = SparingMisfits(sample, proposal.remedy)) {
      proposal.remedy = std::move(*sparing);
      both.push_back(std::move(proposal));
    }
  }
  proposals = std::move(both);
}

/// Proposes to read as times what both sides declare as text, as SQLite and JSON do.
void ProposeForTimesInText(const CellPairs& sample, Proposals& proposals) {
  const auto is_time_in_text = [](const Value& value) {
    return value.kind() == Value::Kind::kText && value.bytes().size() >= 16 && value.bytes()[4] == '-' &&
           value.bytes()[13] == ':';
  };
  const auto found = std::ranges::count_if(
      sample.values(), [&](const Both<Value>& pair) { return std::ranges::all_of(pair, is_time_in_text); });
  if (!sample.MayBeMost(static_cast<size_t>(found))) return;
  Proposals typed = {Propose(Cause::kType, "the same times, written in another way", {}, false)};
  ProposeForTimes(sample.ReadAs(Type::ForText("timestamp")), typed);
  for (Proposal& proposal : typed) {
    proposal.remedy.type = "timestamp";
    proposals.push_back(std::move(proposal));
  }
}

/// Returns whether the sample already shows that a proposal which absorbs most of it is not sound.
bool IsRefuted(const CellPairs& sample, const Proposal& proposal, bool pairs_rows) {
  uint64_t covered = 0;
  for (const Cause cause : proposal.covers)
    covered += proposal.Covered(cause, sample.CountOf(cause), sample.TallyOf(cause).reversed);
  if (!proposal.covers.empty() && proposal.absorbed.size() > covered) return true;
  // Rows that were paired by a guess may have equal cells by chance. Otherwise a rule that breaks only a few is still
  // worth a round, since it shows the rows that a conversion missed.
  return sample.CountBroken(proposal.remedy) > proposal.absorbed.size() / (pairs_rows ? 1 : kNearMissRatio);
}

}  // namespace

Proposal ProposeHint(const CellPairs& sample, Cause cause, bool loses_information) {
  CauseResult hint = ExplainCause(cause, sample.TallyOf(cause), sample.field(kLeft).name, sample.rules());
  return Propose(cause, hint.words.WithFlags(), std::move(hint.remedy), loses_information);
}

Proposals ProposeRules(const CellPairs& sample, bool pairs_rows) {
  Proposals proposals;
  if (sample.size() < kLeastAbsorbed) return proposals;
  ProposeForNumbers(sample, proposals);
  ProposeForTimes(sample, proposals);
  AddSparingMisfits(sample, proposals);
  ProposeForTimesInText(sample, proposals);
  ProposeForText(sample, proposals);
  if (pairs_rows) ProposeForPrefixes(sample, proposals);
  ProposeForCodes(sample, proposals);

  std::map<int, size_t> most_absorbed;
  for (Proposal& proposal : proposals) {
    // Neither a tolerance nor what a rule leaves in a column can be judged on rows that do not pair.
    if (pairs_rows && (!proposal.remedy.tolerance.empty() || proposal.clears)) continue;
    proposal.absorbed = sample.Absorbed(proposal.remedy);
    if (sample.MayBeMost(proposal.absorbed.size()) && IsRefuted(sample, proposal, pairs_rows))
      proposal.absorbed.clear();
    most_absorbed[proposal.tier] = std::max(most_absorbed[proposal.tier], proposal.absorbed.size());
  }
  std::erase_if(proposals, [&](const Proposal& proposal) {
    return proposal.absorbed.size() < kLeastAbsorbed || !sample.MayBeMost(proposal.absorbed.size());
  });
  // A tighter proposal comes first, and keeps its place unless another absorbs clearly more: a few more may be errors.
  std::ranges::stable_sort(proposals, {}, [&](const Proposal& proposal) {
    return std::pair(proposal.tier, 100 * proposal.absorbed.size() < 98 * most_absorbed[proposal.tier]);
  });
  return proposals;
}

}  // namespace tieout
