#include "result/long_values.h"

#include <fmt/format.h>

#include "base/text.h"
#include "values/cell.h"
#include "values/column_hash.h"

namespace tieout {

Value Abridge(const Value& value) {
  if (!IsLong(value)) return value;
  const std::string_view whole = value.bytes();
  return Value::Holding(value.kind(), fmt::format("{}… ({} bytes, hash {:016x})", whole.substr(0, kLongestWholeValue),
                                                  WithCommas(whole.size()), HashBytes(whole, 0)));
}

std::string PrintAbridged(const Type& type, const Value& value) {
  if (!IsLong(value)) return PrintAs(type, value);
  std::string_view start = value.bytes().substr(0, kLongestWholeValue);
  if (value.kind() == Value::Kind::kText) {
    // The last character may have been cut in two, so it is left out.
    while (!start.empty() && (start.back() & 0xC0) == 0x80) start.remove_suffix(1);
    if (!start.empty()) start.remove_suffix(1);
  }
  return PrintAs(type, Value::Viewing(value.kind(), start)).append(value.bytes().substr(kLongestWholeValue));
}

size_t HeldBytes(const Value& value) {
  size_t bytes = value.bytes().size();
  if (value.has_items()) {
    for (const Value& item : value.items()) bytes += sizeof(Value) + HeldBytes(item);
  }
  return bytes;
}

}  // namespace tieout
