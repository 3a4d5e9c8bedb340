#include "connectors/formats/json/flat_row.h"

#include <bit>

#include "values/plain_text.h"

namespace tieout {
namespace {

using plain_text::kEachByte;

// The scans below need no end pointer, because the zeros that pad a buffer stop them.

/// Returns the first quote, backslash or control character.
const char* FindEndOfString(const char* at) {
  for (;; at += sizeof(uint64_t)) {
    const auto word = Load<uint64_t>(at);
    // Flipping one bit turns a quote into 0x20 and leaves control characters below that.
    const uint64_t low = word ^ (kEachByte * 0x02);
    const uint64_t backslashes = word ^ (kEachByte * '\\');
    const uint64_t stops = ((low - kEachByte * 0x21) | (backslashes - kEachByte)) & ~word & (kEachByte * 0x80);
    if (stops != 0) return at + std::countr_zero(stops) / 8;
  }
}

const char* SkipDigits(const char* at) {
  for (;; at += sizeof(uint64_t)) {
    const uint64_t others = plain_text::NonDigits(Load<uint64_t>(at) ^ (kEachByte * '0'));
    if (others != 0) return at + std::countr_zero(others) / 8;
  }
}

const char* SkipSpaces(const char* at) {
  while (*at == ' ') ++at;
  return at;
}

/// Returns the end of a number, or null if none begins here.
const char* SkipNumber(const char* at) {
  at += static_cast<size_t>(*at == '-');
  const char* end = SkipDigits(at);
  if (end == at || (*at == '0' && end > at + 1)) return nullptr;
  if (*end == '.') end = SkipDigits(at = end + 1);
  if (end != at && (*end | 0x20) == 'e') end = SkipDigits(at = end + (end[1] == '-' || end[1] == '+' ? 2 : 1));
  return end == at ? nullptr : end;
}

/// Returns the end of the value, or null if it is not a usual one.
const char* TakeValue(const char* at, JsonMember& member) {
  if (*at == '"') {
    const char* const end = FindEndOfString(at + 1);
    member.kind = JsonKind::kString;
    member.text = {at + 1, end};
    return *end == '"' ? end + 1 : nullptr;
  }
  const char* end = nullptr;
  if (*at <= '9') {
    member.kind = JsonKind::kNumber;
    end = SkipNumber(at);
  } else {
    const auto begins_with = [word = Load<uint32_t>(at)](const char* four) { return word == Load<uint32_t>(four); };
    const bool is_false = begins_with("fals") & (at[4] == 'e');
    member.kind = begins_with("null") ? JsonKind::kNull : JsonKind::kBoolean;
    if (is_false | begins_with("true") | begins_with("null")) end = at + 4 + static_cast<size_t>(is_false);
  }
  if (end != nullptr) member.text = {at, end};
  return end;
}

}  // namespace

[[gnu::flatten]] size_t ParseFlatRow(std::string_view text, std::vector<JsonMember>& members) {
  members.clear();
  if (!text.starts_with('{')) return 0;
  const char* at = text.data();
  do {
    JsonMember& member = members.emplace_back();
    at = member.place = SkipSpaces(at + 1);
    if (*at != '"') return 0;
    at = FindEndOfString(at + 1);
    member.name = {member.place + 1, at};
    if (*at != '"' || *(at = SkipSpaces(at + 1)) != ':') return 0;
    at = TakeValue(SkipSpaces(at + 1), member);
    if (at == nullptr) return 0;
    at = SkipSpaces(at);
  } while (*at == ',');
  const auto size = static_cast<size_t>(at + 1 - text.data());
  return *at == '}' && size <= text.size() ? size : 0;
}

}  // namespace tieout
