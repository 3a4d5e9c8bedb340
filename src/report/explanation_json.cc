#include "options/option.h"
#include "report/explanation_phrases.h"
#include "report/json_values.h"
#include "result/explanation.h"

namespace tieout {
namespace {

Json CountsJson(const RowCounts& rows) {
  return {{"changed", rows.changed}, {"added", rows.added}, {"removed", rows.removed}};
}

Json RuleJson(const Rule& rule) {
  const auto example_json = [](const Both<NamedValue>& cells) {
    return Json{{"left", TextOrNull(cells[kLeft].text)}, {"right", TextOrNull(cells[kRight].text)}};
  };
  return {{"cause", rule.cause},
          {"column", Text(rule.column)},
          {"flags", Array(ArgumentsOf(rule.settings), Text)},
          {"cells", rule.cells},
          {"estimated", rule.estimated},
          {"message", Text(rule.message)},
          {"loses_information", rule.loses_information},
          {"examples", Array(rule.examples, example_json)},
          {"step", rule.step},
          {"rows_left", rule.rows_left ? Json(*rule.rows_left) : Json()}};
}

/// Returns the settings as the keyword arguments of Python's `diff`.
Json KeywordsJson(const std::vector<Setting>& settings) {
  Json keywords = Json::object();
  for (const Setting& setting : settings) {
    Json& value = keywords[Spell(setting.option, OptionSpelling::kPythonKeywords)];
    const Option::Type type = FindOption(setting.option)->type;
    if (type == Option::Type::kColumnChoice) {
      value.push_back(Text(setting.value.text));
    } else {
      (type == Option::Type::kTimeZone ? value : value[MakeValidUtf8(setting.value.column)]) = Text(setting.value.text);
    }
  }
  return keywords;
}

Json SliceJson(const Slice& slice, const DiffResult& remainder) {
  Json json = {{"status", NameOf(slice.status)}};
  json.update(slice.file.empty() ? Json{{"where", Text(slice.where)}, {"columns", Array(slice.columns, Text)}}
                                 : Json{{"file", Text(slice.file)}, {"estimated", slice.estimated}});
  json.update(
      {{"rows", slice.rows}, {"rows_in_slice", slice.rows_in_slice}, {"message", Text(SlicePhrase(slice, remainder))}});
  return json;
}

Json LikelyPairJson(const Sample& pair) {
  return {{"changed", Array(pair.changed, Text)},
          {"left", RowJson(*pair.sides[kLeft])},
          {"right", RowJson(*pair.sides[kRight])}};
}

}  // namespace

Json ExplanationJson(const DiffResult& result) {
  const Explanation& explanation = *result.explanation;
  Json whole = DiffJson(explanation.remainder);
  const auto near_miss_json = [&](const NearMiss& miss) {
    return Json{{"cause", miss.rule.cause},
                {"column", Text(miss.rule.column)},
                {"flags", Array(ArgumentsOf(miss.rule.settings), Text)},
                {"cells", miss.rule.cells},
                {"broken_cells", miss.broken_cells},
                {"message", Text(NearMissPhrase(miss, explanation))}};
  };
  Json json = {{"rules", Array(explanation.rules, RuleJson)},
               {"near_misses", Array(explanation.near_misses, near_miss_json)},
               {"flags", Array(ArgumentsOf(explanation.settings), Text)},
               {"remaining", CountsJson(explanation.remainder.rows)},
               {"remaining_samples", std::move(whole["samples"])},
               {"slices", Json::array()},
               {"file_slices", Json::array()},
               {"likely_pairs", Array(explanation.likely_pairs, LikelyPairJson)},
               {"natural_key", nullptr},
               {"shell", Text(ShellTextOf(explanation.settings))},
               {"yaml", Text(SettingsYaml(explanation.settings))},
               {"keywords", KeywordsJson(explanation.settings)}};
  for (const Slice& slice : explanation.slices)
    json[slice.file.empty() ? "slices" : "file_slices"].push_back(SliceJson(slice, explanation.remainder));
  if (const std::optional<NaturalKey>& key = explanation.natural_key) {
    json["natural_key"] = {{"columns", Array(key->columns, Text)},
                           {"remaining", CountsJson(key->rows)},
                           {"message", Text(NaturalKeyPhrase(result))}};
  }
  for (const char* member : {"equal", "rows", "schema", "columns", "change_sets"})
    json["remainder"][member] = std::move(whole[member]);
  return json;
}

}  // namespace tieout
