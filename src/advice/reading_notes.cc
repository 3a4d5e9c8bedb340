#include "advice/reading_notes.h"

#include <algorithm>
#include <array>
#include <map>

#include "base/error.h"
#include "base/text.h"
#include "base/unicode.h"
#include "options/option.h"
#include "values/notation.h"

namespace tieout {
namespace {

bool IsLabelOfTotal(std::string_view cell) {
  static constexpr std::array<std::string_view, 12> kWords = {"total",  "totals", "subtotal", "sum",  "summe", "gesamt",
                                                              "totale", "totaal", "somme",    "suma", "итого", "合計"};
  const std::vector<std::string> words = Split(FoldCase(Trim(cell.substr(0, cell.find(':')))), ' ');
  return words.size() <= 3 &&
         std::ranges::any_of(words, [](const std::string& word) { return std::ranges::count(kWords, word) > 0; });
}

/// Returns the last row of a source, or nullopt if a filter has left no row near the end.
std::optional<SourceBatch> LastRow(Source& source, const std::vector<int>& columns) {
  std::optional<SourceBatch> last;
  for (size_t back = 1; !last && back <= std::min<size_t>(source.split_count(), 64); ++back) {
    const std::unique_ptr<BatchReader> reader = source.Read({.split = source.split_count() - back, .columns = columns});
    while (const std::optional<SourceBatch> batch = reader->Next())
      last = batch->Pick(RowList{static_cast<uint32_t>(batch->rows - 1)});
  }
  return last;
}

}  // namespace

void RefuseOpenDates(const ColumnPair& pair, const std::string& column, const Both<Source*>& sources,
                     const Both<int>& fields) {
  const std::optional<Side> side = pair.open_side();
  if (!side) return;
  const DateStyle style =
      sources[*side]->fields()[static_cast<size_t>(fields[*side])].notation->date.value_or(DateStyle());
  Fail(
      "{0}: in \"{1}\", a date such as 03{2}04{2}{3} could be in March or in April, and the column does not show "
      "which; pass "
      "{4} %m{2}%d{2}{5} or {4} %d{2}%m{2}{5}",
      sources[*side]->name(), column, style.separator, style.has_short_years ? "24" : "2024",
      "date-format"_option.On(*side), style.has_short_years ? "%y" : "%Y");
}

std::vector<Note> NoteNotations(const Pairing& pairing, const Both<Source*>& sources) {
  std::vector<Note> notes;
  for (const Side side : kSides) {
    // Columns that were read alike share one note.
    std::map<std::pair<std::string, std::string>, std::pair<Message, std::vector<std::string>>> columns;
    const std::vector<Field>& fields = sources[side]->fields();
    for (size_t pair = 0; pair < pairing.compared_end; ++pair) {
      const Slot& slot = pairing.slots[side][pair];
      const auto place = static_cast<size_t>(slot.field);
      if (place >= fields.size() || !fields[place].notation) continue;
      const Notation* notation = slot.reader.notation ? slot.reader.notation.get() : fields[place].notation.get();
      if (!slot.reader.notation && !(notation->is_open() && notation->Serves(slot.reader.read_as))) continue;
      const Message how = notation->Describe(side);
      auto& alike = columns[{notation->date ? "date_format_detected" : "number_format_detected", how.WithFlags()}];
      alike.first = how;
      alike.second.push_back('"' + slot.name + '"');
    }
    for (const auto& [kind, alike] : columns) {
      const auto& [how, names] = alike;
      notes.push_back(
          MakeNote(kind.first, Message::Format("{}: read {} with {}", sources[side]->name(), SomeOf(names), how)));
    }
  }
  return notes;
}

std::vector<Note> HintAtTotalRow(Source& source, const std::vector<int>& columns, size_t keys) {
  const auto is_untyped = [&](int column) { return source.fields()[static_cast<size_t>(column)].is_untyped(); };
  const std::optional<SourceBatch> last =
      std::ranges::all_of(columns, is_untyped) ? LastRow(source, columns) : std::nullopt;
  if (!last) return {};
  bool has_label = false;
  bool has_only_numbers = true;
  size_t empty = 0;
  for (size_t i = 0; i < columns.size(); ++i) {
    const std::string_view cell = last->columns[i].Cell(0);
    empty += static_cast<size_t>(cell.empty());
    has_label |= IsLabelOfTotal(cell);
    has_only_numbers &=
        cell.empty() || (i >= keys && source.fields()[static_cast<size_t>(columns[i])].apparent_type().is_numeric());
  }
  if (!has_label && !(has_only_numbers && keys > 0 && empty > keys)) return {};
  return {MakeNote("total_row", Message::Format("{}: the last row looks like a total, which may be left out ({} 1)",
                                                source.name(), "skip-last-rows"_option))};
}

Note ForSide(Note note, Side side) {
  // The option in this note is meant for the other side.
  if (note.code == "empty_text_as_null") return note;
  return MakeNote(std::move(note.code), ForSide(MessageOf(note), side));
}

}  // namespace tieout
