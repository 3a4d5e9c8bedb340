#pragma once

#include <string>
#include <vector>

#include "checks/starter/table_survey.h"

namespace tieout {

// In this YAML, a line that begins with one # is a rule that waits for approval, and one with two is a remark.

/// Returns an entry of a suite's `checks`. `shared` holds the suggestions that are among the defaults.
std::string CheckYaml(const std::string& name, const TableSurvey& survey, const std::vector<Suggestion>& shared);

/// Returns the lines of `defaults` for the shared suggestions, and for leaving out the tables that have no partner.
std::string SharedRulesYaml(const std::vector<Suggestion>& shared, const std::vector<TableSurvey>& unpaired);

}  // namespace tieout
