#pragma once

#include <type_traits>

#include "base/error.h"
#include "base/text.h"
#include "tieout/options.h"

namespace tieout {

/// Holds one value on its way into the settings.
struct Option::Assignment {
  const Option& option;
  /// Errors name the option this way, with the side that the user gave.
  OptionName name;
  const Value& value;
  Settings& settings;
  /// For an option of one table, this is that table.
  Table& table;

  const std::string& text() const { return value.back().text; }
  uint64_t Count() const { return ParseNumber(name, text(), option.least, option.most); }

  /// Returns the struct of the given type among the settings.
  template <typename Owner>
  Owner& In() const {
    if constexpr (std::is_same_v<Owner, DiffOptions>) return settings.diff;
    if constexpr (std::is_same_v<Owner, TableDiffOptions>) return settings.assertion;
    if constexpr (std::is_same_v<Owner, SuiteOptions>) return settings.suite;
    if constexpr (std::is_same_v<Owner, JobOptions>) return settings.job;
    if constexpr (std::is_same_v<Owner, Table>) return table;
    if constexpr (std::is_same_v<Owner, ReadOptions>) return table.read;
  }

  template <typename Owner, typename Member>
  Member& Find(Member Owner::* member) const {
    return In<Owner>().*member;
  }

  void StoreIn(bool& target) const { target = true; }
  void StoreIn(uint64_t& target) const { target = Count(); }
  void StoreIn(std::string& target) const { target = text(); }
  void StoreIn(Value& target) const { target.insert(target.end(), value.begin(), value.end()); }
  void StoreIn(std::vector<std::string>& target) const {
    for (const ColumnSetting& item : value) target.push_back(item.text);
  }
  template <typename T>
  void StoreIn(std::optional<T>& target) const {
    StoreIn(target ? *target : target.emplace());
  }
};

/// Stores the value in a member of one of the settings' structs, in the way that suits the member's type.
template <auto kMember>
void Sets(const Option::Assignment& given) {
  given.StoreIn(given.Find(kMember));
}

}  // namespace tieout
