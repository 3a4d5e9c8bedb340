#include "expr/binder.h"

#include <utility>

#include "base/text.h"
#include "expr/function_table.h"
#include "expr/literals.h"

namespace tieout::expr {
namespace {

std::string DescribeArity(const Function& function) {
  if (function.most_arguments == Function::kAny) return "at least " + Counted(function.least_arguments, "argument");
  const std::string most = Counted(function.most_arguments, "argument");
  return function.least_arguments == function.most_arguments ? most
                                                             : fmt::format("{} to {}", function.least_arguments, most);
}

/// Returns the name if the syntax is only a dotted name, such as `a.b.c`.
std::optional<std::string> DottedName(const Syntax& syntax) {
  if (syntax.kind == Syntax::Kind::kName) return syntax.name;
  if (syntax.kind != Syntax::Kind::kCall || syntax.name != ".") return std::nullopt;
  const std::optional<std::string> head = DottedName(syntax.arguments[0]);
  return head ? std::optional(fmt::format("{}.{}", *head, syntax.arguments[1].value.text())) : std::nullopt;
}

class Binder {
 public:
  Binder(const std::vector<Field>& fields, Binding binding) : fields_(fields), binding_(std::move(binding)) {}

  NodePtr Bind(const Syntax& syntax) {
    switch (syntax.kind) {
      case Syntax::Kind::kLiteral: return MakeLiteral(syntax.type, syntax.value, syntax.offset);
      case Syntax::Kind::kName: return BindName(syntax);
      case Syntax::Kind::kCast: return binding_.Cast(Bind(syntax.arguments[0]), syntax.type);
      case Syntax::Kind::kTryCast: return binding_.Cast(Bind(syntax.arguments[0]), syntax.type, Misfit::kNull);
      case Syntax::Kind::kCall: break;
    }
    return BindCall(syntax);
  }

 private:
  NodePtr BindName(const Syntax& syntax) {
    if (const std::optional<int> place = FindColumn(fields_, syntax.name)) {
      return MakeColumn(*place, fields_[static_cast<size_t>(*place)], syntax.offset);
    }
    const std::string name = AsciiLower(syntax.name);
    if (name == "current_date" || name == "current_timestamp") {
      return BindCall({.kind = Syntax::Kind::kCall, .offset = syntax.offset, .name = name});
    }
    FailAt(syntax.offset, "no column \"{}\"; {}", syntax.name, Suggest(syntax.name, NamesOf(fields_)));
  }

  NodePtr BindCall(const Syntax& syntax) {
    if (const std::optional<std::string> dotted = DottedName(syntax)) {
      if (FindColumn(fields_, *dotted) && !FindColumn(fields_, dotted->substr(0, dotted->find('.')))) {
        FailAt(syntax.offset, "a column with a dot in its name goes in backticks: `{}`", *dotted);
      }
    }
    const Function* function = FunctionOf(syntax);
    if (function == nullptr) return binding_.Cast(Bind(syntax.arguments[0]), TypeNamed(syntax.name).value_or(Type()));
    const bool was_in_branch = binding_.in_branch;
    binding_.in_branch |= function->branches;
    Nodes arguments;
    for (const Syntax& argument : syntax.arguments) arguments.push_back(Bind(argument));
    Call call(syntax.name.starts_with("case ") ? "CASE" : syntax.name, std::move(arguments), syntax.offset, binding_);
    NodePtr node = function->bind(call);
    binding_.in_branch = was_in_branch;
    return binding_.Fold(std::move(node));
  }

  const std::vector<Field>& fields_;
  Binding binding_;
};

}  // namespace

const Function* FunctionOf(const Syntax& call) {
  const Function* function = FindFunction(call.name);
  const size_t count = call.arguments.size();
  if (function == nullptr) {
    if (TypeNamed(call.name) && count == 1) return nullptr;
    const std::string hint = Suggest(call.name, FunctionNames());
    FailAt(call.offset, "no function \"{}\"; {}", call.name,
           hint.ends_with('?') ? hint : "expressions are Spark SQL, and docs/expressions.md lists the functions");
  }
  if (count < function->least_arguments || count > function->most_arguments)
    FailAt(call.offset, "{} takes {}, not {}", call.name, DescribeArity(*function), count);
  return function;
}

NodePtr Bind(const Syntax& syntax, const std::vector<Field>& fields, Binding binding) {
  return Binder(fields, std::move(binding)).Bind(syntax);
}

}  // namespace tieout::expr
