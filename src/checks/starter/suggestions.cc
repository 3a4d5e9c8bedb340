#include "checks/starter/suggestions.h"

#include <algorithm>
#include <map>

#include "base/names.h"
#include "base/text.h"
#include "report/explanation_phrases.h"
#include "report/phrases.h"

namespace tieout {
namespace {

bool IsZone(const Setting& setting) { return setting.option.name == "timezone"_option.name; }

/// Returns the column that a setting is about, or "" for a time zone.
std::string ColumnOf(const Setting& setting) {
  return IsZone(setting) ? "" : (setting.value.column.empty() ? setting.value.text : setting.value.column);
}

bool SetsTheSame(const Setting& a, const Setting& b) {
  return a.option.Flag() == b.option.Flag() && ColumnOf(a) == ColumnOf(b);
}

void AddSuggestion(const Setting& setting, const std::vector<Rule>& rules, TableSurvey& survey) {
  std::vector<std::string> reasons;
  uint64_t cells = 0;
  bool loses_information = false;
  for (const Rule& rule : rules) {
    if (std::ranges::none_of(rule.settings, [&](const Setting& own) { return SetsTheSame(own, setting); })) continue;
    if (std::ranges::count(reasons, rule.message) == 0) reasons.push_back(rule.message);
    cells += rule.cells;
    loses_information |= rule.loses_information;
  }
  survey.suggestions.push_back({.setting = setting,
                                .subject = IsZone(setting) ? "timezone" : ColumnOf(setting),
                                .reason = Join(reasons, "; "),
                                .cells = cells,
                                .caution = loses_information ? "loses information" : ""});
}

/// Returns whether a column seems to record when its row was written, and differs for that reason alone.
bool IsAuditTime(const ColumnResult& column, const DiffResult& diff) {
  const std::string name = LooseName(column.name);
  const auto is_in_name = [&](std::string_view word) { return name.find(word) != std::string::npos; };
  const auto typed = std::ranges::find(diff.sides[kLeft].columns, column.name, &SideResult::TypedColumn::name);
  return column.changed > 9 * column.equal && typed != diff.sides[kLeft].columns.end() &&
         typed->type.starts_with("timestamp") &&
         std::ranges::any_of(std::initializer_list<std::string_view>{"updated", "modified", "loaded", "synced", "etl"},
                             is_in_name);
}

}  // namespace

void SuggestRules(const DiffResult& diff, TableSurvey& survey) {
  const Explanation& explanation = *diff.explanation;
  for (const Setting& setting : explanation.settings) AddSuggestion(setting, explanation.rules, survey);
  survey.remaining_rows = DifferingRows(explanation.remainder.rows);
  bool is_counted = true;
  for (const NearMiss& miss : explanation.near_misses) {
    for (const Setting& setting : miss.rule.settings) {
      std::erase_if(survey.suggestions, [&](const Suggestion& other) { return SetsTheSame(other.setting, setting); });
      AddSuggestion(setting, {miss.rule}, survey);
      survey.suggestions.back().caution = fmt::format(
          "{} that {} equal now would differ", WithCommas(miss.broken_cells), miss.broken_cells == 1 ? "is" : "are");
      is_counted = false;
    }
  }
  for (const ColumnResult& column : explanation.remainder.columns) {
    if (!IsAuditTime(column, diff)) continue;
    survey.suggestions.push_back({.setting = {"ignore"_option, {.text = column.name}},
                                  .subject = column.name,
                                  .reason = "seems to record when a row was written",
                                  .cells = column.changed});
    is_counted = false;
  }
  if (is_counted && DifferingRows(explanation.remainder.rows) > 0)
    survey.remarks.push_back("rows that no rule explains: " + CountsPhrase(explanation.remainder.rows));
}

void SuggestIgnoring(const std::vector<std::string>& columns, const std::string& datasource, TableSurvey& survey) {
  for (const std::string& column : columns)
    survey.suggestions.push_back({.setting = {"ignore"_option, {.text = column}},
                                  .subject = column,
                                  .reason = "only in " + datasource,
                                  .is_about_lone_column = true});
}

std::optional<Suggestion> CommonestTimeZone(const std::vector<TableSurvey>& surveys) {
  std::map<std::string, size_t> tables;
  std::optional<Suggestion> commonest;
  for (const TableSurvey& survey : surveys) {
    for (const Suggestion& suggestion : survey.suggestions) {
      if (!IsZone(suggestion.setting)) continue;
      const size_t count = ++tables[suggestion.setting.ShellText()];
      if (!commonest || count > tables[commonest->setting.ShellText()]) commonest = suggestion;
    }
  }
  return commonest;
}

std::vector<Suggestion> TakeSharedSuggestions(std::vector<TableSurvey>& surveys) {
  std::vector<Suggestion> shared;
  for (const TableSurvey& first : surveys) {
    for (const Suggestion& candidate : std::vector(first.suggestions)) {
      const auto is_it = [&](const Suggestion& other) {
        return other.setting.ShellText() == candidate.setting.ShellText();
      };
      const auto has_it = [&](const TableSurvey& survey) { return std::ranges::any_of(survey.suggestions, is_it); };
      const auto would_fit = [&](const TableSurvey& survey) {
        return IsZone(candidate.setting) ? survey.has_times
                                         : survey.columns.contains(LooseName(ColumnOf(candidate.setting)));
      };
      const auto tables = static_cast<uint64_t>(std::ranges::count_if(surveys, has_it));
      if (tables < 2 ||
          std::ranges::any_of(surveys, [&](const TableSurvey& survey) { return would_fit(survey) && !has_it(survey); }))
        continue;
      Suggestion& taken = shared.emplace_back(candidate);
      taken.cells = 0;
      bool is_counted = true;
      for (TableSurvey& survey : surveys) {
        if (const auto own = std::ranges::find_if(survey.suggestions, is_it); own != survey.suggestions.end()) {
          taken.cells += own->cells;
          is_counted &= own->cells > 0;
        }
        std::erase_if(survey.suggestions, is_it);
      }
      taken.tables = tables;
      taken.is_count_partial = !is_counted;
    }
  }
  return shared;
}

}  // namespace tieout
