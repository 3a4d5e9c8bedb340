#include "explain/remainder/pairings.h"

#include <algorithm>
#include <map>
#include <set>

#include "explain/evidence/nearest_rows.h"

namespace tieout {
namespace {

/// Counts the changed cells, and every compared cell of a row without a partner on either side.
uint64_t DifferingCells(const DiffResult& result, size_t columns) {
  uint64_t cells = std::max(result.rows.removed, result.rows.added) * columns;
  for (const ColumnResult& column : result.columns) cells += column.changed;
  return cells;
}

}  // namespace

std::vector<Sample> FindLikelyPairs(const Round& round, size_t most) {
  const Pairing& pairing = round.pairing();
  const RowCounts& rows = round.result().rows;
  if (!pairing.keyless() || most == 0 || rows.removed == 0 || rows.added == 0) return {};
  // Some removed rows have no such partner, so more are tried than are listed.
  const NearPairs near = FindNearestRows(round, Nearness::kExact, std::max<size_t>(4 * most, 256));
  const Comparison comparison = Comparison::Of(pairing, near.rows);
  std::map<std::pair<size_t, RowOrder>, Sample> ranked;
  for (uint32_t row = 0; row < near.rows[kLeft].rows; ++row) {
    Sample pair;
    pair.compared = pairing.compared_end;
    for (size_t column = 0; column < pairing.compared_end; ++column) {
      if (std::ranges::binary_search(comparison.columns[column].changed, row))
        pair.changed.push_back(pairing.name(column));
    }
    if (pair.changed.empty() || 2 * pair.changed.size() > pairing.compared_end + 1) continue;
    for (const Side side : kSides)
      pair.sides[side] = PrintRow(pairing.slots[side], near.rows[side], row, 0, pairing.compared_end);
    std::pair order(pair.changed.size(), RowOrder::Of(pairing.slots[kLeft], near.rows[kLeft], row));
    ranked.emplace(std::move(order), std::move(pair));
  }
  std::vector<Sample> pairs;
  for (auto& [order, pair] : ranked) {
    if (pairs.size() < most) pairs.push_back(std::move(pair));
  }
  return pairs;
}

std::optional<NaturalKey> FindNaturalKey(const Round& round) {
  const DiffResult& result = round.result();
  const size_t columns = result.columns.size();
  const uint64_t smaller_side = std::min(result.sides[kLeft].rows, result.sides[kRight].rows);
  // Under a wrong key, rows either find no partner or find one that differs, mostly in the same few columns.
  const auto is_common = [&](uint64_t rows) { return rows >= 3 && 4 * rows >= smaller_side; };
  const auto is_in_most = [&](uint64_t cells) { return is_common(cells) && 3 * cells > 2 * result.rows.changed; };
  const auto unsettled = std::ranges::count_if(result.columns, is_in_most, &ColumnResult::changed);
  if (result.matching != Matching::kByKey || columns < 2 ||
      (unsettled < 2 && !is_common(std::min(result.rows.removed, result.rows.added))))
    return std::nullopt;

  DiffSpec spec = round.spec();
  std::set<std::string> compared;
  for (const ColumnResult& column : result.columns) compared.insert(column.name);
  spec.key = {"auto"};
  spec.columns = spec.ignore = spec.passthrough = {};
  spec.samples = spec.viewer_samples = 0;
  for (const Both<std::string>& names : result.schema.pairs) {
    if (!compared.contains(names[kLeft])) spec.ignore.push_back(names[kLeft]);
  }
  std::ranges::copy(round.spec().passthrough, std::back_inserter(spec.ignore));
  try {
    const Round rekeyed(std::move(spec), round.context());
    if (4 * DifferingCells(rekeyed.result(), columns) > 3 * DifferingCells(result, columns) ||
        2 * (rekeyed.result().rows.equal + rekeyed.result().rows.changed) <= smaller_side)
      return std::nullopt;
    return NaturalKey{.columns = rekeyed.result().key, .rows = rekeyed.result().rows};
  } catch (const Error& error) {
    if (!IsAboutAnOption(error)) throw;
    return std::nullopt;
  }
}

}  // namespace tieout
