#include <fmt/format.h>

#include "base/error.h"
#include "checks/condition.h"
#include "checks/table_query.h"
#include "checks/types/types.h"

namespace tieout {
namespace {

using enum Key::Shape;

CheckResult Run(const Task& task, const Node& check) {
  Both<Aggregated> found;
  task.context->ParallelFor(kSides.size(), [&](size_t /*worker*/, size_t side) {
    const Node& expression = check[side == kLeft ? "expression" : "compare_expression"];
    found[side] = TableQuery(side == kLeft ? task.target : task.reference, *task.context)
                      .Run({{expression.key, expression.text}});
  });
  const Value& first = found[kLeft].groups.at(0).values[0];
  const Value& second = found[kRight].groups.at(0).values[0];
  const Both<Value> values = {CoerceToKindOf(second, first), CoerceToKindOf(first, second)};
  const bool has_null_or_nan =
      std::ranges::any_of(values, [](const Value& value) { return value.is_null() || value.number().is_nan(); });
  const PrintedRow figures = {ToNamedValue("value", first), ToNamedValue("compare_value", second)};
  const std::string told = fmt::format(
      "{} is {} in {}, and {} is {} in {}", check["expression"].text, figures[0].text.value_or("NULL"),
      task.target.label(), check["compare_expression"].text, figures[1].text.value_or("NULL"), task.reference.label());
  if (!has_null_or_nan && values[kLeft].kind() != values[kRight].kind())
    Fail("{}; these cannot be compared, so cast one of them", told);

  const Condition condition(check["condition"].text, {figures[1].text.value_or("NULL")});
  CheckResult result{.name = task.name,
                     .outcome = !has_null_or_nan && condition.Holds(values[kLeft] <=> values[kRight]) ? Outcome::kPass
                                                                                                      : Outcome::kFail,
                     .value = figures[0],
                     .expected = condition.ToString(),
                     .message = told,
                     .figures = figures};
  for (Aggregated& side : found) std::ranges::move(side.notes, std::back_inserter(result.notes));
  return result;
}

}  // namespace

CheckType AggregationComparisonType() {
  return {.name = "aggregation_comparison",
          .help = "holds an aggregate of the target against one of the reference",
          .tables = CheckType::Tables::kTwo,
          .keys = {Key{"expression", kText, "over aggregates of the target"}.Required(),
                   Key{"compare_expression", kText, "over aggregates of the reference"}.Required(),
                   Key{"condition", kText, "how the first must stand to the second"}.Required().OneOf(
                       {"eq", "neq", "gt", "ge", "lt", "le"})},
          .prepare = [](const Node& check, Problems& /*problems*/) -> Measure {
            return [check](const Task& task) { return std::vector{Run(task, check)}; };
          }};
}

}  // namespace tieout
