#pragma once

#include <map>
#include <memory>
#include <mutex>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "base/context.h"
#include "connectors/storage/bucket_client.h"
#include "connectors/storage/cached_object.h"

namespace tieout {

/// Implements `Storage` for S3 locations. It creates no client until it is first used.
class S3Storage {
 public:
  explicit S3Storage(Context& context) : context_(&context), cache_(context) {}

  std::optional<Entry> Find(const std::string& path);
  std::vector<Entry> List(const std::string& folder);
  /// Lists everything below a folder at once, and caches the result for `List`.
  void ListTree(const std::string& folder);
  std::shared_ptr<File> TryOpen(const std::string& path);
  void CheckUnchanged(const std::string& path);

 private:
  const BucketClient& ClientFor(const std::string& path);
  std::shared_ptr<CachedObject> Opened(const std::string& path);

  Context* context_;
  std::mutex mutex_;
  std::map<std::string, BucketClient> clients_;
  BlockCache cache_;
  std::map<std::string, std::vector<Entry>> listings_;
  /// Opened objects are kept, so that a file that is opened again reuses its cached blocks.
  std::map<std::string, std::shared_ptr<CachedObject>> objects_;
};

}  // namespace tieout
