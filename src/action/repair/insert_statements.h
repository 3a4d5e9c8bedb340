#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include "action/repair/row_clauses.h"

namespace tieout {

/// Frames lists of values as INSERT statements.
class InsertStatements {
 public:
  InsertStatements(const RepairTarget& target, const RowClauses& clauses, size_t keys);

  /// Adds a row from `RowClauses::NewValues` to the batch. Returns whether the batch is full.
  bool Add(std::string_view values);
  /// Returns the statement for the batch, or "" if it has no rows, and starts the next. With a key, the statement skips
  /// the rows whose key the table has already.
  std::string TakeBatch();

  /// Returns a statement that inserts one row unless more than `most` rows meet the condition.
  std::string InsertUnlessMoreThan(std::string_view values, std::string_view condition, uint64_t most) const;
  /// Returns a statement that puts back a row from `RowClauses::OldValues`.
  std::string Restore(std::string_view values) const;

 private:
  std::string Heading(const std::vector<size_t>& slots) const;
  void FrameGuardedBatches();

  const RepairTarget* target_;
  const RowClauses* clauses_;
  size_t keys_;
  std::string heading_;
  /// A batch is its opening, its rows with separators between them, and its closing.
  std::string opening_;
  std::string separator_ = "),\n  (";
  std::string closing_ = ")";
  std::string batch_;
  size_t batch_rows_ = 0;
};

}  // namespace tieout
