#include "compare/comparison.h"

#include <algorithm>
#include <iterator>

namespace tieout {

Comparison Comparison::Of(const Pairing& pairing, const Both<Batch>& rows) {
  Comparison comparison;
  comparison.columns.resize(pairing.compared_end);
  for (size_t i = 0; i < pairing.compared_end; ++i) {
    const ColumnPair& pair = pairing.pairs[i];
    const Column& left = rows[kLeft].columns[i];
    const Column& right = rows[kRight].columns[i];
    OfColumn& outcome = comparison.columns[i];
    pair.FindUnlike(left, right, outcome.changed);
    if (pair.unlike_is_changed()) continue;
    std::erase_if(outcome.changed, [&](uint32_t row) {
      const Verdict verdict = pair.Judge(pair.reader(kLeft).Read(left, row), pair.reader(kRight).Read(right, row));
      outcome.tolerated += static_cast<uint64_t>(verdict == Verdict::kTolerated);
      outcome.respelled +=
          static_cast<uint64_t>(verdict == Verdict::kEqual && pair.both_untyped() && left.Cell(row) != right.Cell(row));
      return verdict != Verdict::kChanged;
    });
  }
  return comparison;
}

RowList Comparison::RowsChangedBefore(size_t end) const {
  std::vector<uint8_t> is_changed;
  for (size_t i = 0; i < end; ++i) {
    const RowList& changed = columns[i].changed;
    if (!changed.empty() && changed.back() >= is_changed.size()) is_changed.resize(changed.back() + size_t{1});
    for (const uint32_t row : changed) is_changed[row] = 1;
  }
  RowList rows(is_changed.size());
  size_t count = 0;
  for (uint32_t row = 0; row < is_changed.size(); count += is_changed[row++]) rows[count] = row;
  rows.resize(count);
  return rows;
}

RowList AllRowsBut(const RowList& rows, size_t count) {
  RowList others;
  others.reserve(count - rows.size());
  auto excluded = rows.begin();
  for (uint32_t row = 0; row < count; ++row) {
    if (excluded != rows.end() && *excluded == row) {
      ++excluded;
    } else {
      others.push_back(row);
    }
  }
  return others;
}

}  // namespace tieout
