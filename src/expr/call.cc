#include "expr/call.h"

#include <algorithm>
#include <numeric>
#include <utility>

#include "base/text.h"
#include "expr/function_table.h"

namespace tieout::expr {
namespace {

/// Returns whether the type is one that can be inferred from untyped text, other than text itself.
bool SaysMuch(const Type& type) { return type.is_numeric() || type.is_temporal() || type.id == TypeId::kBoolean; }

/// Returns the type to read untyped text as, when it looks like `inferred` and meets a value of type `other`.
Type ReadingBeside(const Type& inferred, const Type& other) {
  if (other.is_numeric()) return kNumber;
  if (other.id == TypeId::kTimestamp) return AnyTimestamp(other.zoned);
  return other.id == TypeId::kDate && inferred.id == TypeId::kTimestamp ? AnyTimestamp(true) : other;
}

bool CastsUnasked(const Type& from, const Type& to) {
  if (from.id == TypeId::kNull || from.id == to.id) return true;
  if (from.is_nested() || to.is_nested()) return false;
  return from.id == TypeId::kText || to.id == TypeId::kText || (from.is_numeric() && to.is_numeric()) ||
         (IsDateOrTimestamp(from) && IsDateOrTimestamp(to));
}

}  // namespace

NodePtr Binding::Fold(NodePtr node) const {
  if (!node->columns().empty() || node->constant() != nullptr) return node;
  try {
    return Folded(*node);
  } catch (const Fault&) {
    if (!in_branch) throw;
    return node;
  }
}

NodePtr Binding::Cast(NodePtr value, const Type& to, Misfit misfit) const {
  return Fold(MakeCast(std::move(value), to, misfit, zone));
}

const Type& Call::apparent_type(size_t index) const {
  const std::optional<Type>& inferred = arguments_[index]->inferred();
  return inferred && SaysMuch(*inferred) ? *inferred : type(index);
}

void Call::Want(size_t index, const Type& type) {
  if (!CastsUnasked(this->type(index), type)) RefuseArgument(index, SqlName(type));
  if (!SameType(this->type(index), type)) Cast(index, type);
}

void Call::WantAll(const Type& type) {
  for (size_t index = 0; index < size(); ++index) Want(index, type);
}

void Call::WantNumber(size_t index) {
  if (type(index).is_numeric()) return;
  if (!CastsUnasked(type(index), kDouble)) RefuseArgument(index, "a number");
  Cast(index, arguments_[index]->inferred() ? kNumber : kDouble);
}

void Call::WantTimestamp(size_t index, bool zoned) {
  if (type(index).id == TypeId::kText) Cast(index, arguments_[index]->inferred() ? AnyTimestamp(true) : kTimestamp);
  if (!CastsUnasked(type(index), kTimestamp)) RefuseArgument(index, "timestamp");
  Cast(index, TimestampFor(type(index), zoned));
}

std::string Call::ConstantText(size_t index) {
  Want(index, kText);
  const Scalar* constant = arguments_[index]->constant();
  if (constant == nullptr || constant->is_null()) {
    FailAt(arguments_[index]->offset(), "{} takes a constant string here", name_);
  }
  return std::string(constant->text());
}

Type Call::Common(const std::vector<size_t>& indices) const {
  Type common;
  const auto include = [&](const Type& type) {
    std::optional<Type> wider = CommonType(common, type);
    if (!wider) FailAt(offset_, "{} cannot mix {} and {}; CAST one of them", name_, SqlName(common), SqlName(type));
    common = std::move(*wider);
  };
  for (const size_t index : indices) {
    if (!arguments_[index]->inferred()) include(type(index));
  }
  for (const size_t index : indices) {
    const std::optional<Type>& inferred = arguments_[index]->inferred();
    if (inferred) include(SaysMuch(common) ? ReadingBeside(*inferred, common) : kText);
  }
  return common;
}

Type Call::Align() {
  std::vector<size_t> all(size());
  std::iota(all.begin(), all.end(), size_t{0});
  Type common = Common(all);
  const auto is_open = [](const NodePtr& node) { return node->inferred() || node->type().id == TypeId::kNull; };
  if (std::ranges::all_of(arguments_, is_open)) {
    const auto telling = std::ranges::find_if(all, [&](size_t index) { return SaysMuch(apparent_type(index)); });
    if (telling != all.end()) {
      const Type& look = apparent_type(*telling);
      Cast(*telling, look.id == TypeId::kTimestamp ? AnyTimestamp(true) : Type(look));
      common = Common(all);
    }
  }
  if (common.is_nested()) RefuseTypes();
  // Where Spark would round two decimals to fit one type, they are compared as they are.
  const Type& target = common.id == TypeId::kDecimal ? kNumber : common;
  for (const size_t index : all) {
    if (!SameType(type(index), target)) Cast(index, target);
  }
  return common;
}

NodePtr Call::Apply(Type result, Kernel kernel, Nulls nulls) const {
  return MakeApplication(std::move(result), arguments_, std::move(kernel), nulls, offset_);
}

NodePtr Call::Invoke(std::string_view function, Nodes arguments) const {
  Call call(name_, std::move(arguments), offset_, binding_);
  return binding_.Fold(FindFunction(function)->bind(call));
}

void Call::RefuseArgument(size_t index, std::string_view wanted) const {
  FailAt(arguments_[index]->offset(), "{} wants {} here, not {}", name_, wanted, SqlName(apparent_type(index)));
}

void Call::RefuseTypes() const {
  std::vector<std::string> names(size());
  for (size_t index = 0; index < size(); ++index) names[index] = SqlName(apparent_type(index));
  FailAt(offset_, "{} cannot take {}", name_, Join(names, " and "));
}

}  // namespace tieout::expr
