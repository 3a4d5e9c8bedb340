#pragma once

#include <atomic>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "action/repair/script.h"

namespace tieout {

/// Turns the rows that have no partner into deletes and inserts.
///
/// What a statement must say may depend on the other rows of its key: how many copies the table holds, and whether a
/// filter hides some. Then the rows are sorted by key, together with such rows from a second scan.
class UnpairedRows {
 public:
  UnpairedRows(const RepairTarget& target, const Pairing& pairing, const RowClauses& clauses, RepairScript& script,
               Context& context);

  // Workers may call these two concurrently.
  /// Adds rows whose key no other row has, unless the other side's filter hides it.
  void AddLoneRows(size_t worker, Side side, const Batch& rows, bool may_be_hidden);
  /// Adds rows whose key repeats, or that have none.
  void AddCopies(size_t worker, Side side, const Batch& rows);
  /// Scans the table to be fixed for the rows that share a key with an unpaired one.
  void CountCopies(Source& table);
  /// Scans a side for rows that its filter hides, although the other side has their key.
  void FindHiddenPartners(Side side, TransformedSource& source);
  /// Adds the statements to the script, and counts their rows. Throws if a hidden partner was found.
  void Finish(RepairScript::Counts& counts);

 private:
  /// The records of one key are sorted in this order.
  enum class Kind : uint8_t {
    kHiddenOnLeft,
    kHiddenOnRight,
    kLoneOnLeft,
    kLoneOnRight,
    kUnwantedValue,
    kCopy,
    kUnwantedCopy,
    kNewRow
  };
  struct Record;
  class KeyGroup;

  bool compares_sets() const { return pairing_->matching == Matching::kSet; }
  /// Returns the bytes by which each row is grouped, or "" if the table cannot hold its key.
  std::vector<std::string> KeysOf(Side side, const Batch& rows) const;
  std::atomic<bool>& MarkOf(std::string_view key);
  void Store(size_t worker, const std::string& key, std::string_view copy, const Record& record);
  void StoreCopy(size_t worker, const std::string& key, const Batch& rows, size_t row, Kind kind);
  void StoreNewRow(size_t worker, const std::string& key, const Batch& rows, size_t row);

  const RepairTarget* target_;
  const Pairing* pairing_;
  const RowClauses* clauses_;
  RepairScript* script_;
  Context* context_;
  /// Is false if a DELETE cannot be limited to some of several equal rows.
  bool can_delete_some_;
  /// Marks the hashes of the unpaired rows' keys, so that a scan can pass over most other rows.
  std::vector<std::atomic<bool>> marks_;
  ExternalSorter records_;
  std::atomic<bool> has_copies_ = false;
  std::atomic<bool> has_marks_ = false;
  std::atomic<uint64_t> deleted_ = 0;
  std::atomic<uint64_t> inserted_ = 0;
};

}  // namespace tieout
