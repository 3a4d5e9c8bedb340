#include "values/mixed.h"

#include <charconv>
#include <string>
#include <utility>

#include "values/cell.h"

namespace tieout {
namespace {

/// This scale marks a JSON type as mixed. JSON has no other use for a scale, and the difference keeps a mixed column
/// from counting as stored like a JSON one.
constexpr int32_t kMixedScale = 1;

}  // namespace

Type MixedType() {
  Type type = Type::Of(TypeId::kJson);
  type.scale = kMixedScale;
  return type;
}

bool IsMixed(const Type& type) { return type.id == TypeId::kJson && type.scale == kMixedScale; }

std::optional<Value> ParseMixed(std::string_view text) {
  if (!text.starts_with("\\x")) return ParseAs(Type::AnyNumber(), text, TimeZone());
  std::string bytes;
  for (size_t at = 2; at + 1 < text.size(); at += 2) {
    uint8_t byte = 0;
    std::from_chars(&text[at], &text[at] + 2, byte, 16);
    bytes += static_cast<char>(byte);
  }
  return PrintBytes(bytes) == text ? std::optional(Value::Holding(Value::Kind::kBytes, std::move(bytes)))
                                   : std::nullopt;
}

}  // namespace tieout
