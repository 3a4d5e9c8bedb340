#pragma once

#include <string>
#include <vector>

#include "result/explanation.h"

namespace tieout {

// These phrases describe an explanation in every human-readable report. Each report escapes them for its own medium.

/// Returns the rules in the order in which they were applied.
std::vector<const Rule*> RulesByStep(const Explanation& explanation);
/// Counts the differing rows after each step, as in "10,000,000 differing rows → 812,000 → 37".
std::string FunnelPhrase(const DiffResult& result);
/// Says what a rule does, and whether it loses information.
std::string RulePhrase(const Rule& rule);
/// Lists the counts that are not 0, as in "3 changed, 120 removed".
std::string CountsPhrase(const RowCounts& rows);
std::string SlicePhrase(const Slice& slice, const DiffResult& remainder);
std::string NearMissPhrase(const NearMiss& miss, const Explanation& explanation);
/// Says which columns the remaining rows show as the rules rewrote them. It is empty if there are none.
std::string RewrittenPhrase(const Explanation& explanation);
std::string NaturalKeyPhrase(const DiffResult& result);

/// Returns the settings as keys of a check, in YAML.
std::string SettingsYaml(const std::vector<Setting>& settings);
/// Returns lines to paste: YAML for a suite, and otherwise the user's command with the rules' flags, for a shell.
std::vector<std::string> LinesToPaste(const Explanation& explanation);

}  // namespace tieout
