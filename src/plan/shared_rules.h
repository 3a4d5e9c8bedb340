#pragma once

#include <optional>
#include <string>
#include <vector>

#include "plan/diff_spec.h"
#include "source/source.h"

namespace tieout {

/// Names one use of an option as a suite writes it, such as "ignore: updated_at".
std::string RuleName(OptionName option, const std::string& item);

/// Returns the name that a column has among `fields`. `name` may also be the column's name on the other side.
std::optional<std::string> NameAmong(const std::vector<Field>& fields, const std::string& name, const DiffSpec& spec);

/// Replaces the patterns among a spec's columns with the names that they fit, and drops each shared rule whose column
/// the opened tables lack. The dropped rules are added to `skipped_rules`.
DiffSpec FitToTables(DiffSpec spec);

}  // namespace tieout
