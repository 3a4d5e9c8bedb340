#include "match/whole_tables.h"

#include <atomic>
#include <utility>
#include <vector>

#include "match/row_emitter.h"

namespace tieout {
namespace {

/// Indexes the left rows whose key hash occurs exactly once on each side. Each partition owns a share of one table.
class ResidentIndex {
 public:
  ResidentIndex(const Partitions& partitions, uint64_t rows)
      : partitions_(&partitions),
        share_((rows + rows / 2) / partitions.count() + 16),
        slots_(AllocateTable(share_ * partitions.count() * sizeof(uint64_t))) {}

  /// Threads may add different partitions at once.
  void AddPartition(std::span<const std::string_view> left_blocks, const Bucket& right_hashes) const {
    // Rows that do not fit in the partition's share are left to the matcher.
    size_t room = share_ - share_ / 8;
    std::vector<Group> groups(share_);
    const auto find = [&](uint64_t hash) -> Group& {
      size_t slot = SlotOf(hash, share_);
      while (groups[slot].row.data() != nullptr && groups[slot].hash != hash) slot = Next(slot);
      return groups[slot];
    };
    for (const std::string_view block : left_blocks) {
      ForEachRecord(block, [&](RowRecord row) {
        Group& group = find(row.hash());
        if (group.row.data() != nullptr) {
          group.repeats = true;
        } else if (room > 0) {
          group = {.hash = row.hash(), .row = row, .on_right = false, .repeats = false};
          --room;
        }
      });
    }
    for (const uint64_t hash : right_hashes.Values<uint64_t>()) {
      Group& group = find(hash);
      group.repeats |= std::exchange(group.on_right, true);
    }
    for (const Group& group : groups) {
      if (group.row.data() == nullptr || !group.on_right || group.repeats) continue;
      size_t slot = SlotOf(group.hash, share_);
      while (ShareOf(group.hash)[slot] != 0) slot = Next(slot);
      ShareOf(group.hash)[slot] = TagOf(group.hash) | reinterpret_cast<uintptr_t>(group.row.data());
    }
  }

  void Prefetch(uint64_t hash) const { __builtin_prefetch(ShareOf(hash) + SlotOf(hash, share_)); }

  /// Returns the left row with this hash, or a record with null data. The row may occasionally have another hash.
  RowRecord Find(uint64_t hash) const {
    const uint64_t* slots = ShareOf(hash);
    size_t slot = SlotOf(hash, share_);
    while (slots[slot] != 0 && (slots[slot] & ~kAddressBits) != TagOf(hash)) slot = Next(slot);
    return RowRecord(reinterpret_cast<const char*>(slots[slot] & kAddressBits));  // NOLINT(performance-no-int-to-ptr)
  }

 private:
  struct Group {
    uint64_t hash = 0;
    RowRecord row;
    bool on_right = false;
    bool repeats = false;
  };

  /// A slot holds a record's address in its low 48 bits, and bits of the record's hash above them.
  static constexpr uint64_t kAddressBits = (uint64_t{1} << 48) - 1;
  static uint64_t TagOf(uint64_t hash) { return hash >> 8 << 48; }

  uint64_t* ShareOf(uint64_t hash) const { return slots_.as<uint64_t>() + partitions_->Of(hash) * share_; }
  size_t Next(size_t slot) const { return slot + 1 == share_ ? 0 : slot + 1; }

  const Partitions* partitions_;
  size_t share_;
  Buffer slots_;
};

/// Holds one partition of the left table in memory.
struct ResidentRows {
  Bucket bucket;
  Buffer scratch;
  std::vector<std::string_view> blocks;
};

class ResidentJoin {
 public:
  ResidentJoin(const TablePair& tables, uint64_t left_rows, RowStore& store, Collector& collector, Context& context)
      : tables_(tables),
        store_(&store),
        collector_(&collector),
        context_(&context),
        hasher_(*tables.pairing, context),
        left_codec_(*tables.pairing, kLeft),
        partitions_(store.partitions().count()),
        index_(store.partitions(), left_rows) {}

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
      ResidentRows& rows = partitions_[partition];
      rows.bucket = store_->partitions().Take(partition);
      rows.blocks = rows.bucket.Load(rows.scratch);
      index_.AddPartition(rows.blocks, right_hashes.Take(partition));
    });
    ScanTable("compare right", right, pairing.Fields(kRight), *context_,
              [&](size_t worker, const Batch& rows) { Probe(worker, rows); });
    context_->ParallelFor(partitions_.size(), [&](size_t worker, size_t partition) {
      const ResidentRows rows = std::move(partitions_[partition]);
      for (const std::string_view block : rows.blocks) {
        ForEachRecord(block, [&](RowRecord row) {
          if (!row.is_paired()) store_->Add(worker, row);
        });
      }
    });
  }

 private:
  void Probe(size_t worker, const Batch& rows) {
    // A chunk is small enough that its partners stay in cache between being fetched and being compared.
    constexpr size_t kChunk = 512;
    const std::vector<uint64_t> hashes = hasher_.KeyHashes(kRight, rows);
    RowList paired;
    for (uint32_t first = 0; first < rows.rows; first += kChunk) {
      const size_t end = std::min(first + kChunk, rows.rows);
      for (size_t row = first; row < end; ++row) index_.Prefetch(hashes[row]);
      RowList found;
      std::vector<RowRecord> partners;
      for (uint32_t row = first; row < end; ++row) {
        const RowRecord partner = index_.Find(hashes[row]);
        if (partner.data() == nullptr) continue;
        found.push_back(row);
        partners.push_back(partner);
      }
      for (const RowRecord partner : partners) {
        for (const size_t line : {0, 64, 128, 176}) __builtin_prefetch(partner.data() + line);
      }
      const RowList collisions =
          CollectPairs(*tables_.pairing, {left_codec_.Decode(partners), rows.Take(found)}, *collector_, worker);
      for (const uint32_t pair : AllRowsBut(collisions, found.size())) {
        partners[pair].MarkPaired();
        paired.push_back(found[pair]);
      }
    }
    if (paired.size() < rows.rows) store_->Add(worker, kRight, rows.Take(AllRowsBut(paired, rows.rows)));
  }

  TablePair tables_;
  RowStore* store_;
  Collector* collector_;
  Context* context_;
  RowHasher hasher_;
  RowCodec left_codec_;
  std::vector<ResidentRows> partitions_;
  ResidentIndex index_;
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
    ResidentJoin(tables, rows_stored, store, collector, context).Run();
  } else {
    load(kRight);
  }
}

}  // namespace tieout
