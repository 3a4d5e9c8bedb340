#include "connectors/formats/json/flat_row.h"

#include <bit>

#include "connectors/formats/text/stored_places.h"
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

/// Returns the end of a number, or null if none begins here. It leaves a number with an exponent to simdjson.
const char* SkipNumber(const char* at, int32_t& places) {
  at += static_cast<size_t>(*at == '-');
  const char* const point = SkipDigits(at);
  if (point == at || (*at == '0' && point > at + 1)) return nullptr;
  places = 0;
  if (*point != '.') return point;
  const char* const end = SkipDigits(point + 1);
  places = static_cast<int32_t>(std::min<ptrdiff_t>(end - point - 1, kMostStoredPlaces));
  return places > 0 ? end : nullptr;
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
    end = SkipNumber(at, member.places);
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

[[gnu::flatten]] const char* FlatRowParser::TakeValuesUnderSameNames(const char* at, const char* end) {
  JsonMember* member = members_.data();
  for (const std::string_view lead : leads_) {
    if (end - at < std::ssize(lead) || !SameBytes(lead, {at, lead.size()})) return nullptr;
    at = TakeValue(at + lead.size(), *member++);
    if (at == nullptr) return nullptr;
  }
  return *at == '}' ? at : nullptr;
}

[[gnu::flatten]] const char* FlatRowParser::TakeMembers(const char* at) {
  members_.clear();
  leads_.clear();
  for (const char* lead = at; members_.empty() || *at == ','; at = SkipSpaces(lead)) {
    JsonMember& member = members_.emplace_back();
    at = member.place = SkipSpaces(at + 1);
    if (*at != '"') return nullptr;
    at = FindEndOfString(at + 1);
    member.name = {member.place + 1, at};
    if (*at != '"') return nullptr;
    at = SkipSpaces(at + 1);
    if (*at != ':') return nullptr;
    at = SkipSpaces(at + 1);
    leads_.emplace_back(lead, at);
    lead = TakeValue(at, member);
    if (lead == nullptr) return nullptr;
  }
  return *at == '}' ? at : nullptr;
}

size_t FlatRowParser::Parse(std::string_view text) {
  const char* const end = text.data() + text.size();
  const char* last = leads_.empty() ? nullptr : TakeValuesUnderSameNames(text.data(), end);
  repeats_names_ = last != nullptr && last < end;
  if (!repeats_names_) last = text.starts_with('{') ? TakeMembers(text.data()) : nullptr;
  if (last != nullptr && last < end) return static_cast<size_t>(last + 1 - text.data());
  leads_.clear();
  return 0;
}

}  // namespace tieout
