#include "match/whole_tables.h"

#include <atomic>
#include <vector>

#include "match/row_emitter.h"

namespace tieout {
namespace {

/// One partition of the left table, with an index of the rows whose hash each side has exactly once.
class ResidentPartition {
 public:
  void Build(Bucket left_rows, const Bucket& right_hashes) {
    rows_ = std::move(left_rows);
    blocks_ = rows_.Load(scratch_);
    struct Group {
      uint64_t hash = 0;
      RowRecord row;
      Both<uint32_t> count = {};
    };
    size_t rows = 0;
    for (const std::string_view block : blocks_) ForEachRecord(block, [&](RowRecord /*row*/) { ++rows; });
    std::vector<Group> groups(rows + rows / 2 + 1);
    const auto find = [&](uint64_t hash) -> Group& {
      size_t slot = SlotOf(hash, groups.size());
      while (groups[slot].count[kLeft] > 0 && groups[slot].hash != hash)
        slot = slot + 1 == groups.size() ? 0 : slot + 1;
      return groups[slot];
    };
    // Counts stop at 2, which is all that matters.
    for (const std::string_view block : blocks_) {
      ForEachRecord(block, [&](RowRecord row) {
        Group& group = find(row.hash());
        group = {.hash = row.hash(), .row = row, .count = {std::min(group.count[kLeft] + 1, 2U), 0}};
      });
    }
    right_hashes.ForEachBlock([&](std::string_view block) {
      for (size_t at = 0; at < block.size(); at += sizeof(uint64_t)) {
        Group& group = find(Load<uint64_t>(&block[at]));
        group.count[kRight] = std::min(group.count[kRight] + 1, 2U);
      }
    });

    slots_.resize(groups.size());
    for (const Group& group : groups) {
      if (group.count != Both<uint32_t>{1, 1}) continue;
      size_t slot = SlotOf(group.hash, slots_.size());
      while (slots_[slot].row.data() != nullptr) slot = Next(slot);
      slots_[slot] = {.hash = group.hash, .row = group.row};
    }
  }

  void Prefetch(uint64_t hash) const { __builtin_prefetch(&slots_[SlotOf(hash, slots_.size())]); }

  /// A record without data if there is none.
  RowRecord Find(uint64_t hash) const {
    size_t slot = SlotOf(hash, slots_.size());
    while (slots_[slot].row.data() != nullptr && slots_[slot].hash != hash) slot = Next(slot);
    return slots_[slot].row;
  }

  void MoveUnsettledTo(RowStore& store, size_t worker) {
    for (const std::string_view block : blocks_) {
      ForEachRecord(block, [&](RowRecord row) {
        if (!row.settled()) store.Add(worker, row);
      });
    }
    *this = {};
  }

 private:
  struct Slot {
    uint64_t hash = 0;
    RowRecord row;
  };

  size_t Next(size_t slot) const { return slot + 1 == slots_.size() ? 0 : slot + 1; }

  Bucket rows_;
  Buffer scratch_;
  std::vector<std::string_view> blocks_;
  std::vector<Slot> slots_;
};

class ResidentJoin {
 public:
  ResidentJoin(const TablePair& tables, RowStore& store, Collector& collector, Context& context)
      : tables_(tables),
        store_(&store),
        collector_(&collector),
        context_(&context),
        hasher_(*tables.pairing, context),
        left_codec_(*tables.pairing, kLeft),
        partitions_(store.partitions().count()) {}

  void Run() {
    const Pairing& pairing = *tables_.pairing;
    Source& right = *tables_.sources[kRight];
    // A right key that repeats must be known before its first row is paired.
    Partitions right_hashes(*context_, partitions_.size());
    ScanTable("read right keys", right, pairing.Fields(kRight, pairing.identity_end()), *context_,
              [&](size_t worker, const Batch& keys) {
                for (const uint64_t hash : hasher_.KeyHashes(kRight, keys)) {
                  Store(right_hashes.writer(worker).Append(right_hashes.Of(hash), sizeof(hash)), hash);
                }
              });
    context_->RunStage("index left", partitions_.size(), [&](size_t /*worker*/, size_t partition) {
      partitions_[partition].Build(store_->partitions().Take(partition), right_hashes.Take(partition));
    });
    ScanTable("compare right", right, pairing.Fields(kRight), *context_,
              [&](size_t worker, const Batch& rows) { Probe(worker, rows); });
    context_->ParallelFor(partitions_.size(), [&](size_t worker, size_t partition) {
      partitions_[partition].MoveUnsettledTo(*store_, worker);
    });
  }

 private:
  void Probe(size_t worker, const Batch& rows) {
    constexpr size_t kAhead = 16;
    const std::vector<uint64_t> hashes = hasher_.KeyHashes(kRight, rows);
    const auto partition_of = [&](size_t row) -> auto& { return partitions_[store_->partitions().Of(hashes[row])]; };
    RowList found;
    std::vector<RowRecord> partners;
    for (uint32_t row = 0; row < rows.rows; ++row) {
      if (row + kAhead < rows.rows) partition_of(row + kAhead).Prefetch(hashes[row + kAhead]);
      const RowRecord partner = partition_of(row).Find(hashes[row]);
      if (partner.data() == nullptr) continue;
      for (const size_t line : {0, 64, 128}) __builtin_prefetch(partner.data() + line);
      found.push_back(row);
      partners.push_back(partner);
    }
    const RowList strangers =
        CollectPairs(*tables_.pairing, {left_codec_.Decode(partners), rows.Take(found)}, *collector_, worker);
    RowList settled;
    for (const uint32_t pair : AllRowsBut(strangers, found.size())) {
      partners[pair].Settle();
      settled.push_back(found[pair]);
    }
    if (settled.size() < rows.rows) store_->Add(worker, kRight, rows.Take(AllRowsBut(settled, rows.rows)));
  }

  TablePair tables_;
  RowStore* store_;
  Collector* collector_;
  Context* context_;
  RowHasher hasher_;
  RowCodec left_codec_;
  std::vector<ResidentPartition> partitions_;
};

}  // namespace

void LoadWholeTables(const TablePair& tables, RowStore& store, Collector& collector, Context& context) {
  std::atomic<uint64_t> rows_stored = 0;
  const auto load = [&](Side side) {
    ScanTable("read " + std::string(NameOf(side)), *tables.sources[side], tables.pairing->Fields(side), context,
              [&](size_t worker, const Batch& rows) {
                store.Add(worker, side, rows);
                rows_stored += rows.rows;
              });
  };
  const uint64_t spilled_before = context.spilled_bytes();
  load(kLeft);

  constexpr uint64_t kRowsWorthAnIndex = 100'000;
  constexpr uint64_t kIndexBytesPerRow = 32;
  // Without a key, reading the keys first would be reading everything twice.
  const bool pays = !tables.pairing->keyless() && rows_stored >= kRowsWorthAnIndex;
  const bool fits =
      context.spilled_bytes() == spilled_before && context.pool().room() > kIndexBytesPerRow * rows_stored;
  if (context.tuning().resident_join.value_or(pays && fits)) {
    context.progress().Remark("the left table was held in memory, and the right streamed past it");
    ResidentJoin(tables, store, collector, context).Run();
  } else {
    load(kRight);
  }
}

}  // namespace tieout
