#include "advice/spelling_hints.h"

#include <arrow/util/base64.h>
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
#include "values/exported_text.h"
#include "values/json_value.h"
#include "values/written_numbers.h"

namespace tieout {
namespace {

/// Describes a changed cell of a sample, from the side that may be spelled oddly.
struct OddCell {
  std::string column;
  Side side;
  std::string text;
  /// This is the other side's cell.
  std::optional<std::string> usual;
  /// Is true if the side is a text file, to which the reading options apply.
  bool is_read_from_text;

  Message Set(const std::string& expression) const {
    return Message::Format("{} {}", "set"_option.On(side),
                           SettingArgument(column, ReplaceAll(expression, '@', QuotedColumn(column))));
  }
  Message As(std::string_view type) const {
    return Message::Format("{} {}", "type"_option, SettingArgument(column, std::string(type)));
  }
};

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

bool HasLookAlikes(const std::string& odd, const std::string& usual) {
  if (IsAscii(odd)) return false;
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

bool IsOtherJson(const std::string& odd, const std::string& usual) {
  const std::optional<Value> json = ParseJson(odd);
  return json && json->has_items() && odd != usual && json == ParseJson(usual);
}

bool HasEscapes(const std::string& odd, const std::string& usual) {
  const bool is_quoted = odd.size() > 1 && odd.starts_with('"') && odd.ends_with('"');
  std::string plain;
  for (size_t at = is_quoted ? 1 : 0; at + (is_quoted ? 1 : 0) < odd.size(); ++at) {
    const bool is_escape = odd[at] == '\\' && at + 1 < odd.size();
    const size_t letter = is_escape ? std::string_view("nrt").find(odd[++at]) : std::string::npos;
    plain += letter == std::string::npos ? odd[at] : "\n\r\t"[letter];
  }
  return odd.find('\\') != std::string::npos && plain == usual;
}

/// Says how a cell is spelled and what to try, if it is the other side's value in another spelling. The advice converts
/// that spelling and no other, so following it hides no real difference.
std::optional<Message> DescribeSpelling(const OddCell& cell) {
  const auto tell = [](std::string_view words, const Message& advice) {
    return Message::Format("{}; try {}", words, advice);
  };
  const std::string& odd = cell.text;
  if (!cell.usual) {
    if (!cell.is_read_from_text || !Among(odd, {"\\N", "NULL", "null", "NA", "N/A", "#N/A", "None"}))
      return std::nullopt;
    return tell(fmt::format("holds {} where the other side is NULL", odd),
                Message::Format("{} {}", "null"_option.On(cell.side), ShellQuoted(odd)));
  }
  const std::string& usual = *cell.usual;
  if (HasLookAlikes(odd, usual))
    return "has typographic quotes or dashes, or full-width characters, where the other side has plain ones";
  if (IsBareDate(odd, usual))
    return tell("holds dates as YYYYMMDD", cell.Set(R"(to_date(cast(@ AS string), "yyyyMMdd"))"));
  if (Counts<kSecondsPerDay, 0, -25'569>(odd, usual))
    return tell("holds a spreadsheet's day numbers", cell.Set("timestamp_seconds(round((@ - 25569) * 86400))"));
  if (Counts<1, 0, 0>(odd, usual)) return tell("holds seconds since 1970", cell.Set("timestamp_seconds(@)"));
  if (Counts<1, -3, 0>(odd, usual)) return tell("holds milliseconds since 1970", cell.Set("timestamp_millis(@)"));
  if (HasUnit(odd, usual)) {
    return tell("holds numbers with a unit or a currency",
                cell.Set(fmt::format(R"(trim(replace(@, "{}", "")))", UnitOf(odd))) + " " + cell.As("number"));
  }
  if (IsYesOrNo(odd, usual)) {
    return tell(
        "holds yes and no for true and false",
        cell.Set(
            R"(CASE WHEN lower(@) IN ("y", "yes") THEN "true" WHEN lower(@) IN ("n", "no") THEN "false" ELSE @ END)") +
            " " + cell.As("boolean"));
  }
  if (const std::optional<std::string> bytes = usual.starts_with("\\x") ? ParseHexBytes(usual) : std::nullopt;
      bytes && !bytes->empty()) {
    if (FromHex(odd) == bytes) return tell("holds bytes as hexadecimal digits", cell.Set("unhex(@)"));
    if (odd == arrow::util::base64_encode(*bytes)) return tell("holds bytes in Base64", cell.Set("unbase64(@)"));
  }
  if (IsOtherJson(odd, usual)) return tell("holds the same JSON in another order or spacing", cell.As("json"));
  if (!cell.is_read_from_text || !HasEscapes(odd, usual)) return std::nullopt;
  return tell(
      "holds backslashes that escape",
      Message::Format(R"({} '\', or the file's {})", "escape"_option.On(cell.side), "dialect"_option.On(cell.side)));
}

/// Finds a removed and an added sample whose keys differ only in letter case or white space.
std::optional<Note> HintAtKeySpelling(const DiffResult& result) {
  const auto loosely = [](const NamedValue& part) { return FoldCase(SqueezeWhitespace(part.text.value_or(""))); };
  std::map<std::vector<std::string>, const Sample*> firsts;
  for (const Sample& sample : result.samples) {
    if (sample.status == Status::kChanged) continue;
    std::vector<std::string> key(sample.key.size());
    std::ranges::transform(sample.key, key.begin(), loosely);
    const Sample& first = *firsts.try_emplace(std::move(key), &sample).first->second;
    for (size_t i = 0; first.status != sample.status && i < sample.key.size(); ++i) {
      const Both<std::string> texts = {first.key[i].text.value_or(""), sample.key[i].text.value_or("")};
      if (texts[kLeft] == texts[kRight] || !first.key[i].text || !sample.key[i].text) continue;
      const bool in_case = SqueezeWhitespace(texts[kLeft]) != SqueezeWhitespace(texts[kRight]);
      return MakeNote("key_spelling",
                      Message::Format("some rows do not pair because their \"{}\" differs in {}; try {}={}",
                                      sample.key[i].name, in_case ? "letter case" : "white space",
                                      in_case ? "ignore-case"_option : "ignore-whitespace"_option,
                                      ListArgument({sample.key[i].name})));
    }
  }
  return std::nullopt;
}

/// Finds a first column that pandas or R wrote for the row numbers.
std::optional<Note> HintAtIndexColumn(const DiffResult& result, Side side) {
  const SideResult& table = result.sides[side];
  if (table.columns.empty() || !Among(table.columns[0].name, {"", "Unnamed: 0"})) return std::nullopt;
  const std::string& name = table.columns[0].name;
  if (std::ranges::count(result.schema.one_sided[side], name) == 0) return std::nullopt;
  return MakeNote("index_column",
                  Message::Format("{}: the first column has no name, and looks like a data frame's index; try {} {}",
                                  table.name, "ignore"_option, ListArgument({name})));
}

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

std::vector<Note> HintAtSpellings(const DiffResult& result, const Both<Source*>& sources) {
  std::vector<Note> notes;
  std::set<std::string> explained;
  const auto reads_text = [&](Side side) {
    return std::ranges::any_of(sources[side]->fields(),
                               [](const Field& field) { return field.is_untyped() && field.empty_is_null; });
  };
  const Both<bool> is_read_from_text = {reads_text(kLeft), reads_text(kRight)};
  for (const Sample& sample : result.samples) {
    const auto& [left, right] = sample.sides;
    const std::set<std::string_view> changed(sample.changed.begin(), sample.changed.end());
    for (size_t i = 0; left && right && i < sample.compared; ++i) {
      const Both<const NamedValue*> cells = {&(*left)[i], &(*right)[i]};
      const std::string& name = cells[kLeft]->name;
      if (!changed.contains(name)) continue;
      for (const Side side : kSides) {
        if (!cells[side]->text || explained.contains(name)) continue;
        const std::optional<Message> spelling = DescribeSpelling({.column = name,
                                                                  .side = side,
                                                                  .text = *cells[side]->text,
                                                                  .usual = cells[Other(side)]->text,
                                                                  .is_read_from_text = is_read_from_text[side]});
        if (!spelling) continue;
        explained.insert(name);
        notes.push_back(
            MakeNote("other_spelling", Message::Format("{}: \"{}\" {}", result.sides[side].name, name, *spelling)));
      }
    }
  }
  for (const std::optional<Note>& note :
       {HintAtKeySpelling(result), HintAtIndexColumn(result, kLeft), HintAtIndexColumn(result, kRight)}) {
    if (note) notes.push_back(*note);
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
