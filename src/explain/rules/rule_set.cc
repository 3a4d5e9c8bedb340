#include "explain/rules/rule_set.h"

#include <algorithm>
#include <set>

#include "base/quoting.h"
#include "explain/evidence/hidden_copies.h"
#include "options/option.h"

namespace tieout {

Remedy RuleSet::Add(const Both<std::string>& names, const Remedy& remedy) {
  auto column = std::ranges::find(columns_, names, &OfColumn::names);
  if (column == columns_.end()) column = columns_.insert(column, {.names = names, .remedy = {}});
  column->remedy = column->remedy.Then(remedy);
  Remedy own = remedy;
  for (const Side side : kSides) {
    if (!own.expressions[side].empty()) own.expressions[side] = column->remedy.expressions[side];
  }
  return own;
}

std::vector<Setting> RuleSet::settings() const {
  std::vector<Setting> settings = renames_;
  // Several columns may need the same time zone.
  std::set<std::string> given;
  for (const OfColumn& column : columns_) {
    for (Setting& setting : column.remedy.SettingsFor(column.names)) {
      if (given.insert(setting.ShellText()).second) settings.push_back(std::move(setting));
    }
  }
  return settings;
}

DiffSpec RuleSet::AppliedTo(DiffSpec spec) const {
  // An empty list covers all columns, and must go on doing so when a key is added to it.
  for (DiffSpec::ColumnChoice* choice : {&spec.ignore_whitespace, &spec.ignore_case, &spec.ignore_unicode_form}) {
    if (*choice && (*choice)->empty()) (*choice)->emplace_back("*");
  }
  Settings all{.tables = spec.sides, .diff = spec};
  for (const Setting& setting : settings())
    FindOption(setting.option)->Apply({setting.value}, setting.option.side ? NameOf(*setting.option.side) : "", all);
  static_cast<DiffOptions&>(spec) = std::move(all.diff);
  spec.sides = std::move(all.tables);
  for (const OfColumn& column : columns_) {
    for (const Side side : kSides) {
      if (!column.remedy.expressions[side].empty()) AddHiddenCopy(spec, side, QuotedColumn(column.names[side]));
    }
  }
  return spec;
}

}  // namespace tieout
