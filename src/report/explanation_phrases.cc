#include "report/explanation_phrases.h"

#include <fmt/format.h>
#include <yaml-cpp/yaml.h>

#include <algorithm>

#include "base/quoting.h"
#include "base/text.h"
#include "base/url.h"
#include "options/option.h"
#include "report/phrases.h"

namespace tieout {

std::vector<const Rule*> RulesByStep(const Explanation& explanation) {
  std::vector<const Rule*> rules(explanation.rules.size());
  for (const Rule& rule : explanation.rules) rules[rule.step] = &rule;
  return rules;
}

std::string FunnelPhrase(const DiffResult& result) {
  constexpr size_t kMostSteps = 8;
  std::vector<std::string> steps = {Counted(DifferingRows(result.rows), "differing row")};
  uint64_t last = DifferingRows(result.rows);
  for (const Rule* rule : RulesByStep(*result.explanation)) {
    if (rule->rows_left && *rule->rows_left != last) steps.push_back(WithCommas(last = *rule->rows_left));
  }
  if (steps.size() > kMostSteps) *steps.erase(steps.begin() + kMostSteps - 2, steps.end() - 2) = "…";
  return Join(steps, " → ");
}

std::string RulePhrase(const Rule& rule) {
  return rule.message + (rule.loses_information ? " (loses information)" : " (lossless)");
}

std::string CountsPhrase(const RowCounts& rows) {
  std::vector<std::string> counts;
  for (const Status status : kStatuses) {
    if (RowsOf(rows, status) > 0)
      counts.push_back(fmt::format("{} {}", WithCommas(RowsOf(rows, status)), NameOf(status)));
  }
  return counts.empty() ? "no row differs" : Join(counts);
}

std::string SlicePhrase(const Slice& slice, const DiffResult& remainder) {
  const uint64_t rows = RowsOf(remainder.rows, slice.status);
  const std::string part =
      slice.rows == rows && !slice.estimated
          ? "all " + WithCommas(rows)
          : fmt::format("{} of the {}", CellsPhrase(slice.rows, slice.estimated), WithCommas(rows));
  // A filter would pick other rows on the right if its column has changed.
  const bool is_left_only = std::ranges::any_of(remainder.columns, [&](const ColumnResult& column) {
    return slice.status == Status::kChanged && column.changed > 0 && std::ranges::count(slice.columns, column.name) > 0;
  });
  return fmt::format("{} {} rows {}, which is {} of the table ({})", part, NameOf(slice.status),
                     slice.file.empty() ? "have " + slice.where + (is_left_only ? " on the left" : "")
                                        : "are in " + MaskUrl(slice.file),
                     Share(slice.rows_in_slice, remainder.sides[SideOf(slice.status)].rows),
                     Counted(slice.rows_in_slice, "row"));
}

std::string NearMissPhrase(const NearMiss& miss, const Explanation& explanation) {
  const std::vector<Setting>& settings = miss.rule.settings;
  const std::string added =
      Spell(HintOf(settings), explanation.is_for_suite ? OptionSpelling::kSuiteKeys : OptionSpelling::kFlags);
  return fmt::format(
      "{}: \"{}\" fits {}, but not {} that {} equal now and may have been left unconverted; to see {}, add {}",
      miss.rule.column, miss.rule.message, Counted(miss.rule.cells, "cell"), WithCommas(miss.broken_cells),
      miss.broken_cells == 1 ? "is" : "are", miss.broken_cells == 1 ? "it" : "them", added);
}

std::string RewrittenPhrase(const Explanation& explanation) {
  std::vector<std::string> columns;
  for (const Setting& setting : explanation.settings) {
    if (setting.option.name == "set"_option.name)
      columns.push_back(
          fmt::format("\"{}\" on the {}", setting.value.column, NameOf(setting.option.side.value_or(kLeft))));
  }
  if (columns.empty()) return {};
  return fmt::format("the remaining rows show {} as the rules rewrote {}", SomeOf(columns),
                     columns.size() == 1 ? "it" : "them");
}

std::string NaturalKeyPhrase(const DiffResult& result) {
  const NaturalKey& key = *result.explanation->natural_key;
  std::vector<Setting> settings;
  settings.reserve(key.columns.size());
  for (const std::string& column : key.columns) settings.push_back({"key"_option, {.text = column}});
  for (const std::string& column : result.key) settings.push_back({"ignore"_option, {.text = column}});
  const Message advice = Message::FlagsOrYaml(
      fmt::format("{} {} {} {}", "key"_option, ListArgument(key.columns), "ignore"_option, ListArgument(result.key)),
      Join(YamlLinesOf(settings), " and "));
  return fmt::format(
      "{} seems to have been made anew, and {} pairs the rows: {} equal, and {}; use {} in place of the key",
      Join(result.key), Join(key.columns), WithCommas(key.rows.equal), CountsPhrase(key.rows),
      Spell(advice, result.explanation->is_for_suite ? OptionSpelling::kSuiteKeys : OptionSpelling::kFlags));
}

std::string SettingsYaml(const std::vector<Setting>& settings) {
  YAML::Node keys(YAML::NodeType::Map);
  for (const Setting& setting : settings) {
    const std::vector<std::string> path = Split(Spell(setting.option, OptionSpelling::kSuiteKeys), '.');
    if (FindOption(setting.option)->type == Option::Type::kColumnChoice) {
      keys[path[0]].push_back(setting.value.text);
      keys[path[0]].SetStyle(YAML::EmitterStyle::Flow);
    } else {
      keys[path[0]][path.size() > 1 ? path[1] : setting.value.column] = setting.value.text;
    }
  }
  return settings.empty() ? "" : YAML::Dump(keys) + "\n";
}

std::vector<std::string> LinesToPaste(const Explanation& explanation) {
  if (explanation.is_for_suite) return Split(Trim(SettingsYaml(explanation.settings)), '\n');
  std::vector<std::string> words;
  for (const std::string& word : explanation.command) {
    if (word != "explain"_option.Flag()) words.push_back(ShellQuoted(words.empty() ? word : MaskUrlsIn(word)));
  }
  // Flags that follow a bare -- would be taken for tables.
  if (std::ranges::count(words, "--") > 0) words.clear();
  std::vector<std::string> lines;
  if (!words.empty()) lines.push_back(Join(words, " "));
  for (const Setting& setting : explanation.settings)
    lines.push_back((words.empty() ? "" : "  ") + setting.ShellText());
  for (std::string& line : std::span(lines).first(lines.size() - 1)) line += " \\";
  return lines;
}

}  // namespace tieout
