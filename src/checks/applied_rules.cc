#include "checks/applied_rules.h"

#include <algorithm>
#include <map>

#include "base/names.h"
#include "base/quoting.h"
#include "base/text.h"
#include "options/option.h"
#include "result/explanation.h"

namespace tieout {
namespace {

class RuleLister {
 public:
  RuleLister(const Check& check, const DiffResult* diff) : check_(&check), diff_(diff) {}

  std::vector<AppliedRule> List() {
    for (const Side side : kSides) AddReading(side);
    if (diff_ == nullptr) {
      for (const char* key : {"comparators", "coverage", "tolerance"}) AddKey(key, "");
      return std::move(rules_);
    }
    AddKey("where", FilteredRows(diff_->sides[kLeft].filtered + diff_->sides[kRight].filtered));
    for (const char* key : {"match_names", "rename", "types", "all_text"}) AddKey(key, "");
    for (const SetColumn& set : diff_->set_columns)
      Add(set.settings, set.cells ? CellsMadeEqual(*set.cells) : "", ReasonFor(set.column, "set"));
    AddRelaxations();
    AddIgnoredColumns();
    AddRowRules();
    return std::move(rules_);
  }

 private:
  static std::string CellsMadeEqual(uint64_t cells) { return Counted(cells, "cell") + " made equal"; }
  static std::string FilteredRows(uint64_t rows) { return Counted(rows, "row") + " filtered out"; }

  /// A reason is given for a column, for a pattern of columns, or for a key of the check.
  std::string ReasonFor(const std::string& column, const std::string& key) const {
    std::vector<std::string> names = {column};
    for (const Both<std::string>& pair :
         diff_ != nullptr ? std::span(diff_->schema.pairs) : std::span<const Both<std::string>>()) {
      if (pair[kLeft] == column) names.push_back(pair[kRight]);
    }
    const Node& reasons = check_->definition["reasons"];
    for (const Node& reason : reasons.children) {
      const auto fits = [&](const std::string& name) {
        return LooseName(reason.key) == LooseName(name) || FitsPattern(reason.key, name);
      };
      if (!column.empty() && std::ranges::any_of(names, fits)) return reason.text;
    }
    return reasons[key].text;
  }

  void Add(const std::vector<Setting>& settings, std::string effect, std::string reason) {
    rules_.push_back(
        {.rule = Join(YamlLinesOf(settings), "\n"), .effect = std::move(effect), .reason = std::move(reason)});
  }

  void AddKey(const std::string& key, std::string effect) {
    Node node = check_->definition[key];
    const auto is_skipped = [&](const std::string& item) {
      return diff_ != nullptr && std::ranges::count(diff_->skipped_rules, key + ": " + item) > 0;
    };
    std::erase_if(node.children,
                  [&](const Node& child) { return is_skipped(child.key.empty() ? child.text : child.key); });
    if (node.is_false() || is_skipped(node.text) || (node.text.empty() && node.children.empty())) return;
    rules_.push_back({.rule = key + ": " + node.ToYaml(), .effect = std::move(effect), .reason = ReasonFor("", key)});
  }

  void AddReading(Side side) {
    const CheckTable& table = check_->tables[side];
    if (!table.source) return;
    const std::string prefix = side == kLeft ? "" : "compare_";
    AddKey(prefix + "filter", diff_ != nullptr ? FilteredRows(diff_->sides[side].filtered) : "");
    if (!table.read.timezone.empty())
      Add({{"timezone"_option.On(side), {.text = table.read.timezone}}}, "", ReasonFor("", "timezone"));
    for (const std::string& token : table.read.null_tokens)
      Add({{"null"_option.On(side), {.text = token}}}, "", ReasonFor("", "null"));
  }

  /// Columns that have the same relaxations for the same reason share a line.
  void AddRelaxations() {
    std::map<std::pair<std::string, std::string>, std::pair<std::vector<Setting>, uint64_t>> groups;
    for (const std::vector<ColumnResult>* columns : {&diff_->key_columns, &diff_->columns}) {
      for (const ColumnResult& column : *columns) {
        const Relaxations& relaxed = column.relaxations;
        std::vector<Setting> own;
        for (const std::optional<Tolerance>& tolerance : {relaxed.number, relaxed.time}) {
          if (tolerance) own.push_back({"tolerance"_option, {column.name, tolerance->text}});
        }
        if (relaxed.whitespace) own.push_back({"ignore-whitespace"_option, {.text = column.name}});
        if (relaxed.letter_case) own.push_back({"ignore-case"_option, {.text = column.name}});
        if (relaxed.unicode_form) own.push_back({"ignore-unicode-form"_option, {.text = column.name}});
        if (own.empty()) continue;
        const std::string reason = ReasonFor(column.name, Spell(own[0].option, OptionSpelling::kSuiteKeys));
        auto& [settings, cells] = groups[{relaxed.Describe().WithFlags(), reason}];
        std::ranges::move(own, std::back_inserter(settings));
        cells += column.tolerated - column.made_equal_by_set;
      }
    }
    for (const auto& [kind, group] : groups) Add(group.first, CellsMadeEqual(group.second), kind.second);
  }

  void AddIgnoredColumns() {
    std::vector<std::string> names = diff_->ignored_columns[kLeft];
    for (const std::string& name : diff_->ignored_columns[kRight]) {
      if (std::ranges::count(diff_->schema.pairs, name, [](const auto& pair) { return pair[kRight]; }) == 0)
        names.push_back(name);
    }
    std::map<std::string, std::vector<Setting>> by_reason;
    for (const std::string& name : names)
      by_reason[ReasonFor(name, "ignore")].push_back({"ignore"_option, {.text = name}});
    for (const auto& [reason, settings] : by_reason)
      Add(settings, Counted(settings.size(), "column") + " not compared", reason);
    for (const char* key : {"fields", "passthrough", "mask"}) AddKey(key, "");
  }

  void AddRowRules() {
    const RowCounts& rows = diff_->rows;
    const std::string passed_over = Counted(rows.ignored, "row") + " passed over";
    if (diff_->matching == Matching::kSet)
      rules_.push_back({.rule = "distinct: true", .effect = passed_over, .reason = ReasonFor("", "distinct")});
    if (check_->definition["duplicates"].text == "ignore") AddKey("duplicates", passed_over);
    AddKey("diff_change_types",
           Counted(DifferingRows(rows) - rows.flagged - rows.accepted, "differing row") + " not flagged");
    AddKey("allow", fmt::format("{} may differ, and {} did", Counted(diff_->allowed, "row"), WithCommas(rows.flagged)));
  }

  const Check* check_;
  const DiffResult* diff_;
  std::vector<AppliedRule> rules_;
};

}  // namespace

std::vector<AppliedRule> AppliedRulesOf(const Check& check, const DiffResult* diff) {
  return RuleLister(check, diff).List();
}

}  // namespace tieout
