#include "expr/aggregate_expression.h"

#include <algorithm>
#include <array>
#include <functional>
#include <utility>

#include "expr/fault.h"
#include "expr/parser.h"

namespace tieout {
namespace {

using expr::Syntax;
using enum AggregateFunction;

constexpr auto kFunctions = std::to_array<std::pair<std::string_view, AggregateFunction>>({
    {"count", kCount},
    {"count distinct", kCountDistinct},
    {"sum", kSum},
    {"avg", kAverage},
    {"mean", kAverage},
    {"min", kMin},
    {"max", kMax},
    {"variance", kSampleVariance},
    {"var_samp", kSampleVariance},
    {"var_pop", kPopulationVariance},
});

Syntax Call(std::string name, size_t offset, std::vector<Syntax> arguments) {
  return {.kind = Syntax::Kind::kCall, .offset = offset, .name = std::move(name), .arguments = std::move(arguments)};
}

/// Rewrites `count_if` and the standard deviations in terms of more basic aggregates.
void Simplify(Syntax& call) {
  if (call.arguments.size() != 1) return;
  const size_t at = call.offset;
  if (call.name == "count_if") {
    call = Call("count", at, {Call("case when", at, {call.arguments[0], call.arguments[0], Syntax{.offset = at}})});
  } else if (call.name == "stddev" || call.name == "stddev_samp" || call.name == "stddev_pop") {
    call = Call("sqrt", at, {Call(call.name == "stddev_pop" ? "var_pop" : "var_samp", at, call.arguments)});
  }
}

/// Replaces each aggregate call with the name that `gather` returns for it.
void Extract(Syntax& syntax, const std::function<std::string(AggregateFunction, const Syntax& call)>& gather) {
  if (syntax.kind == Syntax::Kind::kName && !syntax.name.starts_with("current_")) {
    expr::FailAt(syntax.offset, "\"{0}\" stands outside any aggregate; write sum({0}), max({0}) or the like",
                 syntax.name);
  }
  if (syntax.kind == Syntax::Kind::kCall) Simplify(syntax);
  const auto* const found = std::ranges::find(kFunctions, syntax.name, &decltype(kFunctions)::value_type::first);
  if (syntax.kind != Syntax::Kind::kCall || found == kFunctions.end()) {
    for (Syntax& argument : syntax.arguments) Extract(argument, gather);
    return;
  }
  if (syntax.arguments.size() > 1 || (syntax.arguments.empty() && found->second != kCount))
    expr::FailAt(syntax.offset, "{} takes 1 argument, not {}", syntax.name, syntax.arguments.size());
  syntax = {.kind = Syntax::Kind::kName, .offset = syntax.offset, .name = gather(found->second, syntax)};
}

Field FieldOf(const AggregateExpression::Part& part) {
  if (!part.argument || part.function == kCount || part.function == kCountDistinct)
    return {.name = {}, .type = Type::Integer(64)};
  if (part.function == kMin || part.function == kMax) return part.argument->field();
  return Field::DeclaredText({}, Type::AnyNumber());
}

}  // namespace

AggregateExpression::AggregateExpression(const Message& option, const std::string& text, const ExpressionScope& scope)
    : gathered_(std::make_unique<ExpressionScope>(
          ExpressionScope{.table = scope.table, .fields = {}, .zone = scope.zone, .now = scope.now, .masked = {}})) {
  Syntax syntax;
  try {
    syntax = expr::Parse(text);
    Extract(syntax, [&](AggregateFunction function, const Syntax& call) {
      Part& part = parts_.emplace_back(Part{.function = function, .argument = std::nullopt});
      if (!call.arguments.empty())
        part.argument.emplace(Expression::Use::kValue, option, text, scope, call.arguments.data());
      return gathered_->fields.emplace_back(FieldOf(part)).name = fmt::format("{} #{}", call.name, parts_.size());
    });
  } catch (const expr::Fault& fault) {
    ReportFault(fault, option, text, scope);
  }
  whole_ = std::make_unique<Expression>(Expression::Use::kValue, option, text, *gathered_, &syntax);
}

bool IsAggregateName(std::string_view name) {
  Syntax call = Call(std::string(name), 0, {Syntax()});
  Simplify(call);
  return call.name != name ||
         std::ranges::any_of(kFunctions, [&](const auto& function) { return function.first == name; });
}

}  // namespace tieout
