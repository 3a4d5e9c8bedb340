#include "history/changes.h"

#include <algorithm>

#include "base/text.h"
#include "values/decimal.h"

namespace tieout {
namespace {

/// Returns how far a value is from the nearest threshold of a condition such as "between 1 and 5", if both are numbers.
std::optional<Decimal> DistanceFromPassing(const std::optional<std::string>& value, const std::string& expected) {
  const std::optional<Decimal> number = value ? Decimal::Parse(*value) : std::nullopt;
  std::optional<Decimal> least;
  for (const std::string& word : Split(expected, ' ')) {
    if (word == "within") break;
    const std::optional<Decimal> threshold = Decimal::Parse(word);
    if (!number || !threshold || !number->is_finite() || !threshold->is_finite()) continue;
    least = std::min(least.value_or(Decimal::Infinity(false)), (*number - *threshold).Abs());
  }
  return least;
}

Change ChangeFrom(const StoredResult& before, const CheckResult& now) {
  const bool passed = before.status == NameOf(Outcome::kPass);
  if (now.outcome == Outcome::kPass) return passed ? Change::kSame : Change::kFixed;
  if (before.status != NameOf(now.outcome))
    return passed || now.outcome == Outcome::kFail ? Change::kNew : Change::kWorse;
  const std::optional<Decimal> old_distance = DistanceFromPassing(before.value, before.expected);
  const std::optional<Decimal> distance = DistanceFromPassing(now.value.text, now.expected);
  if (!old_distance || !distance || *distance == *old_distance) return Change::kSame;
  return *distance < *old_distance ? Change::kBetter : Change::kWorse;
}

}  // namespace

void MarkChanges(HistoryStore& store, SuiteResult& run) {
  const std::vector<StoredRun> runs = store.Runs(run.suite, 1);
  if (runs.empty()) return;
  run.previous_run = {.id = runs[0].id, .started_at = runs[0].started_at};
  for (CheckResult& result : run.results) {
    const std::vector<StoredResult> before = store.Trend(run.suite, result.name, 1);
    result.change = before.empty() ? Change::kNew : ChangeFrom(before[0], result);
    if (!before.empty()) result.previous = {.status = before[0].status, .value = before[0].value};
  }
}

}  // namespace tieout
