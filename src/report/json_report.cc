#include "report/json_report.h"

#include <utility>

#include "base/text.h"
#include "report/json_values.h"
#include "report/phrases.h"

namespace tieout {
namespace {

/// Appends a member without checking for a duplicate name, which would take quadratic time on wide tables.
void AddMember(Json& object, const std::string& name, Json value) {
  object.get_ref<Json::object_t&>().emplace_back(MakeValidUtf8(name), std::move(value));
}

Json SideJson(const SideResult& side) {
  return {{"name", Text(side.name)},
          {"rows", side.rows},
          {"filtered", side.filtered},
          {"unique_key_rows", side.rows - side.duplicate_key_rows},
          {"duplicate_key_rows", side.duplicate_key_rows},
          {"duplicate_keys", side.duplicate_keys},
          {"columns",
           Array(side.columns,
                 [](const auto& column) { return Json{{"name", Text(column.name)}, {"type", Text(column.type)}}; })},
          {"preview", Array(side.preview, RowJson)}};
}

Json SchemaJson(const SchemaResult& schema) {
  const auto change_json = [](const SchemaResult::TypeChange& change) {
    return Json{
        {"column", Text(change.column)}, {"left", Text(change.types[kLeft])}, {"right", Text(change.types[kRight])}};
  };
  return {{"left_only", Array(schema.one_sided[kLeft], Text)},
          {"right_only", Array(schema.one_sided[kRight], Text)},
          {"pairs", Array(schema.pairs,
                          [](const Both<std::string>& names) {
                            return Json{{"left", Text(names[kLeft])}, {"right", Text(names[kRight])}};
                          })},
          {"type_changes", Array(schema.type_changes, change_json)},
          {"columns", schema.columns},
          {"matching_columns", schema.matching_columns}};
}

Json RelaxedByJson(const ColumnResult& column, const DiffResult& result) {
  std::vector<std::string> flags;
  if (column.relaxations.any()) flags.push_back(column.relaxations.Describe().WithFlags());
  const auto set = std::ranges::find(result.set_columns, column.name, &SetColumn::column);
  if (set != result.set_columns.end()) flags.push_back(ShellTextOf(set->settings));
  return flags.empty() ? Json() : Text(Join(flags, " "));
}

Json ColumnJson(const ColumnResult& column, const DiffResult& result) {
  const auto cause_json = [&](const CauseResult& cause) {
    return Json{{"cause", NameOf(cause.cause)},
                {"cells", cause.cells},
                {"message", Text(Spell(cause.words, result.spelling))},
                {"flag", cause.hint.empty() ? Json() : Text(cause.hint.WithFlags())},
                {"hint", cause.hint.empty() ? Json() : Text(Spell(cause.hint, result.spelling))},
                {"partial", cause.is_partial}};
  };
  const auto change_json = [](const Frequent<Both<NamedValue>>& change) {
    return Json{{"left", TextOrNull(change.what[kLeft].text)},
                {"right", TextOrNull(change.what[kRight].text)},
                {"cells", change.cells},
                {"estimated", change.estimated}};
  };
  const auto path_json = [](const Frequent<std::string>& path) {
    return Json{{"path", Text(path.what)}, {"cells", path.cells}, {"estimated", path.estimated}};
  };
  return {{"equal", column.equal},
          {"changed", column.changed},
          {"tolerated", column.tolerated},
          {"respelled", column.respelled},
          {"relaxed_by", RelaxedByJson(column, result)},
          {"causes", Array(column.causes, cause_json)},
          {"commonest_changes", Array(column.commonest_changes, change_json)},
          {"paths", Array(column.paths, path_json)}};
}

Json ChangeSetJson(const ChangeSet& set) {
  Json json = {{"columns", Array(set.columns, Text)}, {"rows", set.rows}};
  if (set.remainder_of > 0) json.update({{"remainder", true}, {"sets", set.remainder_of}});
  return json;
}

Json SampleJson(const Sample& sample) {
  Json json = {{"status", NameOf(sample.status)}, {"key", RowJson(sample.key)}};
  if (sample.row) json["row"] = *sample.row;
  json["changed"] = Array(sample.changed, Text);
  for (const Side side : kSides) {
    const std::optional<PrintedRow>& row = sample.sides[side];
    json[NameOf(side)] = row ? RowJson(*row) : Json();
  }
  return json;
}

Json ExamplesJson(const Examples& examples) {
  Json json = Json::object();
  if (examples.column) json["column"] = Text(*examples.column);
  if (examples.cause) json["cause"] = NameOf(*examples.cause);
  if (examples.slice) json["slice"] = TextOrNull(examples.slice->text);
  json["samples"] = Array(examples.samples, SampleJson);
  return json;
}

Json AcceptedJson(const Acceptances& accepted) {
  const auto unless_empty = [](const std::string& text) { return text.empty() ? Json() : Text(text); };
  const auto reason_json = [&](const Acceptances::Reason& reason) {
    return Json{{"reason", unless_empty(reason.reason)}, {"rows", reason.rows}};
  };
  const auto row_json = [&](const Acceptances::Row& row) {
    Json json = SampleJson(row.sample);
    json.update({{"reason", unless_empty(row.reason)}, {"expires", unless_empty(row.expires)}});
    return json;
  };
  Json rows = Json::object();
  for (const Status status : kStatuses) rows[NameOf(status)] = accepted.rows[static_cast<size_t>(status)];
  return {{"rows", std::move(rows)},
          {"expired", accepted.expired},
          {"unused", accepted.unused},
          {"reasons", Array(accepted.reasons, reason_json)},
          {"samples", Array(accepted.samples, row_json)}};
}

/// Returns the names of the passthrough columns, which samples show beside the compared ones.
std::vector<std::string> PassedThrough(const std::vector<Sample>& samples) {
  std::vector<std::string> names;
  for (const Side side : kSides) {
    const auto sample = std::ranges::find_if(samples, [&](const Sample& one) { return one.sides[side].has_value(); });
    if (sample == samples.end()) continue;
    const PrintedRow row = sample->sides[side].value_or(PrintedRow());
    for (const NamedValue& value : std::span(row).subspan(sample->compared)) {
      if (std::ranges::count(names, value.name) == 0) names.push_back(value.name);
    }
  }
  return names;
}

Json BreakdownJson(const Breakdown& breakdown) {
  const auto with_counts = [](Json json, const Breakdown::Group& group) {
    json.update(
        {{"equal", group.equal}, {"changed", group.changed}, {"added", group.added}, {"removed", group.removed}});
    return json;
  };
  return {{"column", Text(breakdown.column)},
          {"groups",
           Array(breakdown.groups,
                 [&](const auto& group) { return with_counts({{"value", TextOrNull(group.value.text)}}, group); })},
          {"remainder",
           breakdown.unlisted > 0 ? with_counts({{"values", breakdown.unlisted}}, breakdown.remainder) : Json()}};
}

Json DescriptionJson(const Description& description) {
  Json json = {{"count", description.count},
               {"nulls", description.nulls},
               {"distinct", description.distinct},
               {"estimated", description.estimated}};
  if (description.masked) json["masked"] = true;
  if (!description.min) return json;
  json.update({{"min", TextOrNull(description.min)}, {"max", TextOrNull(description.max)}});
  if (description.mean) {
    json["mean"] = *description.mean;
    json["quantiles"] = Array(description.quantiles, [](const Description::Quantile& quantile) {
      return Json{
          {"percent", quantile.percent}, {"value", quantile.value}, {"low", quantile.low}, {"high", quantile.high}};
    });
    json["histogram"] = Array(description.histogram, [](const Description::Bin& bin) {
      return Json{{"low", bin.low}, {"high", bin.high}, {"count", bin.count}};
    });
  }
  json["top"] = Array(description.top, [](const Description::TopValue& top) {
    return Json{{"value", Text(top.value)}, {"count", top.count}};
  });
  json["top_error"] = description.top_error;
  if (const auto& lengths = description.lengths)
    json["lengths"] = {{"min", lengths->min}, {"max", lengths->max}, {"mean", lengths->mean}};
  return json;
}

Json ErrorJson(const ErrorDescription& error) {
  Json json = DescriptionJson(error.difference);
  json.update({{"count", error.count},
               {"nulls", error.became_null + error.was_null},
               {"became_null", error.became_null},
               {"was_null", error.was_null}});
  if (error.edit_distance.count > 0) {
    json["edit_distance"] = DescriptionJson(error.edit_distance);
    json["top_changes"] = Array(error.top_changes, [](const ErrorDescription::Change& change) {
      return Json{
          {"left", Text(change.values[kLeft])}, {"right", Text(change.values[kRight])}, {"count", change.count}};
    });
    json["top_changes_error"] = error.top_changes_error;
  }
  if (error.true_to_false + error.false_to_true > 0)
    json["flips"] = {{"true_to_false", error.true_to_false}, {"false_to_true", error.false_to_true}};
  return json;
}

Json DeltaJson(const ColumnDelta& delta) {
  return {{"n_equal", delta.equal},
          {"n_not_equal", delta.not_equal},
          {"left", DescriptionJson(delta.sides[kLeft])},
          {"right", DescriptionJson(delta.sides[kRight])},
          {"error", ErrorJson(delta.error)}};
}

Json ProfileJson(const Profile& profile, const RowCounts& counts) {
  const auto by_column = [&](const auto& parts, const auto& convert) {
    Json object = Json::object();
    for (size_t i = 0; i < parts.size(); ++i) AddMember(object, profile.columns[i], convert(parts[i]));
    return object;
  };
  const auto rows_json = [&](const Profile::Rows& rows) {
    return Json{{"count", rows.count}, {"by_column", by_column(rows.by_column, DescriptionJson)}};
  };
  const auto set_json = [&](const Profile::Deltas& set) {
    Json json = {{"columns", Array(set.changed_columns, Text)},
                 {"count", set.count},
                 {"by_column", by_column(set.by_column, DeltaJson)}};
    if (set.is_remainder) json["remainder"] = true;
    return json;
  };
  return {{"inner",
           {{"count_row_equal", counts.equal},
            {"count_row_not_equal", counts.changed},
            {"count_delta_by_row", Array(profile.change_sets, set_json)},
            {"equal_rows", rows_json(profile.equal_rows)},
            {"by_column", by_column(profile.by_column, DeltaJson)}}},
          {"outer", {{"left", rows_json(profile.unpaired[kLeft])}, {"right", rows_json(profile.unpaired[kRight])}}}};
}

}  // namespace

Json RowJson(const PrintedRow& row) {
  Json object = Json::object();
  for (const NamedValue& value : row) AddMember(object, value.name, TextOrNull(value.text));
  return object;
}

Json NoteJson(const Note& note) { return {{"code", note.code}, {"message", Text(note.message)}}; }

Json DiffJson(const DiffResult& result) {
  static constexpr std::array kMatchings = {"key", "position", "multiset", "set"};
  const RowCounts& rows = result.rows;
  Json columns = Json::object();
  for (const ColumnResult& column : result.columns) AddMember(columns, column.name, ColumnJson(column, result));
  Json json = {{"format", 1},
               {"equal", result.equal},
               {"verdict", VerdictWord(result)},
               {"matching", kMatchings[static_cast<size_t>(result.matching)]},
               {"key", Array(result.key, Text)},
               {"left", SideJson(result.sides[kLeft])},
               {"right", SideJson(result.sides[kRight])},
               {"schema", SchemaJson(result.schema)},
               {"rows",
                {{"equal", rows.equal},
                 {"changed", rows.changed},
                 {"added", rows.added},
                 {"removed", rows.removed},
                 {"ignored", rows.ignored},
                 {"flagged", rows.flagged},
                 {"accepted", rows.accepted},
                 {"settled", rows.settled}}},
               {"allowed", result.allowed},
               {"flagged_statuses", Array(result.flagged_statuses, [](Status status) { return NameOf(status); })},
               {"passthrough", Array(PassedThrough(result.samples), Text)},
               {"masked", Array(result.masked, Text)},
               {"findings", Array(SchemaFindings(result), Text)},
               {"remarks", Array(Remarks(result), Text)},
               {"columns", std::move(columns)},
               {"change_sets", Array(result.change_sets, ChangeSetJson)},
               {"samples", Array(result.samples, SampleJson)},
               {"notes", Array(result.notes, [&](const Note& note) {
                  return NoteJson({note.code, Spell(MessageOf(note), result.spelling)});
                })}};
  if (!result.examples.empty()) json["examples"] = Array(result.examples, ExamplesJson);
  if (result.accepted) json["accepted"] = AcceptedJson(*result.accepted);
  if (result.explanation) json["explanation"] = ExplanationJson(result);
  if (result.breakdown) json["by"] = BreakdownJson(*result.breakdown);
  if (result.profile) json["profile"] = ProfileJson(*result.profile, rows);
  return json;
}

std::string Dump(const Json& json) {
  return json.dump(2, ' ', /*ensure_ascii=*/true, Json::error_handler_t::replace) + '\n';
}

std::string JsonReport(const DiffResult& result) { return Dump(DiffJson(result)); }

}  // namespace tieout
