#include <fmt/format.h>

#include "checks/condition.h"
#include "checks/table_query.h"
#include "checks/types/types.h"

namespace tieout {
namespace {

Measure PrepareFillRate(const Node& check, Problems& problems) {
  return [condition = Condition::Parse(check, problems), columns = check["dimensions"].texts()](const Task& task) {
    const auto [target, reference] = Counts::OfBoth(task, columns);
    std::vector<CheckResult> results;
    for (size_t i = 0; i < columns.size(); ++i) {
      const Both<Ratio> shares = {Ratio::Share(target.filled[i], target.rows),
                                  Ratio::Share(reference.filled[i], reference.rows)};
      CheckResult& result = results.emplace_back(condition.Judge(
          fmt::format("{}_{}__vs__{}__{}", task.check_name, task.target.label(), task.reference.label(), columns[i]),
          fmt::format("The relative difference of the fill rates of {}", columns[i]),
          Ratio::RelativeGap(shares[kLeft], shares[kRight])));
      result.figures = {{"fill_rate", shares[kLeft].ToString()},
                        ToNamedValue("filled", target.filled[i]),
                        ToNamedValue("rows", target.rows),
                        {"compare_fill_rate", shares[kRight].ToString()},
                        ToNamedValue("compare_filled", reference.filled[i]),
                        ToNamedValue("compare_rows", reference.rows)};
    }
    results[0].notes = target.notes;
    return results;
  };
}

}  // namespace

CheckType FillRateType() {
  return {.name = "cross_source_fill_rate",
          .help = "compares the shares of cells that are not NULL",
          .tables = CheckType::Tables::kTwo,
          .keys = Keys{Key{"dimensions", Key::Shape::kTexts, "the columns, which have the same names on both sides"}
                           .Required()} +
                  Condition::keys(),
          .prepare = PrepareFillRate,
          .shares_filter = true};
}

}  // namespace tieout
