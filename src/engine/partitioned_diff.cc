#include "engine/partitioned_diff.h"

#include <algorithm>
#include <mutex>
#include <utility>

#include "base/error.h"
#include "connectors/open.h"
#include "match/matcher.h"

namespace tieout {
namespace {

/// This row estimate is large enough to make the store use as many partitions as it can.
constexpr uint64_t kManyRows = 1 << 24;

/// Picks a partition. It remixes the hash first, because the matcher needs all of its bits to vary within a partition.
size_t PartitionOf(uint64_t hash, size_t partitions) {
  return static_cast<size_t>(UInt128{(hash ^ (hash >> 32)) * 0x9E3779B97F4A7C15} * partitions >> 64);
}

}  // namespace

PartitionedDiff::PartitionedDiff(const DiffSpec& spec, std::vector<std::string> frequent_change_sets, Context& context,
                                 const std::vector<RowObserver*>& observers)
    : tables_(spec.sides), commonest_(std::move(frequent_change_sets)), context_(&context), run_(spec, context) {
  run_.Start(observers);
  store_.emplace(run_.pairing(), context, kManyRows);
  if (spec.explain) {
    throw OptionError(Message::Format("{} does not run on a cluster; explain a part of the tables with tieout.diff",
                                      "explain"_option));
  }
  if (!(spec.sql + spec.accepted + spec.write_accepted).empty()) {
    throw OptionError(Message::Format("{}, {} and {} do not run on a cluster; use tieout.diff", "sql"_option,
                                      "accepted"_option, "write-accepted"_option));
  }
  if (!spec.recheck.empty())
    throw OptionError(Message::Format("{} does not run on a cluster; use tieout.diff", "recheck"_option));
  if (spec.by_position)
    throw OptionError(Message::Format("{} needs rows in an order, which a cluster lacks; give {}", "by-position"_option,
                                      "key"_option));
}

std::vector<SparkTask::ComparedColumn> PartitionedDiff::ExactlyMatchedColumns() const {
  const Pairing& pairing = run_.pairing();
  std::vector<SparkTask::ComparedColumn> columns;
  for (size_t pair = 0; pair < pairing.compared_end; ++pair) {
    const bool identifies = pair < pairing.identity_end();
    if (identifies && pairing.pairs[pair].relaxations().any()) return {};
    columns.push_back({pairing.slots[kLeft][pair].field, pairing.slots[kRight][pair].field, identifies});
  }
  return columns;
}

PartitionedDiff::Routed PartitionedDiff::Route(Side side, size_t partitions, size_t head_rows) {
  const RowHasher hasher(run_.pairing(), *context_);
  const RowCodec codec(run_.pairing(), side);
  Source& source = *run_.tables().sources[side];
  const std::unique_ptr<Source> unfiltered = OpenFrame(source.name(), *tables_[side].frame, *context_);
  Routed routed{.parcels = std::vector<std::string>(partitions), .filtered = 0, .head = {}};
  uint64_t first_row = 0;
  for (size_t split = 0; split < source.split_count(); first_row += *unfiltered->RowsIn(split++)) {
    ForEachBatch(source, {.split = split, .columns = run_.pairing().Fields(side)}, *context_, [&](SourceBatch& batch) {
      for (size_t row = 0; row < batch.rows && routed.head.size() < head_rows; ++row)
        routed.head.push_back(first_row + batch.positions[row]);
      const Buffer records = codec.Encode(batch, hasher.KeyHashes(side, batch));
      ForEachRecord(records.view(),
                    [&](RowRecord row) { routed.parcels[PartitionOf(row.hash(), partitions)] += row.whole(); });
    });
  }
  routed.filtered = run_.FilteredRows(side);
  return routed;
}

void PartitionedDiff::AddParcel(std::string_view parcel) {
  BreakdownCounter* const breakdown = run_.collector().breakdown();
  std::vector<RowRecord> grouped_rows;
  ForEachRecord(parcel, [&](RowRecord row) {
    store_->Add(0, row);
    if (breakdown != nullptr && row.side() == breakdown->side()) grouped_rows.push_back(row);
  });
  if (breakdown != nullptr)
    breakdown->AddRows(
        0, RowCodec(run_.pairing(), breakdown->side()).Decode(grouped_rows, breakdown->pair() + 1).columns.back());
}

void PartitionedDiff::Match() { MatchRows(run_.pairing(), *store_, run_.collector(), *context_); }

void PartitionedDiff::Merge(std::string_view partial) {
  Archive archive(partial);
  run_.collector().Transfer(archive, commonest_);
}

std::string PartitionedDiff::Save() {
  Archive archive;
  run_.collector().Transfer(archive, commonest_);
  return archive.TakeBytes();
}

DiffResult PartitionedDiff::Finish(const Both<uint64_t>& filtered) {
  DiffResult result = run_.Finish();
  for (const Side side : kSides) result.sides[side].filtered = filtered[side];
  const auto is_undescribed = [](const auto& set) { return set.by_column.empty(); };
  if (result.profile && std::ranges::any_of(result.profile->change_sets, is_undescribed))
    Fail("a table changed between the two passes of {}; save it first, and compare what was saved", "profile"_option);
  return result;
}

}  // namespace tieout
