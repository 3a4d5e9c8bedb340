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

/// Holds the state that all calls of one expression share while it is bound.
struct Binding {
  TimeZone zone;
  /// This is the current time, in microseconds since 1970.
  int64_t now = 0;
  /// Is true while binding a branch, which may be one that no row evaluates.
  bool in_branch = false;

  /// Folds a node that reads no column into a constant. If that fails inside a branch, the node is kept, so that the
  /// error is raised only for a row that takes the branch.
  NodePtr Fold(NodePtr node) const;
  NodePtr Cast(NodePtr value, const Type& to, Misfit misfit = Misfit::kFail) const;
};

/// Holds a function call while it is bound. Its methods apply Spark's implicit casts and build the call's node.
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
  /// Returns the argument's type, or its inferred type if it is untyped text.
  const Type& apparent_type(size_t index) const;

  void Cast(size_t index, const Type& to) { arguments_[index] = binding_.Cast(arguments_[index], to); }
  /// Casts the argument if Spark would do so implicitly, and refuses it otherwise.
  void Want(size_t index, const Type& type);
  void WantAll(const Type& type);
  /// Casts the argument to a number, unless it already is one.
  void WantNumber(size_t index);
  /// Casts the argument to a timestamp without losing digits. If `zoned` is false, the result is the local time.
  void WantTimestamp(size_t index, bool zoned);
  /// Returns the text of an argument that must be constant.
  std::string ConstantText(size_t index);

  /// Returns the common type of these arguments. Untyped text adapts to the type of the others.
  Type Common(const std::vector<size_t>& indices) const;
  /// Brings all arguments to a type in which they can be compared, and returns it.
  Type Align();

  /// Returns a node that applies the kernel to the arguments, including any casts made so far.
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
