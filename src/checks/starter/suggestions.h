#pragma once

#include <string>
#include <vector>

#include "checks/starter/table_survey.h"
#include "result/diff_result.h"

namespace tieout {

/// Suggests the rules of a diff's explanation, and remarks on what they leave.
void SuggestRules(const DiffResult& diff, TableSurvey& survey);

/// Suggests ignoring columns that are only in one datasource.
void SuggestIgnoring(const std::vector<std::string>& columns, const std::string& datasource, TableSurvey& survey);

/// Returns the time zone that is suggested for the most tables, if any is.
std::optional<Suggestion> CommonestTimeZone(const std::vector<TableSurvey>& surveys);

/// Takes out and returns the suggestions that several tables share, and that every table with their column has.
std::vector<Suggestion> TakeSharedSuggestions(std::vector<TableSurvey>& surveys);

}  // namespace tieout
