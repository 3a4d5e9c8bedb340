#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <string>
#include <vector>

#include "tieout/note.h"
#include "tieout/table.h"

namespace tieout {

struct TerminalStyle {
  size_t width = 120;
  bool colour = false;

  /// Returns the style that suits a file descriptor. Colour is on only for a terminal that has it, and never under
  /// NO_COLOR.
  static TerminalStyle Of(int descriptor);
};

struct RowCounts {
  uint64_t equal = 0;
  uint64_t changed = 0;
  /// These rows are only in the left table.
  uint64_t removed = 0;
  /// These rows are only in the right table.
  uint64_t added = 0;
  uint64_t ignored = 0;
  /// These rows have a status that counts as a failure.
  uint64_t flagged = 0;
  /// These rows would be flagged, had they not been accepted.
  uint64_t accepted = 0;
  /// These rows are among the equal ones, but differed until they were read again.
  uint64_t settled = 0;
};

/// Counts the cells of one compared column over the paired rows. `equal` includes `tolerated` and `respelled`.
struct ColumnCounts {
  std::string name;
  uint64_t equal = 0;
  uint64_t changed = 0;
  uint64_t tolerated = 0;
  uint64_t respelled = 0;
};

/// Holds what a diff found. It never changes, copies share it, and any thread may use it.
class Result {
 public:
  /// Returns the verdict, which is true exactly when the command line would exit 0.
  bool equal() const;
  RowCounts rows() const;
  std::vector<ColumnCounts> columns() const;
  std::vector<Note> notes() const;
  /// Returns the flags of the rules that `DiffOptions::explain` found, and the counts of the same diff under them.
  std::vector<std::string> rule_flags() const;
  RowCounts remaining_rows() const;
  /// Returns every flagged row, in no set order, with the columns of `--export`. It needs `DiffOptions::keep_rows`.
  Frame differences() const;
  /// Returns the same rows, but gives the columns of text files their inferred types where every cell fits.
  Frame TypedDifferences() const;

  std::string Text(TerminalStyle style = {}) const;
  /// Returns the whole result as JSON, including samples and causes.
  std::string Json() const;
  std::string Html() const;
  std::string Markdown() const;
  std::string Junit() const;

  /// These two are for tieout's own use.
  struct Findings;
  explicit Result(std::shared_ptr<const Findings> findings) : findings_(std::move(findings)) {}

 private:
  std::shared_ptr<const Findings> findings_;
};

/// Names the report files to write. An empty path asks for none, and "-" is standard output. Each file appears whole or
/// not at all.
struct ReportPaths {
  std::string json = {};
  std::string html = {};
  std::string markdown = {};
  std::string junit = {};
  /// Whether to print the text report. It is left out if something else goes to standard output.
  bool print = false;
};

}  // namespace tieout
