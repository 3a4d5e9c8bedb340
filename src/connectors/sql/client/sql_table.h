#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "connectors/sql/client/checksum_sql.h"
#include "connectors/sql/client/condition_sql.h"
#include "source/remote_table.h"
#include "source/spooled_source.h"

namespace tieout {

/// This is the base of tables and queries in a database. It writes the SQL for filters and checksums, and a subclass
/// runs that.
class SqlTable : public SpooledSource, protected RemoteTable {
 public:
  /// `relation` is the SQL that follows FROM. The dialect must outlive the table.
  SqlTable(std::string name, std::string relation, const SqlDialect& dialect, Context& context)
      : SpooledSource(std::move(name), context),
        context_(&context),
        dialect_(&dialect),
        relation_(std::move(relation)) {}

  void Fetch(const FetchRequest& request) override;
  uint64_t RowsLeftBehind() const final { return rows_left_behind_; }
  RemoteTable* remote() final { return NeedsFetch() && CanRunAgain() ? this : nullptr; }

 protected:
  /// Says which rows to copy. A subclass may ignore the limit.
  struct Excerpt {
    std::vector<int> columns;
    /// This is a condition, or is empty.
    std::string where = {};
    std::optional<uint64_t> limit = std::nullopt;
    /// See `FetchRequest`.
    std::vector<int> retypable = {};

    /// Returns the SQL that follows the relation. `also` is a further condition.
    std::string Clauses(std::string also = {}) const;
  };
  /// Says what a snapshot is for.
  enum class Reading : uint8_t {
    kOneStatement,
    kSeveralStatements,
    /// The other side holds a snapshot too, so this one must not wait long for a connection.
    kChecksums,
  };
  using RowVisitor = std::function<void(std::span<const std::string_view>)>;

  /// Returns false for a query that had to be started in order to learn its columns.
  virtual bool CanRunAgain() const { return true; }
  /// Returns SQL for a field's value as tieout reads it, or "" if the server cannot compare or hash it so.
  virtual std::string ValueOf(int field) const = 0;
  std::string_view ChecksumDialect() const override { return dialect_->checksums != nullptr ? dialect_->name : ""; }
  /// Returns whether the server refuses rows that repeat the primary key.
  virtual bool EnforcesPrimaryKey() const { return false; }

  /// Between these two calls, all statements should see one state of the table. The second may follow an error, and
  /// then `has_failed` is set.
  virtual void BeginSnapshot(Reading /*reading*/) {}
  virtual void EndSnapshot(bool /*has_failed*/) {}
  /// Writes the selected rows to the spool, whose column n is `columns[n]`. It is called only within a snapshot.
  virtual void CopyRows(const Excerpt& excerpt, Spool& spool) = 0;
  /// Runs a query whose columns are all text, within the snapshot if there is one.
  virtual void ForEachRow(const std::string& sql, const RowVisitor& visit) = 0;

  Context& context() const { return *context_; }
  const SqlDialect& dialect() const { return *dialect_; }
  const std::string& relation() const { return relation_; }

 private:
  class Copied;

  void Copy(const std::vector<int>& columns, Spool& spool) final;

  bool CanHash(const ChecksumColumn& column) final;
  bool SelectsExactly(const RowCondition& condition) final { return Translate(condition).is_exact; }
  bool EnforcesUnique(const std::vector<int>& fields) final;
  void HoldSnapshot(const RowCondition& condition) final;
  void DropSnapshot() final;
  uint64_t CountRows() final { return Count(excerpt_.where); }
  std::vector<BucketSum> SumBuckets(const ChecksumRecipe& recipe) final;
  std::vector<uint32_t> BucketsWithRepeatedKeys(const ChecksumRecipe& recipe) final;
  void ListChecksums(const ChecksumRecipe& recipe, std::span<const uint32_t> buckets,
                     const std::function<void(const RowChecksum&)>& visit) final;
  std::unique_ptr<Source> CopyColumns(const std::vector<int>& columns) final;
  std::unique_ptr<Source> CopyKeys(const std::vector<int>& columns, const ChecksumRecipe& recipe,
                                   std::span<const int64_t> key_hashes) final;

  ConditionSql Translate(const RowCondition& condition) const;
  /// Returns the SQL for a condition, or "" if the server does not take it.
  std::string Offer(const RowCondition& condition, bool is_masked);
  uint64_t Count(const std::string& where);
  std::vector<BucketSum> ReadSums(const std::string& sql, size_t buckets);
  ChecksumSql ChecksumsBy(const ChecksumRecipe& recipe) const;
  /// Parses a whole number from the server, modulo 2^64.
  uint64_t ParseWhole(std::string_view text) const;
  uint32_t ParseBucket(std::string_view text, size_t buckets) const;

  Context* context_;
  const SqlDialect* dialect_;
  std::string relation_;
  Excerpt excerpt_;
  bool holds_snapshot_ = false;
  uint64_t rows_left_behind_ = 0;
  /// Says for each query of known values whether the server gave the right answer.
  std::map<std::string, bool> known_answers_;
};

}  // namespace tieout
