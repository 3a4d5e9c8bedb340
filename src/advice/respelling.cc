#include "advice/respelling.h"

#include <arrow/util/base64.h>
#include <fmt/format.h>

#include <algorithm>

#include "base/text.h"
#include "values/calendar.h"
#include "values/exported_text.h"
#include "values/json_value.h"
#include "values/written_numbers.h"

namespace tieout {
namespace {

/// Returns the sign or word around a number, such as `$` in `($1,250.50)`, or "" if there is not exactly one.
std::string UnitOf(const std::string& odd) {
  constexpr const char* kOfNumbers = "0123456789.,()- ";
  const size_t first = std::min(odd.find_first_not_of(kOfNumbers), odd.size());
  const std::string unit = odd.substr(first, odd.find_first_of(kOfNumbers, first) - first);
  const bool is_alone = odd.find_first_not_of(kOfNumbers, first + unit.size()) == std::string::npos;
  return is_alone && unit.find_first_of("\"\\@") == std::string::npos ? unit : "";
}

bool HasUnit(const std::string& odd, const std::string& usual) {
  const std::string unit = UnitOf(odd);
  const std::optional<Decimal> number = Decimal::Parse(usual);
  if (unit.empty() || !number || Decimal::Parse(Trim(odd))) return false;
  const std::string bare(Trim(std::string(odd).erase(odd.find(unit), unit.size())));
  return std::ranges::any_of(std::string_view(".,"), [&](char mark) {
    const std::optional<NumberStyle> style = NumberStyle::Of(bare, mark);
    return style && Decimal::Parse(style->ToPlain(bare).value_or("")) == number;
  });
}

/// Returns whether `odd` is the time `usual`, to within a second, as a count of units since the day `kOriginDay`. A
/// unit is `kUnit` × 10^`kPower` seconds.
template <int64_t kUnit, int kPower, int64_t kOriginDay>
bool Counts(const std::string& odd, const std::string& usual) {
  const std::optional<Decimal> count = Decimal::Parse(odd);
  const std::optional<ParsedTimestamp> time = ParseTimestamp(usual);
  if (!count || !count->is_finite() || !time) return false;
  return (*count * Decimal(kUnit, kPower) + Decimal(Int128{kOriginDay} * kSecondsPerDay) - time->seconds).Abs() <
         Decimal(1);
}

bool IsBareDate(const std::string& odd, const std::string& usual) {
  return usual.size() == 10 && ParseTimestamp(usual) && odd == ReplaceAll(usual, '-', "");
}

bool IsYesOrNo(const std::string& odd, const std::string& usual) {
  const std::string word = AsciiLower(odd);
  return (AsciiLower(usual) == "true" && (word == "y" || word == "yes")) ||
         (AsciiLower(usual) == "false" && (word == "n" || word == "no"));
}

bool IsOtherJson(const std::string& odd, const std::string& usual) {
  const std::optional<Value> json = ParseJson(odd);
  return json && json->has_items() && odd != usual && json == ParseJson(usual);
}

}  // namespace

std::optional<Respelling> FindRespelling(Side side, const std::string& odd, const std::string& usual) {
  const auto tell = [&](std::string words, std::string expression, std::string type = "") {
    return Respelling{std::move(words), Remedy::OnSide(side, std::move(expression)).Then({.type = std::move(type)})};
  };
  if (IsBareDate(odd, usual)) return tell("holds dates as YYYYMMDD", R"(to_date(cast(@ AS string), "yyyyMMdd"))");
  if (Counts<kSecondsPerDay, 0, -25'569>(odd, usual))
    return tell("holds a spreadsheet's day numbers", "timestamp_seconds(round((@ - 25569) * 86400))");
  if (Counts<1, 0, 0>(odd, usual)) return tell("holds seconds since 1970", "timestamp_seconds(@)");
  if (Counts<1, -3, 0>(odd, usual)) return tell("holds milliseconds since 1970", "timestamp_millis(@)");
  if (HasUnit(odd, usual)) {
    return tell("holds numbers with a unit or a currency", fmt::format(R"(trim(replace(@, "{}", "")))", UnitOf(odd)),
                "number");
  }
  if (IsYesOrNo(odd, usual)) {
    return tell(
        "holds yes and no for true and false",
        R"(CASE WHEN lower(@) IN ("y", "yes") THEN "true" WHEN lower(@) IN ("n", "no") THEN "false" ELSE @ END)",
        "boolean");
  }
  if (const std::optional<std::string> bytes = usual.starts_with("\\x") ? ParseHexBytes(usual) : std::nullopt;
      bytes && !bytes->empty()) {
    if (FromHex(odd) == bytes) return tell("holds bytes as hexadecimal digits", "unhex(@)");
    if (odd == arrow::util::base64_encode(*bytes)) return tell("holds bytes in Base64", "unbase64(@)");
  }
  if (IsOtherJson(odd, usual)) return tell("holds the same JSON in another order or spacing", "", "json");
  return std::nullopt;
}

}  // namespace tieout
