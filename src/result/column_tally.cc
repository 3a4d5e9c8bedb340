#include "result/column_tally.h"

#include <algorithm>

#include "result/samples.h"
#include "values/nested.h"

namespace tieout {
namespace {

constexpr size_t kListed = 5;
/// Limits the cells counted for frequent changes. Longer ones are seldom common, and would take too much memory.
constexpr size_t kLongestCommonCell = 200;

/// Returns the type in which a change is stored: a struct of the two cells. Only common changes are ever printed.
Type ChangeType(const Pairing& pairing, size_t pair) {
  return Type::Nested(TypeId::kStruct, {{.name = "", .type = pairing.slots[kLeft][pair].reader.stored},
                                        {.name = "", .type = pairing.slots[kRight][pair].reader.stored}});
}

Both<NamedValue> PrintChange(const Pairing& pairing, size_t pair, std::string_view change) {
  Both<NamedValue> printed;
  ForEachChild(ChangeType(pairing, pair), change, [&](size_t side, std::optional<std::string_view> cell) {
    const Slot& slot = pairing.slots[side][pair];
    ColumnBuilder one(slot.reader.stored.width);
    one.Append(cell);
    printed[side] = PrintCell(slot, one.Finish(), 0);
  });
  return printed;
}

}  // namespace

void ColumnTally::Add(const Pairing& pairing, size_t pair, const Both<Batch>& rows, const Comparison::OfColumn& outcome,
                      std::span<const uint64_t> ranks) {
  changed_ += outcome.changed.size();
  tolerated_ += outcome.tolerated;
  respelled_ += outcome.respelled;
  const ColumnPair& rules = pairing.pairs[pair];
  const Both<const Column*> columns = {&rows[kLeft].columns[pair], &rows[kRight].columns[pair]};
  // Paths are masked as well, because the names of map entries and JSON members are data.
  const bool shows_values = !pairing.masked(pair);
  std::string change;
  for (const uint32_t row : outcome.changed) {
    const Value left = rules.reader(kLeft).Read(*columns[kLeft], row);
    const Value right = rules.reader(kRight).Read(*columns[kRight], row);
    std::optional<Diagnosis> diagnosis;
    if (left.has_items()) {
      const ChangedLeaf leaf = FindChangedLeaf(rules, left, right);
      if (shows_values && !leaf.path.empty() && leaf.path.size() <= kLongestCommonCell)
        paths_.Add(ranks[row], [&] { return leaf.path; });
      diagnosis = Diagnose(rules, leaf.left, leaf.right);
    } else {
      diagnosis = Diagnose(rules, left, right);
    }
    if (diagnosis) causes_[diagnosis->cause].Add(*diagnosis);

    if (!shows_values ||
        std::max(columns[kLeft]->Cell(row).size(), columns[kRight]->Cell(row).size()) > kLongestCommonCell)
      continue;
    changes_.Add(ranks[row], [&] {
      change.clear();
      for (const Side side : kSides) AppendChild(change, rules.reader(side).stored, columns[side]->CellOrNull(row));
      return std::string_view(change);
    });
  }
}

void ColumnTally::Merge(ColumnTally other) {
  changed_ += other.changed_;
  tolerated_ += other.tolerated_;
  respelled_ += other.respelled_;
  for (const auto& [cause, tally] : other.causes_) {
    for (const auto& [amount, cells] : tally.cells) causes_[cause].Add({cause, amount, tally.widest_gap}, cells);
  }
  changes_.Merge(std::move(other.changes_));
  paths_.Merge(std::move(other.paths_));
}

void Transfer(Archive& archive, CauseTally& tally) { archive(tally.cells, tally.widest_gap); }

void ColumnTally::Transfer(Archive& archive) { archive(changed_, tolerated_, respelled_, causes_, changes_, paths_); }

ColumnResult ColumnTally::Finish(const Pairing& pairing, size_t pair, uint64_t paired_rows) const {
  ColumnResult result;
  result.name = pairing.name(pair);
  result.equal = paired_rows - changed_;
  result.changed = changed_;
  result.tolerated = tolerated_;
  result.respelled = respelled_;
  result.relaxed_by = pairing.pairs[pair].relaxations().Describe();
  for (const auto& [cause, tally] : causes_)
    result.causes.push_back(ExplainCause(cause, tally, result.name, pairing.pairs[pair]));
  for (CauseResult& cause : result.causes) {
    const bool moves_all =
        cause.cause == Cause::kSign || cause.cause == Cause::kScale || cause.cause == Cause::kTimeShift;
    cause.is_partial = moves_all && cause.cells < result.equal;
  }
  std::ranges::stable_sort(result.causes, std::greater(), &CauseResult::cells);
  for (const Frequent<std::string>& change : changes_.Top(kListed)) {
    result.commonest_changes.push_back(
        {.what = PrintChange(pairing, pair, change.what), .cells = change.cells, .estimated = change.estimated});
  }
  result.paths = paths_.Top(kListed);
  return result;
}

}  // namespace tieout
