#include "advice/spelling_hints.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <map>
#include <set>

#include "base/message.h"
#include "base/quoting.h"
#include "base/text.h"
#include "base/unicode.h"
#include "values/calendar.h"

namespace tieout {
namespace {

struct Spelling {
  /// Returns whether `odd` is the value `usual`, written in this spelling.
  bool (*fits)(const std::string& odd, const std::string& usual);
  std::string_view words;
  /// This expression converts the column, for which `{0}` stands.
  std::string_view expression;
};

bool HasUnit(const std::string& odd, const std::string& usual) {
  std::string digits = odd;
  std::erase_if(digits, [](char c) { return !IsDigit(c) && c != '.' && c != '-'; });
  return !Decimal::Parse(Trim(odd)) && Decimal::Parse(usual) && Decimal::Parse(digits) == Decimal::Parse(usual);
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

bool HasLookAlikes(const std::string& odd, const std::string& usual) {
  const auto plain = [](const std::string& text) {
    std::u32string characters = CodePoints(text);
    for (char32_t& c : characters) {
      static constexpr std::u32string_view kFancy = U"\u2018\u2019\u201C\u201D\u2013\u2014\u2212";
      if (const size_t at = kFancy.find(c); at != std::u32string_view::npos) c = U"''\"\"---"[at];
      if (c >= 0xFF01 && c <= 0xFF5E) c -= 0xFF01 - '!';
    }
    return characters;
  };
  return plain(odd) != CodePoints(odd) && plain(odd) == plain(usual);
}

constexpr std::array<Spelling, 7> kSpellings = {{
    {HasLookAlikes, "has typographic quotes or dashes, or full-width characters, where the other side has plain ones",
     ""},
    {IsBareDate, "holds dates as YYYYMMDD", R"(to_date(cast({0} AS string), "yyyyMMdd"))"},
    {Counts<kSecondsPerDay, 0, -25'569>, "holds a spreadsheet's day numbers",
     "timestamp_seconds(round(({0} - 25569) * 86400))"},
    {Counts<1, 0, 0>, "holds seconds since 1970", "timestamp_seconds({0})"},
    {Counts<1, -3, 0>, "holds milliseconds since 1970", "timestamp_millis({0})"},
    {HasUnit, "holds numbers with a unit or a currency", R"(regexp_replace({0}, "[^0-9.-]", ""))"},
    {IsYesOrNo, "holds yes and no for true and false", R"(lower({0}) IN ("y", "yes"))"},
}};

/// Returns whether the first row looks like a second header, such as a row of units: it has text, and no numbers, in
/// the side's number columns.
bool IsSecondHeader(const PrintedRow& first, const SideResult& side) {
  std::map<std::string, bool> is_number;
  for (const SideResult::TypedColumn& column : side.columns) is_number[column.name] = column.type == "number";
  const auto holds = [&](bool text) {
    return std::ranges::any_of(first, [&](const NamedValue& cell) {
      return is_number[cell.name] && cell.text && *cell.text != kMaskedValue && cell.is_text == text;
    });
  };
  return holds(true) && !holds(false);
}

}  // namespace

std::vector<Note> HintAtSpellings(const DiffResult& result) {
  std::vector<Note> notes;
  std::set<std::string> explained;
  for (const Sample& sample : result.samples) {
    const auto& [left, right] = sample.sides;
    const std::set<std::string_view> changed(sample.changed.begin(), sample.changed.end());
    for (size_t i = 0; left && right && i < sample.compared; ++i) {
      const Both<const NamedValue*> cells = {&(*left)[i], &(*right)[i]};
      const std::string& name = cells[kLeft]->name;
      if (!changed.contains(name)) continue;
      for (const Side side : kSides) {
        const auto* const spelling = std::ranges::find_if(kSpellings, [&](const Spelling& one) {
          return one.fits(cells[side]->text.value_or(""), cells[Other(side)]->text.value_or(""));
        });
        if (spelling == kSpellings.end() || !explained.insert(name).second) continue;
        const std::string expression = fmt::format(fmt::runtime(spelling->expression), QuotedColumn(name));
        Message hint = Message::Format("{}: \"{}\" {}", result.sides[side].name, name, spelling->words);
        if (!expression.empty())
          hint += Message::Format("; try {} {}", "set"_option.On(side), SettingArgument(name, expression));
        notes.push_back(MakeNote("other_spelling", hint));
      }
    }
  }
  for (const Side side : kSides) {
    const SideResult& table = result.sides[side];
    const uint64_t unpaired = side == kLeft ? result.rows.removed : result.rows.added;
    if (unpaired == 0 || table.preview.empty() || !IsSecondHeader(table.preview[0], table)) continue;
    notes.push_back(MakeNote(
        "second_header", Message::Format("{}: the first row looks like units or a second header; {} can leave it out",
                                         table.name, "where"_option.On(side))));
  }
  return notes;
}

}  // namespace tieout
