#include "match/spilled_cancellation.h"

#include <algorithm>
#include <set>
#include <string>
#include <utility>

#include "match/row_sorter.h"

namespace tieout {

Both<Bucket> CancelSpilledRows(const Pairing& pairing, Both<Bucket> rows, RowEmitter& emitter, Context& context) {
  const bool as_sets = pairing.matching == Matching::kSet;
  // In a comparison of sets, this holds the values that already have their one pair or their one remaining row.
  std::set<std::string> represented;
  BucketWriter rest(context, kSides.size());
  const auto steps = CancellingSteps(pairing);
  for (const CancellingStep step : steps) {
    if (!as_sets && (rows[kLeft].bytes() == 0 || rows[kRight].bytes() == 0)) break;
    const RowSorter sorter(pairing, step, emitter, context);
    for (Bucket& side : rows) side = sorter.Sort(side);
    RowSorter::Cursor left(sorter, std::move(rows[kLeft]));
    RowSorter::Cursor right(sorter, std::move(rows[kRight]));
    while (!left.done() || !right.done()) {
      const bool has_both = !left.done() && !right.done();
      if (has_both && left.row().alike == right.row().alike &&
          (!as_sets || represented.insert(left.row().relaxed).second)) {
        const uint64_t times = as_sets ? 1 : std::min(left.row().counted.count, right.row().counted.count);
        emitter.Pair(left.row().counted.record, right.row().counted.record, times);
        for (RowSorter::Cursor* cursor : {&left, &right}) {
          cursor->row().counted.count -= times;
          if (cursor->row().counted.count == 0) cursor->Next();
        }
        continue;
      }
      RowSorter::Cursor& earlier = (has_both ? left.row().alike < right.row().alike : right.done()) ? left : right;
      AppendCountedRow(rest, earlier.row().counted.record.side(), earlier.row().counted);
      earlier.Next();
    }
    rows = {rest.Take(kLeft), rest.Take(kRight)};
  }
  if (!as_sets) return rows;

  // The last step left each value's rows in order, so the first of them is the least.
  const RowSorter sorter(pairing, steps.back(), emitter, context);
  for (const Side side : kSides) {
    for (RowSorter::Cursor cursor(sorter, std::move(rows[side])); !cursor.done(); cursor.Next()) {
      const CountedRow& row = cursor.row().counted;
      const uint64_t kept = represented.insert(cursor.row().relaxed).second ? 1 : 0;
      if (kept > 0) AppendCountedRow(rest, side, {.record = row.record, .count = kept});
      emitter.Ignored(row.record, row.count - kept);
    }
  }
  return {rest.Take(kLeft), rest.Take(kRight)};
}

}  // namespace tieout
