#include "action/repair/insert_statements.h"

#include <fmt/format.h>

#include <utility>

#include "base/text.h"

namespace tieout {
namespace {

/// This keeps a statement well under BigQuery's limit of 1 MB, which is the lowest.
constexpr size_t kBatchBytes = 256 << 10;

}  // namespace

InsertStatements::InsertStatements(const RepairTarget& target, const RowClauses& clauses, size_t keys)
    : target_(&target), clauses_(&clauses), keys_(keys), heading_(Heading(clauses.new_slots())) {
  opening_ = heading_ + " VALUES\n  (";
  if (keys > 0) FrameGuardedBatches();
}

std::string InsertStatements::Heading(const std::vector<size_t>& slots) const {
  std::vector<std::string> names;
  bool overrides = false;
  for (const size_t slot : slots) {
    const TargetColumn& column = clauses_->columns()[slot];
    if (!column.declaration().is_generated) names.push_back(column.name());
    // A file does not say whether the table has an identity column.
    overrides |= column.declaration().is_identity || !target_->declaration;
  }
  return fmt::format("INSERT INTO {} ({}){}", target_->table, Join(names),
                     overrides ? target_->syntax().identity_override : "");
}

void InsertStatements::FrameGuardedBatches() {
  using enum ScriptSyntax::Rows;
  const ScriptSyntax& syntax = target_->syntax();
  const std::string& table = target_->table;
  std::vector<std::string> aliases;
  std::vector<std::string> selected;
  std::vector<std::string> first_row;
  std::vector<std::string> joins;
  for (const size_t slot : clauses_->new_slots()) {
    const TargetColumn& column = clauses_->columns()[slot];
    const std::string& alias = aliases.emplace_back(fmt::format("column{}", aliases.size() + 1));
    if (!column.declaration().is_generated) selected.push_back(alias);
    if (slot < keys_) joins.push_back(column.JoinCondition("present", "added." + alias));
    first_row.push_back(syntax.rows == kUnion
                            ? fmt::format("{} AS {}", syntax.borrows_types ? column.name() : "NULL", alias)
                            : fmt::format("(SELECT {} FROM {} LIMIT 0)", column.name(), table));
  }
  opening_ = fmt::format("{}\nSELECT {} FROM (", heading_, Join(selected));
  std::string filter;
  if (syntax.rows == kUnion) {
    opening_ += fmt::format("\n  SELECT {} FROM {} WHERE 1 = 0", Join(first_row), table);
    opening_ += separator_ = "\n  UNION ALL SELECT ";
    closing_ = "\n) AS added";
  } else {
    opening_ += "VALUES\n  (" + (syntax.borrows_types ? Join(first_row) + separator_ : "");
    closing_ = ")\n) AS added" + (syntax.rows == kValues ? " (" + Join(aliases) + ")" : "");
    // The row that lends its types holds only NULLs.
    if (syntax.borrows_types) filter = "column1 IS NOT NULL AND ";
  }
  closing_ +=
      fmt::format("\nWHERE {}NOT EXISTS (SELECT 1 FROM {} AS present WHERE {})", filter, table, Join(joins, " AND "));
}

bool InsertStatements::Add(std::string_view values) {
  batch_.append(batch_rows_++ == 0 ? opening_ : separator_).append(values);
  return batch_rows_ >= target_->syntax().batch_rows || batch_.size() >= kBatchBytes;
}

std::string InsertStatements::TakeBatch() {
  if (std::exchange(batch_rows_, 0) == 0) return {};
  return std::exchange(batch_, {}) + closing_ + ";\n";
}

std::string InsertStatements::InsertUnlessMoreThan(std::string_view values, std::string_view condition,
                                                   uint64_t most) const {
  return fmt::format("{} SELECT {} FROM (SELECT count(*) AS n FROM {} WHERE {}) AS copies WHERE n <= {};\n", heading_,
                     values, target_->table, condition, most);
}

std::string InsertStatements::Restore(std::string_view values) const {
  return fmt::format("{} VALUES ({});\n", Heading(clauses_->old_slots()), values);
}

}  // namespace tieout
