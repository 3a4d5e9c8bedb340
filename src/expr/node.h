#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <span>
#include <vector>

#include "expr/column_trace.h"
#include "expr/fault.h"
#include "expr/input.h"
#include "expr/scalar.h"
#include "values/type.h"

namespace tieout::expr {

/// Represents SQL's three-valued logic. In this order, AND is the lesser of two truths and OR is the greater.
enum class Truth : uint8_t { kFalse, kUnknown, kTrue };
using Truths = std::vector<Truth>;

/// Holds one bit for each `Truth`.
using TruthSet = unsigned;
constexpr TruthSet Only(Truth truth) { return 1U << static_cast<unsigned>(truth); }
inline constexpr TruthSet kAnyTruth = 0b111;

using Rows = std::span<const uint32_t>;

/// Describes an expression that only reads a column, perhaps through conversions that cannot fail and preserve order.
struct ColumnView {
  int field;
  Type stored;
  std::function<Scalar(std::string_view cell)> read;
  /// Is set if the column is actually stored as text. It parses a cell into the integer that `stored` would hold, and
  /// returns false if the cell has an unusual spelling and must be evaluated in full.
  bool (*parse)(std::string_view text, Int128& cell) = nullptr;
};

class Node;
using NodePtr = std::shared_ptr<const Node>;
using Nodes = std::vector<NodePtr>;

/// A node is one part of a bound expression. It is immutable, so any number of threads may evaluate it.
///
/// Results have a slot for every row of the batch, but a node works out and writes only those of `rows`. That is how
/// a branch raises no error for the rows that do not take it.
class Node {
 public:
  Node(Type type, Nodes children, size_t offset);
  Node(const Node&) = delete;
  Node& operator=(const Node&) = delete;
  virtual ~Node() = default;

  const Type& type() const { return type_; }
  /// Returns the inferred type if the value is untyped text, as `Field::inferred` does.
  const std::optional<Type>& inferred() const { return inferred_; }
  size_t offset() const { return offset_; }
  /// Returns the indices of all columns that it reads, in ascending order.
  const std::vector<int>& columns() const { return columns_; }

  virtual void Evaluate(const ExpressionInput& input, Rows rows, Scalars& out) const = 0;
  /// Evaluates a boolean node into truths.
  virtual void Test(const ExpressionInput& input, Rows rows, Truths& out) const;
  /// Returns a set that includes every truth that this boolean node can give for rows within the bounds.
  virtual TruthSet Possible(const BoundsOfColumn& bounds) const;
  /// Returns a condition that holds for every row for which this boolean node gives `truth`.
  virtual RowCondition ConditionFor(bool truth) const;
  virtual std::optional<ColumnTrace> Trace() const { return std::nullopt; }

  virtual const Scalar* constant() const { return nullptr; }
  /// Returns whether it was written as a literal. Spark gives a literal a narrower type than it gives `1 + 1`.
  virtual bool is_literal() const { return false; }
  virtual std::optional<ColumnView> AsColumn() const { return std::nullopt; }
  /// For a column with a `Notation`, returns a node that rewrites its cells in the plain notation. Otherwise returns
  /// null.
  virtual NodePtr InPlainNotation() const { return nullptr; }

 protected:
  const Nodes& children() const { return children_; }
  void set_inferred(std::optional<Type> inferred) { inferred_ = std::move(inferred); }
  void set_column(int field) { columns_ = {field}; }

  /// Runs `work`, and marks a fault that it raises as this node's.
  void Answering(const auto& work) const {
    try {
      work();
    } catch (Fault& fault) {
      fault.offset = offset_;
      fault.columns = columns_;
      throw;
    }
  }

 private:
  Type type_;
  std::optional<Type> inferred_;
  Nodes children_;
  size_t offset_;
  std::vector<int> columns_;
  /// Counts the nodes that one evaluation visits.
  size_t weight_ = 1;
};

/// This is the base of boolean nodes that implement `Test`, from which `Evaluate` is derived.
class Predicate : public Node {
 public:
  Predicate(Nodes children, size_t offset);

  void Evaluate(const ExpressionInput& input, Rows rows, Scalars& out) const final;
  void Test(const ExpressionInput& input, Rows rows, Truths& out) const override = 0;
};

/// Holds the arguments of a function for one row.
class Arguments {
 public:
  explicit Arguments(std::span<const Scalar* const> values) : values_(values) {}

  size_t size() const { return values_.size(); }
  const Scalar& operator[](size_t index) const { return *values_[index]; }

 private:
  std::span<const Scalar* const> values_;
};

using Kernel = std::function<Scalar(Arguments)>;

enum class Nulls : uint8_t {
  /// One NULL argument makes the result NULL, and the later ones are not evaluated.
  kPropagate,
  kPassToKernel,
};

NodePtr MakeColumn(int place, const Field& field, size_t offset);
NodePtr MakeLiteral(Type type, Scalar value, size_t offset);
NodePtr MakeApplication(Type type, Nodes arguments, Kernel kernel, Nulls nulls, size_t offset);
/// Evaluates a node that reads no columns, and returns the result as a constant node.
NodePtr Folded(const Node& node);

}  // namespace tieout::expr
