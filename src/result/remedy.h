#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "base/message.h"
#include "base/side.h"
#include "tieout/table.h"

namespace tieout {

/// Holds one use of an option, such as `--tolerance price=0.005`.
struct Setting {
  OptionName option;
  /// The column is empty unless the option maps columns to texts.
  ColumnSetting value;

  /// Returns the words that a program passes on the command line.
  std::vector<std::string> Arguments() const;
  /// Returns the flag as a person types it in a shell.
  std::string ShellText() const;
};

std::vector<std::string> ArgumentsOf(const std::vector<Setting>& settings);
std::string ShellTextOf(const std::vector<Setting>& settings);

/// Returns the settings as the keys of a check, each key on one line.
std::vector<std::string> YamlLinesOf(const std::vector<Setting>& settings);
/// Returns the settings as flags or as those keys, whichever the reader can paste.
Message HintOf(const std::vector<Setting>& settings, std::string_view between_keys = " and ");

/// Describes the options under which a column's cells compare equal in spite of one cause.
struct Remedy {
  /// Each is Spark SQL that replaces the column on one side, with `@` for the column. An empty one leaves it alone.
  Both<std::string> expressions = {};
  std::string tolerance = {};
  /// These are options such as `ignore-case`.
  std::vector<OptionName> relaxations = {};
  Both<std::string> zones = {};
  /// This is a value of `--type`.
  std::string type = {};

  static Remedy OnSide(Side side, std::string expression);
  static Remedy OnBothSides(const std::string& expression) { return {.expressions = {expression, expression}}; }

  /// Returns the remedy that applies this one and then `next`.
  Remedy Then(const Remedy& next) const;
  /// `names` are the column's names on both sides.
  std::vector<Setting> SettingsFor(const Both<std::string>& names) const;
};

/// Puts `operand` in place of each `@` that is outside the string literals of `expression`.
std::string WithOperand(std::string_view expression, std::string_view operand);

}  // namespace tieout
