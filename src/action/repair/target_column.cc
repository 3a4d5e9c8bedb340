#include "action/repair/target_column.h"

#include <algorithm>
#include <utility>

#include "connectors/sql/client/sql_literal.h"
#include "values/mixed.h"

namespace tieout {
namespace {

bool HoldsMap(const Type& type) {
  return type.id == TypeId::kMap ||
         std::ranges::any_of(type.children, [](const Field& child) { return HoldsMap(child.type); });
}

}  // namespace

TargetColumn::TargetColumn(const RepairTarget& target, const std::string& name, CellConverter converter, Traits traits)
    : target_(&target),
      name_(target.QuoteColumn(name)),
      converter_(std::move(converter)),
      traits_(traits),
      null_condition_(NullCondition()),
      frame_(FrameFor(converter_.is_guessed() ? Type() : converter_.type())),
      text_frame_(FrameFor(Type::Of(TypeId::kText))),
      json_frame_(FrameFor(Type::Of(TypeId::kJson))) {}

TargetColumn::Frame TargetColumn::FrameFor(const Type& type) const {
  // No name holds a control character, so one can mark the literal's places.
  return Split(Equality(type, name_, "\1", /*is_literal=*/true), '\1');
}

std::optional<std::string> TargetColumn::Literal(const TargetValue& cell) const {
  const SqlDialect& dialect = *target_->dialect;
  const LiteralSyntax& syntax = dialect.script->literals;
  const Type& type = converter_.type();
  if (cell.value.is_null()) {
    if (!declaration().refuses_null) return "NULL";
    return traits_.new_null_may_be_empty && type.id == TypeId::kText ? TextLiteral(dialect, "") : std::nullopt;
  }
  // PostgreSQL's money takes a number only in quotes.
  if (declaration().type == "money") return TextLiteral(dialect, cell.value.ToString());
  if (!converter_.is_guessed()) return SqlLiteral(dialect, type, cell.value);
  // Text as it was written suits both a column of that type and one of text.
  if (syntax.adapts_text && !syntax.is_dynamic && !IsMixed(type)) return TextLiteral(dialect, cell.text);
  const Type own = converter_.TypeOf(cell);
  const bool is_plain_integer = own.id == TypeId::kInteger && cell.text == cell.value.ToString();
  const bool stays_text = syntax.is_dynamic && !IsMixed(type) && !is_plain_integer;
  return stays_text ? TextLiteral(dialect, cell.text) : SqlLiteral(dialect, own, cell.value);
}

std::string TargetColumn::TextEquality(const std::string& column, const std::string& other, bool is_literal) const {
  if (declaration().compares_exactly) return fmt::format("{} = {}", column, other);
  const ScriptSyntax& syntax = target_->syntax();
  const auto exactly = [&](const std::string& name) {
    return FillPattern(syntax.exact_column, FillPattern(declaration().conversion, name));
  };
  return fmt::format("{} = {}", exactly(column),
                     is_literal ? FillPattern(syntax.exact_literal, other) : exactly(other));
}

std::string TargetColumn::Equality(const Type& type, const std::string& column, const std::string& other,
                                   bool is_literal) const {
  const ScriptSyntax& syntax = target_->syntax();
  // PostgreSQL's json keeps text that jsonb refuses. Where the text was read from the table itself, it is compared.
  const bool has_own_json_text = target_->declaration && syntax.literals.has_array_text;
  if (type.id == TypeId::kJson && !syntax.same_json.empty() && !has_own_json_text)
    return FillPattern(syntax.same_json, column, other);
  if (type.id == TypeId::kText || type.id == TypeId::kJson) {
    // No index serves the exact form, so the plain comparison goes before it.
    const bool adds_plain = traits_.may_be_indexed && type.id == TypeId::kText && !declaration().compares_exactly;
    return (adds_plain ? fmt::format("{} = {} AND ", column, other) : "") + TextEquality(column, other, is_literal);
  }
  const auto converted = [&](const std::string& name) { return FillPattern(declaration().conversion, name); };
  const std::string left = converted(column);
  const std::string right = is_literal ? other : converted(other);
  if (type.id == TypeId::kInterval) return FillPattern(syntax.same_interval, left, right);
  if (!type.is_nested()) return fmt::format("{} = {}", left, right);
  const TypeId item = type.children.empty() ? TypeId::kNull : type.children[0].type.id;
  if (syntax.literals.has_array_text && (item == TypeId::kText || item == TypeId::kJson))
    return FillPattern(
        item == TypeId::kText ? R"({0}::text[] COLLATE "C" = {1}::text[])" : "{0}::jsonb[] = {1}::jsonb[]", left,
        right);
  return FillPattern(HoldsMap(type) && !syntax.same_with_maps.empty() ? syntax.same_with_maps : syntax.same_nested,
                     left, right);
}

std::string TargetColumn::NullCondition() const {
  const Type& type = converter_.type();
  const bool is_bytes = type.id == TypeId::kBytes && !converter_.is_guessed();
  const bool may_be_text = type.id == TypeId::kText || target_->syntax().literals.adapts_text;
  if (!traits_.null_may_be_empty || !(is_bytes || may_be_text)) return name_ + " IS NULL";
  const std::string empty = SqlLiteral(*target_->dialect, Type::Of(is_bytes ? TypeId::kBytes : TypeId::kText),
                                       Value::Viewing(is_bytes ? Value::Kind::kBytes : Value::Kind::kText, ""))
                                .value_or("");
  return fmt::format("({} IS NULL OR {})", name_, is_bytes ? name_ + " = " + empty : TextEquality(name_, empty, true));
}

bool TargetColumn::AppendCondition(const TargetValue& cell, std::string& to) const {
  using enum Value::Kind;
  const Value& value = cell.value;
  if (value.is_null()) {
    to += null_condition_;
    return true;
  }
  const std::optional<std::string> literal = Literal(cell);
  if (!literal) return false;
  if (value.has_number() && value.number().is_nan()) {
    to += FillPattern(target_->syntax().is_nan, name_, *literal);
    return true;
  }
  if (converter_.is_guessed() && target_->syntax().literals.is_dynamic &&
      (value.kind() <= kNumber || value.kind() == kBytes)) {
    // SQLite may hold the value, or the text that was read as it.
    const std::optional<std::string> typed = SqlLiteral(*target_->dialect, converter_.TypeOf(cell), value);
    const std::optional<std::string> text = TextLiteral(*target_->dialect, cell.text);
    if (typed && text) {
      to += fmt::format("{} IN ({}, {})", name_, *typed, *text);
      return true;
    }
  }
  const Frame* frame = &frame_;
  if (converter_.is_guessed() && value.kind() == kText)
    frame = converter_.TypeOf(cell).id == TypeId::kJson ? &json_frame_ : &text_frame_;
  to += frame->front();
  for (const std::string& piece : std::span(*frame).subspan(1)) to.append(*literal).append(piece);
  return true;
}

std::string TargetColumn::JoinCondition(std::string_view alias, const std::string& other) const {
  const bool is_text = converter_.is_guessed() && converter_.type().id >= TypeId::kJson;
  return Equality(is_text ? Type::Of(TypeId::kText) : converter_.type(), fmt::format("{}.{}", alias, name_), other,
                  false);
}

}  // namespace tieout
