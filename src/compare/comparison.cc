#include "compare/comparison.h"
#include "compare/quick_verdicts.h"

#include <algorithm>
#include <iterator>
#include <numeric>
#include <utility>

namespace tieout {

Comparison::OfColumn Comparison::OfColumns(const ColumnPair& pair, const Column& left, const Column& right) {
  Comparison::OfColumn outcome;
  outcome.conformed = pair.FindUnlike(left, right, outcome.changed);
  if (outcome.changed.empty()) return outcome;
  // Converting a whole column costs about as much as reading one cell in 16 as a value.
  if (!outcome.conformed && 16 * outcome.changed.size() >= left.rows && pair.common().id < TypeId::kJson)
    outcome.conformed = {pair.Conform(kLeft, left).column, pair.Conform(kRight, right).column};
  if (pair.unlike_is_changed()) return outcome;

  std::vector<std::optional<Verdict>> verdicts(outcome.changed.size());
  if (outcome.conformed) JudgeConformed(pair, *outcome.conformed, outcome.changed, verdicts);
  size_t changed = 0;
  for (size_t i = 0; i < verdicts.size(); ++i) {
    const uint32_t row = outcome.changed[i];
    const Verdict verdict = verdicts[i]
                                ? *verdicts[i]
                                : pair.Judge(pair.reader(kLeft).Read(left, row), pair.reader(kRight).Read(right, row));
    outcome.tolerated += static_cast<uint64_t>(verdict == Verdict::kTolerated);
    if (verdict == Verdict::kEqual && pair.both_untyped())
      outcome.respelled += static_cast<uint64_t>(pair.stored_alike() || left.Cell(row) != right.Cell(row));
    outcome.changed[changed] = row;
    changed += static_cast<size_t>(verdict == Verdict::kChanged);
  }
  outcome.changed.resize(changed);
  return outcome;
}

Comparison Comparison::Of(const Pairing& pairing, const Both<Batch>& rows) {
  Comparison comparison;
  comparison.columns.reserve(pairing.compared_end);
  for (size_t i = 0; i < pairing.compared_end; ++i)
    comparison.columns.push_back(OfColumns(pairing.pairs[i], rows[kLeft].columns[i], rows[kRight].columns[i]));
  return comparison;
}

Comparison Comparison::Of(const Pairing& pairing, const Both<Batch>& rows, std::span<const size_t> slots) {
  Comparison comparison{.columns = std::vector<OfColumn>(pairing.compared_end)};
  for (const size_t i : slots) {
    if (i < pairing.compared_end)
      comparison.columns[i] = OfColumns(pairing.pairs[i], rows[kLeft].columns[i], rows[kRight].columns[i]);
  }
  return comparison;
}

RowList Comparison::RowsChangedBefore(size_t end) const {
  const std::span before = std::span(columns).first(end);
  const auto has_changes = [](const OfColumn& column) { return !column.changed.empty(); };
  if (std::ranges::count_if(before, has_changes) == 1) return std::ranges::find_if(before, has_changes)->changed;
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
  RowList others(count - rows.size());
  auto next = others.begin();
  uint32_t first = 0;
  for (const uint32_t excluded : rows) {
    std::iota(next, next + (excluded - first), first);
    next += excluded - std::exchange(first, excluded + 1);
  }
  std::iota(next, others.end(), first);
  return others;
}

}  // namespace tieout
