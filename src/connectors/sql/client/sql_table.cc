#include "connectors/sql/client/sql_table.h"

#include <algorithm>
#include <utility>

#include "base/error.h"
#include "base/text.h"
#include "base/unicode.h"
#include "connectors/sql/client/known_values.h"
#include "connectors/sql/client/sql_literal.h"
#include "connectors/sql/client/sql_text.h"

namespace tieout {

/// Holds some rows of the table, apart from those that are fetched.
class SqlTable::Copied final : public SpooledSource {
 public:
  Copied(SqlTable& table, const std::vector<int>& columns, std::string where)
      : SpooledSource(table.name(), table.context()), table_(&table), where_(std::move(where)) {
    mutable_fields() = table.fields();
    SpooledSource::Fetch({.columns = columns});
  }

 private:
  void Copy(const std::vector<int>& columns, Spool& spool) override {
    table_->CopyRows({.columns = columns, .where = where_}, spool);
  }

  SqlTable* table_;
  std::string where_;
};

std::string SqlTable::Excerpt::Clauses(std::string also) const {
  return WhereClause({where, std::move(also)}) + (limit ? fmt::format(" LIMIT {}", *limit) : "");
}

ConditionSql SqlTable::Translate(const RowCondition& condition) const {
  return ConditionSql::Of(condition, *dialect_, fields(), [&](int field) { return ValueOf(field); });
}

std::string SqlTable::Offer(const RowCondition& condition, bool is_masked) {
  constexpr size_t kShownWidth = 2000;
  std::string where = CanRunAgain() ? Translate(condition).text : "";
  if (where.empty()) return "";
  try {
    // A server may refuse a literal that its column's character set lacks.
    if (!holds_snapshot_) Count(where + " AND 1 = 0");
  } catch (const Error&) {
    context_->progress().Remark(name() + ": the server refused the filter, so every row was fetched");
    return "";
  }
  context_->progress().Remark(fmt::format("{}: sent WHERE {}", name(), is_masked ? "***" : Clip(where, kShownWidth)));
  return where;
}

void SqlTable::Fetch(const FetchRequest& request) {
  if (!NeedsFetch()) return;
  excerpt_ = {.columns = request.columns,
              .where = Offer(request.condition, request.is_masked),
              .limit = request.limit,
              .retypable = request.retypable};
  const bool counts = request.counts_rows_left && !excerpt_.where.empty();
  if (!std::exchange(holds_snapshot_, true))
    BeginSnapshot(counts ? Reading::kSeveralStatements : Reading::kOneStatement);
  try {
    SpooledSource::Fetch(request);
    if (counts) {
      const uint64_t selected = request.limit ? CountRows() : EstimateRows();
      // A query may give other rows each time that it runs.
      rows_left_behind_ = std::max(Count(""), selected) - selected;
    }
  } catch (...) {
    DropSnapshot();
    throw;
  }
  holds_snapshot_ = false;
  EndSnapshot(/*has_failed=*/false);
}

void SqlTable::Copy(const std::vector<int>& /*columns*/, Spool& spool) { CopyRows(excerpt_, spool); }

bool SqlTable::CanHash(const ChecksumColumn& column) {
  const std::optional<KnownValues> known =
      ValueOf(column.field).empty() ? std::nullopt : KnownValues::For(*dialect_, column);
  if (!known) return false;
  const auto [answer, is_new] = known_answers_.emplace(known->query, false);
  try {
    if (is_new) answer->second = ReadSums(known->query, known->sums.size()) == known->sums;
  } catch (const Error& error) {
    context_->progress().Remark(fmt::format("known values of type {} failed: {}", column.type.Name(), error.what()));
  }
  return answer->second;
}

bool SqlTable::EnforcesUnique(const std::vector<int>& fields) {
  const std::vector<int> key = EnforcesPrimaryKey() ? PrimaryKey() : std::vector<int>();
  return !key.empty() && std::ranges::all_of(key, [&](int field) { return std::ranges::count(fields, field) > 0; });
}

void SqlTable::HoldSnapshot(const RowCondition& condition) {
  excerpt_.where = Translate(condition).text;
  holds_snapshot_ = true;
  BeginSnapshot(Reading::kChecksums);
}

void SqlTable::DropSnapshot() {
  if (std::exchange(holds_snapshot_, false)) EndSnapshot(/*has_failed=*/true);
}

uint64_t SqlTable::ParseWhole(std::string_view text) const {
  const bool is_negative = text.starts_with('-');
  text.remove_prefix(is_negative ? 1 : 0);
  if (text.empty() || !std::ranges::all_of(text, IsDigit))
    Fail("{}: the server gave a count or a checksum that is not a whole number", name());
  uint64_t whole = 0;
  for (const char digit : text) whole = 10 * whole + static_cast<uint64_t>(digit - '0');
  return is_negative ? ~whole + 1 : whole;
}

uint32_t SqlTable::ParseBucket(std::string_view text, size_t buckets) const {
  const uint64_t bucket = ParseWhole(text);
  if (bucket >= buckets) Fail("{}: the server gave a bucket that does not exist", name());
  return static_cast<uint32_t>(bucket);
}

uint64_t SqlTable::Count(const std::string& where) {
  const std::string_view to_text = dialect_->checksums != nullptr ? dialect_->checksums->to_text : "{0}";
  // SQL Server's count(*) overflows beyond 2^31.
  const char* const count = *dialect_ == SqlDialect::kSqlServer ? "count_big(*)" : "count(*)";
  std::optional<uint64_t> rows;
  ForEachRow(fmt::format("SELECT {} AS n FROM {}{}", FillPattern(to_text, count), relation_, WhereClause({where})),
             [&](std::span<const std::string_view> row) { rows = ParseWhole(row[0]); });
  if (!rows) Fail("{}: the count of its rows broke off before its end; run again", name());
  return *rows;
}

std::vector<BucketSum> SqlTable::ReadSums(const std::string& sql, size_t buckets) {
  std::vector<BucketSum> sums(buckets);
  ForEachRow(sql, [&](std::span<const std::string_view> row) {
    sums[ParseBucket(row[0], buckets)] = {.rows = ParseWhole(row[1]), .sum = ParseWhole(row[2])};
  });
  return sums;
}

ChecksumSql SqlTable::ChecksumsBy(const ChecksumRecipe& recipe) const {
  std::vector<std::string> values;
  values.reserve(recipe.columns.size());
  for (const ChecksumColumn& column : recipe.columns) values.push_back(ValueOf(column.field));
  return {*dialect_, recipe, values, relation_, excerpt_.where};
}

std::vector<BucketSum> SqlTable::SumBuckets(const ChecksumRecipe& recipe) {
  return ReadSums(ChecksumsBy(recipe).Sums(), recipe.buckets);
}

std::vector<uint32_t> SqlTable::BucketsWithRepeatedKeys(const ChecksumRecipe& recipe) {
  std::vector<uint32_t> buckets;
  ForEachRow(ChecksumsBy(recipe).BucketsWithRepeatedKeys(),
             [&](std::span<const std::string_view> row) { buckets.push_back(ParseBucket(row[0], recipe.buckets)); });
  return buckets;
}

void SqlTable::ListChecksums(const ChecksumRecipe& recipe, std::span<const uint32_t> buckets,
                             const std::function<void(const RowChecksum&)>& visit) {
  ForEachRow(ChecksumsBy(recipe).Checksums(buckets), [&](std::span<const std::string_view> row) {
    visit({.key = static_cast<int64_t>(ParseWhole(row[0])), .row = ParseWhole(row[1])});
  });
}

std::unique_ptr<Source> SqlTable::CopyColumns(const std::vector<int>& columns) {
  return std::make_unique<Copied>(*this, columns, excerpt_.where);
}

std::unique_ptr<Source> SqlTable::CopyKeys(const std::vector<int>& columns, const ChecksumRecipe& recipe,
                                           std::span<const int64_t> key_hashes) {
  const std::string keys = ChecksumsBy(recipe).HasKeyHash(key_hashes);
  return std::make_unique<Copied>(*this, columns, excerpt_.where.empty() ? keys : excerpt_.where + " AND " + keys);
}

}  // namespace tieout
