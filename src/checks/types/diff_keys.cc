#include "checks/types/diff_keys.h"

#include "base/text.h"
#include "checks/comparators.h"
#include "plan/checked_spec.h"

namespace tieout {
namespace {

using enum Key::Shape;

DiffSpec::ColumnChoice ChoiceOf(const Node& node, bool covers_all) {
  if ((!node || node.is_false()) && !covers_all) return std::nullopt;
  std::vector<std::string> columns = node.is_true() || node.is_false() ? std::vector<std::string>() : node.texts();
  if (covers_all) columns.emplace_back("*");
  return columns;
}

std::optional<std::string> TextOf(const Node& node) { return node ? std::optional(node.text) : std::nullopt; }

}  // namespace

Keys DiffKeys() {
  return {
      {"key", kTexts, "the columns on which rows pair, or auto; without it whole rows are compared as sets"},
      {"fields", kTexts, "the columns to compare; all unless given"},
      {"ignore", kTexts, "columns not to compare"},
      {"passthrough", kTexts, "columns shown beside differing rows, and never compared"},
      Key{"diff_change_types", kTexts, "the statuses that fail; all three unless given"}.OneOf(
          {"added", "removed", "changed"}),
      ComparatorsKey(),
      {"tolerance", kTextsOrPairs, "such as 0.01, 10% or 2s, for all columns of its kind or by column"},
      {"ignore_whitespace", kSwitchOrTexts, "trim text and squeeze its inner spaces, in all columns or these"},
      {"ignore_case", kSwitchOrTexts, "fold letter case, in all columns or these"},
      {"ignore_unicode_form", kSwitchOrTexts, "compare text in NFC, in all columns or these"},
      {"distinct", kSwitch, "without a key: false counts how often each row repeats"},
      {"by_position", kSwitch, "pair row n with row n"},
      Key{"duplicates", kText, "what to do with keys that repeat"}.OneOf({"match", "ignore", "error"}),
      {"rename", kPairs, "the target's names, each with the reference's"},
      {"set", kPairs, "columns of the target to replace or add, each with its Spark SQL"},
      {"compare_set", kPairs, "the same for the reference"},
      {"where", kText, "a filter for both sides"},
      {"types", kPairs, "how to read columns of text: text, number, date, timestamp, boolean or json"},
      {"all_text", kSwitch, "compare untyped cells as they are written"},
      {"strict_types", kSwitch, "fail on a changed column type"},
      {"allow", kText, "pass with up to so many flagged rows, or a share such as 0.5%"},
      {"by", kText, "also count the statuses per value of this column"},
      {"samples", kCount, "differing rows kept per status; 10 unless given"},
      {"mask", kTexts, "columns whose values appear in no output, nor in the history"},
      {"profile", kSwitch, "describe the data in each part of the diff"},
      {"verify", kSwitch, "compare every cell, using no fingerprints"},
      {"export", kText,
       "a .csv, .tsv, .jsonl or .parquet file for every flagged row; {name} stands for the result's name"},
      {"export_cells", kText, "the same, with a row for each changed cell"},
      {"export_raw", kSwitch, "put no ' before CSV text that a spreadsheet would run"},
  };
}

DiffSpec ParseDiffKeys(const Node& check, Problems& problems) {
  const Relaxations comparators = ParseComparators(check["comparators"], problems);
  DiffSpec spec;
  spec.sides[kLeft].set = check["set"].pairs();
  spec.sides[kRight].set = check["compare_set"].pairs();
  spec.where = check["where"].text;
  spec.key = check["key"].texts();
  spec.by_position = check["by_position"].is_true();
  spec.distinct = check["distinct"] ? check["distinct"].is_true() : spec.key.empty() && !spec.by_position;
  spec.duplicates = TextOf(check["duplicates"]);
  spec.columns = check["fields"].texts();
  spec.ignore = check["ignore"].texts();
  spec.passthrough = check["passthrough"].texts();
  spec.renames = check["rename"].pairs();
  spec.types = check["types"].pairs();
  for (const ColumnSetting& type : spec.types) Type::ForText(type.text);
  spec.all_text = check["all_text"].is_true();
  spec.strict_types = check["strict_types"].is_true();
  const Node& tolerance = check["tolerance"];
  spec.tolerances =
      tolerance.kind == Node::Kind::kText ? std::vector<ColumnSetting>{{"", tolerance.text}} : tolerance.pairs();
  for (const std::optional<Tolerance>& general : {comparators.number, comparators.time}) {
    if (general) spec.tolerances.push_back({.column = "", .text = general->text});
  }
  spec.lets_tolerances_idle = !tolerance;
  spec.ignore_whitespace = ChoiceOf(check["ignore_whitespace"], comparators.whitespace);
  spec.ignore_case = ChoiceOf(check["ignore_case"], comparators.letter_case);
  spec.ignore_unicode_form = ChoiceOf(check["ignore_unicode_form"], false);
  if (check["diff_change_types"]) spec.only = check["diff_change_types"].texts();
  spec.allow = TextOf(check["allow"]);
  spec.by = TextOf(check["by"]);
  spec.samples = ParseCount(check["samples"].text).value_or(spec.samples);
  spec.mask = check["mask"].texts();
  spec.profile = check["profile"].is_true();
  spec.verify = check["verify"].is_true();
  CheckedSpec::Of(spec);
  return spec;
}

}  // namespace tieout
