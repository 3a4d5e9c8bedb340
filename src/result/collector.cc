#include "result/collector.h"

#include <algorithm>
#include <utility>

#include "base/error.h"
#include "base/text.h"
#include "result/profiler.h"
#include "values/column_hash.h"

namespace tieout {

Collector::Collector(const Pairing& pairing, CollectOptions options, Context& context)
    : pairing_(&pairing),
      context_(&context),
      options_(std::move(options)),
      budget_(context, options_.samples, pairing.compared_end - pairing.keys),
      change_sets_(context) {
  Clear();
  for (RowObserver* observer : options_.observers) observer->Begin(pairing, context);
}

void Collector::Clear() {
  tallies_.assign(context_->threads(), EmptyTally());
  change_sets_ = ChangeSetCounter(*context_);
  if (options_.by) breakdown_.emplace(*pairing_, *options_.by, options_.by_side, *context_);
  if (options_.profile) profiler_ = std::make_unique<Profiler>(*pairing_, budget_, *context_);
}

Collector::~Collector() = default;

Collector::Tally Collector::EmptyTally() {
  Tally tally;
  tally.columns.resize(pairing_->compared_end);
  tally.samples.assign(kStatuses.size(), NewSampleKeeper());
  if (options_.keeps_examples) tally.examples.emplace(*pairing_);
  return tally;
}

bool Collector::IsFlagged(Status status) const { return std::ranges::count(options_.flagged_statuses, status) > 0; }

std::vector<uint64_t> Collector::SamplingRanksOf(const Batch& left) const {
  std::vector<Hash128> sums(left.rows);
  for (size_t key = 0; key < pairing_->keys; ++key) AddByteHashes(left.columns[key], ColumnSeed(0, key), sums);
  std::vector<uint64_t> ranks(left.rows);
  std::ranges::transform(sums, ranks.begin(), Mix);
  return ranks;
}

void Collector::AddPairs(size_t worker, const Both<Batch>& rows, const Comparison& comparison, bool whole) {
  Tally& tally = tallies_[worker];
  const RowList changed = comparison.RowsChangedBefore(pairing_->compared_end);
  tally.changed += changed.size();
  tally.equal += rows[kLeft].rows - changed.size();
  const std::vector<uint64_t> ranks = changed.empty() ? std::vector<uint64_t>() : SamplingRanksOf(rows[kLeft]);
  std::vector<std::vector<Cause>> causes(tally.columns.size());
  for (size_t i = 0; i < tally.columns.size(); ++i)
    causes[i] = tally.columns[i].Add(*pairing_, i, rows, comparison.columns[i], ranks);
  for (const auto& [pair, original] : pairing_->originals)
    tally.columns[pair].AddSetCells(*pairing_, pair, rows, comparison.columns[pair]);

  const ChangeMasks masks(comparison, changed.empty() ? 0 : rows[kLeft].rows);
  if (profiler_) profiler_->AddPairs(worker, rows, masks, changed);
  if (changed.empty()) return;
  change_sets_.Add(worker, masks, changed);
  if (breakdown_)
    breakdown_->AddDiffering(worker, Status::kChanged,
                             rows[breakdown_->side()].columns[breakdown_->pair()].Take(changed));
  RowList flagged = IsFlagged(Status::kChanged) ? changed : RowList();
  if (options_.screen != nullptr)
    flagged = options_.screen->ScreenChanged(worker, rows, masks, changed, IsFlagged(Status::kChanged));
  for (RowObserver* observer : options_.observers) {
    const RowList& seen = observer->sees_every_status() ? changed : flagged;
    if (!seen.empty()) observer->OnChanged(worker, rows, masks, seen);
  }
  tally.flagged += flagged.size();
  if (whole) tally.samples[static_cast<size_t>(Status::kChanged)].OfferChanged(rows, comparison, flagged);
  if (!tally.examples) return;
  for (size_t i = pairing_->keys; i < causes.size(); ++i)
    tally.examples->OfferColumn(i, causes[i], rows, comparison, flagged);
  if (KeepsSliceExamples()) tally.examples->OfferChanged(*breakdown_, rows, comparison, flagged);
}

void Collector::AddUnpaired(size_t worker, Side side, const Batch& rows, KeyCompany company) {
  Tally& tally = tallies_[worker];
  tally.sides[side].unpaired += rows.rows;
  if (profiler_) profiler_->AddUnpaired(worker, side, rows);
  if (breakdown_) breakdown_->AddDiffering(worker, OnlyOn(side), rows.columns[breakdown_->pair()]);
  const bool is_flagged = IsFlagged(OnlyOn(side)) || (company == KeyCompany::kContested && IsFlagged(Status::kChanged));
  Batch flagged = is_flagged ? rows : Batch();
  if (options_.screen != nullptr) flagged = rows.Take(options_.screen->ScreenUnpaired(worker, side, rows, is_flagged));
  for (RowObserver* observer : options_.observers) {
    const Batch& seen = observer->sees_every_status() ? rows : flagged;
    if (seen.rows == 0) continue;
    company == KeyCompany::kNone ? observer->OnUnpaired(worker, side, seen)
                                 : observer->OnUnpairedCopies(worker, side, seen);
  }
  tally.flagged += flagged.rows;
  tally.samples[static_cast<size_t>(OnlyOn(side))].OfferUnpaired(side, flagged);
  if (tally.examples && KeepsSliceExamples()) tally.examples->OfferUnpaired(*breakdown_, side, flagged);
}

void Collector::AddIgnored(size_t worker, Side side, const Batch& rows) {
  tallies_[worker].sides[side].ignored += rows.rows;
  if (breakdown_ && side == breakdown_->side()) breakdown_->AddIgnoredRows(worker, rows.columns[breakdown_->pair()]);
  if (pairing_->matching != Matching::kSet) return;
  std::vector<Hash128> sums(rows.rows);
  for (size_t i = 0; i < pairing_->compared_end; ++i)
    AddCellHashes(pairing_->pairs[i], Likeness::kRelaxed, side, rows.columns[i], ColumnSeed(0, i), sums);
  for (const Hash128 sum : sums) tallies_[worker].sides[side].ignored_hashes += Mix(sum);
}

void Collector::AddRepeatedKeys(size_t worker, Side side, const Batch& keys, uint64_t rows) {
  SideTally& tally = tallies_[worker].sides[side];
  tally.repeated_keys += keys.rows;
  tally.repeated_key_rows += rows;
  const std::vector<Slot>& slots = pairing_->slots[side];
  for (size_t row = 0; row < keys.rows; ++row) {
    RowOrder order = RowOrder::Of(slots, keys, row);
    if (tally.least_repeated_key.full() && order >= tally.least_repeated_key.last().order) continue;
    tally.least_repeated_key.Add({.order = std::move(order), .printed = PrintRow(slots, keys, row, 0, pairing_->keys)});
  }
}

void Collector::Tally::Merge(Tally other) {
  equal += other.equal;
  changed += other.changed;
  flagged += other.flagged;
  for (const Side side : kSides) {
    sides[side].unpaired += other.sides[side].unpaired;
    sides[side].ignored += other.sides[side].ignored;
    sides[side].ignored_hashes += other.sides[side].ignored_hashes;
    sides[side].repeated_keys += other.sides[side].repeated_keys;
    sides[side].repeated_key_rows += other.sides[side].repeated_key_rows;
    sides[side].least_repeated_key.Merge(std::move(other.sides[side].least_repeated_key));
  }
  for (size_t i = 0; i < columns.size(); ++i) columns[i].Merge(std::move(other.columns[i]));
  for (size_t i = 0; i < samples.size(); ++i) samples[i].Merge(std::move(other.samples[i]));
  if (examples && other.examples) examples->Merge(std::move(*other.examples));
}

void Collector::Tally::Transfer(Archive& archive) {
  archive(equal, changed, flagged, columns);
  for (SideTally& side : sides)
    archive(side.unpaired, side.ignored, side.ignored_hashes, side.repeated_keys, side.repeated_key_rows,
            side.least_repeated_key);
  for (SampleKeeper& keeper : samples) archive(keeper);
  if (examples) archive(*examples);
}

Collector::Tally& Collector::MergeTallies() {
  for (size_t worker = 1; worker < tallies_.size(); ++worker)
    tallies_[0].Merge(std::exchange(tallies_[worker], EmptyTally()));
  return tallies_[0];
}

void Collector::Transfer(Archive& archive, const std::vector<std::string>& frequent_change_sets) {
  Tally loaded = EmptyTally();
  archive(archive.is_loading() ? loaded : MergeTallies(), change_sets_);
  tallies_[0].Merge(std::move(loaded));
  if (breakdown_) archive(*breakdown_);
  if (profiler_) profiler_->Transfer(archive, frequent_change_sets);
}

std::vector<std::string> Collector::FrequentChangeSets() { return Profiler::Listed(change_sets_.Finish(*pairing_)); }

void Collector::FinishColumns(const Tally& total, DiffResult& result) const {
  for (size_t i = 0; i < pairing_->compared_end; ++i) {
    ColumnResult column = total.columns[i].Finish(*pairing_, i, total.equal + total.changed);
    if (i < pairing_->identity_end() && column.relaxations.any()) {
      result.notes.push_back(
          MakeNote("relaxed_matching", Message::Format("rows were matched on \"{}\" under {}, which absorbed {}",
                                                       column.name, column.relaxations.Describe(),
                                                       Counted(column.tolerated - column.made_equal_by_set, "cell"))));
    }
    (i < pairing_->keys ? result.key_columns : result.columns).push_back(std::move(column));
  }
}

void Collector::Finish(DiffResult& result) {
  Tally& total = MergeTallies();
  result.rows = {.equal = total.equal,
                 .changed = total.changed,
                 .removed = total.sides[kLeft].unpaired,
                 .added = total.sides[kRight].unpaired,
                 .ignored = total.sides[kLeft].ignored + total.sides[kRight].ignored,
                 .flagged = total.flagged};
  for (const Side side : kSides) {
    const SideTally& tally = total.sides[side];
    SideResult& out = result.sides[side];
    out.rows = total.equal + total.changed + tally.unpaired + tally.ignored;
    out.ignored = tally.ignored;
    out.duplicate_keys = tally.repeated_keys;
    out.duplicate_key_rows = tally.repeated_key_rows;
    if (tally.repeated_keys > 0) out.repeated_key = tally.least_repeated_key.last().printed;
  }
  result.has_unequal_copies = total.sides[kLeft].ignored_hashes != total.sides[kRight].ignored_hashes;
  FinishColumns(total, result);
  for (SampleKeeper& keeper : total.samples) std::ranges::move(keeper.Finish(), std::back_inserter(result.samples));
  if (total.examples) result.examples = total.examples->Finish(breakdown());
  ChangeSetCounter::Ranked ranked = change_sets_.Finish(*pairing_);
  if (profiler_) result.profile = profiler_->Finish(ranked);
  result.change_sets = std::move(ranked.sets);
  if (breakdown_) result.breakdown = breakdown_->Finish();
}

}  // namespace tieout
