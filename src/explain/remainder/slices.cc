#include "explain/remainder/slices.h"

#include <algorithm>
#include <atomic>
#include <map>
#include <numeric>

#include "base/quoting.h"
#include "explain/evidence/hidden_copies.h"
#include "explain/remainder/conditions.h"
#include "expr/expression.h"
#include "source/empty_as_null.h"
#include "source/scan.h"

namespace tieout {
namespace {

/// Fewer rows than this pass no test, so their table is not sampled.
constexpr uint64_t kLeastSlicedRows = 4;
/// This many of the best conditions are tried in pairs, and this many of the best filters are counted on all rows.
constexpr size_t kMostCombined = 12;
constexpr size_t kMostCounted = 3;

struct SliceCandidate {
  SliceCondition condition;
  std::vector<size_t> pairs;
  double score = 0;
};

double TotalOf(const std::vector<uint64_t>& weights) {
  return static_cast<double>(std::accumulate(weights.begin(), weights.end(), uint64_t{0}));
}

/// Binds a filter to one side's table as it was opened, which is how `--where` sees it.
class SliceFilter {
 public:
  SliceFilter(const Round& round, Side side, const std::string& sql)
      : scope_{.table = {},
               .fields = round.run().inputs().opened[side]->fields(),
               .zone = ZonesOf(round.spec().sides)[side],
               .masked = {}},
        filter_(Expression::Use::kFilter, "where"_option, sql, scope_) {}

  const std::vector<int>& fields() const { return filter_.columns(); }

  /// The batch must have the columns of `fields()`.
  uint64_t Count(const Batch& rows) const {
    ExpressionInput input{.rows = rows.rows, .columns = std::vector<const Column*>(scope_.fields.size())};
    for (size_t i = 0; i < fields().size(); ++i) input.columns[static_cast<size_t>(fields()[i])] = &rows.columns[i];
    RowList kept = AllRowsBut({}, rows.rows);
    filter_.Narrow(input, kept);
    return kept.size();
  }

  /// `read` says where the table has the columns of `fields()`.
  uint64_t Count(Source& table, const std::vector<int>& read, Context& context) const {
    std::atomic<uint64_t> rows = 0;
    ScanTable("count a slice", table, read, context,
              [&](size_t /*worker*/, const Batch& batch) { rows += Count(batch); });
    return rows;
  }

 private:
  ExpressionScope scope_;
  Expression filter_;
};

/// Looks for slices of one side's rows.
class SliceFinder {
 public:
  SliceFinder(const Round& round, Side side) : round_(&round), side_(side) {
    // A filter sees the columns of both sides as they were read, under one name.
    const Pairing& pairing = round.pairing();
    for (size_t pair = round.first_column(); pair < pairing.pairs.size(); ++pair) {
      const std::string& name = pairing.name(pair);
      const auto is_found = [&](Side own) {
        return FindColumn(round.run().inputs().opened[own]->fields(), name) == pairing.slots[own][pair].field;
      };
      if (pairing.masked(pair) || !pairing.slots[side][pair].is_shown || !std::ranges::all_of(kSides, is_found))
        continue;
      const std::optional<size_t> slot =
          FindAssignment(round.spec(), side, name) == nullptr
              ? pair
              : FindHiddenCopy(pairing, side, QuotedColumn(round.FieldOf(pair, side).name));
      if (!slot) continue;
      pairs_.push_back(pair);
      slots_[pair] = *slot;
    }
  }

  std::optional<Slice> Find(Status status) {
    const uint64_t rows = RowsOf(round_->result().rows, status);
    if (pairs_.empty() || rows < kLeastSlicedRows || 2 * rows > round_->result().sides[side_].rows) return std::nullopt;
    if (!all_rows_) all_rows_ = SampleTable();
    for (const SliceCandidate& candidate : Candidates(status)) {
      if (std::optional<Slice> slice = CountExactly(status, candidate)) return slice;
    }
    return std::nullopt;
  }

 private:
  const Slot& SlotOf(size_t pair) const { return round_->pairing().slots[side_][slots_.at(pair)]; }
  bool ReadsEmptyAsNull(size_t pair) const { return round_->ReadsEmptyAsNull(slots_.at(pair), side_); }

  /// Samples some splits, spread over the table. This only chooses the filters that are then counted on all rows.
  RowSample::Drawn SampleTable() const {
    constexpr uint64_t kRowsRead = 400'000;
    Source& table = round_->source(side_);
    std::vector<int> fields;
    std::vector<uint32_t> widths;
    for (const size_t pair : pairs_) {
      fields.push_back(SlotOf(pair).field);
      widths.push_back(SlotOf(pair).reader.stored.width);
    }
    const size_t splits = table.split_count();
    const size_t read =
        std::min<size_t>(splits, std::max<size_t>(4, splits * kRowsRead / round_->result().sides[side_].rows));
    RowSample sample(widths, {.rows = 8192, .bytes = 6 << 20});
    round_->context().RunStage("sample for slices", read, [&](size_t /*worker*/, size_t index) {
      ForEachBatch(table, {.split = (2 * index + 1) * splits / (2 * read), .columns = fields}, round_->context(),
                   [&](const Batch& batch) { sample.OfferAll(RanksOf(batch, fields.size()), batch); });
    });
    RowSample::Drawn drawn = sample.Draw();
    for (size_t i = 0; i < pairs_.size(); ++i) {
      if (ReadsEmptyAsNull(pairs_[i])) NullifyEmptyCells(drawn.rows.columns[i]);
    }
    return drawn;
  }

  std::vector<SliceCandidate> Candidates(Status status) const {
    const RowSample::Drawn differing = round_->evidence().SampleRows(status);
    const RowWeights weights{.differing = differing.copies, .all = all_rows_->copies};
    const SliceTest test({TotalOf(weights.differing), TotalOf(weights.all)}, pairs_.size());
    std::vector<SliceCandidate> candidates;
    const auto add = [&](SliceCondition condition, std::vector<size_t> pairs) {
      const double score = test.Score(condition.Count(weights), condition.constants);
      candidates.push_back({.condition = std::move(condition), .pairs = std::move(pairs), .score = score});
    };
    const auto keep_best = [&](size_t count) {
      std::ranges::stable_sort(candidates, std::greater(), &SliceCandidate::score);
      candidates.resize(std::min(candidates.size(), count));
    };
    for (size_t i = 0; i < pairs_.size(); ++i) {
      const std::string name = QuotedColumn(round_->pairing().name(pairs_[i]));
      const SampledColumn column{.operand = name,
                                 .nullable_operand = ReadsEmptyAsNull(pairs_[i]) ? "nullif(" + name + ", '')" : name,
                                 .reader = &SlotOf(pairs_[i]).reader,
                                 .differing = &differing.rows.columns[slots_.at(pairs_[i])],
                                 .all = &all_rows_->rows.columns[i]};
      for (SliceCondition& condition : FindConditions(column, weights, test)) add(std::move(condition), {pairs_[i]});
      keep_best(kMostCombined);
    }
    const std::vector<SliceCandidate> singles = candidates;
    for (const SliceCandidate& first : singles) {
      for (const SliceCandidate& second : singles) {
        if (first.pairs[0] < second.pairs[0])
          add(first.condition.And(second.condition), {first.pairs[0], second.pairs[0]});
      }
    }
    std::erase_if(candidates, [&](const SliceCandidate& one) {
      return !test.Passes(one.condition.Count(weights), one.condition.constants);
    });
    keep_best(kMostCounted);
    return candidates;
  }

  std::optional<Slice> CountExactly(Status status, const SliceCandidate& candidate) try {
    Context& context = round_->context();
    const SliceFilter filter(*round_, side_, candidate.condition.sql);
    std::vector<int> slots;
    std::vector<int> read;
    const std::vector<Slot>& all_slots = round_->pairing().slots[side_];
    for (const int field : filter.fields()) {
      const auto pair = static_cast<size_t>(std::ranges::find(all_slots, field, &Slot::field) - all_slots.begin());
      slots.push_back(static_cast<int>(slots_.at(pair)));
      read.push_back(SlotOf(pair).field);
    }
    Slice slice{.status = status,
                .where = candidate.condition.sql,
                .rows_in_slice = filter.Count(round_->source(side_), read, context)};
    const Contrast totals{static_cast<double>(RowsOf(round_->result().rows, status)),
                          static_cast<double>(round_->result().sides[side_].rows)};
    if (2 * static_cast<double>(slice.rows_in_slice) > totals.all) return std::nullopt;

    if (!round_->evidence().HasAllRows(status) && !whole_round_)
      whole_round_.emplace(round_->spec(), context, std::vector<RowObserver*>(), UINT64_MAX);
    std::atomic<uint64_t> rows = 0;
    (whole_round_ ? *whole_round_ : *round_)
        .evidence()
        .ScanRows(status, slots, [&](size_t /*worker*/, const Batch& batch) { rows += filter.Count(batch); });
    slice.rows = rows;
    if (!SliceTest(totals, pairs_.size())
             .Passes({static_cast<double>(slice.rows), static_cast<double>(slice.rows_in_slice)},
                     candidate.condition.constants))
      return std::nullopt;
    // The filter must not fail on the other side either.
    const SliceFilter other(*round_, Other(side_), slice.where);
    other.Count(*round_->run().inputs().opened[Other(side_)], other.fields(), context);
    for (const size_t pair : candidate.pairs) slice.columns.push_back(round_->pairing().name(pair));
    return slice;
  } catch (const Error& error) {
    if (!IsAboutAnOption(error)) throw;
    return std::nullopt;
  }

  const Round* round_;
  Side side_;
  /// These are the column pairs that a filter may name.
  std::vector<size_t> pairs_;
  /// Holds the slot that has each of them as it was read.
  std::map<size_t, size_t> slots_;
  std::optional<RowSample::Drawn> all_rows_;
  /// This is the same round again, if it had too many changed rows to keep.
  std::optional<Round> whole_round_;
};

}  // namespace

std::vector<Slice> FindSlices(const Round& round) {
  Both<SliceFinder> finders = {SliceFinder(round, kLeft), SliceFinder(round, kRight)};
  std::vector<Slice> slices;
  for (const Status status : kStatuses) {
    if (std::optional<Slice> slice = finders[SideOf(status)].Find(status)) slices.push_back(std::move(*slice));
  }
  return slices;
}

}  // namespace tieout
