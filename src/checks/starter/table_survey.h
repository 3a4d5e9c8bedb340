#pragma once

#include <set>
#include <string>
#include <vector>

#include "checks/datasource.h"
#include "result/remedy.h"

namespace tieout {

/// Holds a rule that a person should approve, and why it is offered.
struct Suggestion {
  Setting setting;
  /// The reason is filed under this column or key.
  std::string subject;
  std::string reason;
  /// It would absorb this many cells, in this many tables.
  uint64_t cells = 0;
  uint64_t tables = 1;
  /// This says what to know before approving it.
  std::string caution = {};
  /// Is true if the cells were counted in only some of the tables.
  bool is_count_partial = false;
  bool is_about_lone_column = false;
};

/// Holds what a first suite needs to know about two tables that belong together.
struct TableSurvey {
  Both<std::string> datasets;
  bool is_paired_by_content = false;
  std::vector<ColumnSetting> renames = {};
  std::vector<std::string> key = {};
  /// This says where the key came from, or what might serve as one.
  std::string about_key = {};
  std::vector<Suggestion> suggestions = {};
  /// These sentences say what could not be paired or read, and what still differs.
  std::vector<std::string> remarks = {};
  /// Holds the `LooseName` of each column of either side.
  std::set<std::string> columns = {};
  bool has_times = false;
  /// Counts the rows that differ under the suggestions. It is known only if the tables were explained.
  std::optional<uint64_t> remaining_rows = std::nullopt;
};

/// Pairs the tables of two datasources by name, and then by content. A table without a partner has "" in its place.
std::vector<TableSurvey> PairTables(const Both<Datasource>& sources, Context& context);

/// Pairs the columns and finds the key, from the catalogs and a few thousand rows. With `explains`, it also compares
/// all rows to find the rules. The survey may hold a suggested time zone already, which is then assumed.
void Survey(const Both<Datasource>& sources, bool explains, Context& context, TableSurvey& survey);

/// Tries the time zone that most tables were found to have on the other tables too, so that it can be written once. A
/// table may be too small to show its zone.
void SpreadTimeZone(const Both<Datasource>& sources, Context& context, std::vector<TableSurvey>& surveys);

}  // namespace tieout
