#pragma once

#include <cstddef>
#include <cstdint>
#include <map>
#include <memory>
#include <mutex>
#include <optional>
#include <string>
#include <string_view>
#include <utility>

#include "base/context.h"
#include "connectors/remote/store_client.h"
#include "connectors/storage/entry.h"
#include "connectors/storage/remote_file.h"
#include "connectors/storage/request_pool.h"

namespace tieout {

/// Stores the blocks of many objects in one temporary file. Any thread may call it.
class BlockCache {
 public:
  explicit BlockCache(const Context& context) : context_(&context) {}

  /// Returns the most bytes that one request should ask for.
  uint64_t block_size() const;
  /// Appends a block, and returns its offset in the cache.
  uint64_t Add(std::string_view block);
  void ReadAt(uint64_t offset, size_t size, char* into) const { file_->ReadAt(offset, size, into); }

 private:
  const Context* context_;
  std::mutex mutex_;
  std::optional<TempFile> file_;
};

/// One version of a remote object, read as a file. Readers ask for a few bytes at a time and ask repeatedly, so the
/// object is fetched in blocks, each only once. The answer to every request must be of the same version.
class CachedObject final : public RemoteFile {
 public:
  /// These must outlive the object's reads, and the object must outlive the pool.
  struct Means {
    ObjectReader* reader;
    RequestPool* pool;
    BlockCache* cache;
  };
  struct Range {
    uint64_t begin = 0;
    uint64_t end = 0;
  };

  /// Returns the bytes to ask for first. `size` is what the object is thought to have, and may be wrong.
  static Range FirstRange(std::string_view path, std::optional<uint64_t> size, Need need);

  /// `first` holds the bytes from `offset` on.
  CachedObject(std::string path, const Means& means, uint64_t offset, const ObjectPiece& first);

  uint64_t size() const override { return version_.size; }
  const ObjectVersion& version() const { return version_; }
  void ReadAt(uint64_t offset, size_t size, char* into) const override;
  void Prefetch(uint64_t offset, uint64_t size) const override;
  /// Starts to fetch whatever is still lacking of what a reader needs.
  void Prepare(Need need) const;
  /// Throws unless the server still has this version. This is separate from `CheckUnchanged`, which readers call too
  /// often for each call to cost a request.
  void CheckVersion(const std::optional<ObjectVersion>& now) const;

 private:
  enum class Cause : uint8_t { kAnnounced, kOpening, kScan };

  struct Block {
    uint64_t end = 0;
    /// The answer is the block's offset in the cache.
    RequestPool::Pending<uint64_t> place = {};
    /// Is true until the first read of a block that no reader announced. That read looks further ahead.
    bool reads_ahead = false;
    /// A block can grow until its request is sent.
    bool is_sent = false;
  };

  /// Starts requests for the parts of a range that no block has. The mutex must be held.
  void Request(Range range, Cause cause) const;
  void AddBlock(Range range, Cause cause) const;
  /// Returns the block that holds the start of a range, and requests the rest of the range too.
  std::pair<uint64_t, Block> BlockFor(Range range) const;
  uint64_t Fetch(uint64_t begin) const;

  ObjectVersion version_;
  Means means_;
  /// Is the size of the Parquet footer, if the first bytes that were fetched show one.
  uint64_t footer_size_ = 0;
  mutable std::mutex mutex_;
  /// The blocks do not overlap, and are listed by the offset at which they begin.
  mutable std::map<uint64_t, Block> blocks_;
  mutable uint64_t scanned_bytes_ = 0;
};

}  // namespace tieout
