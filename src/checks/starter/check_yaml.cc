#include "checks/starter/check_yaml.h"

#include <algorithm>

#include "base/names.h"
#include "base/quoting.h"
#include "base/text.h"
#include "base/unicode.h"
#include "options/option.h"

namespace tieout {
namespace {

/// A line break in a name would otherwise end the comment.
std::string AsRemark(const std::string& text) { return Clip(MakeVisible(text), 300); }

/// Collects the entries of some keys, each of which is a map or a list.
class KeyBlocks {
 public:
  void Add(const std::string& key, std::string entry, const std::string& remark, bool is_approved = false) {
    auto block = std::ranges::find(blocks_, key, &Block::key);
    if (block == blocks_.end()) block = blocks_.insert(block, {.key = key});
    block->is_approved |= is_approved;
    block->lines.push_back(
        fmt::format("{}  {}{}", is_approved ? "" : "# ", entry, remark.empty() ? "" : "  # " + AsRemark(remark)));
  }

  void Suggest(const std::vector<Suggestion>& suggestions) {
    std::vector<ColumnSetting> reasons;
    for (const Suggestion& suggestion : suggestions) {
      const ColumnSetting& value = suggestion.setting.value;
      const std::vector<std::string> path = Split(Spell(suggestion.setting.option, OptionSpelling::kSuiteKeys), '.');
      const std::string member =
          path.size() > 1 ? path[1] + ": " : (value.column.empty() ? "- " : YamlScalar(value.column) + ": ");
      Add(path[0], member + YamlScalar(value.text), RemarkOn(suggestion));
      if (std::ranges::count(reasons, suggestion.subject, &ColumnSetting::column) == 0)
        reasons.push_back({suggestion.subject, suggestion.reason});
    }
    for (const ColumnSetting& reason : reasons)
      Add("reasons", YamlScalar(reason.column) + ": " + YamlScalar(reason.text), "");
  }

  std::string Text(std::string_view indent) const {
    std::string text;
    for (const Block& block : blocks_) {
      text += fmt::format("{}{}{}:\n", indent, block.is_approved ? "" : "# ", block.key);
      for (const std::string& line : block.lines) text += fmt::format("{}{}\n", indent, line);
    }
    return text;
  }

 private:
  struct Block {
    std::string key;
    bool is_approved = false;
    std::vector<std::string> lines = {};
  };

  static std::string RemarkOn(const Suggestion& suggestion) {
    std::vector<std::string> counts;
    if (suggestion.cells > 0)
      counts.push_back((suggestion.is_count_partial ? "at least " : "") + Counted(suggestion.cells, "cell"));
    if (suggestion.tables > 1) counts.push_back(Counted(suggestion.tables, "table"));
    if (!suggestion.caution.empty()) counts.push_back(suggestion.caution);
    return suggestion.reason + (counts.empty() ? "" : " (" + Join(counts, "; ") + ")");
  }

  std::vector<Block> blocks_;
};

bool IsIgnoring(const Suggestion& suggestion) { return suggestion.setting.option.name == "ignore"_option.name; }

}  // namespace

std::string CheckYaml(const std::string& name, const TableSurvey& survey, const std::vector<Suggestion>& shared) {
  std::string yaml = fmt::format("  - name: {}\n    dataset: {}\n    compare_dataset: {}{}\n", YamlScalar(name),
                                 YamlScalar(survey.datasets[kLeft]), YamlScalar(survey.datasets[kRight]),
                                 survey.is_paired_by_content ? "  # paired by content" : "");
  std::vector<std::string> key(survey.key.size());
  std::ranges::transform(survey.key, key.begin(), YamlScalar);
  yaml += fmt::format("    {}{}\n", key.empty() ? "distinct: false" : "key: [" + Join(key) + "]",
                      survey.about_key.empty() ? "" : "  # " + AsRemark(survey.about_key));
  KeyBlocks blocks;
  for (const ColumnSetting& rename : survey.renames)
    blocks.Add("rename", YamlScalar(rename.column) + ": " + YamlScalar(rename.text), "paired by content",
               /*is_approved=*/true);
  std::vector<Suggestion> suggestions = survey.suggestions;
  // A check's own list replaces the default one, so it repeats the columns of that.
  for (const Suggestion& suggestion :
       std::ranges::any_of(suggestions, IsIgnoring) ? shared : std::vector<Suggestion>()) {
    if (IsIgnoring(suggestion) && survey.columns.contains(LooseName(suggestion.subject)))
      suggestions.push_back(suggestion);
  }
  blocks.Suggest(suggestions);
  yaml += blocks.Text("    ");
  for (const std::string& remark : survey.remarks) yaml += fmt::format("    ## {}\n", AsRemark(remark));
  return yaml;
}

std::string SharedRulesYaml(const std::vector<Suggestion>& shared, const std::vector<TableSurvey>& unpaired) {
  KeyBlocks blocks;
  for (const TableSurvey& table : unpaired)
    blocks.Add("exclude", "- " + YamlScalar(table.datasets[kLeft] + table.datasets[kRight]), Join(table.remarks));
  blocks.Suggest(shared);
  return blocks.Text("  ");
}

}  // namespace tieout
