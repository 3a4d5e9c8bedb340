#include "plan/column_mapping.h"

#include <algorithm>
#include <map>

#include "base/error.h"
#include "base/names.h"
#include "base/spilling_counter.h"
#include "base/text.h"
#include "base/unicode.h"

namespace tieout {
namespace {

size_t FindOn(const Source& source, const ColumnSetting& rename, const std::string& name) {
  const std::optional<int> field = FindColumn(source.fields(), name);
  if (!field) {
    Fail("{} {}={}: {} has no column \"{}\"; {}", "rename"_option, rename.column, rename.text, source.name(), name,
         Suggest(name, NamesOf(source.fields())));
  }
  return static_cast<size_t>(*field);
}

}  // namespace

ColumnMapping::ColumnMapping(const Both<Source*>& sources, const std::vector<ColumnSetting>& renames,
                             bool matches_names)
    : sources_(sources), matches_names_(matches_names) {
  const std::vector<Field>& right = sources[kRight]->fields();
  for (const Field& field : sources[kLeft]->fields()) {
    entries_.push_back({.name = field.name, .fields = {static_cast<int>(entries_.size()), std::nullopt}});
  }
  std::vector<bool> right_is_taken(right.size());
  for (const ColumnSetting& rename : renames) {
    Entry& entry = entries_[FindOn(*sources[kLeft], rename, rename.column)];
    const size_t partner = FindOn(*sources[kRight], rename, rename.text);
    if (entry.fields[kRight] || right_is_taken[partner]) {
      Fail("{} {}={}: another {} pairs one of these columns already; drop one", "rename"_option, rename.column,
           rename.text, "rename"_option);
    }
    entry.fields[kRight] = static_cast<int>(partner);
    right_is_taken[partner] = true;
  }

  TextMap<size_t> by_name;
  for (size_t i = 0; i < right.size(); ++i) by_name[right[i].name] = i;
  for (Entry& entry : entries_) {
    const auto partner = by_name.find(entry.name);
    if (entry.fields[kRight] || partner == by_name.end() || right_is_taken[partner->second]) continue;
    entry.fields[kRight] = static_cast<int>(partner->second);
    right_is_taken[partner->second] = true;
  }
  const std::vector<std::string> paired =
      PairLoosely([](std::string_view name) { return FoldCase(Trim(name)); }, right_is_taken);
  if (matches_names) {
    PairLoosely(LooseName, right_is_taken);
  } else if (!paired.empty()) {
    notes_.push_back(MakeNote("columns_paired_loosely",
                              Message::Format("paired {} ignoring case and outer spaces: {} ({})",
                                              Counted(paired.size(), "column"), SomeOf(paired, 3), "rename"_option)));
  }
  for (size_t i = 0; i < right.size(); ++i) {
    if (!right_is_taken[i]) entries_.push_back({.name = right[i].name, .fields = {std::nullopt, static_cast<int>(i)}});
  }
}

std::vector<std::string> ColumnMapping::PairLoosely(std::string (*spell)(std::string_view),
                                                    std::vector<bool>& right_is_taken) {
  const std::vector<Field>& right = sources_[kRight]->fields();
  std::map<std::string, Both<std::vector<size_t>>> by_loose_name;
  for (size_t i = 0; i < entries_.size(); ++i) {
    if (!entries_[i].fields[kRight]) by_loose_name[spell(entries_[i].name)][kLeft].push_back(i);
  }
  for (size_t i = 0; i < right.size(); ++i) {
    if (!right_is_taken[i]) by_loose_name[spell(right[i].name)][kRight].push_back(i);
  }
  std::vector<std::string> paired;
  for (const auto& [loose, places] : by_loose_name) {
    if (places[kLeft].size() != 1 || places[kRight].size() != 1) continue;
    Entry& entry = entries_[places[kLeft][0]];
    entry.fields[kRight] = static_cast<int>(places[kRight][0]);
    right_is_taken[places[kRight][0]] = true;
    paired.push_back(fmt::format("\"{}\" with \"{}\"", entry.name, right[places[kRight][0]].name));
  }
  return paired;
}

const Field& ColumnMapping::FieldOf(size_t entry, Side side) const {
  return sources_[side]->fields().at(static_cast<size_t>(entries_[entry].fields[side].value_or(-1)));
}

size_t ColumnMapping::Find(const Message& option, const std::string& name) const {
  const auto exact = std::ranges::find(entries_, name, &Entry::name);
  if (exact != entries_.end()) return static_cast<size_t>(exact - entries_.begin());
  for (const Side side : kSides) {
    const std::optional<int> field = FindColumn(sources_[side]->fields(), name);
    if (!field) continue;
    return static_cast<size_t>(
        std::ranges::find(entries_, field, [&](const Entry& entry) { return entry.fields[side]; }) - entries_.begin());
  }
  const auto is_alike = [&](const Entry& entry) { return matches_names_ && LooseName(entry.name) == LooseName(name); };
  if (std::ranges::count_if(entries_, is_alike) == 1)
    return static_cast<size_t>(std::ranges::find_if(entries_, is_alike) - entries_.begin());
  std::vector<std::string> names(entries_.size());
  std::ranges::transform(entries_, names.begin(), &Entry::name);
  Fail("{}: no column \"{}\" in {} or {}; {}", option, name, sources_[kLeft]->name(), sources_[kRight]->name(),
       Suggest(name, names));
}

size_t ColumnMapping::FindShared(const Message& option, const std::string& name) const {
  const size_t entry = Find(option, name);
  if (entries_[entry].is_shared()) return entry;
  const Source& lacking = *sources_[entries_[entry].fields[kLeft] ? kRight : kLeft];
  const std::string hint = Suggest(name, NamesOf(lacking.fields()));
  Fail("{}: {} has no column \"{}\"; if it has another name there, pair the two with {} LEFT=RIGHT ({})", option,
       lacking.name(), name, "rename"_option, hint);
}

}  // namespace tieout
