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
#include "connectors/storage/location.h"
#include "connectors/storage/s3_storage.h"

namespace tieout {

/// Gives access to local paths and `s3://` locations through one interface. Any thread may call it. It must outlive the
/// files that it opens.
class Storage {
 public:
  explicit Storage(Context& context) : context_(&context), s3_(context) {}

  /// Returns the entry at a path, or nothing if there is none. It follows symbolic links.
  std::optional<Entry> Find(const std::string& path);
  /// Lists the direct children of a folder, in no particular order.
  std::vector<Entry> List(const std::string& folder);
  /// Announces that everything below a folder will be listed, so that S3 can list it at once in far fewer requests.
  void ExpectWalk(const std::string& folder);

  /// Opens a file, or returns null if it does not exist and was never opened. Throws if a local file has changed or
  /// vanished since it was first opened.
  std::shared_ptr<File> TryOpen(const std::string& path);
  std::shared_ptr<File> Open(const std::string& path);
  /// Throws if a file has changed since it was first opened. The file need not still be open.
  void CheckUnchanged(const std::string& path);

 private:
  /// Holds a file's inode, its size, and the seconds and nanoseconds of its modification time.
  using Version = std::array<int64_t, 4>;

  /// Records a local file's version, and throws if it differs from the one recorded before. Returns false if the file
  /// does not exist and was never seen.
  bool Watch(const std::string& path);

  Context* context_;
  S3Storage s3_;
  std::mutex mutex_;
  std::unordered_map<std::string, Version> versions_;
};

}  // namespace tieout
