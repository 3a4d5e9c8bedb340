#include "advice/advice.h"

#include <fmt/format.h>

#include <algorithm>

#include "advice/key_finder.h"
#include "advice/reading_notes.h"
#include "advice/rename_hints.h"
#include "base/message.h"
#include "base/text.h"

namespace tieout {

std::vector<Note> Advise(const DiffResult& result, const DiffSpec& spec, const ColumnRoles& roles,
                         const Both<Source*>& sources, const Both<std::vector<int>>& compared) {
  const RowCounts& rows = result.rows;
  std::vector<Note> notes;
  if (rows.equal + rows.changed + rows.added + rows.removed == 0) {
    notes.push_back(
        {"no_rows", "no rows were compared: the tables are empty, or every row was filtered out or ignored"});
  }
  for (const Side side : kSides) {
    if (spec.sides[side].where.empty() || spec.sides[side].where == spec.sides[Other(side)].where) continue;
    notes.push_back(
        MakeNote("one_sided_filter",
                 Message::Format("{} applies to one side, so the partner of a row that it excludes counts as {}",
                                 "where"_option.On(side), NameOf(OnlyOn(Other(side))))));
  }
  for (const SetColumn& set : result.set_columns) {
    const Message count = set.cells ? fmt::format(", which alone made {} equal", Counted(*set.cells, "cell")) : "";
    notes.push_back(MakeNote(
        "column_set", Message::Format("\"{}\" was worked out by {}{}", set.column, HintOf(set.settings), count)));
  }
  if (result.has_unequal_copies) {
    notes.push_back(MakeNote(
        "unequal_copies",
        Message::Format(
            "the sides hold different numbers of copies of some rows ({} against {} in all), which a "
            "comparison of sets passes over; {} makes them count",
            Counted(result.sides[kLeft].rows, "row"), WithCommas(result.sides[kRight].rows),
            Message::FlagsOrYaml("leaving out ", "") + "distinct"_option + Message::FlagsOrYaml("", ": false"))));
  }
  if (result.key.empty() && !spec.by_position && rows.added > 0 && rows.removed > 0) {
    const std::vector<size_t> key = GuessKey(roles, sources);
    if (!key.empty())
      notes.push_back(MakeNote("key_suggested", Message::Format("to see which columns changed, pair the rows with {}",
                                                                KeyFlag(roles.mapping(), key))));
  }
  for (const Side side : kSides) {
    if ((side == kLeft ? rows.removed : rows.added) == 0) continue;
    for (Note& note : HintAtTotalRow(*sources[side], compared[side], result.key.size()))
      notes.push_back(ForSide(std::move(note), side));
  }
  std::ranges::move(HintAtRenames(roles, sources), std::back_inserter(notes));
  return notes;
}

}  // namespace tieout
