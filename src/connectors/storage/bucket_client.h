#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "connectors/storage/entry.h"

namespace arrow::fs {
class S3FileSystem;
}

namespace tieout {

/// Makes requests to one bucket, configured by the usual AWS environment variables. Any thread may call it. Paths are
/// whole locations, such as `s3://bucket/key`. The first client starts the AWS library, which is shut down when the
/// process exits.
class BucketClient {
 public:
  struct Version {
    uint64_t size = 0;
    std::string tag;

    bool operator==(const Version&) const = default;
  };

  explicit BucketClient(std::string bucket);

  /// Returns the object or prefix at `path`, or nothing if there is none. Throws if the bucket does not exist.
  std::optional<Entry> Find(const std::string& path) const;
  std::vector<Entry> List(const std::string& folder, bool is_recursive) const;
  /// Returns the object's current version, or nothing if there is no such object.
  std::optional<Version> VersionOf(const std::string& path) const;
  std::string Get(const std::string& path, uint64_t offset, size_t size) const;

 private:
  [[noreturn]] void Explain(const std::string& path, const std::string& complaint) const;

  std::string bucket_;
  /// This is empty when the server is AWS itself.
  std::string endpoint_;
  std::shared_ptr<arrow::fs::S3FileSystem> system_;
};

}  // namespace tieout
