// An input is an expression. It is tried on a table with the columns of tests/expressions/table.py: as a value, as a
// filter and over aggregates. If the first byte is #, the table is treated as an untyped file.

#include "base/text.h"
#include "expr/aggregate_expression.h"
#include "support/target.h"
#include "tieout/error.h"
#include "values/cell.h"
#include "values/nested.h"

namespace tieout::fuzz {
namespace {

/// The first row is ordinary, the next two hold extreme values, and the last is NULL in every column.
constexpr uint32_t kRows = 4;

class Table {
 public:
  explicit Table(bool is_typed) : is_typed_(is_typed) {
    Add("i", Type::Integer(32), "7|-2147483648|2147483647");
    Add("j", Type::Integer(32), "2|-1|3");
    Add("id", Type::Integer(32), "0|1|2");
    Add("tiny", Type::Integer(8), "1|-128|127");
    Add("big", Type::Integer(64), "5|-9223372036854775808|9223372036854775807");
    Add("price", Type::FixedDecimal(9, 2), "12.50|-0.25|9999999.99");
    Add("wide", Type::FixedDecimal(38, 10), "2.5|-0.0000000005|9999999999999999999999999999.9999999999");
    Add("real", Type::Floating(8), "1.5|NaN|-1e308");
    Add("single", Type::Floating(4), "0.1|Infinity|16777216");
    Add("flag", Type::Of(TypeId::kBoolean), "true|false|true");
    Add("name", Type::Of(TypeId::kText), "Ann Lee| größe 😀|100%_\xFF");
    Add("code", Type::Of(TypeId::kText), "007|n/a|2024");
    Add("digits", Type::Of(TypeId::kText), "7| 12 |-3");
    Add("day", Type::Of(TypeId::kDate), "2024-02-29|-5000000-01-01|5000000-12-31");
    Add("at", Type::Temporal(TypeId::kTimestamp, 6, true), "2024-11-03 06:30:00|1969-12-31 23:59:59.5|290000-01-01");
    Add("clock", Type::Temporal(TypeId::kTimestamp, 6), "2024-03-10 02:30:00|0001-01-01|-290000-01-01");
    const Field text{.name = "city", .type = Type::Of(TypeId::kText)};
    std::string pair;
    for (const char* item : {"a", "x"}) AppendChild(pair, text.type, item);
    AddNested("tags", Type::Nested(TypeId::kList, {text}), pair);
    AddNested("labels", Type::Nested(TypeId::kMap, {text, text}), pair);
    AddNested("address", Type::Nested(TypeId::kStruct, {text, {.name = "zip", .type = text.type}}), pair);
  }

  const ExpressionScope& scope() const { return scope_; }
  const Batch& rows() const { return rows_; }

 private:
  void Add(const char* name, const Type& type, std::string_view cells) {
    Field field{.name = name, .type = is_typed_ ? type : Type::Of(TypeId::kText), .empty_is_null = !is_typed_};
    if (!is_typed_) field.inferred = type.is_numeric() ? Type::AnyNumber() : type;
    ColumnBuilder builder(field.type.width);
    for (const std::string& text : Split(cells, '|')) {
      std::string cell(field.type.width, '\0');
      Require(cell.empty() || StoreCell(type, *ParseAs(type, text, {}), cell.data()), "the table's cells fit");
      builder.Append(cell.empty() ? text : cell);
    }
    Finish(std::move(field), builder);
  }

  void AddNested(const char* name, const Type& type, std::string_view cell) {
    ColumnBuilder builder(0);
    for (uint32_t row = 1; row < kRows; ++row) builder.Append(cell);
    Finish({.name = name, .type = type}, builder);
  }

  void Finish(Field field, ColumnBuilder& builder) {
    builder.AppendNull();
    scope_.fields.push_back(std::move(field));
    rows_.columns.push_back(builder.Finish());
  }

  bool is_typed_;
  ExpressionScope scope_{.table = "t", .fields = {}, .zone = TimeZone::Named("America/New_York"), .masked = {}};
  Batch rows_{.rows = kRows, .columns = {}};
};

/// Returns the bounds of a row group that holds only this cell.
ColumnBounds BoundsOf(const Field& field, std::optional<std::string_view> cell) {
  if (field.inferred || field.type.is_nested()) return {};
  const std::optional<std::string> only(cell);
  return {.least = only, .greatest = only, .may_hold_nulls = !cell, .may_hold_values = cell.has_value()};
}

void Evaluate(const Expression& value, const std::string& text, const ExpressionScope& scope, const Batch& batch) {
  ExpressionInput input{.rows = batch.rows, .columns = {}};
  for (const Column& column : batch.columns) input.columns.push_back(&column);
  const Column cells = value.Compute(input);
  for (uint32_t row = 0; row < batch.rows; ++row) {
    if (!cells.IsNull(row)) PrintCell(value.field().type, cells.Cell(row));
  }
  if (value.field().type.id != TypeId::kBoolean) return;
  const Expression filter(Expression::Use::kFilter, "--where", text, scope);
  for (uint32_t row = 0; row < batch.rows; ++row) {
    RowList kept = {row};
    filter.Narrow(input, kept);
    Require(kept.empty() == (cells.IsNull(row) || cells.Cell(row)[0] == 0), "a filter keeps the rows where it is true");
    const auto bounds = [&](int place) { return BoundsOf(scope.fields[place], batch.columns[place].CellOrNull(row)); };
    Require(kept.empty() || filter.MayHold(bounds), "statistics rule out no row that the filter keeps");
  }
}

}  // namespace

void Expressions(std::string_view input) {
  static const Table kTyped(true);
  static const Table kUntyped(false);
  const bool is_untyped = input.starts_with('#');
  const Table& table = is_untyped ? kUntyped : kTyped;
  const std::string text(input.substr(is_untyped ? 1 : 0));
  std::optional<Expression> value;
  try {
    value.emplace(Expression::Use::kValue, "--left-set", text, table.scope());
  } catch (const Error&) {
    const AggregateExpression aggregate("measure", text, table.scope());
    return;
  }
  // The first evaluation leaves out the extreme values, which most arithmetic refuses.
  Evaluate(*value, text, table.scope(), table.rows().Take(RowList{0, kRows - 1}));
  Evaluate(*value, text, table.scope(), table.rows());
}

}  // namespace tieout::fuzz
