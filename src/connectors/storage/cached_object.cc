#include "connectors/storage/cached_object.h"

#include <algorithm>
#include <chrono>
#include <utility>

#include "base/error.h"

namespace tieout {
namespace {

/// The first and the last block are small, since they are all that is read of a file that a filter rules out.
constexpr uint64_t kOuterBlockBytes = 256 << 10;
/// A sequential read fetches this many blocks ahead, since one request at a time would leave most of the bandwidth
/// idle.
constexpr size_t kBlocksAhead = 2;

std::vector<uint64_t> CutIntoBlocks(uint64_t size, const Context& context) {
  if (size <= 4 * kOuterBlockBytes) return {0, size};
  const uint64_t step = std::clamp<uint64_t>(context.worker_memory() / 8, 1 << 20, 8 << 20);
  std::vector<uint64_t> edges = {0};
  for (uint64_t edge = kOuterBlockBytes; edge < size - kOuterBlockBytes; edge += step) edges.push_back(edge);
  edges.insert(edges.end(), {size - kOuterBlockBytes, size});
  return edges;
}

}  // namespace

uint64_t BlockCache::Add(std::string_view block) {
  const std::scoped_lock lock(mutex_);
  if (!file_) file_.emplace(context_->temp_directory(), "temporary data");
  return file_->Append(block);
}

CachedObject::CachedObject(std::string path, BucketClient::Version version, const BucketClient& client,
                           BlockCache& cache, const Context& context)
    : File(std::move(path)),
      version_(std::move(version)),
      client_(&client),
      cache_(&cache),
      context_(&context),
      edges_(CutIntoBlocks(version_.size, context)),
      blocks_(edges_.size() - 1) {}

void CachedObject::ReadAt(uint64_t offset, size_t size, char* into) const {
  if (size > 0 && (offset > version_.size || size > version_.size - offset))
    Fail("{}: cannot read at byte {}, which is past its end; if it is damaged, write it again", name(), offset);
  for (const uint64_t end = offset + size; offset < end;) {
    const auto block = static_cast<size_t>(std::ranges::upper_bound(edges_, offset) - edges_.begin() - 1);
    const uint64_t part = std::min(end, edges_[block + 1]) - offset;
    cache_->ReadAt(Await(block) + offset - edges_[block], part, into);
    offset += part;
    into += part;
  }
}

uint64_t CachedObject::Await(size_t block) const {
  std::shared_future<uint64_t> wanted;
  {
    const std::scoped_lock lock(mutex_);
    const bool is_scan = block >= 2 && blocks_[block - 1].valid();
    for (size_t next = block; next < blocks_.size() && next <= block + (is_scan ? kBlocksAhead : 0); ++next) {
      if (!blocks_[next].valid()) blocks_[next] = std::async(std::launch::async, [this, next] { return Fetch(next); });
    }
    wanted = blocks_[block];
  }
  while (wanted.wait_for(std::chrono::milliseconds(100)) != std::future_status::ready) context_->CheckInterrupt();
  return wanted.get();
}

uint64_t CachedObject::Fetch(size_t block) const {
  std::string bytes;
  try {
    bytes = client_->Get(name(), edges_[block], edges_[block + 1] - edges_[block]);
  } catch (const Error&) {
    CheckWithServer();
    throw;
  }
  // Arrow cannot request a given version of an object, and blocks from two versions would look like a damaged file.
  if (blocks_.size() > 1) CheckWithServer();
  return cache_->Add(bytes);
}

void CachedObject::CheckWithServer() const {
  const std::optional<BucketClient::Version> now = client_->VersionOf(name());
  if (now != version_) {
    Fail("{}: the object was {} while it was read; run again once nothing writes to it", name(),
         now ? "replaced" : "deleted");
  }
}

}  // namespace tieout
