#pragma once

#include <cstddef>
#include <cstdint>
#include <future>
#include <mutex>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "base/context.h"
#include "base/file.h"
#include "connectors/storage/bucket_client.h"

namespace tieout {

/// Stores the blocks of many objects in one temporary file. Any thread may call it.
class BlockCache {
 public:
  explicit BlockCache(Context& context) : context_(&context) {}

  /// Appends a block, and returns its offset in the cache.
  uint64_t Add(std::string_view block);
  void ReadAt(uint64_t offset, size_t size, char* into) const { file_->ReadAt(offset, size, into); }

 private:
  Context* context_;
  std::mutex mutex_;
  std::optional<TempFile> file_;
};

/// One version of an S3 object, read as a file. Readers ask for a few bytes at a time and ask repeatedly, so the object
/// is fetched in large blocks. Each block is fetched on demand, and only once.
class CachedObject final : public File {
 public:
  CachedObject(std::string path, BucketClient::Version version, const BucketClient& client, BlockCache& cache,
               const Context& context);

  uint64_t size() const override { return version_.size; }
  void ReadAt(uint64_t offset, size_t size, char* into) const override;
  /// Throws if the object was replaced or deleted. This is separate from `CheckUnchanged`, which readers call too often
  /// for each call to cost a request.
  void CheckWithServer() const;

 private:
  /// Waits until the block has been fetched, and returns its offset in the cache.
  uint64_t Await(size_t block) const;
  uint64_t Fetch(size_t block) const;

  BucketClient::Version version_;
  const BucketClient* client_;
  BlockCache* cache_;
  const Context* context_;
  /// Holds the offset at which each block begins, followed by the object's size.
  std::vector<uint64_t> edges_;
  mutable std::mutex mutex_;
  /// This member must come last, since its destructor waits for fetches that use the other members.
  mutable std::vector<std::shared_future<uint64_t>> blocks_;
};

}  // namespace tieout
