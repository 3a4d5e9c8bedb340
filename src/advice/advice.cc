#include "advice/advice.h"

#include <fmt/format.h>

#include <algorithm>

#include "advice/key_finder.h"
#include "advice/reading_notes.h"
#include "advice/rename_hints.h"
#include "base/message.h"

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
  for (const Side side : kSides) {
    for (const ColumnSetting& set : spec.sides[side].set) {
      // The note leaves out the expression, which may quote a masked value.
      notes.push_back(MakeNote("column_set", Message::Format("{}: \"{}\" was worked out by {}", sources[side]->name(),
                                                             set.column, "set"_option.On(side))));
    }
  }
  if (result.key.empty() && !spec.by_position && rows.added > 0 && rows.removed > 0) {
    const std::vector<size_t> key = GuessKey(roles, sources);
    if (!key.empty())
      notes.push_back({"key_suggested", fmt::format("to see which columns changed, pair the rows with {}",
                                                    KeyFlag(roles.mapping(), key))});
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
