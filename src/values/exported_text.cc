#include "values/exported_text.h"

#include <charconv>
#include <vector>

#include "base/take.h"
#include "values/calendar.h"

namespace tieout {
namespace {

void SkipSpaces(std::string_view& text) { text.remove_prefix(std::min(text.find_first_not_of(' '), text.size())); }

std::optional<Value> TakeQuotedItem(std::string_view& text, bool is_postgres) {
  std::string item;
  for (size_t at = 1; at < text.size(); ++at) {
    if (text[at] == text[0]) {
      text.remove_prefix(at + 1);
      return Value::Holding(Value::Kind::kText, std::move(item));
    }
    if (text[at] != '\\' || at + 1 == text.size()) {
      item += text[at];
      continue;
    }
    const size_t letter = is_postgres ? std::string_view::npos : std::string_view("nrt").find(text[at + 1]);
    item += letter == std::string_view::npos ? text[at + 1] : "\n\r\t"[letter];
    ++at;
  }
  return std::nullopt;
}

std::optional<Value> TakeList(std::string_view& text, int depth) {
  constexpr int kDeepest = 16;
  const char opening = text[0];
  const bool is_postgres = opening == '{';
  const std::string_view ends = is_postgres ? "}," : "],";
  text.remove_prefix(1);
  std::vector<Value> items;
  while (!TakePrefix(text, ends.substr(0, 1))) {
    if (!items.empty() && !TakePrefix(text, ",")) return std::nullopt;
    SkipSpaces(text);
    if (text.empty() || depth > kDeepest) return std::nullopt;
    std::optional<Value> item;
    if (text[0] == opening) {
      item = TakeList(text, depth + 1);
    } else if (text[0] == '"' || (text[0] == '\'' && !is_postgres)) {
      item = TakeQuotedItem(text, is_postgres);
    } else if (const std::string_view word = text.substr(0, text.find_first_of(ends));
               !word.empty() && word.find_first_of("\"{") == std::string_view::npos) {
      const bool is_null = word == "NULL" || (!is_postgres && word == "None");
      item = is_null ? Value() : Value::Holding(Value::Kind::kText, std::string(word));
      text.remove_prefix(word.size());
    }
    if (!item) return std::nullopt;
    items.push_back(std::move(*item));
  }
  return Value::List(std::move(items));
}

/// Takes a count and its unit, such as `-2 mons `. Returns 0, and takes nothing, if another unit follows.
int64_t TakeCountOf(std::string_view& text, std::initializer_list<std::string_view> units) {
  std::string_view rest = text;
  const int sign = TakePrefix(rest, "-") ? -1 : 1;
  if (sign > 0) TakePrefix(rest, "+");
  const std::optional<int64_t> count = TakeNumber(rest, 1, 10);
  if (!count || !TakePrefix(rest, " ")) return 0;
  const std::string_view unit = rest.substr(0, rest.find(' '));
  if (!Among(unit, units)) return 0;
  text = rest.substr(std::min(unit.size() + 1, rest.size()));
  return sign * *count;
}

}  // namespace

std::optional<std::string> FromHex(std::string_view digits) {
  if (digits.size() % 2 != 0) return std::nullopt;
  std::string bytes(digits.size() / 2, '\0');
  for (size_t i = 0; i < bytes.size(); ++i) {
    const char* const pair = digits.data() + 2 * i;
    if (std::from_chars(pair, pair + 2, reinterpret_cast<uint8_t&>(bytes[i]), 16).ptr != pair + 2) return std::nullopt;
  }
  return bytes;
}

std::optional<std::string> ParseHexBytes(std::string_view text) {
  return TakePrefix(text, "\\x") || TakePrefix(text, "0x") ? FromHex(text) : std::nullopt;
}

std::optional<Value> ParseListText(std::string_view text) {
  std::optional<Value> list = text.starts_with('{') || text.starts_with('[') ? TakeList(text, 0) : std::nullopt;
  return text.empty() ? list : std::nullopt;
}

std::optional<MonthsAndSeconds> ParseIntervalWithMonths(std::string_view text) {
  const int64_t years = TakeCountOf(text, {"year", "years"});
  const int64_t months = 12 * years + TakeCountOf(text, {"mon", "mons", "month", "months"});
  TakePrefix(text, "+");
  const std::optional<Decimal> seconds = text.empty() ? Decimal() : ParseDuration(text);
  if (months == 0 || !seconds) return std::nullopt;
  return MonthsAndSeconds{.months = months, .seconds = *seconds};
}

}  // namespace tieout
