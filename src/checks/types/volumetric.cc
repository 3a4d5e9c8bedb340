#include "base/text.h"
#include "checks/condition.h"
#include "checks/table_query.h"
#include "checks/types/types.h"

namespace tieout {
namespace {

CheckResult JudgeChange(const Task& task, const Condition& condition, bool in_percent, uint64_t rows,
                        std::optional<uint64_t> before) {
  if (!before) {
    return {.name = task.name,
            .outcome = Outcome::kPass,
            .expected = condition.ToString(),
            .message = "There is no earlier run to compare with",
            .notes = {{"first_run", "passed, since the history has no earlier row count"}}};
  }
  const Decimal change = Decimal(rows) - Decimal(*before);
  if (!in_percent) return condition.Judge(task.name, "The change of the row count", Ratio{change});
  const std::string subject = "The change of the row count in percent";
  if (*before == 0 && rows > 0) return condition.Judge(task.name, subject, Value::Number(Decimal::Infinity(false)));
  return condition.Judge(task.name, subject, Ratio{change * Decimal(100), Decimal(std::max<uint64_t>(*before, 1))});
}

Measure PrepareVolumetric(const Node& check, Problems& problems) {
  return [condition = Condition::Parse(check, problems), mode = check["mode"].text](const Task& task) {
    const Counts counts = Counts::Of(task.target, {}, *task.context);
    const std::vector<StoredResult> last = task.history(task.name, 1);
    const std::optional<uint64_t> before =
        last.empty() ? std::nullopt : ParseCount(last[0].Figure("rows").value_or(""));
    CheckResult result = mode.ends_with("change")
                             ? JudgeChange(task, condition, mode == "percent_change", counts.rows, before)
                             : condition.Judge(task.name, "The row count", Ratio{Decimal(counts.rows)});
    result.figures = {ToNamedValue("rows", counts.rows)};
    if (before) result.figures.push_back(ToNamedValue("previous_rows", *before));
    std::ranges::copy(counts.notes, std::back_inserter(result.notes));
    return std::vector{result};
  };
}

}  // namespace

CheckType VolumetricType() {
  const Key mode{"mode", Key::Shape::kText, "value unless given; a change is signed, and since the last stored run"};
  return {.name = "volumetric",
          .help = "holds the row count, or its change, against a threshold",
          .keys = Keys{mode.OneOf({"value", "change", "percent_change"})} + Condition::keys(),
          .prepare = PrepareVolumetric};
}

}  // namespace tieout
