#include "base/archive.h"
#include "base/error.h"
#include "values/value.h"

namespace tieout {

void Transfer(Archive& archive, Decimal& number) {
  // The exponent is saved separately, since text would not always preserve it and cannot hold a very large one.
  int32_t exponent = number.exponent();
  std::string coefficient;
  if (!archive.is_loading()) coefficient = number.TimesPowerOfTen(-exponent).ToString();
  archive(exponent, coefficient);
  if (!archive.is_loading()) return;
  const std::optional<Decimal> parsed = Decimal::Parse(coefficient);
  Ensure(parsed.has_value(), "a saved number can be read");
  number = parsed->TimesPowerOfTen(exponent);
}

void Transfer(Archive& archive, Value& value) {
  Value::Kind kind = value.kind();
  archive(kind);
  const Value of_kind(kind, Decimal());
  if (of_kind.has_number()) {
    Decimal number = value.number();
    archive(number);
    if (archive.is_loading()) value = Value(kind, std::move(number));
  } else if (of_kind.has_bytes()) {
    std::string bytes(value.bytes());
    archive(bytes);
    if (archive.is_loading()) value = Value::Holding(kind, std::move(bytes));
  } else if (of_kind.has_items()) {
    std::vector<Value> items(value.items().begin(), value.items().end());
    archive(items);
    if (archive.is_loading())
      value = kind == Value::Kind::kList ? Value::List(std::move(items)) : Value::Object(std::move(items));
  }
}

}  // namespace tieout
