#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <string>
#include <vector>

#include "base/message.h"
#include "expr/input.h"
#include "values/column.h"
#include "values/row_condition.h"
#include "values/time_zone.h"
#include "values/type.h"

namespace tieout {

namespace expr {
class Node;
struct Fault;
struct Syntax;
}  // namespace expr

/// Describes the table that expressions refer to.
struct ExpressionScope {
  std::string table;
  std::vector<Field> fields;
  /// This is Spark's session time zone.
  TimeZone zone;
  /// This is the current time, in microseconds since 1970.
  int64_t now = 0;
  /// Lists the indices in `fields` whose values no message may show.
  std::vector<int> masked;
  /// If this is set, it gives a column's name in this table, for the name that the user wrote.
  std::function<std::string(const std::string&)> own_name = {};
};

/// Represents a Spark SQL expression that is bound to a table. Any number of threads may evaluate it at once.
class Expression {
 public:
  enum class Use : uint8_t { kFilter, kValue };

  /// `option` names the option that gave the expression, for messages. The scope must outlive the expression. If `part`
  /// is given, that subtree of the parsed `text` is bound instead of the whole.
  Expression(Use use, Message option, std::string text, const ExpressionScope& scope,
             const expr::Syntax* part = nullptr);

  /// Returns the indices of the columns that it reads, in ascending order.
  const std::vector<int>& columns() const;
  bool reads_masked() const;
  const std::string& text() const { return text_; }
  /// Returns whether it only names a column, whose cells are then passed on as they are stored.
  bool is_copy() const { return is_copy_; }

  /// Keeps in `rows` only those for which this filter is true.
  void Narrow(const ExpressionInput& input, RowList& rows) const;
  /// Returns false only if this filter is true for no row within the bounds.
  bool MayHold(const BoundsOfColumn& bounds) const;
  /// Returns a condition that holds for every row that this filter keeps.
  RowCondition AsCondition() const;

  /// Returns a nameless field that describes the column that `Compute` returns. It does not apply to filters.
  const Field& field() const { return field_; }
  Column Compute(const ExpressionInput& input) const;

 private:
  Message option_;
  std::string text_;
  const ExpressionScope* scope_;
  std::shared_ptr<const expr::Node> root_;
  Field field_;
  bool is_copy_ = false;
};

/// Throws an `Error` that shows the place of the fault in the text.
[[noreturn]] void ReportFault(const expr::Fault& fault, const Message& option, const std::string& text,
                              const ExpressionScope& scope);

}  // namespace tieout
