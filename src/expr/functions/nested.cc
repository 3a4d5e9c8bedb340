#include "values/nested.h"

#include "base/text.h"
#include "expr/cells.h"
#include "expr/function_table.h"

namespace tieout::expr {
namespace {

using Child = std::optional<std::string_view>;

std::vector<Child> ChildrenOf(const Type& type, const Scalar& value) {
  std::vector<Child> children;
  ForEachChild(type, value.text(), [&](size_t /*index*/, Child child) { children.push_back(child); });
  return children;
}

NodePtr BindMember(Call& call) {
  const Type type = call.type(0);
  const std::string name = call.ConstantText(1);
  const std::optional<int> place = FindColumn(type.children, name);
  if (!place) FailAt(call[1]->offset(), "no member \"{}\"; {}", name, Suggest(name, NamesOf(type.children)));
  const auto index = static_cast<size_t>(*place);
  return call.Apply(SqlTypeOf(type.children[index].type), [type, index](Arguments arguments) {
    return ReadChild(type.children[index].type, ChildrenOf(type, arguments[0])[index]);
  });
}

NodePtr BindMapValue(Call& call) {
  const Type type = call.type(0);
  call.Want(1, SqlTypeOf(type.children[0].type));
  return call.Apply(SqlTypeOf(type.children[1].type), [type](Arguments arguments) {
    const std::vector<Child> children = ChildrenOf(type, arguments[0]);
    for (size_t i = 0; i < children.size(); i += 2) {
      if (children[i] && Compare(ReadChild(type.children[0].type, children[i]), arguments[1]) == 0) {
        return ReadChild(type.children[1].type, children[i + 1]);
      }
    }
    return Scalar();
  });
}

/// Binds access to an element. Indices start at `first`. If that is 1, negative indices count back from the end.
NodePtr BindElement(Call& call, int first, Misfit misfit) {
  const Type type = call.type(0);
  if (type.id == TypeId::kStruct) return BindMember(call);
  if (type.id == TypeId::kMap) return BindMapValue(call);
  if (type.id != TypeId::kList) call.RefuseArgument(0, "an array, a map or a struct");
  call.Want(1, kInt);
  return call.Apply(SqlTypeOf(type.children[0].type), [=](Arguments arguments) {
    const std::vector<Child> items = ChildrenOf(type, arguments[0]);
    const int64_t place = arguments[1].whole();
    if (first == 1 && place == 0) Reject("items count from 1 here, or back from -1");
    const int64_t index = first == 1 && place < 0 ? std::ssize(items) + place : place - first;
    if (index >= 0 && index < std::ssize(items))
      return ReadChild(type.children[0].type, items[static_cast<size_t>(index)]);
    if (misfit == Misfit::kFail) Reject("the array has no such item; get and try_element_at give NULL for it");
    return Scalar();
  });
}

Function Element(std::string_view names, int first, Misfit misfit) {
  return {names, 2, 2, [=](Call& call) { return BindElement(call, first, misfit); }};
}

NodePtr BindDot(Call& call) {
  if (call.type(0).id == TypeId::kMap) return BindMapValue(call);
  if (call.type(0).id != TypeId::kStruct) FailAt(call.offset(), "{} has no members", SqlName(call.apparent_type(0)));
  return BindMember(call);
}

NodePtr BindSize(Call& call) {
  const Type& type = call.type(0);
  if (type.id != TypeId::kList && type.id != TypeId::kMap) call.RefuseArgument(0, "an array or a map");
  return call.Apply(
      kInt, [type](Arguments arguments) { return ChildrenOf(type, arguments[0]).size() / type.children.size(); });
}

NodePtr BindContains(Call& call) {
  const Type type = call.type(0);
  if (type.id != TypeId::kList) call.RefuseArgument(0, "an array");
  const Type item_type = SqlTypeOf(type.children[0].type);
  // Only the value is cast, so it must lose nothing on the way.
  if (!call[1]->inferred() && !SameType(CommonType(item_type, call.type(1)).value_or(Type()), item_type)) {
    call.RefuseArgument(1, SqlName(item_type));
  }
  call.Want(1, item_type);
  return call.Apply(kBoolean, [type](Arguments arguments) -> Scalar {
    bool has_null = false;
    for (const Child& item : ChildrenOf(type, arguments[0])) {
      if (item && Compare(ReadChild(type.children[0].type, item), arguments[1]) == 0) return true;
      has_null |= !item;
    }
    return has_null ? Scalar() : Scalar(false);
  });
}

/// NULLs come first in ascending order, and last in descending order.
NodePtr BindSortArray(Call& call) {
  const Type type = call.type(0);
  if (type.id != TypeId::kList || type.children[0].type.is_nested()) call.RefuseArgument(0, "an array of plain values");
  if (call.size() == 2) call.Want(1, kBoolean);
  return call.Apply(type, [type](Arguments arguments) {
    const Type& item_type = type.children[0].type;
    std::vector<Child> items = ChildrenOf(type, arguments[0]);
    std::ranges::stable_sort(items, [&](const Child& a, const Child& b) {
      return b && (!a || Compare(ReadChild(item_type, a), ReadChild(item_type, b)) < 0);
    });
    if (arguments.size() == 2 && arguments[1].whole() == 0) std::ranges::reverse(items);
    std::string sorted;
    for (const Child& item : items) AppendChild(sorted, item_type, item);
    return sorted;
  });
}

}  // namespace

Functions NestedFunctions() {
  return {
      {".", 2, 2, BindDot},
      Element("[]", 0, Misfit::kFail),
      Element("get", 0, Misfit::kNull),
      Element("element_at", 1, Misfit::kFail),
      Element("try_element_at", 1, Misfit::kNull),
      {"size,cardinality,array_size", 1, 1, BindSize},
      {"sort_array", 1, 2, BindSortArray},
      {"array_contains", 2, 2, BindContains},
  };
}

}  // namespace tieout::expr
