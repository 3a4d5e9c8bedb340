#include <fmt/format.h>

#include "checks/condition.h"
#include "checks/table_query.h"
#include "checks/types/types.h"

namespace tieout {
namespace {

using enum Key::Shape;

std::string MeasureOf(const Node& check) {
  const std::string& type = check["type"].text;
  if (type == "row_count") return "count(*)";
  return type == "numeric" ? check["measure"].text : fmt::format("{}({})", type, check["measure"].text);
}

std::vector<CheckResult> Run(const Task& task, const Node& check, const Condition& condition) {
  const TableQuery query(task.target, *task.context);
  std::vector<std::string> dimensions = check["dimensions"].texts();
  std::vector<Formula> groupings;
  groupings.reserve(dimensions.size() + 1);
  for (const std::string& dimension : dimensions) groupings.push_back({"dimensions", query.QuoteName(dimension)});
  if (const Node& time = check["time_dimension"]) {
    dimensions.push_back(time["name"].text);
    groupings.push_back({"time_dimension", query.Truncated(query.QuoteName(dimensions.back()),
                                                           time["granularity"] ? time["granularity"].text : "day")});
  }
  const std::string measure = MeasureOf(check);
  const Aggregated found = query.Run({{"measure", measure}}, groupings);

  std::vector<CheckResult> results;
  for (const AggregateGroup& group : found.groups) {
    std::string name = task.name;
    PrintedRow labels;
    for (size_t i = 0; i < dimensions.size(); ++i) {
      labels.push_back(ToNamedValue(dimensions[i], group.labels[i]));
      name += fmt::format("_{}_{}", dimensions[i], labels.back().text.value_or("null"));
    }
    results.push_back(condition.Judge(name, measure == "count(*)" ? "The row count" : measure, group.values[0]));
    results.back().figures = std::move(labels);
  }
  // An empty table has no groups, and must not pass just because there is nothing to judge.
  if (results.empty())
    results.push_back({.name = task.name,
                       .outcome = Outcome::kFail,
                       .expected = condition.ToString(),
                       .message = "There are no rows, and so no group to check"});
  results[0].notes = found.notes;
  return results;
}

Measure PrepareAggregate(const Node& check, Problems& problems) {
  const bool takes_any_kind = check["type"].text != "row_count" && check["type"].text != "sum";
  return [check, condition = Condition::Parse(check, problems, takes_any_kind)](const Task& task) {
    return Run(task, check, condition);
  };
}

}  // namespace

CheckType AggregateType(const std::string& name) {
  Keys keys = {
      {"dimensions", kTexts, "columns to group by; each group gives a result"},
      Key{"time_dimension", kSection, "a column of times to group by"}.Holding(
          {Key{"name", kText, "the column"}.Required(),
           Key{"granularity", kText, "day unless given; a week begins on Monday"}.OneOf(
               {"year", "quarter", "month", "week", "day", "hour", "minute"})}),
  };
  if (name != "row_count")
    keys.push_back(
        Key{"measure", kText, name == "numeric" ? "an expression over aggregates" : "a column or an expression"}
            .Required());
  return {.name = name,
          .help = "holds an aggregate against a threshold",
          .keys = keys + Condition::keys(),
          .prepare = PrepareAggregate};
}

}  // namespace tieout
