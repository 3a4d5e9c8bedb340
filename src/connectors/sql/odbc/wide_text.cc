#include "connectors/sql/odbc/wide_text.h"

#include <cstdint>

#include "base/unicode.h"

namespace tieout::odbc {
namespace {

constexpr char32_t kHighSurrogates = 0xD800;
constexpr char32_t kLowSurrogates = 0xDC00;
constexpr char32_t kFirstPaired = 0x10000;
constexpr char32_t kReplacement = 0xFFFD;

bool IsAmong(char32_t unit, char32_t surrogates) { return (unit & 0xFC00) == surrogates; }

}  // namespace

std::string ToWide(std::string_view text) {
  std::string wide;
  const auto append = [&](char32_t unit) { wide += {static_cast<char>(unit & 0xFF), static_cast<char>(unit >> 8)}; };
  for (const char32_t c : CodePoints(text)) {
    if (c < kFirstPaired || c >= kStrayByte) {
      append(c < kFirstPaired ? c : kReplacement);
    } else {
      append(kHighSurrogates + ((c - kFirstPaired) >> 10));
      append(kLowSurrogates + (c & 0x3FF));
    }
  }
  return wide;
}

void AppendFromWide(std::string_view wide, std::string& to) {
  const auto unit_at = [&](size_t at) -> char32_t {
    return static_cast<uint8_t>(wide[at]) | static_cast<uint8_t>(wide[at + 1]) << 8;
  };
  for (size_t at = 0; at + 1 < wide.size(); at += 2) {
    char32_t c = unit_at(at);
    if (c < 0x80) {
      to += static_cast<char>(c);
      continue;
    }
    if (IsAmong(c, kHighSurrogates) && at + 3 < wide.size() && IsAmong(unit_at(at + 2), kLowSurrogates)) {
      at += 2;
      c = kFirstPaired + ((c & 0x3FF) << 10) + (unit_at(at) & 0x3FF);
    }
    AppendCodePoint(to, c);
  }
}

}  // namespace tieout::odbc
