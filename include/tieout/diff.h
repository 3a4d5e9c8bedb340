#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "tieout/job.h"
#include "tieout/result.h"
#include "tieout/table.h"

namespace tieout {

/// Holds the options of a diff. Each member means what the flag of the same name does. Columns go by their names in the
/// left table.
struct DiffOptions {
  /// Says which columns a relaxation covers. It is off when unset. An empty list, or one that holds "*", covers every
  /// compared column that is not a key.
  using ColumnChoice = std::optional<std::vector<std::string>>;

  std::vector<std::string> key = {};
  bool by_position = false;
  bool distinct = false;
  std::optional<std::string> duplicates = {};
  std::string where = {};

  std::vector<std::string> columns = {};
  std::vector<std::string> ignore = {};
  std::vector<std::string> passthrough = {};
  std::vector<ColumnSetting> renames = {};
  std::vector<ColumnSetting> types = {};
  bool all_text = false;

  /// Each entry gives a column and its tolerance, as in `{"price", "0.01"}`. An empty column name covers all columns.
  std::vector<ColumnSetting> tolerances = {};
  ColumnChoice ignore_whitespace = {};
  ColumnChoice ignore_case = {};
  ColumnChoice ignore_unicode_form = {};
  std::optional<std::vector<std::string>> only = {};
  std::optional<std::string> allow = {};
  bool strict_types = false;
  bool verify = false;

  size_t samples = 10;
  /// The HTML report shows this many rows of each status, if that is more than `samples`.
  size_t viewer_samples = 0;
  std::optional<std::string> by = {};
  bool profile = false;
  std::vector<std::string> mask = {};

  /// Whether to keep the flagged rows for `Result::differences`. If there are many, they go to a temporary file.
  bool keep_rows = false;
  ReportPaths reports = {};
  /// These are the paths that `--export` and `--export-cells` take.
  std::string export_rows = {};
  std::string export_cells = {};
  bool export_raw = false;

  bool explain = false;
  /// If a command line asked for this diff, these are its words. The text report repeats them with the rules' flags.
  std::vector<std::string> command = {};

  /// This is the path of the repair script. The next three are empty for their defaults.
  std::string sql = {};
  std::string sql_dialect = {};
  std::string sql_table = {};
  std::string sql_fixes = {};
  /// These are the paths of files of accepted rows.
  std::string accepted = {};
  std::string write_accepted = {};

  bool match_names = false;

  bool checksums = false;
  /// This is a delay and perhaps a number of times, as in "5s,3". It is empty for no second look.
  std::string recheck = {};
};

/// Compares the old table (left) with the new (right). Throws `Error` for bad options or input.
Result Diff(const Table& left, const Table& right, const DiffOptions& options = {});
Result Diff(const Table& left, const Table& right, const DiffOptions& options, Job& job);

enum class FloatingComparison : uint8_t { kExact, kAbsolute, kRelative };

struct TableDiffOptions {
  size_t max_diffs = 1;
  FloatingComparison floating_comparison = FloatingComparison::kExact;
  bool ignore_column_order = false;
  /// Whether to compare values even if the schemas differ. Only shared columns of equal type are then compared.
  bool keep_going = false;
};

// NOLINTBEGIN(readability-identifier-naming): it has this name in every language.

/// Compares two tables for a unit test: rows pair by position, and types must be the same. Returns "" if the tables are
/// the same, or else a line for each of the first differences.
std::string table_diff(const Table& actual, const Table& expected, const TableDiffOptions& options = {});
std::string table_diff(const Table& actual, const Table& expected, const TableDiffOptions& options, Job& job);

// NOLINTEND(readability-identifier-naming)

}  // namespace tieout
