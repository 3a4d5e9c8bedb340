#include <fmt/format.h>

#include "checks/condition.h"
#include "checks/table_query.h"
#include "checks/types/types.h"

namespace tieout {
namespace {

Measure PrepareCrossRowCount(const Node& check, Problems& problems) {
  return [condition = Condition::Parse(check, problems)](const Task& task) {
    const auto [target, reference] = Counts::OfBoth(task, {});
    CheckResult result =
        condition.Judge(fmt::format("{}_{}__vs__{}", task.check_name, task.target.label(), task.reference.label()),
                        "The relative difference of the row counts",
                        Ratio::RelativeGap({Decimal(target.rows)}, {Decimal(reference.rows)}));
    result.figures = {ToNamedValue("rows", target.rows), ToNamedValue("compare_rows", reference.rows)};
    result.total = {.result = result.name,
                    .measure = "rows",
                    .values = {result.figures[0].text, result.figures[1].text},
                    .agrees = result.outcome == Outcome::kPass};
    result.notes = target.notes;
    return std::vector{result};
  };
}

}  // namespace

CheckType CrossRowCountType() {
  return {.name = "cross_source_row_count",
          .help = "compares the numbers of rows",
          .tables = CheckType::Tables::kTwo,
          .keys = Condition::keys(),
          .prepare = PrepareCrossRowCount,
          .shares_filter = true};
}

}  // namespace tieout
