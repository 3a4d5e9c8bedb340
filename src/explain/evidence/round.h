#pragma once

#include <string>
#include <vector>

#include "engine/diff_run.h"
#include "explain/evidence/evidence.h"

namespace tieout {

/// Holds one diff of all rows under some rules, and what was seen in it.
class Round {
 public:
  /// Runs the diff. The first round of an explanation opens the tables, and its result is the one that the user asked
  /// for. A later round has `DiffSpec::opened`.
  Round(DiffSpec spec, Context& context, std::vector<RowObserver*> observers = {},
        uint64_t most_changed_rows = Evidence::kUsualChangedRows);

  /// Returns a spec that gives this round again, from the tables that are open.
  const DiffSpec& spec() const { return spec_; }
  Context& context() const { return *context_; }
  const DiffRun& run() const { return run_; }
  const Pairing& pairing() const { return run_.pairing(); }
  const Evidence& evidence() const { return evidence_; }
  const DiffResult& result() const { return result_; }

  /// Returns the table with its filters and expressions applied.
  Source& source(Side side) const { return *run_.inputs().transformed[side]; }
  /// These take the index of a column pair, which must not be the row number.
  const Field& FieldOf(size_t pair, Side side) const;
  Both<std::string> NamesOf(size_t pair) const { return {FieldOf(pair, kLeft).name, FieldOf(pair, kRight).name}; }
  /// Returns whether the diff read the empty texts of a column as NULL.
  bool ReadsEmptyAsNull(size_t pair, Side side) const;
  /// Returns the index of the first pair that is a column of the tables.
  size_t first_column() const { return pairing().matching == Matching::kByPosition ? 1 : 0; }

 private:
  DiffSpec spec_;
  Context* context_;
  Evidence evidence_;
  DiffRun run_;
  DiffResult result_;
};

/// Returns the expression by which `spec` sets a column of one side, or null.
const ColumnSetting* FindAssignment(const DiffSpec& spec, Side side, const std::string& column);

/// Returns whether an error comes from an option of a diff, as when an expression fails on a cell that no sample had.
/// That only refutes a guess. Any other error, such as a full disk, ends the run.
bool IsAboutAnOption(const Error& error);

/// Returns the numbers from 0 up to `end`.
std::vector<int> NumbersBefore(size_t end);

}  // namespace tieout
