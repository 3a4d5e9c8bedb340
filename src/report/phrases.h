#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <string>
#include <vector>

#include "result/diff_result.h"

namespace tieout {

// What the reports for people say alike. Each escapes the text for its own medium.

/// "SAME", "DIFFERENT", or "PASSED" where there are differences but none that fails.
std::string VerdictWord(const DiffResult& result);
/// "key: id", "by position", …
std::string MatchingPhrase(const DiffResult& result);
/// Never 0% or 100% unless it is.
std::string Share(uint64_t part, uint64_t whole);

/// NULL is bare and text is quoted. Text past `width` columns is cut.
std::string ShowValue(const NamedValue& value, size_t width);
/// The same for both sides of a change, cut so that the first difference shows.
Both<std::string> ShowChange(const Both<NamedValue>& change, size_t width);
/// "id=174", "row 12", or nothing without a key.
std::string ShowKey(const Sample& sample);
/// A changed sample's changed cells, in order.
std::vector<Both<NamedValue>> ChangesOf(const Sample& sample);
/// What stands beside those: all of a one-sided row, and what was passed through of a changed one.
std::span<const NamedValue> ContextOf(const Sample& sample);

/// The few causes worth a line. Among many changes, some fit a cause by chance.
std::span<const CauseResult> TellingCauses(const ColumnResult& column);
/// The few old → new pairs worth a line, if the causes leave anything to tell.
std::span<const Frequent<Both<NamedValue>>> TellingChanges(const ColumnResult& column);
/// "12", "about 1,200".
std::string CellsPhrase(uint64_t cells, bool estimated);
/// "12 of them: became NULL"; "rounded to 2 places; try", where the cause's flag is to follow.
std::string CausePhrase(const CauseResult& cause, const ColumnResult& column);
/// The changed columns, most changed first.
std::vector<const ColumnResult*> ChangedColumns(const DiffResult& result);

/// One sentence each.
std::vector<std::string> SchemaFindings(const DiffResult& result);
/// Repeated keys, filters, allowances, every relaxation with what it absorbed, and the notes.
std::vector<std::string> Remarks(const DiffResult& result);

}  // namespace tieout
