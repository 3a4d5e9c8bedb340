#include "expr/branches.h"

#include <algorithm>
#include <array>
#include <utility>

namespace tieout::expr {
namespace {

constexpr std::array kTruths = {Truth::kFalse, Truth::kUnknown, Truth::kTrue};

constexpr Truth Opposite(Truth truth) { return static_cast<Truth>(2 - static_cast<int>(truth)); }

/// Implements AND, which one false operand decides, and OR, which one true operand decides.
template <Truth Settling>
class Junction final : public Predicate {
 public:
  using Predicate::Predicate;

  void Test(const ExpressionInput& input, Rows rows, Truths& out) const override {
    children()[0]->Test(input, rows, out);
    RowList open(rows.size());
    Truths next(input.rows);
    for (size_t i = 1; i < children().size(); ++i) {
      size_t count = 0;
      for (const uint32_t row : rows) {
        open[count] = row;
        count += static_cast<size_t>(out[row] != Settling);
      }
      rows = Rows(open).first(count);
      if (rows.empty()) return;
      children()[i]->Test(input, rows, next);
      for (const uint32_t row : rows) out[row] = Combine(out[row], next[row]);
    }
  }

  TruthSet Possible(const BoundsOfColumn& bounds) const override {
    TruthSet possible = Only(Opposite(Settling));
    for (const NodePtr& child : children()) {
      const TruthSet before = std::exchange(possible, 0);
      const TruthSet own = child->Possible(bounds);
      for (const Truth a : kTruths) {
        for (const Truth b : kTruths) {
          if ((before & Only(a)) != 0 && (own & Only(b)) != 0) possible |= Only(Combine(a, b));
        }
      }
    }
    return possible;
  }

  RowCondition ConditionFor(bool truth) const override {
    std::vector<RowCondition> parts;
    for (const NodePtr& child : children()) parts.push_back(child->ConditionFor(truth));
    return truth == (Settling == Truth::kTrue) ? RowCondition::AnyOf(std::move(parts))
                                               : RowCondition::AllOf(std::move(parts));
  }

 private:
  static Truth Combine(Truth a, Truth b) { return Settling == Truth::kFalse ? std::min(a, b) : std::max(a, b); }
};

class Not final : public Predicate {
 public:
  using Predicate::Predicate;

  void Test(const ExpressionInput& input, Rows rows, Truths& out) const override {
    children()[0]->Test(input, rows, out);
    for (const uint32_t row : rows) out[row] = Opposite(out[row]);
  }

  TruthSet Possible(const BoundsOfColumn& bounds) const override {
    const TruthSet inner = children()[0]->Possible(bounds);
    TruthSet possible = 0;
    for (const Truth truth : kTruths) possible |= (inner & Only(truth)) != 0 ? Only(Opposite(truth)) : 0;
    return possible;
  }

  RowCondition ConditionFor(bool truth) const override { return children()[0]->ConditionFor(!truth); }
};

class Restated final : public Predicate {
 public:
  Restated(const NodePtr& test, NodePtr plainer) : Predicate({test}, test->offset()), plainer_(std::move(plainer)) {}

  void Test(const ExpressionInput& input, Rows rows, Truths& out) const override {
    children()[0]->Test(input, rows, out);
  }
  TruthSet Possible(const BoundsOfColumn& bounds) const override { return children()[0]->Possible(bounds); }
  RowCondition ConditionFor(bool truth) const override { return plainer_->ConditionFor(truth); }

 private:
  NodePtr plainer_;
};

/// This is the base of nodes whose value is that of one of their children. The last child gives the type.
class Choice : public Node {
 public:
  Choice(const Nodes& children, std::optional<Type> inferred, size_t offset)
      : Node(children.back()->type(), children, offset) {
    set_inferred(std::move(inferred));
  }
};

class Case final : public Choice {
 public:
  using Choice::Choice;

  void Evaluate(const ExpressionInput& input, Rows rows, Scalars& out) const override {
    RowList open(rows.begin(), rows.end());
    RowList taken;
    Truths truths(input.rows);
    for (size_t i = 0; i + 1 < children().size() && !open.empty(); i += 2) {
      children()[i]->Test(input, open, truths);
      taken.clear();
      std::erase_if(open, [&](uint32_t row) {
        if (truths[row] == Truth::kTrue) taken.push_back(row);
        return truths[row] == Truth::kTrue;
      });
      children()[i + 1]->Evaluate(input, taken, out);
    }
    children().back()->Evaluate(input, open, out);
  }
};

class Coalesce final : public Choice {
 public:
  using Choice::Choice;

  void Evaluate(const ExpressionInput& input, Rows rows, Scalars& out) const override {
    RowList open(rows.begin(), rows.end());
    for (const NodePtr& choice : children()) {
      choice->Evaluate(input, open, out);
      std::erase_if(open, [&](uint32_t row) { return !out[row].is_null(); });
    }
  }
};

}  // namespace

NodePtr MakeAnd(Nodes operands, size_t offset) {
  return std::make_shared<Junction<Truth::kFalse>>(std::move(operands), offset);
}

NodePtr MakeOr(Nodes operands, size_t offset) {
  return std::make_shared<Junction<Truth::kTrue>>(std::move(operands), offset);
}

NodePtr MakeNot(NodePtr operand, size_t offset) { return std::make_shared<Not>(Nodes{std::move(operand)}, offset); }

NodePtr MakeRestated(const NodePtr& test, NodePtr plainer) {
  return std::make_shared<Restated>(test, std::move(plainer));
}

NodePtr MakeCase(const Nodes& parts, std::optional<Type> inferred, size_t offset) {
  return std::make_shared<Case>(parts, std::move(inferred), offset);
}

NodePtr MakeCoalesce(const Nodes& choices, std::optional<Type> inferred, size_t offset) {
  return std::make_shared<Coalesce>(choices, std::move(inferred), offset);
}

}  // namespace tieout::expr
