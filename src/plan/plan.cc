#include "plan/plan.h"

#include <algorithm>
#include <map>

#include "base/error.h"
#include "base/text.h"
#include "plan/shared_rules.h"

namespace tieout {
namespace {

bool HoldsNumbers(const Type& type) { return type.is_numeric() || type.id == TypeId::kJson; }
bool HoldsTimes(const Type& type) { return type.is_temporal(); }
bool HoldsText(const Type& type) { return type.id == TypeId::kText || type.id == TypeId::kJson; }

class Planner {
 public:
  Planner(const ColumnRoles& roles, const ComputedColumns& computed, const DiffSpec& spec)
      : roles_(&roles), computed_(&computed), mapping_(&roles.mapping()), spec_(&spec) {}

  Plan Make(const std::vector<size_t>& key, const CheckedSpec& checked, std::optional<Side> repaired) {
    Pairing& pairing = plan_.pairing;
    pairing.matching = checked.matching;
    pairing.duplicates = checked.duplicates;
    plan_.notes = mapping_->notes();
    plan_.schema.strict_types = spec_->strict_types;
    if (checked.matching == Matching::kByPosition) AddRowNumbers();
    for (const size_t entry : key) {
      if (pair_of_.contains(entry))
        Fail("{} names \"{}\" twice; name it once", "key"_option, mapping_->entries()[entry].name);
      AddCompared(entry);
    }
    pairing.keys = pairing.pairs.size();
    AddOtherCompared();
    pairing.compared_end = pairing.pairs.size();
    NoteColumnsLeftOut();
    for (size_t entry = 0; entry < mapping_->entries().size(); ++entry) {
      if (mapping_->entries()[entry].is_shared())
        plan_.schema.pairs.push_back({mapping_->FieldOf(entry, kLeft).name, mapping_->FieldOf(entry, kRight).name});
    }
    AddCarried(repaired);

    ApplyTolerances();
    Relax("ignore-whitespace"_option, spec_->ignore_whitespace, &Relaxations::whitespace);
    Relax("ignore-case"_option, spec_->ignore_case, &Relaxations::letter_case);
    Relax("ignore-unicode-form"_option, spec_->ignore_unicode_form, &Relaxations::unicode_form);
    return std::move(plan_);
  }

 private:
  void AddRowNumbers() {
    const Field number{.name = "", .type = Type::Integer(64)};
    const ColumnPair& pair =
        plan_.pairing.pairs.emplace_back(Both<Field>{number, number}, Both<TimeZone>(), std::nullopt);
    for (const Side side : kSides) {
      plan_.pairing.slots[side].push_back({.name = "row",
                                           .field = static_cast<int>(mapping_->source(side).fields().size()),
                                           .reader = pair.reader(side),
                                           .masked = false});
    }
  }

  void AddSlot(size_t entry, Side side, const CellReader& reader, bool is_shown) {
    const ColumnMapping::Entry& column = mapping_->entries()[entry];
    const bool is_declared = column.fields[side] && mapping_->FieldOf(entry, side).is_declared;
    plan_.pairing.slots[side].push_back({.name = column.name,
                                         .field = column.fields[side].value_or(-1),
                                         .reader = reader,
                                         .masked = roles_->IsMasked(entry),
                                         .is_shown = is_shown,
                                         .is_declared_text = is_declared});
  }

  void AddPair(size_t entry, bool is_shown = true) {
    pair_of_[entry] = plan_.pairing.pairs.size();
    const ColumnPair& pair = plan_.pairing.pairs.emplace_back(roles_->MakePair(entry));
    for (const Side side : kSides) AddSlot(entry, side, pair.reader(side), is_shown);
  }

  /// Returns the index of the new pair.
  size_t AddComputed(const std::string& name, const Both<int>& fields, bool masked, const std::optional<Type>& forced) {
    const auto field_of = [&](Side side) { return mapping_->source(side).fields()[static_cast<size_t>(fields[side])]; };
    const ColumnPair& pair =
        plan_.pairing.pairs.emplace_back(Both<Field>{field_of(kLeft), field_of(kRight)}, ZonesOf(spec_->sides), forced);
    for (const Side side : kSides) {
      plan_.pairing.slots[side].push_back({.name = name,
                                           .field = fields[side],
                                           .reader = pair.reader(side),
                                           .masked = masked,
                                           .is_shown = false,
                                           .is_computed = true});
    }
    return plan_.pairing.pairs.size() - 1;
  }

  void AddCompared(size_t entry) {
    AddPair(entry);
    ++plan_.schema.columns;
    const std::string& name = mapping_->entries()[entry].name;
    const Both<const Field*> fields = {&mapping_->FieldOf(entry, kLeft), &mapping_->FieldOf(entry, kRight)};
    const Both<std::string> types = {fields[kLeft]->declared_type().Name(), fields[kRight]->declared_type().Name()};
    if (!fields[kLeft]->is_untyped() && !fields[kRight]->is_untyped() && types[kLeft] != types[kRight]) {
      plan_.schema.type_changes.push_back({.column = name, .types = types});
    }
    CheckExtensions(name, fields);
    for (const Side side : kSides) {
      const Type& own = fields[side]->apparent_type();
      const bool is_clock = (own.id == TypeId::kTimestamp || own.id == TypeId::kDate) && !own.zoned;
      if (!is_clock || !fields[Other(side)]->apparent_type().zoned) continue;
      plan_.notes.push_back(
          MakeNote("time_zone_assumed",
                   Message::Format("{}: \"{}\" names no time zone while the other side does, and was read as {} ({})",
                                   mapping_->source(side).name(), name,
                                   plan_.pairing.pairs.back().reader(side).zone.name(), "timezone"_option.On(side))));
    }
  }

  /// Checks that the fields' extension types agree, because they decide what a stored value means. For example, the
  /// same number is a different quarter if the year ends in a different month.
  void CheckExtensions(const std::string& name, const Both<const Field*>& fields) {
    if (fields[kLeft]->extension == fields[kRight]->extension) return;
    const Side side = fields[kLeft]->extension.empty() ? kRight : kLeft;
    const std::string own =
        fmt::format("{}: \"{}\" is {}", mapping_->source(side).name(), name, fields[side]->extension);
    if (const std::string& other = fields[Other(side)]->extension; !other.empty()) {
      Fail("{}, but {} in {}; convert one where it comes from, or leave it out with {}", own, other,
           mapping_->source(Other(side)).name(), "ignore"_option);
    }
    plan_.notes.push_back({"compared_as_stored", fmt::format("{}, and was compared as the {} that stores it", own,
                                                             fields[side]->type.Name())});
  }

  void AddOtherCompared() {
    const std::vector<ColumnMapping::Entry>& entries = mapping_->entries();
    for (size_t entry = 0; entry < entries.size(); ++entry) {
      if (!roles_->counts(entry) || pair_of_.contains(entry)) continue;
      if (entries[entry].is_shared()) {
        AddCompared(entry);
      } else {
        ++plan_.schema.columns;
        plan_.schema.one_sided[entries[entry].fields[kLeft] ? kLeft : kRight].push_back(entries[entry].name);
      }
    }
    if (!pair_of_.empty()) return;
    if (std::ranges::any_of(entries, &ColumnMapping::Entry::is_shared)) {
      Fail("no column is left to compare; name a shared one in {}, or take one out of {} or {}", "columns"_option,
           "ignore"_option, "passthrough"_option);
    }
    const auto first_names = [&](Side side) { return SomeOf(NamesOf(mapping_->source(side).fields()), 5); };
    Fail("{} ({}) and {} ({}) share no column; pair columns with {} LEFT=RIGHT, or check that both have a header",
         mapping_->source(kLeft).name(), first_names(kLeft), mapping_->source(kRight).name(), first_names(kRight),
         "rename"_option);
  }

  void NoteColumnsLeftOut() {
    std::vector<std::string> names;
    for (size_t entry = 0; entry < mapping_->entries().size(); ++entry) {
      if (!roles_->counts(entry) && !pair_of_.contains(entry)) names.push_back(mapping_->entries()[entry].name);
    }
    if (names.empty()) return;
    plan_.notes.push_back(
        {"columns_left_out", fmt::format("{} not compared: {}", Counted(names.size(), "column"), SomeOf(names))});
  }

  void AddCarried(std::optional<Side> repaired) {
    const std::vector<ColumnMapping::Entry>& entries = mapping_->entries();
    const std::optional<size_t> by =
        spec_->by && !computed_->by ? std::optional(mapping_->FindShared("by"_option, *spec_->by)) : std::nullopt;
    const auto is_shown = [&](size_t entry) { return roles_->is_passthrough(entry) || entry == by; };
    for (size_t entry = 0; entry < entries.size(); ++entry) {
      if (entries[entry].is_shared() && !pair_of_.contains(entry) && (is_shown(entry) || repaired))
        AddPair(entry, is_shown(entry));
    }
    if (by) plan_.by = pair_of_[*by];
    if (computed_->by)
      plan_.by = AddComputed(spec_->by.value_or(""), *computed_->by, computed_->is_by_masked, std::nullopt);
    for (const auto& [entry, fields] : computed_->originals)
      plan_.pairing.originals[pair_of_.at(entry)] =
          AddComputed(entries[entry].name, fields, true, roles_->forced_type(entry));
    for (size_t entry = 0; entry < entries.size(); ++entry) {
      const Side side = entries[entry].fields[kLeft] ? kLeft : kRight;
      if (!entries[entry].is_shared() && (is_shown(entry) || side == repaired))
        AddSlot(entry, side, roles_->ReaderAlone(entry, side), is_shown(entry));
    }
  }

  size_t FindCompared(const Message& option, const std::string& name) const {
    const auto pair = pair_of_.find(mapping_->FindShared(option, name));
    if (pair == pair_of_.end() || pair->second >= plan_.pairing.compared_end) {
      Fail("{}: column \"{}\" is not compared; drop it here, or from {}, {} or {}", option, name, "columns"_option,
           "ignore"_option, "passthrough"_option);
    }
    return pair->second;
  }

  /// Returns whether a relaxation is shared, and names a column that is not compared here or is a key that it cannot
  /// relax.
  bool PassesOver(OptionName option, const std::string& name, size_t first_pair) {
    const std::string rule = RuleName(option, name);
    if (!spec_->IsShared(rule)) return false;
    const auto pair = pair_of_.find(mapping_->Find(option, name));
    if (pair != pair_of_.end() && pair->second >= first_pair && pair->second < plan_.pairing.compared_end) return false;
    plan_.skipped_rules.push_back(rule);
    return true;
  }

  /// Returns whether no value was seen on either side. Such an untyped column could be of any kind.
  bool HasNoValues(size_t pair) const {
    return std::ranges::all_of(kSides, [&](Side side) {
      const Field& field = mapping_->source(side).fields()[static_cast<size_t>(plan_.pairing.slots[side][pair].field)];
      return field.inferred.value_or(field.type).id == TypeId::kNull;
    });
  }

  /// Returns whether the column is of the tolerance's kind.
  bool Tolerate(size_t pair, const Tolerance& tolerance) {
    ColumnPair& rules = plan_.pairing.pairs[pair];
    const bool is_time = tolerance.kind == Tolerance::Kind::kTime;
    if (!rules.Holds(is_time ? HoldsTimes : HoldsNumbers)) return HasNoValues(pair);
    (is_time ? rules.relaxations().time : rules.relaxations().number) = tolerance;
    return true;
  }

  void ApplyTolerances() {
    const Pairing& pairing = plan_.pairing;
    std::vector<ColumnSetting> settings = spec_->tolerances;
    // Tolerances for a single column are applied last, so they override the general ones.
    std::ranges::stable_partition(settings, [](const ColumnSetting& setting) { return setting.column.empty(); });
    std::map<std::pair<size_t, bool>, Message> given;
    for (const ColumnSetting& setting : settings) {
      if (!setting.column.empty() && PassesOver("tolerance"_option, setting.column, pairing.keys)) continue;
      const Tolerance tolerance = Tolerance::Parse(setting.text).value_or(Tolerance());
      const bool is_time = tolerance.kind == Tolerance::Kind::kTime;
      const Message option = Message::Format("{} {}{}", "tolerance"_option,
                                             setting.column.empty() ? "" : setting.column + "=", setting.text);
      const size_t only = setting.column.empty() ? SIZE_MAX : FindCompared(option, setting.column);
      if (only < pairing.keys)
        Fail("{}: a key column takes no tolerance; drop it, or round the key with {} and {}", option,
             "set"_option.On(kLeft), "set"_option.On(kRight));
      if (const auto [earlier, is_new] = given.emplace(std::pair(only, is_time), option); !is_new) {
        Fail("{} and {} cover the same columns; give one, or name a column as COL=T", earlier->second, option);
      }
      bool fits = false;
      for (size_t pair = pairing.keys; pair < pairing.compared_end; ++pair) {
        if (only == SIZE_MAX || only == pair) fits |= Tolerate(pair, tolerance);
      }
      const std::string rule = RuleName("tolerance"_option, setting.column.empty() ? setting.text : setting.column);
      if (!fits) plan_.skipped_rules.push_back(rule);
      if (fits || spec_->IsShared(rule) || spec_->allows_unused_tolerances) continue;
      Fail("{} fits no column: {} {}; {}", option,
           only == SIZE_MAX ? "none of the compared columns holds" : "this one holds no",
           is_time ? "dates or times" : "numbers",
           Message::Format("{}, or say how to read a column with {}",
                           is_time ? "drop its unit for numbers" : "give it a unit such as 2s for times",
                           "type"_option));
    }
  }

  void Relax(OptionName option, const DiffSpec::ColumnChoice& choice, bool Relaxations::* relaxation) {
    if (!choice) return;
    Pairing& pairing = plan_.pairing;
    const bool covers_all = choice->empty() || std::ranges::count(*choice, "*") > 0;
    for (size_t i = pairing.keys; covers_all && i < pairing.compared_end; ++i) {
      ColumnPair& pair = pairing.pairs[i];
      // A text column that is read as numbers may still have cells that are not numbers.
      const bool stores_text = std::ranges::any_of(kSides, [&](Side side) {
        return HoldsText(pair.reader(side).stored) && !pairing.slots[side][i].is_declared_text;
      });
      pair.relaxations().*relaxation = stores_text || pair.Holds(HoldsText);
    }
    for (const std::string& name : *choice) {
      if (name != "*" && !PassesOver(option, name, 0))
        pairing.pairs[FindCompared(option, name)].relaxations().*relaxation = true;
    }
  }

  const ColumnRoles* roles_;
  const ComputedColumns* computed_;
  const ColumnMapping* mapping_;
  const DiffSpec* spec_;
  Plan plan_;
  std::map<size_t, size_t> pair_of_;
};

}  // namespace

Plan Plan::Make(const ColumnRoles& roles, const ComputedColumns& computed, const std::vector<size_t>& key,
                const DiffSpec& spec, const CheckedSpec& checked, std::optional<Side> repaired) {
  return Planner(roles, computed, spec).Make(key, checked, repaired);
}

}  // namespace tieout
