#pragma once

#include <optional>
#include <string>
#include <vector>

#include "compare/causes.h"
#include "explain/evidence/round.h"
#include "result/cause_words.h"

namespace tieout {

/// Holds a sample of one column's left and right cells that differ, on which remedies can be tried.
class CellPairs {
 public:
  /// Keeps those of `cells` that differ in `round`. `fields` are those of the round's sources.
  CellPairs(const Round& round, Both<Field> fields, const Both<Column>& cells,
            const std::optional<Type>& forced_type = std::nullopt);
  /// Returns the same cells as `--type` would have them read.
  CellPairs ReadAs(const Type& type) const { return {*round_, fields_, cells_, type}; }

  /// Takes those of `cells` that are equal as the sample on which `CountBroken` works.
  void KeepEqualCells(const Both<Column>& cells);

  size_t size() const { return values_.size(); }
  /// Returns whether so many of the sample may stand for most of the column. A large sample is only a part of it.
  bool MayBeMost(size_t count) const { return 100 * count > (size() < 400 ? 50 : 43) * size(); }
  const ColumnPair& rules() const { return rules_; }
  const Field& field(Side side) const { return fields_[side]; }
  const Both<Column>& cells() const { return cells_; }
  const std::vector<Both<Value>>& values() const { return values_; }
  /// Returns a cell as its file has it, or an empty string for NULL.
  std::string Text(Side side, size_t row) const { return rules_.reader(side).Print(cells_[side], row).value_or(""); }

  /// Returns the cells that are diagnosed with a cause. For nested values it is that of the first changed leaf.
  const CauseTally& TallyOf(Cause cause) const { return tallies_[static_cast<size_t>(cause)]; }
  size_t CountOf(Cause cause) const;

  /// Returns the rows whose cells are equal under the remedy. If it fails on a cell, there are none.
  RowList Absorbed(const Remedy& remedy) const { return EqualUnder(remedy, cells_); }
  /// Counts the sampled equal cells that differ under the remedy.
  size_t CountBroken(const Remedy& remedy) const {
    return equal_cells_[kLeft].rows - EqualUnder(remedy, equal_cells_).size();
  }

 private:
  RowList EqualUnder(const Remedy& remedy, Both<Column> cells) const;

  const Round* round_;
  Both<Field> fields_;
  std::optional<Type> forced_type_;
  ColumnPair rules_;
  Both<Column> cells_;
  Both<Column> equal_cells_;
  std::vector<Both<Value>> values_;
  std::vector<CauseTally> tallies_;
};

}  // namespace tieout
