#include "advice/spelling_hints.h"

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <set>

#include "advice/respelling.h"
#include "base/message.h"
#include "base/quoting.h"
#include "base/text.h"
#include "base/unicode.h"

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
};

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
                HintOf({{"null"_option.On(cell.side), {.text = odd}}}));
  }
  const std::string& usual = *cell.usual;
  if (HasLookAlikes(odd, usual))
    return "has typographic quotes or dashes, or full-width characters, where the other side has plain ones";
  if (const std::optional<Respelling> found = FindRespelling(cell.side, odd, usual))
    return tell(found->words, HintOf(found->remedy.SettingsFor({cell.column, cell.column})));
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
      return MakeNote(
          "key_spelling",
          Message::Format(
              "some rows do not pair because their \"{}\" differs in {}; try {}", sample.key[i].name,
              in_case ? "letter case" : "white space",
              HintOf({{in_case ? "ignore-case"_option : "ignore-whitespace"_option, {.text = sample.key[i].name}}})));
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
                  Message::Format("{}: the first column has no name, and looks like a data frame's index; try {}",
                                  table.name, HintOf({{"ignore"_option, {.text = name}}})));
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
