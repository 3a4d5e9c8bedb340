#include "connectors/sql/client/checksum_sql.h"

#include <fmt/ranges.h>

#include <algorithm>
#include <utility>

#include "base/text.h"
#include "connectors/sql/client/sql_literal.h"
#include "connectors/sql/client/sql_text.h"

namespace tieout {
namespace {

/// Returns the items that spell a cell, for a concatenation that passes over those that are NULL.
std::string ItemsOf(const ChecksumSyntax& syntax, const ChecksumColumn& column, const std::string& value) {
  const bool trims = column.type.id == TypeId::kDecimal && !column.places;
  const std::string spelling =
      FillPattern(trims ? syntax.trimmed_decimal : FormOf(syntax, column).spelling,
                  column.holds_uuids ? "lower(" + value + ")" : value, column.places.value_or(0));
  const bool has_length = column.spelling == Spelling::kText || column.spelling == Spelling::kNative;
  return fmt::format("CASE WHEN {} IS NULL THEN '' END, {}{}", value,
                     has_length ? FillPattern(syntax.length_in_bytes, spelling) + ", " : "", spelling);
}

/// Joins the cells in groups, because a PostgreSQL function takes at most 100 arguments.
std::string Concatenated(const ChecksumSyntax& syntax, std::vector<std::string> parts) {
  constexpr size_t kGroupSize = 32;
  std::vector<std::string> groups;
  for (size_t first = 0; first < parts.size(); first += kGroupSize) {
    groups.push_back(FillPattern(syntax.concatenation,
                                 Join(std::span(parts).subspan(first, std::min(kGroupSize, parts.size() - first)))));
  }
  return groups.size() == 1 ? std::move(groups[0]) : Concatenated(syntax, std::move(groups));
}

std::string BinaryHash(const SqlDialect& dialect, const ChecksumRecipe& recipe,
                       const std::vector<std::string>& values) {
  const ChecksumSyntax& syntax = *dialect.checksums;
  std::vector<std::string> items = {fmt::format("CAST({} AS {})", dialect.QuoteText(recipe.salt), syntax.text.type)};
  for (size_t i = 0; i < recipe.columns.size(); ++i) {
    // The binary form names each value's type, and two types of the database may be read as one.
    const Type& type = recipe.columns[i].type;
    items.push_back(
        fmt::format("CAST({} AS {})", values[i],
                    fmt::format(fmt::runtime(FormOf(syntax, recipe.columns[i]).type), type.precision, type.scale)));
  }
  return FillPattern(syntax.binary_hash, Join(items));
}

}  // namespace

ChecksumSyntax::Form FormOf(const ChecksumSyntax& syntax, const ChecksumColumn& column) {
  switch (column.type.id) {
    case TypeId::kBoolean: return syntax.boolean;
    case TypeId::kInteger:
    case TypeId::kUnsigned: return syntax.integer;
    case TypeId::kDecimal: return syntax.decimal;
    case TypeId::kFloat: return syntax.floating;
    case TypeId::kDate: return syntax.date;
    case TypeId::kTimestamp: return column.type.zoned ? syntax.instant : syntax.timestamp;
    case TypeId::kTime: return syntax.time;
    case TypeId::kBytes: return syntax.bytes;
    case TypeId::kUuid:
      return syntax.uuid_type.empty() ? ChecksumSyntax::Form()
                                      : ChecksumSyntax::Form{syntax.uuid_type, syntax.text.spelling};
    default: return column.spelling == Spelling::kText || syntax.has_native_text ? syntax.text : ChecksumSyntax::Form();
  }
}

ChecksumSql::ChecksumSql(const SqlDialect& dialect, const ChecksumRecipe& recipe,
                         const std::vector<std::string>& values, std::string relation, std::string where)
    : syntax_(dialect.checksums), buckets_(recipe.buckets), relation_(std::move(relation)), where_(std::move(where)) {
  std::vector<std::string> parts = {dialect.QuoteText(recipe.salt)};
  const auto hash = [&](int digits) {
    return FillPattern(syntax_->hash, Concatenated(*syntax_, parts), digits, 4 * digits);
  };
  for (size_t i = 0; i < recipe.columns.size(); ++i) {
    parts.push_back(ItemsOf(*syntax_, recipe.columns[i], values[i]));
    if (i + 1 == recipe.keys) key_hash_ = hash(ChecksumRecipe::kKeyDigits);
  }
  checksum_ = recipe.has_twin && !syntax_->binary_hash.empty() ? BinaryHash(dialect, recipe, values)
                                                               : hash(ChecksumRecipe::kRowDigits);
  if (!recipe.has_integer_key) return;
  integer_key_ = values[0];
  key_hash_ = fmt::format("COALESCE({}, 0)", integer_key_);
}

std::string ChecksumSql::AsText(const std::string& number) const { return FillPattern(syntax_->to_text, number); }

std::string ChecksumSql::BucketOf(const std::string& key_hash) const {
  return fmt::format("ABS(MOD({}, {}))", key_hash, buckets_);
}

std::string ChecksumSql::Sums() const {
  return fmt::format(
      "SELECT {} AS bucket, {} AS n, {} AS s FROM (SELECT {} AS b, {} AS h FROM {}{}{}) AS hashed GROUP BY b",
      AsText("b"), AsText("count(*)"), AsText("sum(h)"), BucketOf(key_hash_), checksum_, relation_,
      WhereClause({where_}), syntax_->before_grouping);
}

std::string ChecksumSql::BucketsWithRepeatedKeys() const {
  return fmt::format(
      "SELECT DISTINCT {} AS b FROM (SELECT {} AS k FROM {}{} GROUP BY 1 HAVING count(*) > 1) AS repeated",
      AsText(BucketOf("k")), key_hash_, relation_, WhereClause({where_}));
}

std::string ChecksumSql::Checksums(std::span<const uint32_t> buckets) const {
  return fmt::format("SELECT {} AS k, {} AS c FROM {}{}", AsText(key_hash_), AsText(checksum_), relation_,
                     WhereClause({where_, fmt::format("{} IN ({})", BucketOf(key_hash_), fmt::join(buckets, ","))}));
}

std::string ChecksumSql::HasKeyHash(std::span<const int64_t> key_hashes) const {
  // Without COALESCE, the server can look an integer key up in its index.
  const bool is_bare = !integer_key_.empty() && std::ranges::count(key_hashes, 0) == 0;
  return fmt::format("{} IN ({})", is_bare ? integer_key_ : key_hash_, fmt::join(key_hashes, ","));
}

}  // namespace tieout
