#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "action/repair/target_column.h"
#include "compare/pairing.h"
#include "plan/inputs.h"

namespace tieout {

/// Turns rows into the parts of statements that depend on their values. Any thread may use it.
class RowClauses {
 public:
  /// Holds SQL, or else the reason why it could not be written.
  struct Attempt {
    std::string sql = {};
    std::string failure = {};
  };

  RowClauses(const RepairTarget& target, const Pairing& pairing, const Inputs& inputs);

  const std::vector<TargetColumn>& columns() const { return columns_; }
  /// Returns the slots whose values `NewValues` lists. The keys come first, even if they are generated.
  const std::vector<size_t>& new_slots() const { return new_slots_; }
  /// Returns the slots whose values `OldValues` lists.
  const std::vector<size_t>& old_slots() const { return old_slots_; }

  /// Appends bytes that sort rows by the first `end` columns, and are equal if the database finds those equal. Returns
  /// false if a row of the other side has a value there that the table cannot hold.
  bool AppendSortKey(Side side, const Batch& rows, size_t row, size_t end, std::string& to) const;
  /// Appends bytes that are equal for two rows of the side to be fixed, if the diff gave them one key or found them
  /// equal, and the database cannot tell them apart either.
  void AppendCopyKey(const Batch& rows, size_t row, std::string& to) const;
  /// Names a row in a message.
  std::string Describe(Side side, const Batch& rows, size_t row) const;

  // These three take a row of the side to be fixed.
  /// Returns the condition that the row's keys, compared columns and filtered columns are as they were read.
  Attempt Match(const Batch& rows, size_t row) const { return Conditions(matched_slots_, rows, row); }
  /// Returns the same for all other columns, which tell the copies of a row apart.
  Attempt MatchTheRest(const Batch& rows, size_t row) const { return Conditions(other_slots_, rows, row); }
  Attempt OldValues(const Batch& rows, size_t row) const;

  // These take a row of the other side, and throw if the table cannot hold one of its values.
  std::string NewValues(const Batch& rows, size_t row) const;
  /// Returns the literals of an INSERT that has no use for generated keys.
  std::string InsertedValues(const Batch& rows, size_t row) const;
  /// Returns the condition that a row of the table has this one's key.
  std::string MatchNewKey(const Batch& rows, size_t row) const;
  /// Returns whether a join would find the row's key. That is not so for NULL, and in some databases for NaN or a time.
  bool HasJoinableKey(const Batch& rows, size_t row) const;
  /// Returns what follows SET, for the columns in the change mask.
  std::string Assignments(const Batch& rows, size_t row, std::string_view mask) const;

 private:
  void ChooseSlots(const Inputs& inputs);
  Attempt Conditions(const std::vector<size_t>& slots, const Batch& rows, size_t row) const;
  void AppendValueKey(size_t slot, const TargetValue& cell, std::string& to) const;
  std::string CannotWrite(size_t slot, const Batch& rows, size_t row) const;
  std::string NewLiteral(size_t slot, const Batch& rows, size_t row) const;
  std::string Show(Side side, size_t slot, const Batch& rows, size_t row) const;

  const RepairTarget* target_;
  const Pairing* pairing_;
  /// Holds a column for each slot of the side to be fixed.
  std::vector<TargetColumn> columns_;
  std::vector<size_t> matched_slots_;
  std::vector<size_t> other_slots_;
  std::vector<size_t> new_slots_;
  std::vector<size_t> old_slots_;
  std::vector<size_t> copy_slots_;
};

/// Throws the error for an attempt that failed.
[[noreturn]] void FailAsUnwritable(std::string_view failure);

}  // namespace tieout
