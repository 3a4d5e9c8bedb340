#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "tieout/diff.h"
#include "tieout/error.h"
#include "tieout/suite.h"

namespace tieout {

// This header is for front ends, which take options from a user as text. Other programs fill the structs directly.

/// Holds everything that options can set.
struct Settings {
  /// The left table comes first.
  std::array<Table, 2> tables = {};
  DiffOptions diff = {};
  TableDiffOptions assertion = {};
  SuiteOptions suite = {};
  JobOptions job = {};
};

/// Describes one option. The flags, suite keys, REST properties, Python keywords and manuals are made from these.
struct Option {
  enum class Type : uint8_t {
    kSwitch,
    kText,
    kPath,
    kTimeZone,
    /// The value is a whole number from `least` to `most`.
    kCount,
    /// The value is a number or a text, such as 10, "0.5%" or "4GB".
    kAmount,
    /// The value is a list of names, which a flag joins with commas.
    kNames,
    /// The value is a list of texts, for each of which a flag is given again.
    kTexts,
    /// The option is a switch for all columns, or takes the names of some.
    kColumnChoice,
    /// The value maps columns to texts.
    kSettings,
    /// The value maps columns to amounts, and may hold amounts for all columns too.
    kTolerances,
  };

  /// A command takes all options of a group, and its help lists them together.
  enum class Group : uint8_t {
    kRows,
    kColumns,
    kDifferences,
    kResults,
    kReports,
    kReading,
    kResources,
    kAssertion,
    kSuite,
  };

  enum class Sides : uint8_t {
    /// The option is not about one table.
    kNeither,
    /// It exists only as `left-NAME` and `right-NAME`.
    kOne,
    /// `NAME` sets it for both tables, and `left-NAME` and `right-NAME` override that.
    kBothOrOne,
  };

  /// A switch has no items. Other values have one item or several, and only a map's items have columns.
  using Value = std::vector<ColumnSetting>;
  struct Assignment;

  /// This is the flag without its dashes.
  std::string_view name;
  Group group;
  Type type;
  /// The help shows this in place of the value, as in `--key COLS`.
  std::string_view placeholder = {};
  std::string_view help;
  void (*assign)(const Assignment&);
  Sides sides = Sides::kNeither;
  /// If not empty, this lists the only words that the value may hold, joined by commas.
  std::string_view choices = {};
  uint64_t least = 0;
  uint64_t most = 1'000'000'000;
  /// Whether an empty list is an error, because it would read as "all".
  bool needs_items = false;
  char short_flag = 0;
  /// This is the option's key in a suite. If it is empty, the key is `name` with underscores.
  std::string_view suite_key = {};

  /// Returns the option's name in a front end. `side` is "left", "right" or "".
  std::string Spelled(OptionSpelling spelling, std::string_view side = "") const;
  /// Returns the values of `side` under which the option exists, with "" first.
  std::vector<std::string_view> SideNames() const;
  /// Checks the value and stores it, appending if the option is a list. Throws `OptionError` for a bad value.
  void Apply(const Value& value, std::string_view side, Settings& settings) const;
};

std::span<const Option> Options();

}  // namespace tieout
