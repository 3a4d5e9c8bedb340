#include "expr/unbound.h"

#include <functional>

#include "base/text.h"
#include "expr/aggregate_expression.h"
#include "expr/binder.h"
#include "expr/expression.h"
#include "expr/fault.h"
#include "expr/parser.h"

namespace tieout {
namespace {

void VisitParts(const expr::Syntax& syntax, const std::function<void(const expr::Syntax&)>& visit) {
  visit(syntax);
  for (const expr::Syntax& argument : syntax.arguments) VisitParts(argument, visit);
}

void ParseAndVisit(const Message& option, const std::string& text,
                   const std::function<void(const expr::Syntax&)>& visit) {
  try {
    VisitParts(expr::Parse(text), visit);
  } catch (const expr::Fault& fault) {
    ReportFault(fault, option, text, {});
  }
}

}  // namespace

void CheckExpression(const Message& option, const std::string& text, bool allows_aggregates) {
  ParseAndVisit(option, text, [&](const expr::Syntax& part) {
    if (part.kind == expr::Syntax::Kind::kCall && !(allows_aggregates && IsAggregateName(part.name)))
      expr::FunctionOf(part);
  });
}

std::vector<std::string> ColumnsNamedIn(const Message& option, const std::string& text) {
  std::vector<std::string> names;
  ParseAndVisit(option, text, [&](const expr::Syntax& part) {
    if (part.kind == expr::Syntax::Kind::kName && !Among(AsciiLower(part.name), {"current_date", "current_timestamp"}))
      names.push_back(part.name);
  });
  return names;
}

bool IsExpression(const std::string& text) {
  try {
    return !expr::Parse(text).arguments.empty();
  } catch (const expr::Fault&) {
    // A call that is malformed is still meant as one.
    return text.find('(') != std::string::npos && text.find(" (") == std::string::npos;
  }
}

}  // namespace tieout
