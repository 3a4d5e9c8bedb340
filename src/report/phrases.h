#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <string>
#include <vector>

#include "options/option.h"
#include "result/diff_result.h"

namespace tieout {

// These phrases are shared by the human-readable reports. Each report escapes them for its own medium.

/// Formats a sentence whose options are spelled for whoever ran the diff.
template <typename... Args>
std::string Say(const DiffResult& result, fmt::format_string<const Args&...> format, const Args&... args) {
  return Spell(Message::Format<Args...>(format, args...), result.spelling);
}

/// Returns whether a note says that a pass may mean less than it seems to.
inline bool IsWarning(const Note& note) { return note.code == "no_rows" || note.code == "unequal_copies"; }

/// Returns "SAME", "DIFFERENT", or "PASSED" if there are differences but none that fails the diff.
std::string VerdictWord(const DiffResult& result);
/// Says how rows were matched, as in "key: id" or "by position".
std::string MatchingPhrase(const DiffResult& result);
/// Formats a percentage, which is never rounded to 0% or 100%.
std::string Share(uint64_t part, uint64_t whole);

/// Formats a value, with NULL bare and text in quotes. Text past `width` columns is cut.
std::string ShowValue(const NamedValue& value, size_t width);
/// Formats both sides of a change like `ShowValue`, but cuts them so that the first difference is visible.
Both<std::string> ShowChange(const Both<NamedValue>& change, size_t width);
/// Identifies a sample, as in "id=174" or "row 12". Returns an empty string if there is no key.
std::string ShowKey(const Sample& sample);
/// Works like `ShowKey`, but identifies a row without a key by its first cells.
std::string ShowIdentity(const Sample& sample);
/// Returns the changed cells of a changed sample, in order.
std::vector<Both<NamedValue>> ChangesOf(const Sample& sample);
/// Returns the other cells to show: the whole of a one-sided row, or the passthrough cells of a changed one.
std::span<const NamedValue> ContextOf(const Sample& sample);

/// Returns the few causes that are worth reporting. Among many changes, some fit a cause only by chance.
std::span<const CauseResult> TellingCauses(const ColumnResult& column);
/// Returns the few old → new pairs that are worth reporting, if the causes leave changes unexplained.
std::span<const Frequent<Both<NamedValue>>> TellingChanges(const ColumnResult& column);
/// Formats a count, as in "12" or "about 1,200".
std::string CellsPhrase(uint64_t cells, bool estimated);
/// Describes a cause, as in "12 of them: became NULL", or "rounded to 2 places; try" if its flag is to follow.
std::string CausePhrase(const CauseResult& cause, const ColumnResult& column, OptionSpelling spelling);
/// Returns the hint of a cause: its flags as one line, or a line for each key of a suite.
std::vector<std::string> HintLines(const CauseResult& cause, OptionSpelling spelling);
/// Returns the changed columns, most changed first.
std::vector<const ColumnResult*> ChangedColumns(const DiffResult& result);

/// Says how many rows were accepted and of which statuses, as in "3 rows accepted (2 changed, 1 added)".
std::string AcceptedPhrase(const DiffResult& result);
/// Returns the few commonest reasons for accepting rows, each with words in place of an empty one. The last may stand
/// for all others.
std::vector<Acceptances::Reason> TellingReasons(const DiffResult& result);

/// Returns one sentence for each finding about the schemas.
std::vector<std::string> SchemaFindings(const DiffResult& result);
/// Returns remarks on repeated keys, filters, allowances and what each relaxation absorbed, along with the notes.
std::vector<std::string> Remarks(const DiffResult& result);

}  // namespace tieout
