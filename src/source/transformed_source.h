#pragma once

#include <cstdint>
#include <memory>
#include <string>
#include <vector>

#include "base/message.h"
#include "expr/expression.h"
#include "source/source.h"
#include "values/time_zone.h"

namespace tieout {

/// Describes the filters and computed columns that apply to one side before it is compared. Expressions are Spark SQL.
struct RowTransform {
  struct Filter {
    /// Names the option that gave the filter, such as "where"_option.On(kLeft), for messages.
    Message option;
    std::string expression;
  };
  struct Assignment {
    Message option;
    std::string column;
    std::string expression;
  };

  /// A row is kept if every filter is true for it.
  std::vector<Filter> filters;
  /// Assignments run after the filters. Each sees the columns as they were read.
  std::vector<Assignment> assignments;
  /// This becomes the `own_name` of the expressions' scope, and also finds the columns that are set.
  std::function<std::string(const std::string&)> own_name;
  TimeZone zone;
  /// This is the current time in microseconds since 1970. It is the same for both sides.
  int64_t now = 0;
  /// Lists the indices of the source's fields whose values no message may show.
  std::vector<int> masked;
  /// Is true if the filters may skip a split because of its column bounds, and may run in a database.
  bool takes_shortcuts = true;
  /// Is true if the rows that are fetched may later be filtered in another time zone.
  bool may_change_zone = false;
  /// If this is set, the options in errors from reading are those of this side.
  std::optional<Side> side;
  /// If this is set, it is called once with the columns of text that are computed from untyped ones.
  std::function<void(Source&, const std::vector<int>& columns, std::vector<Field>& fields)> infer_notations;
};

/// Presents a source with a `RowTransform` applied.
class TransformedSource : public SourceAdapter {
 public:
  using SourceAdapter::SourceAdapter;

  /// Returns the scope in which to bind further expressions. It suits only a source without assignments.
  virtual const ExpressionScope& scope() const = 0;
  /// Returns how many rows the filters excluded, once every split has been read.
  virtual uint64_t filtered_rows() const = 0;
  /// Appends a field that an expression computes from the columns as they were read, and returns its index. No user
  /// can name it.
  virtual int AddField(const Message& option, const std::string& expression) = 0;
  /// Returns the expression that computes a field, or "" if it is read as it is.
  virtual std::string ExpressionOf(int field) const = 0;
  /// Returns the columns that the filters read, as indices into `scope().fields`.
  virtual std::vector<int> FilteredColumns() const = 0;
  /// Returns a condition that holds for every row that the filters keep.
  virtual RowCondition FilterCondition() const = 0;
  /// Works like `Read`, but gives the rows that the filters exclude.
  virtual std::unique_ptr<BatchReader> ReadExcluded(size_t split, const std::vector<int>& columns) = 0;
  /// Returns whether a field is a masked column or was computed from one.
  virtual bool IsMasked(int field) const = 0;
};

/// Applies a transform to a source. It compiles the expressions at once, so bad ones fail before any row is read.
std::unique_ptr<TransformedSource> ApplyTransform(std::shared_ptr<Source> source, RowTransform transform);

}  // namespace tieout
