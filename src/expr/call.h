#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "expr/cast.h"
#include "expr/node.h"
#include "expr/sql_types.h"
#include "values/time_zone.h"

namespace tieout::expr {

/// What all calls of one expression share while it is bound.
struct Binding {
  TimeZone zone;
  /// In microseconds since 1970.
  int64_t now = 0;
  /// Whether the part at hand may be one that no row evaluates.
  bool in_branch = false;

  /// The node's constant if it reads no column. One that fails in a branch is left to fail for a row that gets there.
  NodePtr Fold(NodePtr node) const;
  NodePtr Cast(NodePtr value, const Type& to, Misfit misfit = Misfit::kFail) const;
};

/// A function and its bound arguments, with Spark's implicit casts as tools to make a node of them.
class Call {
 public:
  Call(std::string name, Nodes arguments, size_t offset, const Binding& binding)
      : name_(std::move(name)), arguments_(std::move(arguments)), offset_(offset), binding_(binding) {}

  size_t offset() const { return offset_; }
  const Binding& binding() const { return binding_; }
  const TimeZone& zone() const { return binding_.zone; }
  Nodes& arguments() { return arguments_; }
  size_t size() const { return arguments_.size(); }
  NodePtr& operator[](size_t index) { return arguments_[index]; }
  const Type& type(size_t index) const { return arguments_[index]->type(); }
  /// The type, or for untyped text what it looks like.
  const Type& apparent_type(size_t index) const;

  void Cast(size_t index, const Type& to) { arguments_[index] = binding_.Cast(arguments_[index], to); }
  /// Casts if Spark would unasked, and else refuses the argument.
  void Want(size_t index, const Type& type);
  void WantAll(const Type& type);
  /// Leaves a number as it is.
  void WantNumber(size_t index);
  /// Makes the argument a timestamp that keeps its digits; if not `zoned`, what the clock showed then.
  void WantTimestamp(size_t index, bool zoned);
  /// The text of an argument that has to be the same for all rows.
  std::string ConstantText(size_t index);

  /// The type that these arguments have in common. Untyped text takes after the others.
  Type Common(const std::vector<size_t>& indices) const;
  /// Brings all arguments to a type in which they can be compared, and returns it.
  Type Align();

  /// A node that applies the kernel to the arguments as they are now.
  NodePtr Apply(Type result, Kernel kernel, Nulls nulls = Nulls::kPropagate) const;
  /// Binds another function, on behalf of this one.
  NodePtr Invoke(std::string_view function, Nodes arguments) const;
  NodePtr Literal(Type type, Scalar value) const { return MakeLiteral(std::move(type), std::move(value), offset_); }

  [[noreturn]] void RefuseArgument(size_t index, std::string_view wanted) const;
  [[noreturn]] void RefuseTypes() const;

 private:
  std::string name_;
  Nodes arguments_;
  size_t offset_;
  const Binding& binding_;
};

}  // namespace tieout::expr
