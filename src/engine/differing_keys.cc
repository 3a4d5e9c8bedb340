#include "engine/differing_keys.h"

#include <algorithm>
#include <mutex>

#include "compare/row_hasher.h"
#include "match/matcher.h"
#include "result/collector.h"
#include "sieve/sieve.h"

namespace tieout {
namespace {

template <typename T>
void KeepDistinct(std::vector<T>& items) {
  std::ranges::sort(items);
  items.erase(std::ranges::unique(items).begin(), items.end());
}

/// Returns whether the values that a diff reads from a key column are those that the database holds.
bool IsComparedAsStored(const ColumnPair& pair, Side side, const Field& field) {
  const CellReader& reader = pair.reader(side);
  const TypeId type = field.declared_type().id;
  return !pair.relaxations().any() && reader.zone.is_utc() && reader.value_type().id == type && type != TypeId::kFloat;
}

}  // namespace

class DifferingKeys::Gatherer final : public RowObserver {
 public:
  Gatherer(DifferingKeys& keys, Context& context)
      : keys_(&keys), hasher_(*keys.pairing_, context), most_hashes_(context.memory_limit() / 8 / sizeof(Hash128)) {}

  bool has_overflowed() const { return keys_->hashes_.size() > most_hashes_; }

  void Begin(const Pairing& pairing, Context& /*context*/) override { keys_->values_.resize(pairing.keys); }
  void OnChanged(size_t worker, const Both<Batch>& rows, const ChangeMasks& /*masks*/,
                 const RowList& changed) override {
    OnUnpaired(worker, kLeft, rows[kLeft].Take(changed));
  }
  void OnUnpaired(size_t /*worker*/, Side side, const Batch& rows) override {
    constexpr size_t kMostListed = 50'000;
    const std::vector<Hash128> hashes = hasher_.Sums(Likeness::kRelaxed, side, rows, keys_->pairing_->keys);
    const std::scoped_lock lock(mutex_);
    if (has_overflowed()) return;
    keys_->hashes_.insert(keys_->hashes_.end(), hashes.begin(), hashes.end());
    if (keys_->hashes_.size() > kMostListed) keys_->values_.clear();
    for (size_t key = 0; key < keys_->values_.size(); ++key) {
      const CellReader& reader = keys_->pairing_->pairs[key].reader(side);
      for (size_t row = 0; row < rows.rows; ++row)
        keys_->values_[key].push_back(reader.Read(rows.columns[key], row).Owned());
    }
  }
  void End() override {
    KeepDistinct(keys_->hashes_);
    for (std::vector<Value>& values : keys_->values_) KeepDistinct(values);
  }

 private:
  DifferingKeys* keys_;
  RowHasher hasher_;
  size_t most_hashes_;
  std::mutex mutex_;
};

std::optional<DifferingKeys> DifferingKeys::Of(const TablePair& tables, Context& context) {
  DifferingKeys keys;
  keys.pairing_ = tables.pairing;
  Gatherer gatherer(keys, context);
  Collector collector(*tables.pairing,
                      {.flagged_statuses = {kStatuses.begin(), kStatuses.end()}, .by = {}, .observers = {&gatherer}},
                      context);
  RowStore store(*tables.pairing, context, tables.EstimateRows());
  Sieve(tables, collector.needs_every_row(), store, collector, context);
  MatchRows(*tables.pairing, store, collector, context);
  if (gatherer.has_overflowed()) return std::nullopt;
  gatherer.End();
  DiffResult result;
  collector.Finish(result);
  keys.equal_pairs_ = result.rows.equal;
  return keys;
}

RowCondition DifferingKeys::ConditionOn(const TransformedSource& table, Side side) const {
  std::vector<RowCondition> parts;
  for (size_t key = 0; key < values_.size(); ++key) {
    const ColumnPair& pair = pairing_->pairs[key];
    const int field = pairing_->slots[side][key].field;
    if (!table.ExpressionOf(field).empty() ||
        !IsComparedAsStored(pair, side, table.fields()[static_cast<size_t>(field)]))
      continue;
    RowCondition part{.kind = RowCondition::Kind::kRanges, .field = field};
    for (const Value& value : values_[key]) {
      if (!value.is_null()) part.ranges.push_back(RowCondition::Range::At(value));
      part.admits_null |= value.is_null();
    }
    // Such a NULL may be empty text in the database.
    if (!part.admits_null || !pair.reads_empty_as_null()) parts.push_back(std::move(part));
  }
  return RowCondition::AllOf(std::move(parts));
}

std::vector<RowList> DifferingKeys::FindIn(Source& table, Side side, Context& context) const {
  const RowHasher hasher(*pairing_, context);
  std::vector<RowList> positions(table.split_count());
  context.RunStage("find keys", table.split_count(), [&](size_t /*worker*/, size_t split) {
    ForEachBatch(table, {.split = split, .columns = pairing_->Fields(side, pairing_->keys)}, context,
                 [&](const SourceBatch& batch) {
                   const std::vector<Hash128> hashes = hasher.Sums(Likeness::kRelaxed, side, batch, pairing_->keys);
                   for (size_t row = 0; row < batch.rows; ++row) {
                     if (std::ranges::binary_search(hashes_, hashes[row]))
                       positions[split].push_back(batch.positions[row]);
                   }
                   context.progress().AddRows(batch.rows);
                 });
  });
  return positions;
}

}  // namespace tieout
