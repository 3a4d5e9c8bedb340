#include <algorithm>
#include <array>
#include <utility>

#include "expr/branches.h"
#include "expr/function_table.h"
#include "expr/lookup.h"
#include "values/cell.h"

namespace tieout::expr {
namespace {

using enum Truth;

bool IsConstant(const NodePtr& node) { return node->constant() != nullptr; }

/// Returns the type in which untyped text is compared with a string, or nothing if it is compared as text.
std::optional<Type> LookOf(const Node& node) {
  if (!node.inferred() || FormOf(*node.inferred()) == Form::kBytes) return std::nullopt;
  return node.inferred()->id == TypeId::kTimestamp ? AnyTimestamp(true) : *node.inferred();
}

/// Parses the text as a diff would, giving NULL if it is not of that type. Unlike a cast, it does not read `007` as a
/// number.
NodePtr AsCell(const Call& call, const NodePtr& text, const Type& type) {
  const auto if_value = [type](Arguments arguments) {
    static const TimeZone kUtc;
    const std::optional<Value> value = ParseAs(type, arguments[0].text(), kUtc);
    if (!value) return Scalar();
    return type.is_numeric() ? Scalar(value->number()) : arguments[0];
  };
  const NodePtr plain = text->InPlainNotation();
  NodePtr fitting = MakeApplication(type.is_numeric() ? type : kText, {plain ? plain : text}, if_value,
                                    Nulls::kPropagate, text->offset());
  return call.binding().Cast(std::move(fitting), type, Misfit::kNull);
}

/// Binds a test of whether the first argument equals any other. Returns null unless the others are all constants. With
/// `null_safe` there is only one other.
NodePtr AmongConstants(Call& call, bool null_safe) {
  const std::optional<Type> look = call.Align().id == TypeId::kText ? LookOf(*call[0]) : std::nullopt;
  Scalars constants;
  Scalars values;
  for (size_t i = 1; i < call.size(); ++i) {
    if (call[i]->constant() == nullptr) return nullptr;
    if (call[i]->constant()->is_null()) continue;
    constants.push_back(*call[i]->constant());
    if (look) values.push_back(*AsCell(call, call[i], *look)->constant());
  }
  const bool has_null = constants.size() + 1 < call.size();
  const Truth elsewhere = has_null && !null_safe ? kUnknown : kFalse;
  const Truth of_null = null_safe ? (has_null ? kTrue : kFalse) : kUnknown;
  NodePtr as_written = MakeLookup(call[0], Lookup::AnyOf(std::move(constants), elsewhere, of_null), call.offset());
  const bool are_all_values = std::erase_if(values, [](const Scalar& value) { return value.is_null(); }) == 0;
  if (values.empty()) return as_written;
  // `at = '2031-04-09 12:00'` finds `2031-04-09T12:00:00`, and passes over `n/a` without an error.
  NodePtr by_value = MakeLookup(AsCell(call, call[0], *look), Lookup::AnyOf(values, kFalse, kFalse), call.offset());
  NodePtr either = MakeOr({std::move(as_written), std::move(by_value)}, call.offset());
  if (!are_all_values || !IsDateOrTimestamp(*look) || !call[0]->Trace()) return either;
  return MakeRestated(either, MakeLookup(call.binding().Cast(call[0], *look),
                                         Lookup::AnyOf(std::move(values), elsewhere, of_null), call.offset()));
}

NodePtr BindMembership(Call& call, bool null_safe) {
  if (call.size() == 2 && IsConstant(call[0])) std::swap(call[0], call[1]);
  if (NodePtr lookup = AmongConstants(call, null_safe)) return lookup;
  const auto kernel = [null_safe](Arguments arguments) -> Scalar {
    if (arguments[0].is_null()) return null_safe ? Scalar(arguments[1].is_null()) : Scalar();
    bool has_null = false;
    for (size_t i = 1; i < arguments.size(); ++i) {
      if (!arguments[i].is_null() && Compare(arguments[0], arguments[i]) == 0) return true;
      has_null |= arguments[i].is_null();
    }
    return has_null && !null_safe ? Scalar() : Scalar(false);
  };
  return call.Apply(kBoolean, kernel, call.size() == 2 && !null_safe ? Nulls::kPropagate : Nulls::kPassToKernel);
}

/// Binds an ordering comparison. `truths` holds the results for a first argument below, equal to and above the second.
NodePtr BindOrder(Call& call, std::array<Truth, 3> truths) {
  if (IsConstant(call[0])) {
    std::swap(call[0], call[1]);
    std::ranges::reverse(truths);
  }
  const std::optional<Type> look = LookOf(*call[0]);
  if (look && IsConstant(call[1]) && call.type(1).id == TypeId::kText) {
    // A string that is compared with dates but is not a date is a mistake. One that is compared with numbers but is not
    // a number may be a code.
    if (look->is_temporal() || !AsCell(call, call[1], *look)->constant()->is_null()) call.Cast(1, *look);
  }
  call.Align();
  if (IsConstant(call[1]) && !call[1]->constant()->is_null()) {
    return MakeLookup(call[0], {.constants = {*call[1]->constant()}, .regions = {truths.begin(), truths.end()}},
                      call.offset());
  }
  return call.Apply(kBoolean, [truths](Arguments arguments) {
    return truths[static_cast<size_t>(Compare(arguments[0], arguments[1])) + 1] == kTrue;
  });
}

Function Order(std::string_view name, std::array<Truth, 3> truths) {
  return {name, 2, 2, [truths](Call& call) { return BindOrder(call, truths); }};
}

Function NullTest(std::string_view name, Truth of_value, Truth of_null) {
  return {name, 1, 1, [=](Call& call) {
            return MakeLookup(call[0], {.constants = {}, .regions = {of_value}, .of_null = of_null}, call.offset());
          }};
}

NodePtr BindBetween(Call& call) {
  return MakeAnd({call.Invoke(">=", {call[0], call[1]}), call.Invoke("<=", {call[0], call[2]})}, call.offset());
}

/// Binds `greatest` if `side` is 1, and `least` if it is -1. NULLs are skipped.
NodePtr BindExtreme(Call& call, int side) {
  const Type type = call.Align();
  const auto kernel = [side](Arguments arguments) {
    const Scalar* best = &arguments[0];
    for (size_t i = 1; i < arguments.size(); ++i) {
      if (best->is_null() || (!arguments[i].is_null() && Compare(arguments[i], *best) == side)) best = &arguments[i];
    }
    return *best;
  };
  return call.binding().Cast(call.Apply(call.type(0), kernel, Nulls::kPassToKernel), type);
}

}  // namespace

Functions ComparisonFunctions() {
  return {
      {"=,==,in", 2, Function::kAny, [](Call& call) { return BindMembership(call, false); }},
      {"<=>,equal_null", 2, 2, [](Call& call) { return BindMembership(call, true); }},
      {"<>,!=", 2, 2, [](Call& call) { return MakeNot(BindMembership(call, false), call.offset()); }},
      Order("<", {kTrue, kFalse, kFalse}),
      Order("<=", {kTrue, kTrue, kFalse}),
      Order(">", {kFalse, kFalse, kTrue}),
      Order(">=", {kFalse, kTrue, kTrue}),
      {"between", 3, 3, BindBetween},
      NullTest("isnull", kFalse, kTrue),
      NullTest("isnotnull", kTrue, kFalse),
      {"greatest", 2, Function::kAny, [](Call& call) { return BindExtreme(call, 1); }},
      {"least", 2, Function::kAny, [](Call& call) { return BindExtreme(call, -1); }},
  };
}

}  // namespace tieout::expr
