#include "result/column_tally.h"

#include <algorithm>
#include <map>

#include "compare/quick_causes.h"
#include "result/samples.h"
#include "values/cell_groups.h"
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

/// Returns the change with each cell of declared text as it is printed.
std::string AsPrinted(const Pairing& pairing, size_t pair, std::string_view change) {
  const Both<NamedValue> printed = PrintChange(pairing, pair, change);
  std::string bytes;
  ForEachChild(ChangeType(pairing, pair), change, [&](size_t side, std::optional<std::string_view> cell) {
    const Slot& slot = pairing.slots[side][pair];
    if (slot.is_declared_text) cell = printed[side].text;
    AppendChild(bytes, slot.is_declared_text ? Type::Of(TypeId::kText) : slot.reader.stored, cell);
  });
  return bytes;
}

/// Ties go by the stored bytes. A fetch may or may not decode declared text, so there they go by the printed value.
std::vector<Frequent<std::string>> CommonestChanges(const FrequentValues& changes, const Pairing& pairing,
                                                    size_t pair) {
  if (!pairing.slots[kLeft][pair].is_declared_text && !pairing.slots[kRight][pair].is_declared_text)
    return changes.Top(kListed);
  std::vector<Frequent<std::string>> commonest = changes.Top(SIZE_MAX);
  std::map<std::string, std::string> printed;
  for (const Frequent<std::string>& change : commonest) printed[change.what] = AsPrinted(pairing, pair, change.what);
  std::ranges::stable_sort(commonest, [&](const auto& a, const auto& b) {
    return a.cells != b.cells ? a.cells > b.cells : printed.at(a.what) < printed.at(b.what);
  });
  commonest.resize(std::min(commonest.size(), kListed));
  return commonest;
}

}  // namespace

std::vector<Cause> ColumnTally::Add(const Pairing& pairing, size_t pair, const Both<Batch>& rows,
                                    const Comparison::OfColumn& outcome, std::span<const uint64_t> ranks) {
  changed_ += outcome.changed.size();
  tolerated_ += outcome.tolerated;
  respelled_ += outcome.respelled;
  std::vector<Cause> found;
  if (outcome.changed.empty()) return found;
  const ColumnPair& rules = pairing.pairs[pair];
  const Both<const Column*> columns = {&rows[kLeft].columns[pair], &rows[kRight].columns[pair]};
  // Paths are masked as well, because the names of map entries and JSON members are data.
  const bool shows_values = !pairing.masked(pair);
  const bool has_texts = columns[kLeft]->width == 0 || columns[kRight]->width == 0;
  const auto is_listed = [&](uint32_t row) {
    return !has_texts ||
           std::max(columns[kLeft]->Cell(row).size(), columns[kRight]->Cell(row).size()) <= kLongestCommonCell;
  };
  std::string change;
  const auto change_in = [&](uint32_t row) {
    change.clear();
    for (const Side side : kSides) AppendChild(change, rules.reader(side).stored, columns[side]->CellOrNull(row));
    return std::string_view(change);
  };
  const auto count_cause = [&](const Diagnosis& diagnosis, uint64_t cells) {
    causes_[diagnosis.cause].Add(diagnosis, cells);
    if (std::ranges::find(found, diagnosis.cause) == found.end()) found.push_back(diagnosis.cause);
  };
  const auto diagnose = [&](uint32_t row, uint64_t cells) {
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
    if (diagnosis) count_cause(*diagnosis, cells);
  };

  for (const uint32_t row : outcome.changed) {
    if (shows_values && is_listed(row)) changes_.Draw(ranks[row], [&] { return change_in(row); });
  }
  if (shows_values && changes_.is_exact()) {
    // So far the column has shown few distinct changes, so each is looked at once. Paths are drawn row by row.
    const bool has_paths = rules.Holds([](const Type& type) { return type.id >= TypeId::kJson; });
    for (const CellGroup& group :
         GroupByCells(Both<Column>{columns[kLeft]->Take(outcome.changed), columns[kRight]->Take(outcome.changed)})) {
      const uint32_t row = outcome.changed[group.row];
      if (is_listed(row)) changes_.Count(change_in(row), group.rows);
      if (!has_paths) diagnose(row, group.rows);
    }
    if (!has_paths) return found;
  }
  const RowList unsure = outcome.conformed
                             ? DiagnoseConformed(rules, columns, *outcome.conformed, outcome.changed, count_cause)
                             : outcome.changed;
  for (const uint32_t row : unsure) diagnose(row, 1);
  return found;
}

void ColumnTally::AddSetCells(const Pairing& pairing, size_t pair, const Both<Batch>& rows,
                              const Comparison::OfColumn& outcome) {
  const size_t original = pairing.originals.at(pair);
  const Both<const Column*> before = {&rows[kLeft].columns[original], &rows[kRight].columns[original]};
  RowList mended;
  std::ranges::set_difference(Comparison::OfColumns(pairing.pairs[original], *before[kLeft], *before[kRight]).changed,
                              outcome.changed, std::back_inserter(mended));
  // Beside a CSV file, empty text is NULL even without the expression.
  if (pairing.pairs[original].reads_empty_as_null())
    std::erase_if(mended, [&](uint32_t row) {
      return before[kLeft]->IsNull(row) ? before[kRight]->Cell(row).empty()
                                        : before[kRight]->IsNull(row) && before[kLeft]->Cell(row).empty();
    });
  made_equal_by_set_ += mended.size();
  // A cell that needs a tolerance too is counted under that.
  if (outcome.tolerated > 0) {
    made_equal_by_set_ -= Comparison::OfColumns(pairing.pairs[pair], rows[kLeft].columns[pair].Take(mended),
                                                rows[kRight].columns[pair].Take(mended))
                              .tolerated;
  }
}

void ColumnTally::Merge(ColumnTally other) {
  made_equal_by_set_ += other.made_equal_by_set_;
  changed_ += other.changed_;
  tolerated_ += other.tolerated_;
  respelled_ += other.respelled_;
  for (const auto& [cause, tally] : other.causes_) {
    for (const auto& [amount, cells] : tally.cells) causes_[cause].Add({cause, amount, tally.widest_gap}, cells);
    causes_[cause].reversed += tally.reversed;
  }
  changes_.Merge(std::move(other.changes_));
  paths_.Merge(std::move(other.paths_));
}

void Transfer(Archive& archive, CauseTally& tally) { archive(tally.cells, tally.widest_gap, tally.reversed); }

void ColumnTally::Transfer(Archive& archive) {
  archive(changed_, tolerated_, respelled_, made_equal_by_set_, causes_, changes_, paths_);
}

ColumnResult ColumnTally::Finish(const Pairing& pairing, size_t pair, uint64_t paired_rows) const {
  ColumnResult result;
  result.name = pairing.name(pair);
  result.equal = paired_rows - changed_;
  result.changed = changed_;
  result.tolerated = tolerated_ + made_equal_by_set_;
  result.made_equal_by_set = made_equal_by_set_;
  result.respelled = respelled_;
  result.relaxations = pairing.pairs[pair].relaxations();
  for (const auto& [cause, tally] : causes_)
    result.causes.push_back(ExplainCause(cause, tally, result.name, pairing.pairs[pair]));
  for (CauseResult& cause : result.causes) {
    const bool moves_all =
        cause.cause == Cause::kSign || cause.cause == Cause::kScale || cause.cause == Cause::kTimeShift;
    cause.is_partial = moves_all && cause.cells < result.equal;
  }
  std::ranges::stable_sort(result.causes, std::greater(), &CauseResult::cells);
  for (const Frequent<std::string>& change : CommonestChanges(changes_, pairing, pair)) {
    result.commonest_changes.push_back(
        {.what = PrintChange(pairing, pair, change.what), .cells = change.cells, .estimated = change.estimated});
  }
  result.paths = paths_.Top(kListed);
  return result;
}

}  // namespace tieout
