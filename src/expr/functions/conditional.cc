#include <numeric>
#include <utility>

#include "expr/branches.h"
#include "expr/function_table.h"

namespace tieout::expr {
namespace {

/// Casts the arguments that may become the result to one type. Untyped text among strings stays untyped, so that
/// `nullif(amount, 'n/a') > 0` compares numbers. In that case its inferred type is returned.
std::optional<Type> UnifyResults(Call& call, const std::vector<size_t>& results) {
  const Type common = call.Common(results);
  std::optional<Type> inferred;
  for (const size_t index : results) {
    if (!SameType(call.type(index), common)) call.Cast(index, common);
    if (NodePtr plain = call[index]->InPlainNotation()) call[index] = std::move(plain);
    if (!inferred || inferred->id == TypeId::kNull)
      inferred = call[index]->inferred() ? call[index]->inferred() : inferred;
  }
  return inferred;
}

NodePtr BindCase(Call& call) {
  std::vector<size_t> results = {call.size() - 1};
  for (size_t i = 0; i + 1 < call.size(); i += 2) {
    call.Want(i, kBoolean);
    results.push_back(i + 1);
  }
  std::optional<Type> inferred = UnifyResults(call, results);
  return MakeCase(call.arguments(), std::move(inferred), call.offset());
}

NodePtr BindCaseOfSubject(Call& call) {
  Nodes parts(call.arguments().begin() + 1, call.arguments().end());
  for (size_t i = 0; i + 1 < parts.size(); i += 2) parts[i] = call.Invoke("=", {call[0], parts[i]});
  return call.Invoke("if", std::move(parts));
}

NodePtr BindCoalesce(Call& call) {
  std::vector<size_t> all(call.size());
  std::iota(all.begin(), all.end(), size_t{0});
  std::optional<Type> inferred = UnifyResults(call, all);
  return MakeCoalesce(call.arguments(), std::move(inferred), call.offset());
}

NodePtr BindNullIf(Call& call) {
  return call.Invoke("if", {call.Invoke("=", {call[0], call[1]}), call.Literal(Type(), {}), call[0]});
}

NodePtr BindNvl2(Call& call) { return call.Invoke("if", {call.Invoke("isnotnull", {call[0]}), call[1], call[2]}); }

Function Junction(std::string_view name, NodePtr (*make)(Nodes, size_t)) {
  const auto bind = [make](Call& call) {
    call.WantAll(kBoolean);
    return make(call.arguments(), call.offset());
  };
  return {name, 2, Function::kAny, bind, true};
}

NodePtr BindNot(Call& call) {
  call.Want(0, kBoolean);
  return MakeNot(call[0], call.offset());
}

}  // namespace

Functions ConditionalFunctions() {
  return {
      Junction("and", MakeAnd),
      Junction("or", MakeOr),
      {"not", 1, 1, BindNot},
      {"if", 3, 3, BindCase, true},
      {"case when", 3, Function::kAny, BindCase, true},
      {"case of", 4, Function::kAny, BindCaseOfSubject, true},
      {"coalesce", 1, Function::kAny, BindCoalesce, true},
      {"nvl,ifnull", 2, 2, BindCoalesce, true},
      {"nvl2", 3, 3, BindNvl2, true},
      {"nullif", 2, 2, BindNullIf},
      {"nullifzero", 1, 1, [](Call& call) { return call.Invoke("nullif", {call[0], call.Literal(kInt, 0)}); }},
      {"zeroifnull", 1, 1, [](Call& call) { return call.Invoke("coalesce", {call[0], call.Literal(kInt, 0)}); }},
  };
}

}  // namespace tieout::expr
