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

/// `s3://`, or Hadoop's `s3a://` and `s3n://`.
bool IsOnS3(std::string_view path);
/// Refuses a location that names no single bucket, or that holds keys, which every message would repeat.
void CheckS3Location(const std::string& location);

/// The part of `Storage` that is on S3. It starts nothing until it is first called.
class S3Storage {
 public:
  explicit S3Storage(Context& context) : context_(&context), cache_(context) {}

  std::optional<Entry> Find(const std::string& path);
  std::vector<Entry> List(const std::string& folder);
  /// Lists all below a folder, for `List` to hand out.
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
  /// Kept, so that a file that is opened again finds its blocks.
  std::map<std::string, std::shared_ptr<CachedObject>> objects_;
};

}  // namespace tieout
