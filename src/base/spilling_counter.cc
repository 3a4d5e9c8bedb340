#include "base/spilling_counter.h"

#include <algorithm>
#include <mutex>

namespace tieout {
namespace {

/// This header precedes each key that is flushed to a partition.
struct Header {
  uint64_t hash;
  uint64_t key_size;
  SpillingCounter::Counts counts;
};

size_t SizeOf(const char* record) { return sizeof(Header) + Load<Header>(record).key_size; }

}  // namespace

SpillingCounter::SpillingCounter(Context& context)
    : context_(&context), locals_(context.threads()), flushed_(context, Partitions::CountFor(context, 0)) {}

SpillingCounter::Counts& SpillingCounter::At(size_t worker, std::string_view key) {
  constexpr uint64_t kEntryOverhead = 128;
  Local& local = locals_[worker];
  if (const auto found = local.counts.find(key); found != local.counts.end()) return found->second;
  if (local.bytes > context_->partition_limit() / 4) Flush(worker);
  local.bytes += key.size() + kEntryOverhead;
  return local.counts[std::string(key)];
}

void SpillingCounter::Flush(size_t worker) {
  for (const auto& [key, counts] : locals_[worker].counts) {
    const Header header{.hash = TextHash()(key), .key_size = key.size(), .counts = counts};
    char* record = flushed_.writer(worker).Append(flushed_.Of(header.hash), sizeof(Header) + key.size());
    Store(record, header);
    key.copy(record + sizeof(Header), key.size());
  }
  locals_[worker] = {};
}

void SpillingCounter::Transfer(Archive& archive) {
  std::vector<std::pair<std::string, Counts>> entries;
  if (!archive.is_loading())
    Drain([&](std::string_view key, const Counts& counts) { entries.emplace_back(key, counts); });
  archive(entries);
  if (!archive.is_loading()) return;
  for (const auto& [key, counts] : entries) {
    Counts& total = At(0, key);
    std::ranges::transform(total, counts, total.begin(), std::plus());
  }
}

void SpillingCounter::Drain(const std::function<void(std::string_view, const Counts&)>& visit) {
  for (size_t worker = 0; worker < locals_.size(); ++worker) Flush(worker);
  std::mutex visiting;
  context_->ParallelFor(flushed_.count(), [&](size_t /*worker*/, size_t partition) {
    SplitToFit(*context_, flushed_.Take(partition), SizeOf, [&](const Bucket& piece) {
      TextMap<Counts> totals;
      piece.ForEachBlock([&](std::string_view block) {
        for (const char* record = block.begin(); record != block.end(); record += SizeOf(record)) {
          const auto header = Load<Header>(record);
          Counts& total = totals[std::string(record + sizeof(Header), header.key_size)];
          std::ranges::transform(total, header.counts, total.begin(), std::plus());
        }
      });
      const std::scoped_lock lock(visiting);
      for (const auto& [key, counts] : totals) visit(key, counts);
    });
  });
}

}  // namespace tieout
