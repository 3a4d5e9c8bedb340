#include "action/repair/unpaired_rows.h"

#include <algorithm>
#include <array>

#include "base/error.h"
#include "connectors/sql/client/sql_literal.h"
#include "source/scan.h"
#include "values/column_hash.h"

namespace tieout {

/// Holds what is known of one row. No part holds a zero byte, since literals spell that out.
struct UnpairedRows::Record {
  Kind kind = Kind::kCopy;
  /// This is the condition that finds an old row, or a new row's key. For a hidden row, it names the row.
  std::string_view condition = {};
  /// This is the condition on an old row's other columns. For a new row, it is the values of a counted insert.
  std::string_view rest = {};
  /// These are the values that put an old row back, or those of a new row in a batch.
  std::string_view values = {};
  /// This says why a part could not be written. That matters only if the row is to be deleted.
  std::string_view failure = {};
  uint32_t key_size = 0;

  std::string Pack() const {
    std::string bytes(1, static_cast<char>(kind));
    AppendRaw(bytes, key_size);
    for (const std::string_view part : {condition, rest, values, failure}) bytes.append(part) += '\0';
    return bytes;
  }

  static Record Unpack(std::string_view bytes) {
    Record record{.kind = static_cast<Kind>(bytes[0]), .key_size = Load<uint32_t>(&bytes[1])};
    bytes.remove_prefix(1 + sizeof(uint32_t));
    for (std::string_view* part : {&record.condition, &record.rest, &record.values, &record.failure}) {
      *part = bytes.substr(0, bytes.find('\0'));
      bytes.remove_prefix(part->size() + 1);
    }
    return record;
  }
};

/// Takes the records of one key in order, and writes its statements.
class UnpairedRows::KeyGroup {
 public:
  KeyGroup(const UnpairedRows& owner, std::string_view key, RepairScript::Counts& counts)
      : owner_(&owner), target_(owner.target_), counts_(&counts), key_(key) {}

  const std::string& key() const { return key_; }

  void Add(std::string_view sort_key, std::string_view bytes, const Record& record) {
    // The last byte is the kind of record. Those before it are the same for all copies of a row.
    sort_key.remove_suffix(1);
    if (sort_key != copy_key_) EndCopies();
    copy_key_ = sort_key;
    switch (record.kind) {
      case Kind::kHiddenOnLeft: hidden_[kLeft] = record.condition; return;
      case Kind::kHiddenOnRight: hidden_[kRight] = record.condition; return;
      case Kind::kLoneOnLeft: return RefuseHiddenPartner(kRight);
      case Kind::kLoneOnRight: return RefuseHiddenPartner(kLeft);
      case Kind::kUnwantedValue: is_value_unwanted_ = true; return;
      case Kind::kNewRow: return Insert(record);
      case Kind::kCopy: ++copies_; break;
      case Kind::kUnwantedCopy: break;
    }
    if ((record.kind == Kind::kUnwantedCopy || is_value_unwanted_) && unwanted_++ == 0) example_ = bytes;
  }

  void EndCopies() {
    const uint64_t kept = copies_ - std::min(copies_, unwanted_);
    if (unwanted_ > 0) Delete(Record::Unpack(example_), kept);
    remaining_ += kept;
    copies_ = unwanted_ = 0;
  }

 private:
  void RefuseHiddenPartner(Side side) const {
    if (hidden_[side].empty()) return;
    Fail(
        "{}: the row with {} is on both sides, but {} hides it on the {}, so it only looks {}; filter on key columns, "
        "or on a wider range",
        "sql"_option, hidden_[side], "where"_option, NameOf(side), NameOf(OnlyOn(Other(side))));
  }

  void Delete(const Record& row, uint64_t kept) {
    RefuseHiddenPartner(Other(target_->side));
    if (!row.failure.empty()) FailAsUnwritable(row.failure);
    std::string condition(row.condition);
    if (!row.rest.empty()) condition.append(" AND ").append(row.rest);
    std::string sql;
    if (kept > 0 && owner_->can_delete_some_) {
      sql = FillPattern(target_->syntax().delete_copies, target_->table, condition, unwanted_, kept, copies_) + ";\n";
    } else {
      sql = fmt::format("DELETE FROM {} WHERE {};\n", target_->table, condition);
      for (uint64_t copy = 0; copy < kept; ++copy) sql += owner_->script_->inserts().Restore(row.values);
    }
    owner_->script_->Add(0, RepairScript::Part::kDeletes, copy_key_, sql);
    counts_->deleted += unwanted_;
  }

  /// A row is inserted only while its key has no more rows than it should have just before, so never twice.
  void Insert(const Record& row) {
    RefuseHiddenPartner(target_->side);
    RepairScript& script = *owner_->script_;
    if (remaining_ == 0 && !row.values.empty()) {
      script.Add(0, RepairScript::Part::kNewRows, key_, row.values);
    } else {
      std::string sort_key = key_;
      AppendRaw(sort_key, __builtin_bswap64(remaining_));
      script.Add(0, RepairScript::Part::kCountedInserts, sort_key,
                 script.inserts().InsertUnlessMoreThan(row.rest, row.condition, remaining_));
    }
    ++remaining_;
  }

  const UnpairedRows* owner_;
  const RepairTarget* target_;
  RepairScript::Counts* counts_;
  std::string key_;
  /// Names a row of this key that a side's filter hides, if there is one.
  Both<std::string> hidden_;
  /// In a comparison of sets, all rows of an unwanted value go.
  bool is_value_unwanted_ = false;
  /// Counts the rows that the key will have after the statements so far.
  uint64_t remaining_ = 0;

  // These describe the current run of equal rows.
  std::string copy_key_;
  std::string example_;
  uint64_t copies_ = 0;
  uint64_t unwanted_ = 0;
};

UnpairedRows::UnpairedRows(const RepairTarget& target, const Pairing& pairing, const RowClauses& clauses,
                           RepairScript& script, Context& context)
    : target_(&target),
      pairing_(&pairing),
      clauses_(&clauses),
      script_(&script),
      context_(&context),
      can_delete_some_(!target.syntax().delete_copies.empty()),
      marks_(std::min<uint64_t>(context.memory_limit() / 64, 4 << 20)),
      records_(context) {
  const std::string row_number = target.dialect->QuoteName(target.syntax().row_number_name);
  for (const TargetColumn& column : clauses.columns())
    can_delete_some_ &= !EqualsIgnoringAsciiCase(column.name(), row_number);
}

std::vector<std::string> UnpairedRows::KeysOf(Side side, const Batch& rows) const {
  std::vector<std::string> keys(rows.rows);
  if (!pairing_->keyless()) {
    for (size_t row = 0; row < rows.rows; ++row) {
      if (!clauses_->AppendSortKey(side, rows, row, pairing_->keys, keys[row])) keys[row].clear();
    }
    return keys;
  }
  // Whole rows are grouped by their fingerprints. The seed is fixed, so that every run gives one order.
  std::vector<Hash128> sums(rows.rows);
  for (size_t slot = 0; slot < pairing_->compared_end; ++slot)
    AddCellHashes(pairing_->pairs[slot], Likeness::kRelaxed, side, rows.columns[slot], ColumnSeed(0, slot), sums);
  for (size_t row = 0; row < rows.rows; ++row) AppendRaw(keys[row], sums[row]);
  return keys;
}

std::atomic<bool>& UnpairedRows::MarkOf(std::string_view key) { return marks_[HashBytes(key, 0) % marks_.size()]; }

void UnpairedRows::Store(size_t worker, const std::string& key, std::string_view copy, const Record& record) {
  Record sized = record;
  sized.key_size = static_cast<uint32_t>(key.size());
  // The two kinds of copies are sorted together, by the whole row.
  const Kind rank = record.kind == Kind::kUnwantedCopy ? Kind::kCopy : record.kind;
  records_.Add(worker, (key + static_cast<char>(rank)).append(copy) + static_cast<char>(record.kind), sized.Pack());
}

void UnpairedRows::StoreCopy(size_t worker, const std::string& key, const Batch& rows, size_t row, Kind kind) {
  std::string copy;
  clauses_->AppendCopyKey(rows, row, copy);
  if (kind == Kind::kCopy && !compares_sets()) return Store(worker, key, copy, {.kind = kind});
  const std::array parts = {clauses_->Match(rows, row), clauses_->MatchTheRest(rows, row),
                            can_delete_some_ ? RowClauses::Attempt() : clauses_->OldValues(rows, row)};
  Record record{.kind = kind, .condition = parts[0].sql, .rest = parts[1].sql, .values = parts[2].sql};
  for (const RowClauses::Attempt& part : parts) record.failure = record.failure.empty() ? part.failure : record.failure;
  Store(worker, key, copy, record);
}

void UnpairedRows::StoreNewRow(size_t worker, const std::string& key, const Batch& rows, size_t row) {
  const std::string values = clauses_->NewValues(rows, row);
  Store(worker, key, {},
        {.kind = Kind::kNewRow,
         .condition = clauses_->MatchNewKey(rows, row),
         .rest = clauses_->InsertedValues(rows, row),
         .values = clauses_->HasJoinableKey(rows, row) ? std::string_view(values) : ""});
}

void UnpairedRows::AddLoneRows(size_t worker, Side side, const Batch& rows, bool may_be_hidden) {
  using enum RepairScript::Part;
  (side == target_->side ? deleted_ : inserted_) += rows.rows;
  if (may_be_hidden) has_marks_ = true;
  const std::vector<std::string> keys = KeysOf(side, rows);
  for (size_t row = 0; row < rows.rows; ++row) {
    if (side == target_->side) {
      const RowClauses::Attempt match = clauses_->Match(rows, row);
      if (!match.failure.empty()) FailAsUnwritable(match.failure);
      script_->Add(worker, kDeletes, keys[row], fmt::format("DELETE FROM {} WHERE {};\n", target_->table, match.sql));
    } else if (clauses_->HasJoinableKey(rows, row)) {
      script_->Add(worker, kNewRows, keys[row], clauses_->NewValues(rows, row));
    } else {
      script_->Add(worker, kCountedInserts, keys[row],
                   script_->inserts().InsertUnlessMoreThan(clauses_->InsertedValues(rows, row),
                                                           clauses_->MatchNewKey(rows, row), 0));
    }
    if (!may_be_hidden) continue;
    MarkOf(keys[row]) = true;
    Store(worker, keys[row], {}, {.kind = side == kLeft ? Kind::kLoneOnLeft : Kind::kLoneOnRight});
  }
}

void UnpairedRows::AddCopies(size_t worker, Side side, const Batch& rows) {
  if (side != target_->side) inserted_ += rows.rows;
  if (side != target_->side && pairing_->keyless()) {
    for (size_t row = 0; row < rows.rows; ++row)
      script_->Add(worker, RepairScript::Part::kNewRows, {}, clauses_->NewValues(rows, row));
    return;
  }
  has_copies_ = has_marks_ = true;
  const std::vector<std::string> keys = KeysOf(side, rows);
  for (size_t row = 0; row < rows.rows; ++row) {
    MarkOf(keys[row]) = true;
    if (side != target_->side) {
      StoreNewRow(worker, keys[row], rows, row);
    } else if (compares_sets()) {
      Store(worker, keys[row], {}, {.kind = Kind::kUnwantedValue});
    } else {
      StoreCopy(worker, keys[row], rows, row, Kind::kUnwantedCopy);
    }
  }
}

void UnpairedRows::CountCopies(Source& table) {
  if (!has_copies_) return;
  ScanTable("count copies", table, pairing_->Fields(target_->side), *context_, [&](size_t worker, const Batch& rows) {
    const std::vector<std::string> keys = KeysOf(target_->side, rows);
    for (size_t row = 0; row < rows.rows; ++row) {
      if (MarkOf(keys[row])) StoreCopy(worker, keys[row], rows, row, Kind::kCopy);
    }
  });
}

void UnpairedRows::FindHiddenPartners(Side side, TransformedSource& source) {
  if (!has_marks_) return;
  const Kind kind = side == kLeft ? Kind::kHiddenOnLeft : Kind::kHiddenOnRight;
  context_->RunStage("check the filter", source.split_count(), [&](size_t worker, size_t split) {
    const std::unique_ptr<BatchReader> reader = source.ReadExcluded(split, pairing_->Fields(side, pairing_->keys));
    while (const std::optional<SourceBatch> rows = reader->Next()) {
      context_->CheckInterrupt();
      const std::vector<std::string> keys = KeysOf(side, *rows);
      for (size_t row = 0; row < rows->rows; ++row) {
        if (!keys[row].empty() && MarkOf(keys[row]))
          Store(worker, keys[row], {}, {.kind = kind, .condition = clauses_->Describe(side, *rows, row)});
      }
    }
  });
}

void UnpairedRows::Finish(RepairScript::Counts& counts) {
  counts.deleted = deleted_;
  counts.inserted = inserted_;
  std::optional<KeyGroup> group;
  records_.Drain([&](std::string_view sort_key, std::string_view bytes) {
    const Record record = Record::Unpack(bytes);
    const std::string_view key = sort_key.substr(0, record.key_size);
    if (group && group->key() != key) group->EndCopies();
    if (!group || group->key() != key) group.emplace(*this, key, counts);
    group->Add(sort_key, bytes, record);
  });
  if (group) group->EndCopies();
}

}  // namespace tieout
