#include <fmt/format.h>

#include <algorithm>

#include "base/error.h"
#include "base/text.h"
#include "checks/condition.h"
#include "checks/types/types.h"

namespace tieout {
namespace {

constexpr size_t kLeastValues = 5;

Decimal MedianOf(std::vector<Decimal> values) {
  std::ranges::sort(values);
  const size_t middle = values.size() / 2;
  return values.size() % 2 == 1 ? values[middle] : (values[middle - 1] + values[middle]) * Decimal(5, -1);
}

CheckResult Run(const Task& task, const Condition& condition, const std::string& watched, int64_t window) {
  std::vector<Decimal> values;
  const std::vector<StoredResult> history = task.history(watched, window);
  for (const StoredResult& past : history) {
    const Decimal value = Decimal::Parse(past.value.value_or("")).value_or(Decimal::NaN());
    if (value.is_finite()) values.push_back(value);
    if (!value.is_finite() && past.value && &past == &history.back())
      Fail("{} is {}, and a z-score needs a finite number; watch another result", watched, *past.value);
  }
  if (values.size() < kLeastValues) {
    const std::string reason =
        fmt::format("{} has {} so far, and it takes {}", watched, Counted(values.size(), "value"), kLeastValues);
    return {.name = task.name,
            .outcome = Outcome::kPass,
            .expected = condition.ToString(),
            .message = reason,
            .notes = {{"short_history", "passed, since " + reason}}};
  }
  const Decimal median = MedianOf(values);
  std::vector<Decimal> deviations(values.size());
  std::ranges::transform(values, deviations.begin(), [&](const Decimal& value) { return (value - median).Abs(); });
  const Decimal spread = MedianOf(deviations);
  const Decimal gap = values.back() - median;

  const std::string subject = "The modified z-score of " + watched;
  CheckResult result =
      condition.Judge(task.name, subject, spread.sign() == 0 ? Ratio() : Ratio{Decimal(6745, -4) * gap, spread});
  if (spread.sign() == 0 && gap.sign() != 0) {
    result.outcome = Outcome::kFail;
    result.value = {};
    result.message = fmt::format("{} is {}, where most of its values are exactly {}", watched, values.back().ToString(),
                                 median.ToString());
  }
  result.figures = {{"last", values.back().ToString()},
                    {"median", median.ToString()},
                    {"mad", spread.ToString()},
                    ToNamedValue("values", values.size())};
  return result;
}

Measure PrepareAnomaly(const Node& check, Problems& problems) {
  if (check["threshold"] && !check["condition"])
    problems.Add(check["threshold"], "a threshold needs a condition, such as between");
  const uint64_t window = std::min<uint64_t>(ParseCount(check["window"].text).value_or(INT64_MAX), INT64_MAX);
  if (window < kLeastValues)
    problems.Add(check["window"], fmt::format("a window below {} could never fail; raise it", kLeastValues));
  // By custom, a modified z-score beyond ±3.5 marks an outlier.
  const Condition condition =
      check["condition"] ? Condition::Parse(check, problems) : Condition("between", {"-3.5", "3.5"});
  return [condition, watched = check["check"].text, window](const Task& task) {
    return std::vector{Run(task, condition, watched, static_cast<int64_t>(window))};
  };
}

}  // namespace

CheckType AnomalyType() {
  return {.name = "anomaly",
          .help = "holds a result's last value against its history",
          .tables = CheckType::Tables::kNone,
          .keys = Keys{Key{"check", Key::Shape::kText, "the name of the result to watch"}.Required(),
                       {"window", Key::Shape::kCount, "how many of its last values count; all unless given"}} +
                  Condition::keys(/*is_required=*/false),
          .prepare = PrepareAnomaly,
          .runs_last = true};
}

}  // namespace tieout
