#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "values/value.h"

// These parsers read values as databases and other programs spell them in their exports.

namespace tieout {

/// Decodes pairs of hexadecimal digits. Returns nothing if the text holds anything else.
std::optional<std::string> FromHex(std::string_view digits);

/// Parses bytes that are written as `\x01ff` or `0x01FF`.
std::optional<std::string> ParseHexBytes(std::string_view text);

/// Parses a list that is written as PostgreSQL does, `{a,"b c",NULL}`, or as DuckDB and Python do, `['a', None]`. Each
/// item is text, NULL or another list.
std::optional<Value> ParseListText(std::string_view text);

struct MonthsAndSeconds {
  int64_t months = 0;
  Decimal seconds;
};

/// Parses an interval that has years or months, as PostgreSQL and DuckDB write it: `1 year 2 mons 3 days 04:05:06`.
std::optional<MonthsAndSeconds> ParseIntervalWithMonths(std::string_view text);

}  // namespace tieout
