#include "values/notation.h"

#include <charconv>

#include <fmt/format.h>

#include "base/message.h"
#include "values/calendar.h"

namespace tieout {

std::optional<std::string> Notation::ToPlain(std::string_view text) const {
  if (is_binary) {
    uint64_t whole = 0;
    const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), whole, 2);
    return error == std::errc() && end == text.data() + text.size() ? std::optional(std::to_string(whole))
                                                                    : std::nullopt;
  }
  if (date) return is_borrowed && ParseTimestamp(text) ? std::nullopt : date->ToPlain(text);
  return !number || (is_borrowed && Decimal::Parse(text)) ? std::nullopt : number->ToPlain(text);
}

bool Notation::Serves(const Type& type) const { return date ? IsDateOrTimestamp(type) : type.is_numeric(); }

bool Notation::IsWrittenLike(const Notation& other) const {
  return date && other.date && date->separator != 0 && date->separator == other.date->separator;
}

Message Notation::Describe(Side side) const {
  if (is_binary) return std::string("binary digits");
  if (date) return Message::Format("{} ({})", date->Describe(), "date-format"_option.On(side));
  const NumberStyle style = number.value_or(NumberStyle());
  const OptionName other_mark = style.decimal_mark == ',' ? "decimal-point"_option : "decimal-comma"_option;
  return Message::Format("{} ({}, or {} COL=text)", style.Describe(), other_mark.On(side), "type"_option);
}

bool SameNotation(const Notation* a, const Notation* b) { return a == nullptr || b == nullptr ? a == b : *a == *b; }

}  // namespace tieout
