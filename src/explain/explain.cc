#include "explain/explain.h"

#include <algorithm>

#include "explain/evidence/hidden_copies.h"
#include "explain/remainder/pairings.h"
#include "explain/remainder/slices.h"
#include "explain/rules/rule_search.h"

namespace tieout {

DiffResult RunAndExplain(const DiffSpec& spec, Context& context, const std::vector<RowObserver*>& observers) {
  if (!spec.explain) return RunDiff(spec, context, observers);
  auto first = std::make_unique<Round>(spec, context, observers);
  DiffResult result = first->result();
  RuleSearch search(std::move(first));
  search.Run();

  const Round& last = search.last_round();
  auto explanation = std::make_shared<Explanation>();
  explanation->rules = search.rules();
  std::ranges::stable_sort(explanation->rules, std::greater(), &Rule::cells);
  explanation->settings = search.rule_set().settings();
  explanation->near_misses = search.near_misses();
  explanation->remainder = last.result();
  explanation->remainder.notes.clear();
  RemoveHiddenCopies(explanation->remainder.samples);
  explanation->slices = FindSlices(last);
  std::ranges::move(FindFileSlices(last), std::back_inserter(explanation->slices));
  explanation->likely_pairs = FindLikelyPairs(last, spec.samples);
  explanation->natural_key = FindNaturalKey(last);
  // The user's own filters and expressions may quote a masked value.
  if (spec.mask.empty()) explanation->command = spec.command;
  explanation->is_for_suite = spec.is_from_suite;
  result.explanation = std::move(explanation);
  return result;
}

}  // namespace tieout
