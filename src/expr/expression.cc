#include "expr/expression.h"

#include <algorithm>
#include <numeric>
#include <utility>

#include "base/error.h"
#include "base/text.h"
#include "base/unicode.h"
#include "expr/binder.h"
#include "expr/cells.h"
#include "expr/parser.h"
#include "values/notation.h"

namespace tieout {
namespace {

/// Returns the length of the longest prefix of at most `bytes` that does not cut a character.
size_t WholeCharacters(std::string_view text, size_t bytes) {
  if (bytes >= text.size()) return text.size();
  while (bytes > 0 && (text[bytes] & 0xC0) == 0x80) --bytes;
  return bytes;
}

constexpr size_t kShownBytes = 70;

std::string Shortened(std::string_view text) {
  const size_t size = WholeCharacters(text, kShownBytes);
  return MakeVisible(text.substr(0, size)) + (size < text.size() ? "…" : "");
}

/// Returns two lines: the expression around `offset`, and a caret that points at it.
std::string PointAt(std::string text, size_t offset) {
  std::ranges::replace_if(text, IsAsciiSpace, ' ');
  const size_t begin = offset > kShownBytes ? WholeCharacters(text, offset - kShownBytes / 2) : 0;
  const std::string before = (begin > 0 ? "…" : "") + MakeVisible(text.substr(begin, offset - begin));
  return fmt::format("  {}{}\n  {}^", before, Shortened(text.substr(offset)), std::string(DisplayWidth(before), ' '));
}

bool Overlap(const std::vector<int>& a, const std::vector<int>& b) {
  return std::ranges::find_first_of(a, b) != a.end();
}

void UseOwnNames(expr::Syntax& syntax, const ExpressionScope& scope) {
  if (syntax.kind == expr::Syntax::Kind::kName) syntax.name = scope.own_name(syntax.name);
  for (expr::Syntax& argument : syntax.arguments) UseOwnNames(argument, scope);
}

}  // namespace

Expression::Expression(Use use, Message option, std::string text, const ExpressionScope& scope,
                       const expr::Syntax* part)
    : option_(std::move(option)), text_(std::move(text)), scope_(&scope) {
  try {
    expr::Syntax syntax = part != nullptr ? *part : expr::Parse(text_);
    if (scope.own_name) UseOwnNames(syntax, scope);
    const expr::Binding binding{.zone = scope.zone, .now = scope.now};
    root_ = expr::Bind(syntax, scope.fields, binding);
    if (use == Use::kFilter) {
      if (root_->inferred() || root_->type().id == TypeId::kNull) root_ = binding.Cast(root_, expr::kBoolean);
      if (root_->type().id == TypeId::kBoolean) return;
      expr::FailAt(0, "a filter is true or false, but this is {}; compare it with something",
                   expr::SqlName(root_->type()));
    }
    is_copy_ = syntax.kind == expr::Syntax::Kind::kName && !columns().empty();
    field_ = is_copy_ ? scope.fields[static_cast<size_t>(columns()[0])] : expr::FieldFor(root_->type());
    field_.name.clear();
    // Text made from untyped text is untyped too, unless it was cast: with its commas replaced, it may be a number.
    const auto is_untyped = [&](int column) { return scope.fields[static_cast<size_t>(column)].is_untyped(); };
    if (!is_copy_ && root_->type().id == TypeId::kText && syntax.kind != expr::Syntax::Kind::kCast &&
        std::ranges::any_of(columns(), is_untyped)) {
      field_.inferred = root_->inferred().value_or(Type());
      field_.empty_is_null = std::ranges::any_of(
          columns(), [&](int column) { return scope.fields[static_cast<size_t>(column)].empty_is_null; });
    }
  } catch (const expr::Fault& fault) {
    ReportFault(fault, option_, text_, *scope_);
  }
}

const std::vector<int>& Expression::columns() const { return root_->columns(); }

bool Expression::reads_masked() const { return Overlap(columns(), scope_->masked); }

void Expression::Narrow(const ExpressionInput& input, RowList& rows) const {
  expr::Truths truths(input.rows);
  try {
    root_->Test(input, rows, truths);
  } catch (const expr::Fault& fault) {
    ReportFault(fault, option_, text_, *scope_);
  }
  size_t kept = 0;
  for (const uint32_t row : rows) {
    rows[kept] = row;
    kept += static_cast<size_t>(truths[row] == expr::Truth::kTrue);
  }
  rows.resize(kept);
}

bool Expression::MayHold(const BoundsOfColumn& bounds) const {
  return (root_->Possible(bounds) & expr::Only(expr::Truth::kTrue)) != 0;
}

RowCondition Expression::AsCondition() const { return root_->ConditionFor(true); }

Column Expression::Compute(const ExpressionInput& input) const {
  if (is_copy_) return *input.columns[static_cast<size_t>(columns()[0])];
  RowList rows(input.rows);
  std::iota(rows.begin(), rows.end(), 0U);
  expr::Scalars values(input.rows);
  try {
    root_->Evaluate(input, rows, values);
    if (field_.empty_is_null) {
      std::ranges::replace_if(
          values, [](const expr::Scalar& text) { return !text.is_null() && text.text().empty(); }, expr::Scalar());
    }
    return expr::StoreScalars(root_->type(), values);
  } catch (const expr::Fault& fault) {
    ReportFault(fault, option_, text_, *scope_);
  }
}

void ReportFault(const expr::Fault& fault, const Message& option, const std::string& text,
                 const ExpressionScope& scope) {
  std::string place = scope.table;
  if (!fault.columns.empty()) {
    std::vector<std::string> names;
    names.reserve(fault.columns.size());
    for (const int column : fault.columns)
      names.push_back(fmt::format("\"{}\"", scope.fields[static_cast<size_t>(column)].name));
    place += fmt::format(", column{} {}", names.size() > 1 ? "s" : "", Join(names));
  }
  std::string subject;
  if (fault.value) {
    subject =
        Overlap(fault.columns, scope.masked) ? "a masked value " : fmt::format("\"{}\" ", Shortened(*fault.value));
  }
  for (const int column : fault.columns) {
    const Field& field = scope.fields[static_cast<size_t>(column)];
    if (fault.value && field.notation && field.notation->is_open())
      Fail("{} on {}: nothing in \"{}\" shows whether its day or its month comes first; say so with {}", option,
           scope.table, field.name, "date-format"_option);
  }
  Fail("{}{}: {}{}\n{}", option, place.empty() ? "" : " on " + place, subject, MakeVisible(fault.what()),
       PointAt(text, fault.offset));
}

}  // namespace tieout
