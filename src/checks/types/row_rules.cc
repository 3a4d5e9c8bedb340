#include "measure/row_rules.h"

#include <fmt/format.h>

#include "base/text.h"
#include "checks/comparators.h"
#include "checks/condition.h"
#include "checks/types/types.h"

namespace tieout {
namespace {

using enum Key::Shape;

Keys RuleKeys(const std::string& compare_help) {
  return {Key{"field", kText, "a column of the target"}.Required(),
          Key{"compare_field", kText, compare_help}.Required(),
          {"coverage", kAmount, "the share of rows that must keep the rule, from 0 to 1; all unless given"},
          {"passthrough", kTexts,
           "the columns that example rows show; unless given, all of a file's or a table's primary key"},
          {"mask", kTexts, "columns whose values appear in no output, nor in the history"},
          {"samples", kCount, "example rows to keep; 10 unless given"}};
}

CheckResult Run(const Task& task, RowRule rule, const std::string& type, const Decimal& coverage) {
  rule.tables[kLeft] = task.target.Spec(*task.context);
  const bool has_reference = task.reference.source != nullptr;
  if (has_reference) rule.tables[kRight] = task.reference.Spec(*task.context);
  const bool must_exist = type == "exists_in";
  RuleResult found =
      has_reference ? CheckMembership(rule, must_exist, *task.context) : CheckEqualFields(rule, *task.context);

  const Decimal allowed = (Decimal(found.rows) * (Decimal(1) - coverage)).Rounded(0, Rounding::kFloor);
  const std::string fault = has_reference ? fmt::format("is {} {}.{}", must_exist ? "missing from" : "found in",
                                                        task.reference.title(), rule.fields[kRight])
                                          : "differs from " + rule.fields[kRight];
  CheckResult result{.name = task.name,
                     .outcome = Decimal(found.breaking) <= allowed ? Outcome::kPass : Outcome::kFail,
                     .value = ToNamedValue("", found.breaking),
                     .expected = (allowed.sign() == 0 ? "eq " : "le ") + allowed.ToString(),
                     .message = fmt::format("In {} of {} of {}, {} {}", WithCommas(found.breaking),
                                            Counted(found.rows, "row"), task.target.title(), rule.fields[kLeft], fault),
                     .figures = {ToNamedValue("rows", found.rows)},
                     .examples = std::move(found.examples),
                     .notes = std::move(found.notes)};
  result.skipped_rules = std::move(found.skipped_rules);
  if (has_reference) result.figures.push_back(ToNamedValue("compare_rows", found.reference_rows));
  return result;
}

Measure PrepareRowRules(const Node& check, Problems& problems) {
  const Decimal coverage = Decimal::Parse(check["coverage"].text).value_or(Decimal(1));
  if (coverage > Decimal(1) || coverage.sign() == 0)
    problems.Add(check["coverage"], "coverage is a share above 0 and up to 1, such as 0.99");
  const RowRule rule{.tables = {},
                     .fields = {check["field"].text, check["compare_field"].text},
                     .relaxations = ParseComparators(check["comparators"], problems),
                     .passthrough = check["passthrough"].texts(),
                     .mask = check["mask"].texts(),
                     .samples = ParseCount(check["samples"].text).value_or(10)};
  return [rule, coverage, check, type = check["type"].text](const Task& task) {
    RowRule own = rule;
    for (const SharedRule& shared : SharedRulesIn(check, task.is_one_of_many)) own.shared_rules.insert(shared.name);
    return std::vector{Run(task, own, type, coverage)};
  };
}

}  // namespace

CheckType MembershipType(bool must_exist) {
  return {
      .name = must_exist ? "exists_in" : "not_exists_in",
      .help = must_exist ? "every value of a column is in the reference" : "no value of a column is in the reference",
      .tables = CheckType::Tables::kTwo,
      .keys = RuleKeys("a column of the reference"),
      .prepare = PrepareRowRules};
}

CheckType EqualToFieldType() {
  return {.name = "equal_to_field",
          .help = "two columns agree in every row",
          .keys = RuleKeys("another column of the same table") + Keys{ComparatorsKey()},
          .prepare = PrepareRowRules};
}

}  // namespace tieout
