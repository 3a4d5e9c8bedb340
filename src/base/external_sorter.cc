#include "base/external_sorter.h"

#include <algorithm>
#include <compare>
#include <utility>

namespace tieout {
namespace {

constexpr size_t kRunReadBytes = 32 << 10;
/// Under forced spilling, a run holds only a few records.
constexpr size_t kForcedRunBytes = 256;

}  // namespace

/// A record is stored as the sizes of its two parts, followed by the parts.
struct ExternalSorter::Record {
  static constexpr size_t kHeaderSize = 2 * sizeof(uint32_t);

  std::string_view key;
  std::string_view payload;

  static size_t SizeAt(const char* at) { return kHeaderSize + Load<uint32_t>(at) + Load<uint32_t>(at + 4); }
  static Record At(const char* at) {
    const std::string_view key(at + kHeaderSize, Load<uint32_t>(at));
    return {.key = key, .payload = {key.end(), Load<uint32_t>(at + 4)}};
  }
  void AppendTo(std::string& to) const {
    AppendRaw(to, static_cast<uint32_t>(key.size()));
    AppendRaw(to, static_cast<uint32_t>(payload.size()));
    to.append(key).append(payload);
  }
  auto operator<=>(const Record&) const = default;
};

std::string ExternalSorter::InOrder(const std::string& records) {
  std::vector<Record> views;
  for (size_t at = 0; at < records.size(); at += Record::SizeAt(&records[at]))
    views.push_back(Record::At(&records[at]));
  if (std::ranges::is_sorted(views)) return records;
  std::ranges::sort(views);
  std::string sorted;
  sorted.reserve(records.size());
  for (const Record& record : views) record.AppendTo(sorted);
  return sorted;
}

class ExternalSorter::RunReader {
 public:
  explicit RunReader(Run run) : run_(std::move(run)) {}

  const Record& record() const { return record_; }

  /// Moves to the next record, and returns false if there is none.
  bool Next() {
    if (!Hold(Record::kHeaderSize)) return false;
    const size_t size = Record::SizeAt(&run_.held[at_]);
    Hold(size);
    record_ = Record::At(&run_.held[at_]);
    at_ += size;
    return true;
  }

 private:
  bool Hold(size_t bytes) {
    if (run_.held.size() - at_ >= bytes) return true;
    if (run_.begin == run_.end) return false;
    run_.held.erase(0, std::exchange(at_, 0));
    const size_t kept = run_.held.size();
    const size_t more = std::min<uint64_t>(std::max(bytes, kRunReadBytes), run_.end - run_.begin);
    run_.held.resize(kept + more);
    run_.file->ReadAt(run_.begin, more, &run_.held[kept]);
    run_.begin += more;
    return true;
  }

  Run run_;
  size_t at_ = 0;
  Record record_;
};

ExternalSorter::ExternalSorter(Context& context)
    : context_(&context),
      run_bytes_(context.tuning().spill ? kForcedRunBytes : std::min<uint64_t>(context.worker_memory() / 8, 8 << 20)),
      shards_(context.threads()) {}

std::shared_ptr<TempFile> ExternalSorter::NewFile() const {
  return std::make_shared<TempFile>(context_->temp_directory(), "sorted rows");
}

void ExternalSorter::Add(size_t worker, std::string_view key, std::string_view payload) {
  Shard& shard = shards_[worker];
  Record{key, payload}.AppendTo(shard.records);
  if (shard.records.size() < run_bytes_) return;
  if (!shard.file) shard.file = NewFile();
  const uint64_t begin = shard.file->Append(InOrder(shard.records));
  shard.runs.push_back({.file = shard.file, .begin = begin, .end = shard.file->size()});
  context_->spilled_bytes() += shard.records.size();
  shard.records.clear();
}

void ExternalSorter::Merge(std::span<Run> runs, const Visitor& visit) const {
  std::vector<RunReader> readers;
  readers.reserve(runs.size());
  std::vector<RunReader*> heap;
  for (Run& run : runs) {
    if (readers.emplace_back(std::move(run)).Next()) heap.push_back(&readers.back());
  }
  const auto is_later = [](const RunReader* a, const RunReader* b) { return b->record() < a->record(); };
  std::ranges::make_heap(heap, is_later);
  while (!heap.empty()) {
    std::ranges::pop_heap(heap, is_later);
    RunReader* const first = heap.back();
    heap.pop_back();
    // Runs often hardly overlap, so one is read for as long as it stays ahead of the others.
    bool has_more = true;
    while (has_more && (heap.empty() || !is_later(first, heap.front()))) {
      context_->CheckInterrupt();
      visit(first->record().key, first->record().payload);
      has_more = first->Next();
    }
    if (!has_more) continue;
    heap.push_back(first);
    std::ranges::push_heap(heap, is_later);
  }
}

ExternalSorter::Run ExternalSorter::MergeToFile(std::span<Run> runs) const {
  const std::shared_ptr<TempFile> file = NewFile();
  std::string records;
  Merge(runs, [&](std::string_view key, std::string_view payload) {
    Record{key, payload}.AppendTo(records);
    if (records.size() >= run_bytes_) file->Append(std::exchange(records, {}));
  });
  file->Append(records);
  return {.file = file, .begin = 0, .end = file->size()};
}

void ExternalSorter::Drain(const Visitor& visit) {
  std::vector<Run> runs;
  for (Shard& shard : shards_) {
    std::ranges::move(shard.runs, std::back_inserter(runs));
    runs.push_back({.held = InOrder(shard.records)});
    shard = {};
  }
  const size_t most_runs =
      context_->tuning().spill ? 16 : std::max<uint64_t>(context_->memory_limit() / 16 / kRunReadBytes, 16);
  size_t first = 0;
  for (; runs.size() - first > most_runs; first += most_runs)
    runs.push_back(MergeToFile(std::span(runs).subspan(first, most_runs)));
  Merge(std::span(runs).subspan(first), visit);
}

}  // namespace tieout
