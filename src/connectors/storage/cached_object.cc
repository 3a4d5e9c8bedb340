#include "connectors/storage/cached_object.h"

#include <algorithm>
#include <iterator>

#include "base/error.h"

namespace tieout {
namespace {

/// These ends show a file's format and columns. They are all that is read of a file that a filter rules out.
constexpr uint64_t kHeadBytes = 256 << 10;
constexpr uint64_t kSignatureBytes = 512;
uint64_t TailBytes(uint64_t size) { return std::min(size, std::clamp<uint64_t>(size / 256, 64 << 10, 256 << 10)); }

/// A read that was not announced fetches whole steps of this size.
constexpr uint64_t kScanStep = 1 << 20;
/// Fetching a gap of this size costs less than another request.
constexpr uint64_t kBridgedGap = 16 << 10;

bool LooksLikeParquet(std::string_view path, Need need) { return need == Need::kFooter || path.ends_with(".parquet"); }

}  // namespace

uint64_t BlockCache::block_size() const {
  return std::clamp<uint64_t>(context_->worker_memory() / 8, 1 << 20, 4 << 20);
}

uint64_t BlockCache::Add(std::string_view block) {
  const std::scoped_lock lock(mutex_);
  if (!file_) file_.emplace(context_->temp_directory(), "temporary data");
  return file_->Append(block);
}

CachedObject::Range CachedObject::FirstRange(std::string_view path, std::optional<uint64_t> size, Need need) {
  if (need == Need::kAll) return {0, size > 0 ? std::min(*size, kScanStep) : kScanStep};
  if (size.value_or(0) == 0) return {0, kHeadBytes};
  if (LooksLikeParquet(path, need)) return {*size <= 128 << 10 ? 0 : *size - TailBytes(*size), *size};
  return {0, *size <= kScanStep ? *size : kHeadBytes};
}

CachedObject::CachedObject(std::string path, const Means& means, uint64_t offset, const ObjectPiece& first)
    : RemoteFile(std::move(path)), version_(first.version), means_(means) {
  const std::string& bytes = first.bytes;
  if (bytes.empty()) return;
  if (offset + bytes.size() > size())
    Fail("{}: the server sent more bytes than it says the file has; check any proxy in front of it", name());
  std::promise<uint64_t> place;
  place.set_value(means_.cache->Add(bytes));
  blocks_[offset] = {.end = offset + bytes.size(), .place = {nullptr, place.get_future()}, .is_sent = true};
  if (offset + bytes.size() == size() && bytes.size() >= 8 && bytes.ends_with("PAR1"))
    footer_size_ = std::min(size(), uint64_t{8} + Load<uint32_t>(bytes.data() + bytes.size() - 8));
}

void CachedObject::Prepare(Need need) const {
  const std::scoped_lock lock(mutex_);
  if (need == Need::kAll) return Request({0, size()}, Cause::kAnnounced);
  if (need != Need::kFooter)
    Request({0, LooksLikeParquet(name(), need) ? kSignatureBytes : kHeadBytes}, Cause::kOpening);
  Request({size() - std::max(TailBytes(size()), footer_size_), size()}, Cause::kOpening);
}

void CachedObject::Prefetch(uint64_t offset, uint64_t size) const {
  if (offset >= version_.size) return;
  const std::scoped_lock lock(mutex_);
  Request({offset, offset + std::min(size, version_.size - offset)}, Cause::kAnnounced);
}

void CachedObject::Request(Range range, Cause cause) const {
  const uint64_t end = std::min(range.end, size());
  for (uint64_t at = range.begin; at < end;) {
    const auto next = blocks_.upper_bound(at);
    if (next != blocks_.begin() && std::prev(next)->second.end > at) {
      at = std::prev(next)->second.end;
      continue;
    }
    const uint64_t stop = std::min({end, at + means_.cache->block_size(), next == blocks_.end() ? end : next->first});
    AddBlock({std::exchange(at, stop), stop}, cause);
  }
}

void CachedObject::AddBlock(Range range, Cause cause) const {
  if (const auto next = blocks_.upper_bound(range.begin); next != blocks_.begin() && cause == Cause::kAnnounced) {
    auto& [begin, before] = *std::prev(next);
    if (!before.is_sent && range.begin - before.end <= kBridgedGap && range.end - begin <= means_.cache->block_size()) {
      before.end = range.end;
      before.place.task->bytes = range.end - begin;
      return;
    }
  }
  const auto place = means_.pool->Start([this, range] { return Fetch(range.begin); }, range.end - range.begin);
  blocks_[range.begin] = {.end = range.end, .place = place, .reads_ahead = cause == Cause::kScan};
  if (cause == Cause::kOpening) means_.pool->Hurry(place.task);
}

std::pair<uint64_t, CachedObject::Block> CachedObject::BlockFor(Range range) const {
  const auto whole_steps = [](uint64_t bytes) { return (bytes + kScanStep - 1) / kScanStep * kScanStep; };
  const std::scoped_lock lock(mutex_);
  auto next = blocks_.upper_bound(range.begin);
  if (next == blocks_.begin() || std::prev(next)->second.end <= range.begin) {
    Request({range.begin / kScanStep * kScanStep, whole_steps(range.end)}, Cause::kScan);
    next = blocks_.upper_bound(range.begin);
  }
  auto& [begin, block] = *std::prev(next);
  if (std::exchange(block.reads_ahead, false)) {
    // The longer a scan has gone on, the more likely it is to go on.
    scanned_bytes_ += block.end - begin;
    Request({block.end, whole_steps(block.end + std::min(4 * scanned_bytes_, means_.pool->most_bytes()))},
            Cause::kScan);
  }
  return {begin, block};
}

void CachedObject::ReadAt(uint64_t offset, size_t size, char* into) const {
  if (size > 0 && (offset > version_.size || size > version_.size - offset))
    Fail("{}: cannot read at byte {}, which is past its end; if it is damaged, write it again", name(), offset);
  for (const uint64_t end = offset + size; offset < end;) {
    const auto [begin, block] = BlockFor({offset, end});
    const uint64_t part = std::min(end, block.end) - offset;
    means_.cache->ReadAt(means_.pool->Await(block.place) + offset - begin, part, into);
    offset += part;
    into += part;
  }
}

uint64_t CachedObject::Fetch(uint64_t begin) const {
  std::unique_lock lock(mutex_);
  Block& block = blocks_.at(begin);
  block.is_sent = true;
  const uint64_t wanted = block.end - begin;
  lock.unlock();
  std::string bytes;
  // A web server may limit the size of a range.
  while (bytes.size() < wanted) {
    std::optional<ObjectPiece> piece = means_.reader->Get(name(), begin + bytes.size(), wanted - bytes.size());
    CheckVersion(piece ? std::optional(piece->version) : std::nullopt);
    if (piece->bytes.empty()) Fail("{}: the server sent none of the bytes that were asked for; run again", name());
    bytes.empty() ? bytes.swap(piece->bytes) : void(bytes += piece->bytes);
  }
  return means_.cache->Add(std::string_view(bytes).substr(0, wanted));
}

void CachedObject::CheckVersion(const std::optional<ObjectVersion>& now) const {
  if (now != version_) {
    Fail("{}: the object was {} while it was read; run again once nothing writes to it", name(),
         now ? "replaced" : "deleted");
  }
}

}  // namespace tieout
