#include "checksum/bucket_comparison.h"

#include <algorithm>
#include <array>
#include <optional>

#include "base/external_sorter.h"

namespace tieout {
namespace {

struct ListedEntry {
  ChecksumList::Entry entry;
  uint32_t side = 0;
  uint32_t list = 0;
};

template <typename T>
std::string_view BytesOfPlain(const T& plain) {
  return {reinterpret_cast<const char*>(&plain), sizeof(T)};
}

/// Judges the entries of one key after another.
class KeyJudge {
 public:
  KeyJudge(size_t lists, uint64_t most_rows, BucketComparison& outcome)
      : lists_(lists), most_rows_(most_rows), outcome_(&outcome) {}

  void Add(const ListedEntry& listed) {
    if (key_ != listed.entry.checksum.key) EndKey();
    key_ = listed.entry.checksum.key;
    seen_[listed.side][listed.list].Add(listed.entry.checksum.row);
    std::vector<ChecksumList::Entry>& suspects = outcome_->suspects[listed.side];
    if (listed.list == 0 && suspects.size() <= most_rows_) suspects.push_back(listed.entry);
  }

  void EndKey() {
    if (!key_) return;
    const auto is_single = [](const BucketSum& sum) { return sum.rows == 1; };
    const bool is_proven =
        seen_[kLeft] == seen_[kRight] && std::ranges::all_of(std::span(seen_[kLeft]).first(lists_), is_single);
    outcome_->proven_pairs += static_cast<uint64_t>(is_proven);
    for (const Side side : kSides) {
      std::vector<ChecksumList::Entry>& suspects = outcome_->suspects[side];
      if (!is_proven) outcome_->suspect_rows[side] += seen_[side][0].rows;
      if (is_proven && !suspects.empty() && suspects.back().checksum.key == key_) suspects.pop_back();
    }
    seen_ = {};
  }

 private:
  size_t lists_;
  uint64_t most_rows_;
  BucketComparison* outcome_;
  std::optional<int64_t> key_;
  Both<std::array<BucketSum, 2>> seen_ = {};
};

}  // namespace

BucketComparison BucketComparison::Of(const ChecksumLists& lists, std::span<const uint32_t> buckets, uint64_t most_rows,
                                      Context& context) {
  ExternalSorter sorter(context);
  context.ParallelFor(kSides.size(), [&](size_t worker, size_t side) {
    for (size_t list = 0; list < lists[side].size(); ++list) {
      lists[side][list]->ForEachIn(buckets, [&](const ChecksumList::Entry& entry) {
        const ListedEntry listed{
            .entry = entry, .side = static_cast<uint32_t>(side), .list = static_cast<uint32_t>(list)};
        sorter.Add(worker, BytesOfPlain(entry.checksum.key), BytesOfPlain(listed));
        context.progress().AddRows(1);
      });
    }
  });
  BucketComparison outcome;
  KeyJudge judge(lists[kLeft].size(), most_rows, outcome);
  sorter.Drain([&](std::string_view /*key*/, std::string_view listed) { judge.Add(Load<ListedEntry>(listed.data())); });
  judge.EndKey();
  return outcome;
}

}  // namespace tieout
