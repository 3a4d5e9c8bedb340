#include <fmt/format.h>

#include <map>

#include "base/error.h"
#include "checks/condition.h"
#include "checks/table_query.h"
#include "checks/types/types.h"

namespace tieout {
namespace {

using enum Key::Shape;

/// Holds the two values of one group. One is missing if a side has no rows in the group.
struct GroupValues {
  std::vector<Value> labels;
  Both<std::optional<Value>> values = {};
};

/// Pairs the groups of both sides, in the order of their labels.
std::vector<GroupValues> PairGroups(const Both<Aggregated>& found) {
  std::map<std::vector<Value>, GroupValues> groups;
  for (const Side side : kSides) {
    // One database may give as text or as a boolean what the other gives as a number or a time.
    std::map<size_t, Value> typed_labels;
    for (const AggregateGroup& other : found[Other(side)].groups) {
      for (size_t i = 0; i < other.labels.size(); ++i) {
        if (other.labels[i].has_number()) typed_labels.try_emplace(i, other.labels[i]);
      }
    }
    for (const AggregateGroup& group : found[side].groups) {
      std::vector<Value> labels = group.labels;
      for (const auto& [place, typed] : typed_labels) labels[place] = CoerceToKindOf(typed, labels[place]);
      groups.try_emplace(labels, GroupValues{labels}).first->second.values[side] = group.values[0];
    }
  }
  std::vector<GroupValues> paired;
  paired.reserve(groups.size());
  for (auto& [labels, group] : groups) paired.push_back(std::move(group));
  return paired;
}

CheckResult Judge(const Task& task, const Node& check, std::string name, const Both<std::optional<Value>>& found) {
  const Value first = found[kLeft].value_or(Value());
  const Value second = found[kRight].value_or(Value());
  const Both<Value> values = {CoerceToKindOf(second, first), CoerceToKindOf(first, second)};
  const bool has_null_or_nan =
      std::ranges::any_of(values, [](const Value& value) { return value.is_null() || value.number().is_nan(); });
  const PrintedRow figures = {ToNamedValue("value", first), ToNamedValue("compare_value", second)};
  const auto name_of = [&](const CheckTable& table) {
    return task.target.title() == task.reference.title() ? table.title() + " of " + table.source->name : table.title();
  };
  const auto tell = [&](Side side, const CheckTable& table) {
    if (!found[side]) return fmt::format("{} has no rows in this group", name_of(table));
    return fmt::format("{} is {} in {}", check[side == kLeft ? "expression" : "compare_expression"].text,
                       figures[side].text.value_or("NULL"), name_of(table));
  };
  const std::string told = tell(kLeft, task.target) + ", and " + tell(kRight, task.reference);
  if (!has_null_or_nan && values[kLeft].kind() != values[kRight].kind())
    Fail("{}; these cannot be compared, so cast one of them", told);

  const std::optional<Tolerance> tolerance = Tolerance::Parse(check["tolerance"].text);
  if (tolerance && !has_null_or_nan &&
      !(tolerance->kind == Tolerance::Kind::kTime ? values[kLeft].is_temporal()
                                                  : values[kLeft].kind() == Value::Kind::kNumber))
    Fail("{}; the tolerance {} does not fit such values, so change it or drop it", told, tolerance->text);
  const bool is_within =
      tolerance && !has_null_or_nan && tolerance->Covers(values[kLeft].number(), values[kRight].number());
  const Condition condition(check["condition"].text, {figures[1].text.value_or("NULL")});
  const bool holds = !has_null_or_nan &&
                     condition.Holds(is_within ? std::weak_ordering::equivalent : values[kLeft] <=> values[kRight]);
  return {.name = name,
          .outcome = holds ? Outcome::kPass : Outcome::kFail,
          .value = figures[0],
          .expected = condition.ToString() + (tolerance ? " within " + tolerance->text : ""),
          .message = told,
          .figures = figures,
          .total = ControlTotal{.result = std::move(name),
                                .measure = check["expression"].text,
                                .values = {figures[0].text, figures[1].text},
                                .agrees = holds}};
}

std::vector<CheckResult> Run(const Task& task, const Node& check) {
  const std::vector<std::string> dimensions = check["dimensions"].texts();
  Both<Aggregated> found;
  task.context->ParallelFor(kSides.size(), [&](size_t /*worker*/, size_t side) {
    const TableQuery query(side == kLeft ? task.target : task.reference, *task.context);
    const Node& own = side == kRight && check["compare_dimensions"] ? check["compare_dimensions"] : check["dimensions"];
    std::vector<Formula> groupings;
    for (const std::string& dimension : own.texts()) groupings.push_back({own.key, query.QuoteName(dimension)});
    const Node& expression = check[side == kLeft ? "expression" : "compare_expression"];
    found[side] = query.Run({{expression.key, expression.text}}, groupings);
  });
  std::vector<CheckResult> results;
  for (const GroupValues& group : PairGroups(found)) {
    std::string name = task.name;
    for (size_t i = 0; i < dimensions.size(); ++i)
      name += fmt::format("_{}_{}", dimensions[i], ToNamedValue("", group.labels[i]).text.value_or("null"));
    results.push_back(Judge(task, check, std::move(name), group.values));
  }
  // Two empty tables have no groups, and must not pass just because there is nothing to judge.
  if (results.empty())
    results.push_back(
        {.name = task.name, .outcome = Outcome::kFail, .message = "There are no rows, and so no group to check"});
  for (Aggregated& side : found) std::ranges::move(side.notes, std::back_inserter(results[0].notes));
  return results;
}

Measure PrepareAggregationComparison(const Node& check, Problems& problems) {
  if (const Node& others = check["compare_dimensions"];
      others && others.texts().size() != check["dimensions"].texts().size())
    problems.Add(others, "compare_dimensions pair with dimensions by position, so give as many");
  if (const Node& tolerance = check["tolerance"]; tolerance && !Tolerance::Parse(tolerance.text))
    problems.Add(tolerance, "tolerance takes a number (0.01), a share (0.1%) or a time (2s), not below 0");
  return [check](const Task& task) { return Run(task, check); };
}

}  // namespace

CheckType AggregationComparisonType() {
  return {.name = "aggregation_comparison",
          .help = "holds an aggregate of the target against one of the reference",
          .tables = CheckType::Tables::kTwo,
          .keys = {Key{"expression", kText, "over aggregates of the target"}.Required(),
                   Key{"compare_expression", kText, "over aggregates of the reference"}.Required(),
                   Key{"condition", kText, "how the first must stand to the second"}.Required().OneOf(
                       {"eq", "neq", "gt", "ge", "lt", "le"}),
                   {"dimensions", kTexts, "columns to group by; each group gives a result"},
                   {"compare_dimensions", kTexts, "the same columns in the reference, if it names them otherwise"},
                   {"tolerance", kText, "values this near count as equal: 0.01, 0.1% of the target's, or 2s"}},
          .prepare = PrepareAggregationComparison};
}

}  // namespace tieout
