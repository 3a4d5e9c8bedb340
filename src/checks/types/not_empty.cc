#include <fmt/format.h>

#include "checks/condition.h"
#include "checks/table_query.h"
#include "checks/types/types.h"

namespace tieout {
namespace {

Measure PrepareNotEmpty(const Node& check, Problems& problems) {
  const Condition condition = check["condition"] ? Condition::Parse(check, problems)
                                                 : Condition::Parse(check.With("condition", "le"), problems);
  return [condition, columns = check["dimensions"].texts(), type = check["type"].text](const Task& task) {
    const Counts counts = Counts::Of(task.target, columns, *task.context);
    const bool as_share = type == "not_empty_pct";
    std::vector<CheckResult> results;
    for (size_t i = 0; i < columns.size(); ++i) {
      const uint64_t nulls = counts.rows - counts.filled[i];
      results.push_back(condition.Judge(fmt::format("{}_{}_{}", task.name, columns[i], type),
                                        fmt::format("The {} of NULLs in {}", as_share ? "share" : "number", columns[i]),
                                        Ratio::Share(nulls, as_share ? counts.rows : 1)));
      results.back().figures = {ToNamedValue("nulls", nulls), ToNamedValue("rows", counts.rows)};
    }
    results[0].notes = counts.notes;
    return results;
  };
}

}  // namespace

CheckType NotEmptyType(bool as_share) {
  return {.name = as_share ? "not_empty_pct" : "not_empty",
          .help = as_share ? "holds each column's share of NULLs, from 0 to 1, against a threshold"
                           : "holds each column's number of NULLs against a threshold",
          .keys = Keys{Key{"dimensions", Key::Shape::kTexts, "the columns"}.Required()} +
                  Condition::keys(/*is_required=*/false),
          .prepare = PrepareNotEmpty};
}

}  // namespace tieout
