#include "checksum/checksum_list.h"

#include <algorithm>

#include "base/bucket.h"
#include "compare/row_hasher.h"
#include "source/checksum_hasher.h"

namespace tieout {
namespace {

class ServerList final : public ChecksumList {
 public:
  ServerList(RemoteTable& table, const ChecksumRecipe& recipe) : table_(&table), recipe_(&recipe) {}

  uint64_t CountRows() override { return table_->CountRows(); }
  std::vector<BucketSum> SumBuckets() override { return table_->SumBuckets(*recipe_); }

  void ForEachIn(std::span<const uint32_t> buckets, const std::function<void(const Entry&)>& visit) override {
    // This keeps a statement under a megabyte, which is the limit of some warehouses.
    constexpr size_t kBucketsAtOnce = 100'000;
    for (size_t first = 0; first < buckets.size(); first += kBucketsAtOnce) {
      table_->ListChecksums(*recipe_, buckets.subspan(first, std::min(kBucketsAtOnce, buckets.size() - first)),
                            [&](const RowChecksum& checksum) { visit({.checksum = checksum}); });
    }
  }

 private:
  RemoteTable* table_;
  const ChecksumRecipe* recipe_;
};

/// Keeps an entry for each row, in memory or in a temporary file, so that the table is read only once.
class HeldList final : public ChecksumList {
 public:
  HeldList(Source& table, const std::vector<int>& fields, const ChecksumRecipe& recipe, Context& context,
           const std::function<std::vector<RowChecksum>(const Batch&)>& hash)
      : recipe_(&recipe) {
    Partitions entries(context, 1);
    context.RunStage("hash rows", table.split_count(), [&](size_t worker, size_t split) {
      ForEachBatch(table, {.split = split, .columns = fields}, context, [&](const SourceBatch& batch) {
        const std::vector<RowChecksum> checksums = hash(batch);
        for (size_t row = 0; row < batch.rows; ++row) {
          Store(entries.writer(worker).Append(0, sizeof(Entry)), Entry{.checksum = checksums[row],
                                                                       .split = static_cast<uint32_t>(split),
                                                                       .position = batch.positions[row]});
        }
        context.progress().AddRows(batch.rows);
      });
    });
    entries_ = entries.Take(0);
  }

  uint64_t CountRows() override { return entries_.bytes() / sizeof(Entry); }

  std::vector<BucketSum> SumBuckets() override {
    std::vector<BucketSum> sums(recipe_->buckets);
    ForEachEntry([&](uint32_t bucket, const Entry& entry) { sums[bucket].Add(entry.checksum.row); });
    return sums;
  }

  void ForEachIn(std::span<const uint32_t> buckets, const std::function<void(const Entry&)>& visit) override {
    std::vector<bool> is_wanted(recipe_->buckets);
    for (const uint32_t bucket : buckets) is_wanted[bucket] = true;
    ForEachEntry([&](uint32_t bucket, const Entry& entry) {
      if (is_wanted[bucket]) visit(entry);
    });
  }

 private:
  void ForEachEntry(const auto& visit) const {
    entries_.ForEachBlock([&](std::string_view block) {
      for (size_t at = 0; at < block.size(); at += sizeof(Entry)) {
        const auto entry = Load<Entry>(block.data() + at);
        visit(recipe_->BucketOf(entry.checksum.key), entry);
      }
    });
  }

  const ChecksumRecipe* recipe_;
  Bucket entries_;
};

std::vector<CellReader> HashedReaders(Side side, const ChecksumPlan& plan, const Pairing& pairing) {
  std::vector<CellReader> readers;
  readers.reserve(plan.hashed.size());
  for (const size_t pair : plan.hashed) readers.push_back(pairing.pairs[pair].reader(side));
  return readers;
}

}  // namespace

std::unique_ptr<ChecksumList> ChecksumsOnServer(RemoteTable& table, const ChecksumRecipe& recipe) {
  return std::make_unique<ServerList>(table, recipe);
}

std::unique_ptr<ChecksumList> HashLikeServer(Source& table, Side side, const ChecksumPlan& plan, const Pairing& pairing,
                                             Context& context) {
  const ChecksumRecipe& recipe = plan.recipes[side];
  const std::vector<CellReader> readers = HashedReaders(side, plan, pairing);
  std::vector<int> fields;
  fields.reserve(recipe.columns.size());
  for (const ChecksumColumn& column : recipe.columns) fields.push_back(column.field);
  return std::make_unique<HeldList>(table, fields, recipe, context,
                                    [&](const Batch& rows) { return ChecksumsOf(recipe, readers, rows); });
}

std::vector<int> KeysAndOtherColumns(Side side, const ChecksumPlan& plan, const Pairing& pairing) {
  std::vector<int> fields = pairing.Fields(side, pairing.keys);
  for (const size_t pair : plan.unhashed) fields.push_back(pairing.slots[side][pair].field);
  return fields;
}

std::unique_ptr<ChecksumList> HashOtherColumns(Source& table, Side side, const ChecksumPlan& plan,
                                               const Pairing& pairing, Context& context) {
  ChecksumRecipe of_keys = plan.recipes[side];
  of_keys.columns.resize(pairing.keys);
  const std::vector<CellReader> readers = HashedReaders(side, plan, pairing);
  const RowHasher hasher(pairing, context);
  const auto hash = [&](const Batch& rows) {
    std::vector<RowChecksum> checksums = ChecksumsOf(of_keys, readers, rows);
    std::vector<Hash128> sums(rows.rows);
    for (size_t i = 0; i < plan.unhashed.size(); ++i)
      hasher.AddColumn(Likeness::kIdentical, side, plan.unhashed[i], rows.columns[pairing.keys + i], sums);
    // The key's checksum seeds the row's, so that a bucket's sum changes when two rows swap their values.
    for (size_t row = 0; row < rows.rows; ++row)
      checksums[row].row = HashBytes({reinterpret_cast<const char*>(&sums[row]), sizeof(Hash128)}, checksums[row].row);
    return checksums;
  };
  return std::make_unique<HeldList>(table, KeysAndOtherColumns(side, plan, pairing), plan.recipes[side], context, hash);
}

}  // namespace tieout
