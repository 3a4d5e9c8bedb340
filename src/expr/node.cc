#include "expr/node.h"

#include <algorithm>
#include <array>
#include <utility>

#include "expr/cells.h"
#include "expr/sql_types.h"
#include "values/notation.h"

namespace tieout::expr {
namespace {

/// Limits the nodes that one evaluation visits. BETWEEN and NULLIF use an operand twice, so nesting them doubles the
/// work at each level.
constexpr size_t kMostWeight = 1'000'000;

Truth TruthOf(const Scalar& value) {
  if (value.is_null()) return Truth::kUnknown;
  return value.whole() != 0 ? Truth::kTrue : Truth::kFalse;
}

class PlainColumnNode final : public Node {
 public:
  PlainColumnNode(int place, const Field& field, size_t offset)
      : Node(field.type, {}, offset), notation_(field.notation) {
    set_column(place);
    set_inferred(field.inferred);
  }

  void Evaluate(const ExpressionInput& input, Rows rows, Scalars& out) const override {
    const Column& column = *input.columns[columns()[0]];
    for (const uint32_t row : rows) {
      const std::optional<std::string> plain = notation_->ToPlain(column.Cell(row));
      out[row] = column.IsNull(row) ? Scalar() : (plain ? Scalar(*plain) : Scalar::Viewing(column.Cell(row)));
    }
  }

 private:
  std::shared_ptr<const Notation> notation_;
};

class ColumnNode final : public Node {
 public:
  ColumnNode(int place, const Field& field, size_t offset)
      : Node(SqlTypeOf(field.type), {}, offset), stored_(field.type), read_(ReaderOf(field.type)) {
    set_column(place);
    set_inferred(field.inferred);
    if (field.notation) plain_ = std::make_shared<PlainColumnNode>(place, field, offset);
    if (!field.is_untyped()) trace_ = {.field = place, .type = field.declared_type()};
  }

  std::optional<ColumnTrace> Trace() const override { return trace_; }
  NodePtr InPlainNotation() const override { return plain_; }

  void Evaluate(const ExpressionInput& input, Rows rows, Scalars& out) const override {
    const Column& column = *input.columns[columns()[0]];
    for (const uint32_t row : rows) out[row] = column.IsNull(row) ? Scalar() : read_(stored_, column.Cell(row));
  }

  std::optional<ColumnView> AsColumn() const override {
    // An interval's cells do not sort like the text that they are read as.
    if (stored_.id == TypeId::kInterval) return std::nullopt;
    return ColumnView{.field = columns()[0],
                      .stored = stored_,
                      .read = [stored = stored_, read = read_](std::string_view cell) { return read(stored, cell); }};
  }

 private:
  Type stored_;
  ScalarReader read_;
  NodePtr plain_;
  std::optional<ColumnTrace> trace_;
};

class Constant final : public Node {
 public:
  Constant(Type type, Scalar value, bool is_literal, size_t offset)
      : Node(std::move(type), {}, offset), value_(std::move(value)), is_literal_(is_literal) {}

  void Evaluate(const ExpressionInput& /*input*/, Rows rows, Scalars& out) const override {
    for (const uint32_t row : rows) out[row] = value_;
  }
  void Test(const ExpressionInput& /*input*/, Rows rows, Truths& out) const override {
    for (const uint32_t row : rows) out[row] = TruthOf(value_);
  }
  TruthSet Possible(const BoundsOfColumn& /*bounds*/) const override { return Only(TruthOf(value_)); }
  const Scalar* constant() const override { return &value_; }
  bool is_literal() const override { return is_literal_; }

 private:
  Scalar value_;
  bool is_literal_;
};

class Application final : public Node {
 public:
  Application(Type type, Nodes arguments, Kernel kernel, Nulls nulls, size_t offset)
      : Node(std::move(type), std::move(arguments), offset), kernel_(std::move(kernel)), nulls_(nulls) {}

  void Evaluate(const ExpressionInput& input, Rows rows, Scalars& out) const override {
    std::vector<const Scalar*> arguments(children().size());
    std::vector<std::pair<size_t, const Scalar*>> varying;
    std::vector<Scalars> scratch;
    RowList live(rows.begin(), rows.end());
    for (size_t i = 0; i < arguments.size() && !live.empty(); ++i) {
      const Scalar* constant = arguments[i] = children()[i]->constant();
      const Scalar* values = nullptr;
      if (constant == nullptr) {
        // The first argument that is not constant is evaluated into the result's slots.
        Scalars& slots = varying.empty() ? out : scratch.emplace_back(input.rows);
        children()[i]->Evaluate(input, live, slots);
        values = varying.emplace_back(i, slots.data()).second;
      }
      if (nulls_ == Nulls::kPassToKernel || (constant != nullptr && !constant->is_null())) continue;
      std::erase_if(live, [&](uint32_t row) {
        if (values != nullptr && !values[row].is_null()) return false;
        out[row] = {};
        return true;
      });
    }
    Answering([&] {
      for (const uint32_t row : live) {
        for (const auto& [index, values] : varying) arguments[index] = values + row;
        out[row] = kernel_(Arguments(arguments));
      }
    });
  }

 private:
  Kernel kernel_;
  Nulls nulls_;
};

}  // namespace

Node::Node(Type type, Nodes children, size_t offset)
    : type_(std::move(type)), children_(std::move(children)), offset_(offset) {
  for (const NodePtr& child : children_) {
    columns_.insert(columns_.end(), child->columns_.begin(), child->columns_.end());
    weight_ += child->weight_;
  }
  if (weight_ > kMostWeight) FailAt(offset, "the expression is too large; write it with less nesting");
  std::ranges::sort(columns_);
  columns_.erase(std::ranges::unique(columns_).begin(), columns_.end());
}

void Node::Test(const ExpressionInput& input, Rows rows, Truths& out) const {
  Scalars values(input.rows);
  Evaluate(input, rows, values);
  for (const uint32_t row : rows) out[row] = TruthOf(values[row]);
}

TruthSet Node::Possible(const BoundsOfColumn& /*bounds*/) const { return kAnyTruth; }

RowCondition Node::ConditionFor(bool truth) const {
  if (const Scalar* value = constant())
    return !value->is_null() && (value->whole() != 0) == truth ? RowCondition() : RowCondition::AnyOf({});
  const std::optional<ColumnTrace> trace = Trace();
  if (!trace) return RowCondition::Unknown();
  return trace->Within({RowCondition::Range::At(Value::Boolean(truth))}, /*admits_null=*/false, type());
}

Predicate::Predicate(Nodes children, size_t offset) : Node(kBoolean, std::move(children), offset) {}

void Predicate::Evaluate(const ExpressionInput& input, Rows rows, Scalars& out) const {
  Truths truths(input.rows);
  Test(input, rows, truths);
  for (const uint32_t row : rows) {
    out[row] = truths[row] == Truth::kUnknown ? Scalar() : Scalar(truths[row] == Truth::kTrue);
  }
}

NodePtr MakeColumn(int place, const Field& field, size_t offset) {
  return std::make_shared<ColumnNode>(place, field, offset);
}

NodePtr MakeLiteral(Type type, Scalar value, size_t offset) {
  return std::make_shared<Constant>(std::move(type), std::move(value), true, offset);
}

NodePtr MakeApplication(Type type, Nodes arguments, Kernel kernel, Nulls nulls, size_t offset) {
  return std::make_shared<Application>(std::move(type), std::move(arguments), std::move(kernel), nulls, offset);
}

NodePtr Folded(const Node& node) {
  constexpr std::array<uint32_t, 1> kOneRow = {0};
  Scalars value(1);
  node.Evaluate({.rows = 1, .columns = {}}, kOneRow, value);
  return std::make_shared<Constant>(node.type(), std::move(value[0]), false, node.offset());
}

}  // namespace tieout::expr
