#include "connectors/sql/adbc/selection.h"

#include <arrow/type.h>
#include <arrow/util/key_value_metadata.h>
#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "base/text.h"
#include "connectors/sql/adbc/warehouse_types.h"

namespace tieout {

Selection::Selection(const Database& database, std::string table, const arrow::Schema& schema)
    : dialect_(&database.dialect()), table_(std::move(table)), relation_(database.Relation(table_)) {
  arrow::FieldVector arriving = schema.fields();
  for (size_t column = 0; column < arriving.size(); ++column) {
    std::string& item = items_.emplace_back(dialect_->QuoteName(arriving[column]->name()));
    std::optional<TextForm> form = TextFormOf(*arriving[column], *dialect_);
    if (!form) continue;
    if (!form->pattern.empty()) {
      item = fmt::format(fmt::runtime(form->pattern), item) + " AS " + item;
      arriving[column] = arrow::field(form->field.name, arrow::utf8());
      converts_ = true;
    }
    retyped_.emplace_back(column, std::move(form->field));
  }
  arriving_ = arrow::schema(std::move(arriving));
}

std::vector<Field> Selection::Retyped(std::vector<Field> arriving_fields) const {
  for (const auto& [column, field] : retyped_) arriving_fields[column] = field;
  return arriving_fields;
}

std::string Selection::PlainValue(int column, const Field& field) const {
  const bool is_warehouse =
      *dialect_ == SqlDialect::kSnowflake || *dialect_ == SqlDialect::kDatabricks || *dialect_ == SqlDialect::kBigQuery;
  // Databricks sends a VARIANT or an INTERVAL as text that differs from what a cast gives.
  const std::shared_ptr<const arrow::KeyValueMetadata>& metadata = arriving_->field(column)->metadata();
  const std::string declared = metadata ? metadata->Get("Spark:DataType:SqlName").ValueOr("STRING") : "STRING";
  const TypeId type = field.declared_type().id;
  const bool is_plain = type == TypeId::kText ? declared == "STRING" : type < TypeId::kJson;
  return is_warehouse && is_plain && field.extension.empty() ? dialect_->QuoteName(field.name) : "";
}

std::string Selection::Sql(const std::vector<int>& columns, const std::string& clauses) const {
  // A query keeps the order of its rows only if it is the whole statement.
  if (IsQuery(table_) && !converts_) return table_;
  std::vector<std::string> items;
  items.reserve(columns.size());
  for (const int column : columns) items.push_back(items_[static_cast<size_t>(column)]);
  return fmt::format("SELECT {} FROM {}{}", items.empty() ? "1" : Join(items), relation_, clauses);
}

std::string Selection::CountedSql(const std::vector<int>& columns, const std::string& clauses) const {
  std::string items;
  std::string names;
  std::string nulls;
  for (const int column : columns) {
    items += items_[static_cast<size_t>(column)] + ", ";
    names += dialect_->QuoteName(arriving_->field(column)->name()) + ", ";
    nulls += "NULL, ";
  }
  const std::string count = UnusedName("tieout_count");
  // One statement sees one version of a table, so both parts agree even while it changes.
  if (!IsQuery(table_)) {
    return fmt::format(
        "SELECT {0}NULL AS {2} FROM {3} UNION ALL SELECT {1}count(*) FROM {3}", items, nulls, count,
        clauses.empty() ? relation_ : fmt::format("(SELECT * FROM {}{}) AS tieout_rows", relation_, clauses));
  }
  // A query must run only once, so a window counts it, although that takes all its rows through one worker.
  return fmt::format(
      "SELECT {4}CASE WHEN {2} = 1 THEN count(*) OVER () - 1 END AS {5} "
      "FROM (SELECT {0}0 AS {2} FROM {3} UNION ALL SELECT {1}1) AS tieout_counted",
      items, nulls, UnusedName("tieout_is_count"), relation_, names, count);
}

std::string Selection::UnusedName(std::string name) const {
  const auto is_taken = [&](const auto& field) { return EqualsIgnoringAsciiCase(field->name(), name); };
  while (std::ranges::any_of(arriving_->fields(), is_taken)) name += '_';
  return name;
}

}  // namespace tieout
