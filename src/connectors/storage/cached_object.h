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

/// One temporary file for the blocks of many objects. Any thread may call it.
class BlockCache {
 public:
  explicit BlockCache(Context& context) : context_(&context) {}

  /// Returns the block's offset.
  uint64_t Add(std::string_view block);
  void ReadAt(uint64_t offset, size_t size, char* into) const { file_->ReadAt(offset, size, into); }

 private:
  Context* context_;
  std::mutex mutex_;
  std::optional<TempFile> file_;
};

/// One version of an object. Readers ask for a few bytes at a time and more than once, so it is fetched in large
/// blocks, each once and only if it is wanted.
class CachedObject final : public File {
 public:
  CachedObject(std::string path, BucketClient::Version version, const BucketClient& client, BlockCache& cache,
               const Context& context);

  uint64_t size() const override { return version_.size; }
  void ReadAt(uint64_t offset, size_t size, char* into) const override;
  /// `CheckUnchanged`, which readers call too freely for it to cost a request.
  void CheckWithServer() const;

 private:
  /// Where the block is in the cache, once it is.
  uint64_t Await(size_t block) const;
  uint64_t Fetch(size_t block) const;

  BucketClient::Version version_;
  const BucketClient* client_;
  BlockCache* cache_;
  const Context* context_;
  /// Where each block begins, and then the size.
  std::vector<uint64_t> edges_;
  mutable std::mutex mutex_;
  /// Last, since its destructor waits for fetches that use the rest.
  mutable std::vector<std::shared_future<uint64_t>> blocks_;
};

}  // namespace tieout
