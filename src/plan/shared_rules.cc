#include "plan/shared_rules.h"

#include <algorithm>

#include "base/error.h"
#include "base/names.h"
#include "expr/unbound.h"
#include "options/option.h"

namespace tieout {
namespace {

class TableFitter {
 public:
  explicit TableFitter(DiffSpec& spec)
      : spec_(&spec), fields_{spec.opened[kLeft]->fields(), spec.opened[kRight]->fields()} {}

  void Fit() {
    DiffSpec& spec = *spec_;
    // These see the columns before any is set.
    if (!spec.where.empty() && Skips("where"_option, spec.where, [&] {
          return CanRead(kLeft, "where"_option, spec.where) && CanRead(kRight, "where"_option, spec.where);
        }))
      spec.where.clear();
    for (const Side side : kSides) FitSets(side);
    for (const Side side : kSides) {
      for (const ColumnSetting& set : spec.sides[side].set) {
        if (!Has(side, set.column)) fields_[side].push_back({.name = set.column, .type = Type::Of(TypeId::kText)});
      }
    }
    std::erase_if(spec.renames, [&](const ColumnSetting& rename) {
      return Skips("rename"_option, rename.column, [&] {
        return FindColumn(fields_[kLeft], rename.column) && FindColumn(fields_[kRight], rename.text);
      });
    });
    FitList("mask"_option, spec.mask, {});
    FitList("passthrough"_option, spec.passthrough, {&spec.key, &spec.columns, &spec.ignore});
    FitList("ignore"_option, spec.ignore, {&spec.key, &spec.columns, &spec.passthrough});
    FitList("columns"_option, spec.columns, {&spec.ignore, &spec.passthrough});
    FitRelaxations();
    if (spec.by && Skips("by"_option, *spec.by, [&] { return CanGroupBy(*spec.by); })) spec.by.reset();
    if (!spec.recheck.empty() && Skips("recheck"_option, spec.recheck, [&] { return !spec.key.empty(); }))
      spec.recheck.clear();
  }

 private:
  using Names = std::vector<std::string>;

  bool Has(Side side, const std::string& name) const { return NameAmong(fields_[side], name, *spec_).has_value(); }
  bool EitherHas(const std::string& name) const { return Has(kLeft, name) || Has(kRight, name); }

  bool CanRead(Side side, OptionName option, const std::string& expression) const {
    return std::ranges::all_of(ColumnsNamedIn(option, expression),
                               [&](const std::string& name) { return Has(side, name); });
  }

  bool CanGroupBy(const std::string& by) const {
    return EitherHas(by) || (IsExpression(by) && (CanRead(kLeft, "by"_option, by) || CanRead(kRight, "by"_option, by)));
  }

  template <typename Fits>
  bool Skips(OptionName option, const std::string& item, const Fits& fits) {
    const std::string rule = RuleName(option, item);
    if (!spec_->IsShared(rule) || fits()) return false;
    spec_->skipped_rules.push_back(rule);
    return true;
  }

  void FitSets(Side side) {
    const OptionName option = "set"_option.On(side);
    std::erase_if(spec_->sides[side].set, [&](const ColumnSetting& set) {
      return Skips(option, set.column, [&] {
        return CanRead(side, option, set.text) && (EitherHas(set.column) || !ColumnsNamedIn(option, set.text).empty());
      });
    });
  }

  /// Returns whether one of the lists names this column outright, on either side.
  bool IsNamedIn(std::initializer_list<const Names*> lists, Side side, const std::string& column) const {
    const auto is_it = [&](const std::string& name) { return NameAmong(fields_[side], name, *spec_) == column; };
    return std::ranges::any_of(lists, [&](const Names* list) { return std::ranges::any_of(*list, is_it); });
  }

  /// A pattern passes over the columns that the `others` name.
  void FitList(OptionName option, Names& list, std::initializer_list<const Names*> others) {
    Names fitted;
    for (const std::string& item : list) {
      const bool is_pattern = HasWildcard(item) && !EitherHas(item);
      const size_t before = fitted.size();
      for (const Side side : kSides) {
        for (const Field& field : is_pattern ? std::span(fields_[side]) : std::span<Field>()) {
          if (FitsPattern(item, field.name) && !IsNamedIn(others, side, field.name)) fitted.push_back(field.name);
        }
        // A mask is applied before the columns are paired, so it needs each side's own name.
        const std::optional<std::string> own = NameAmong(fields_[side], item, *spec_);
        if (own && option.name == "mask"_option.name) fitted.push_back(*own);
      }
      // A check's own key wins over a shared rule that would leave it out.
      const bool is_key = option.name != "mask"_option.name && option.name != "columns"_option.name &&
                          std::ranges::any_of(kSides, [&](Side side) {
                            return IsNamedIn({&spec_->key}, side, NameAmong(fields_[side], item, *spec_).value_or(""));
                          });
      if (fitted.size() > before || Skips(option, item, [&] { return EitherHas(item) && !is_key; })) continue;
      if (is_pattern) Fail("{}: no column fits the pattern \"{}\"; mend it or drop it", option, item);
      fitted.push_back(item);
    }
    list = std::move(fitted);
    // A pattern may fit a column under only one of its names.
    for (size_t i = 0, end = list.size(); option.name == "mask"_option.name && i < end; ++i) {
      for (const Side side : kSides) list.push_back(NameAmong(fields_[side], list[i], *spec_).value_or(list[i]));
    }
  }

  void FitRelaxations() {
    DiffSpec& spec = *spec_;
    std::erase_if(spec.types, [&](const ColumnSetting& type) {
      const auto is_text = [&](const std::vector<Field>& fields) {
        const std::optional<int> place = FindColumn(fields, NameAmong(fields, type.column, spec).value_or(type.column));
        return place && fields[static_cast<size_t>(*place)].declared_type().id == TypeId::kText;
      };
      return Skips("type"_option, type.column, [&] { return std::ranges::any_of(fields_, is_text); });
    });
    // Whether such a column is compared shows only in the plan, which may skip more.
    const auto skips = [&](OptionName option, const std::string& name) {
      return !name.empty() && name != "*" && Skips(option, name, [&] { return EitherHas(name); });
    };
    std::erase_if(spec.tolerances,
                  [&](const ColumnSetting& tolerance) { return skips("tolerance"_option, tolerance.column); });
    const auto fit = [&](OptionName option, DiffSpec::ColumnChoice& choice) {
      if (choice && std::erase_if(*choice, [&](const std::string& name) { return skips(option, name); }) > 0 &&
          choice->empty())
        choice.reset();
    };
    fit("ignore-whitespace"_option, spec.ignore_whitespace);
    fit("ignore-case"_option, spec.ignore_case);
    fit("ignore-unicode-form"_option, spec.ignore_unicode_form);
  }

  DiffSpec* spec_;
  Both<std::vector<Field>> fields_;
};

}  // namespace

std::string RuleName(OptionName option, const std::string& item) {
  return fmt::format("{}: {}", Spell(option, OptionSpelling::kSuiteKeys), item);
}

std::optional<std::string> NameAmong(const std::vector<Field>& fields, const std::string& name, const DiffSpec& spec) {
  const auto find = [&](const std::string& wanted) {
    const std::optional<int> place = FindColumn(fields, wanted);
    return place ? std::optional(fields[static_cast<size_t>(*place)].name) : std::nullopt;
  };
  std::optional<std::string> found = find(name);
  for (const ColumnSetting& rename : spec.renames) {
    if (!found && (rename.column == name || rename.text == name))
      found = find(rename.column == name ? rename.text : rename.column);
  }
  if (found || !spec.match_names || HasWildcard(name)) return found;
  const auto is_alike = [loose = LooseName(name)](const Field& field) { return LooseName(field.name) == loose; };
  return std::ranges::count_if(fields, is_alike) == 1 ? std::optional(std::ranges::find_if(fields, is_alike)->name)
                                                      : std::nullopt;
}

DiffSpec FitToTables(DiffSpec spec) {
  TableFitter(spec).Fit();
  return spec;
}

}  // namespace tieout
