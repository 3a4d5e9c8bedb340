#include "action/repair/cell_converter.h"

#include <algorithm>
#include <utility>

#include "base/unicode.h"
#include "values/calendar.h"
#include "values/json_value.h"
#include "values/mixed.h"
#include "values/notation.h"
#include "values/stored_form.h"

namespace tieout {
namespace {

enum class Affinity : uint8_t { kNone, kText, kNumeric, kReal };

/// Returns the kind of value to which SQLite converts what is stored in a column. The order of the tests is SQLite's.
Affinity AffinityOf(const std::string& declared) {
  const auto says = [&](std::string_view word) { return declared.find(word) != std::string::npos; };
  if (says("int")) return Affinity::kNumeric;
  if (says("char") || says("clob") || says("text")) return Affinity::kText;
  if (says("blob") || declared.empty() || declared == "any") return Affinity::kNone;
  return says("real") || says("floa") || says("doub") ? Affinity::kReal : Affinity::kNumeric;
}

std::string InPlainNotation(std::string_view text, const Notation* notation, bool trims) {
  if (trims && Decimal::Parse(Trim(text))) text = Trim(text);
  return notation != nullptr ? notation->ToPlain(text).value_or(std::string(text)) : std::string(text);
}

TargetValue TextValue(std::string text) { return {.value = Value::Holding(Value::Kind::kText, std::move(text))}; }

}  // namespace

CellConverter::CellConverter(const RepairTarget& target, const Field& field, const CellReader& reader,
                             const ColumnPair* pair, const Field* other)
    : side_(target.side),
      pair_(pair),
      reader_(reader),
      notation_(std::exchange(reader_.notation, nullptr)),
      type_(field.declared_type()),
      is_guessed_(field.is_untyped() || IsMixed(field.type)),
      is_sqlite_table_(target.declaration && target.syntax().literals.is_dynamic),
      takes_declared_text_(other != nullptr && !other->inferred && other->type.id == TypeId::kText) {
  if (target.declaration) {
    const auto found = target.declaration->columns.find(field.name);
    if (found != target.declaration->columns.end()) declaration_ = found->second;
  }
  if (field.is_untyped()) {
    type_ = target.declaration ? field.apparent_type() : reader.value_type();
    type_.zoned = field.apparent_type().zoned || (type_.zoned && field.apparent_type().id == TypeId::kText);
  } else if (type_.id == TypeId::kNull && pair != nullptr) {
    type_ = reference().value_type();
  }
  if (type_.id == TypeId::kTimestamp || type_.id == TypeId::kTime)
    type_.scale = declaration_.fraction_digits.value_or(type_.scale);
}

TargetValue CellConverter::FromText(std::string text) const {
  std::optional<Value> parsed = ParseAs(type_, text, TimeZone());
  const bool stays_text = !parsed || (type_.id >= TypeId::kJson && !IsMixed(type_));
  return {.value = stays_text ? Value::Holding(Value::Kind::kText, text) : parsed->Owned(), .text = std::move(text)};
}

Type CellConverter::TypeOf(const TargetValue& guessed) const {
  const Value& value = guessed.value;
  if (value.kind() == Value::Kind::kText)
    return Type::Of(type_.id >= TypeId::kJson && !IsMixed(type_) && ParseJson(value.bytes()) ? TypeId::kJson
                                                                                             : TypeId::kText);
  if (value.kind() == Value::Kind::kInstant) {
    const std::optional<ParsedTimestamp> written = ParseTimestamp(guessed.text);
    return written && !written->has_time ? Type::Of(TypeId::kDate) : Type::Temporal(TypeId::kTimestamp, 9, type_.zoned);
  }
  if (value.kind() != Value::Kind::kNumber) return type_;
  const Decimal& number = value.number();
  if (type_.id == TypeId::kFloat && Float::StandingFor(number, type_.width)) return type_;
  if (ToStoredForm(Type::Integer(64), value, TimeZone()) && number.exponent() == 0) return Type::Integer(64);
  const bool is_long = !number.is_finite() || number.digits() + std::abs(number.exponent()) > 38;
  return is_long && Float::StandingFor(number, 8) ? Type::Floating(8) : Type::AnyNumber();
}

TargetValue CellConverter::Old(const Column& column, size_t row) const {
  if (column.IsNull(row)) return {};
  const std::string_view cell = column.Cell(row);
  if (is_guessed_) return FromText(InPlainNotation(cell, notation_.get(), reader_.trims_numbers));
  if (reader_.stored.id != TypeId::kText || type_.id == TypeId::kText)
    return {.value = ReadStoredForm(reader_.stored, cell)};
  const std::optional<Value> parsed = ParseAs(type_, cell, TimeZone());
  const std::optional<Value> stored = parsed ? ToStoredForm(type_, *parsed, TimeZone()) : std::nullopt;
  return {.value = stored.value_or(Value::Viewing(Value::Kind::kText, cell))};
}

bool CellConverter::Agrees(const Value& stored, const Value& wanted) const {
  return (side_ == kLeft ? pair_->Judge(stored, wanted) : pair_->Judge(wanted, stored)) != Verdict::kChanged;
}

std::optional<std::string> CellConverter::AsText(const Value& wanted, std::string printed) const {
  const auto serves = [&](const std::string& text) {
    if (reader_.stored.id == TypeId::kText)
      return Agrees(reader_.Parse(text).value_or(Value::Viewing(Value::Kind::kText, text)), wanted);
    return ParseJson(text) &&
           Agrees(Coerce(ReadCell(reader_.stored, text, reader_.zone), reader_.read_as, reader_.zone), wanted);
  };
  if (wanted.kind() != Value::Kind::kInstant) return serves(printed) ? std::optional(std::move(printed)) : std::nullopt;
  // A column of local times would drop the zone that the text names.
  const bool names_zone = ParseTimestamp(printed).value_or(ParsedTimestamp()).has_zone;
  if ((!is_guessed_ || names_zone == type_.zoned) && serves(printed)) return printed;
  const std::string clock = PrintTimestamp(type_.zoned ? wanted.number() : reader_.zone.ToLocal(wanted.number()));
  printed = type_.zoned ? clock + "Z" : clock;
  return serves(printed) ? std::optional(std::move(printed)) : std::nullopt;
}

std::optional<Value> CellConverter::AsTyped(const Value& wanted) const {
  std::optional<Value> exact = ToStoredForm(type_, wanted, reader_.zone);
  if (exact || !wanted.has_number() || !wanted.number().is_finite()) return exact;
  // The nearest value that the column holds will do if it is within a tolerance.
  const Value nearest(wanted.kind(), type_.id == TypeId::kFloat
                                         ? Float::Nearest(wanted.number(), type_.width).Meaning()
                                         : wanted.number().Rounded(type_.scale, Rounding::kHalfUp));
  return Agrees(nearest, wanted) ? ToStoredForm(type_, nearest, reader_.zone) : std::nullopt;
}

/// A SQLite column takes any value, but converts numbers to text or text to numbers as its declared type suggests.
std::optional<TargetValue> CellConverter::ForSqlite(const Value& wanted, std::string printed) const {
  const Affinity affinity = AffinityOf(declaration_.type);
  if (affinity == Affinity::kNone && takes_declared_text_ && type_.id != TypeId::kBytes)
    return TextValue(std::move(printed));
  if (wanted.kind() == Value::Kind::kBytes && reference().stored.id != TypeId::kUuid)
    return TargetValue{.value = wanted};
  if (wanted.kind() <= Value::Kind::kNumber && affinity != Affinity::kText) {
    if (affinity == Affinity::kReal && !Float::StandingFor(wanted.number(), 8)) return std::nullopt;
    return TargetValue{.value = Value::Number(wanted.number()), .text = wanted.number().ToString()};
  }
  const std::optional<std::string> text = type_.id == TypeId::kText ? AsText(wanted, printed) : std::move(printed);
  if (!text) return std::nullopt;
  const std::optional<Decimal> number = affinity >= Affinity::kNumeric ? Decimal::Parse(Trim(*text)) : std::nullopt;
  if (!number || !number->is_finite()) return TextValue(*text);
  return number->ToString() == *text ? ForSqlite(Value::Number(*number), {}) : std::nullopt;
}

bool CellConverter::FitsDeclaration(const Value& value) const {
  if (value.is_temporal() && declaration_.fraction_digits)
    return value.number().Scaled(*declaration_.fraction_digits).has_value();
  if (value.kind() != Value::Kind::kText || type_.id != TypeId::kText) return true;
  const std::string_view text = value.bytes();
  const size_t most = declaration_.max_characters.value_or(SIZE_MAX);
  return (text.size() <= most || CodePoints(text).size() <= most) && !(declaration_.is_padded && text.ends_with(' '));
}

std::optional<TargetValue> CellConverter::New(const Column& column, size_t row) const {
  if (column.IsNull(row)) return TargetValue();
  const CellReader& from = reference();
  const bool keeps_cell = (type_.is_nested() || type_.id == TypeId::kFloat || type_.id == TypeId::kInterval) &&
                          !is_guessed_ && !is_sqlite_table_ && from.stored.StoredLike(type_) &&
                          from.zone == reader_.zone;
  if (keeps_cell) return TargetValue{.value = ReadStoredForm(type_, column.Cell(row))};

  const Value wanted = from.Read(column, row);
  const auto printed = [&] {
    return InPlainNotation(PrintCell(from.stored, column.Cell(row)), from.notation.get(), from.trims_numbers);
  };
  std::optional<TargetValue> converted;
  if (is_sqlite_table_) {
    converted = ForSqlite(wanted, printed());
  } else if (is_guessed_ || type_.id == TypeId::kText || type_.id == TypeId::kJson) {
    if (std::optional<std::string> text = AsText(wanted, printed()))
      converted = is_guessed_ ? FromText(std::move(*text)) : TextValue(std::move(*text));
  } else if (std::optional<Value> typed = AsTyped(wanted)) {
    converted = {.value = std::move(*typed)};
  }
  return converted && FitsDeclaration(converted->value) ? converted : std::nullopt;
}

}  // namespace tieout
