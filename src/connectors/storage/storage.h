#pragma once

#include <array>
#include <cstdint>
#include <memory>
#include <mutex>
#include <optional>
#include <string>
#include <unordered_map>
#include <vector>

#include "base/context.h"
#include "base/file.h"
#include "connectors/storage/entry.h"
#include "connectors/storage/s3_storage.h"

namespace tieout {

/// Local paths and `s3://` locations behind one interface. Any thread may call it, and it must outlive its files.
class Storage {
 public:
  explicit Storage(Context& context) : context_(&context), s3_(context) {}

  /// Follows symbolic links.
  std::optional<Entry> Find(const std::string& path);
  /// What is right in a folder, in no order.
  std::vector<Entry> List(const std::string& folder);
  /// Announces that all below a folder will be listed, which S3 does at once in far fewer requests.
  void ExpectWalk(const std::string& folder);

  /// Null if there is no such file and never was. Opened again, a file must be as it first was.
  std::shared_ptr<File> TryOpen(const std::string& path);
  std::shared_ptr<File> Open(const std::string& path);
  /// Of a file that was opened, and need not be open any more.
  void CheckUnchanged(const std::string& path);

 private:
  /// Inode, size, and seconds and nanoseconds of the last write.
  using Version = std::array<int64_t, 4>;

  /// Remembers a local file's version, or fails if that is not the one remembered. False if there never was a file.
  bool Watch(const std::string& path);

  Context* context_;
  S3Storage s3_;
  std::mutex mutex_;
  std::unordered_map<std::string, Version> versions_;
};

}  // namespace tieout
