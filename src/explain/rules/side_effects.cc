#include "explain/rules/side_effects.h"

#include <algorithm>
#include <atomic>
#include <map>

#include "base/quoting.h"
#include "compare/row_hasher.h"
#include "explain/evidence/hidden_copies.h"
#include "result/explanation.h"
#include "source/empty_as_null.h"

namespace tieout {
namespace {

std::string ExpressionIn(const DiffSpec& spec, Side side, const std::string& column) {
  const ColumnSetting* assignment = FindAssignment(spec, side, column);
  return assignment != nullptr ? assignment->text : QuotedColumn(column);
}

}  // namespace

SideEffects::SideEffects(const Round& before, std::vector<size_t> tried)
    : before_(&before), steps_(before.pairing().compared_end, tried.size()), rows_by_step_(tried.size() + 1) {
  for (size_t step = 0; step < tried.size(); ++step) steps_[tried[step]] = step;
  copied_ = std::move(tried);
}

std::string SideEffects::ExpressionBefore(Side side, size_t pair) const {
  return ExpressionIn(before_->spec(), side, before_->FieldOf(pair, side).name);
}

void SideEffects::AddCopiesTo(DiffSpec& spec) {
  std::erase_if(copied_, [&](size_t pair) {
    return std::ranges::all_of(kSides, [&](Side side) {
      return ExpressionIn(spec, side, before_->FieldOf(pair, side).name) == ExpressionBefore(side, pair);
    });
  });
  for (const size_t pair : copied_) {
    for (const Side side : kSides) AddHiddenCopy(spec, side, ExpressionBefore(side, pair));
  }
}

void SideEffects::Begin(const Pairing& pairing, Context& /*context*/) {
  const Pairing& before = before_->pairing();
  for (size_t pair = 0; pair < before.compared_end; ++pair) {
    if (pairing.keys != before.keys || pairing.name(pair) != before.name(pair))
      Fail("{} auto chooses another key under this rule", "key"_option);
  }
  for (const Side side : kSides) {
    for (const size_t pair : copied_)
      copy_slots_[side].push_back(FindHiddenCopy(pairing, side, ExpressionBefore(side, pair)).value_or(SIZE_MAX));
  }
}

Batch SideEffects::AsBefore(Side side, const Batch& rows) const {
  Batch before = rows;
  for (size_t i = 0; i < copied_.size(); ++i) {
    Column& cells = before.columns[copied_[i]] = rows.columns.at(copy_slots_[side][i]);
    if (before_->ReadsEmptyAsNull(copied_[i], side)) NullifyEmptyCells(cells);
  }
  return before;
}

void SideEffects::OnChanged(size_t /*worker*/, const Both<Batch>& rows, const ChangeMasks& masks,
                            const RowList& changed) {
  const Comparison before = Comparison::Of(
      before_->pairing(), {AsBefore(kLeft, rows[kLeft].Take(changed)), AsBefore(kRight, rows[kRight].Take(changed))});
  const ChangeMasks masks_before(before, changed.size());
  const std::scoped_lock lock(mutex_);
  for (size_t row = 0; row < changed.size(); ++row) {
    size_t latest = 0;
    for (size_t pair = 0; pair < steps_.size(); ++pair) {
      if (ChangeMasks::Has(masks_before.Of(row), pair)) {
        latest = std::max(latest, steps_[pair]);
      } else if (ChangeMasks::Has(masks.Of(changed[row]), pair)) {
        ++broken_columns_[pair];
      }
    }
    ++rows_by_step_[latest];
  }
}

bool SideEffects::HasPartedRows(const Round& after) const {
  // The rows that are unpaired now are looked up among those that were before, a share of the hashes at a time.
  const uint64_t rows_at_once = std::max<uint64_t>(after.context().memory_limit() / 64, 1);
  const RowHasher hasher(before_->pairing(), after.context());
  const size_t compared = before_->pairing().compared_end;
  if (before_->result().rows.equal + before_->result().rows.changed == 0) return false;
  for (const Side side : kSides) {
    const uint64_t shares = (RowsOf(after.result().rows, OnlyOn(side)) + rows_at_once - 1) / rows_at_once;
    for (uint64_t share = 0; share < shares; ++share) {
      std::vector<uint64_t> unpaired;
      std::mutex mutex;
      after.evidence().ScanRows(
          OnlyOn(side), NumbersBefore(after.pairing().slots[side].size()), [&](size_t /*worker*/, const Batch& rows) {
            const std::vector<Hash128> sums = hasher.Sums(Likeness::kRelaxed, side, AsBefore(side, rows), compared);
            const std::scoped_lock lock(mutex);
            for (const Hash128 sum : sums) {
              if (Mix(sum) % shares == share) unpaired.push_back(Mix(sum));
            }
          });
      std::ranges::sort(unpaired);
      unpaired.erase(std::ranges::unique(unpaired).begin(), unpaired.end());
      std::vector<std::atomic<bool>> was_unpaired(unpaired.size());
      before_->evidence().ScanRows(OnlyOn(side), NumbersBefore(compared), [&](size_t /*worker*/, const Batch& rows) {
        for (const Hash128 sum : hasher.Sums(Likeness::kRelaxed, side, rows, compared)) {
          const auto found = std::ranges::lower_bound(unpaired, Mix(sum));
          if (found != unpaired.end() && *found == Mix(sum))
            was_unpaired[static_cast<size_t>(found - unpaired.begin())] = true;
        }
      });
      if (!std::ranges::all_of(was_unpaired, std::identity())) return true;
    }
  }
  return false;
}

std::optional<uint64_t> SideEffects::ChangedRowsAfter(size_t step) const {
  std::map<std::string_view, size_t> step_of;
  for (size_t pair = 0; pair < steps_.size(); ++pair) step_of[before_->pairing().name(pair)] = steps_[pair];
  uint64_t rows = 0;
  for (size_t latest = 0; latest <= step; ++latest) rows += rows_by_step_[latest];
  for (const ChangeSet& set : before_->result().change_sets) {
    if (set.remainder_of > 0) return std::nullopt;
    if (std::ranges::any_of(set.columns, [&](const std::string& name) { return step_of[name] > step; }))
      rows += set.rows;
  }
  return rows;
}

}  // namespace tieout
