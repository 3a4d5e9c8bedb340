#pragma once

#include <array>
#include <cstdint>
#include <memory>
#include <mutex>
#include <optional>
#include <string>
#include <unordered_map>
#include <utility>
#include <vector>

#include "base/context.h"
#include "base/file.h"
#include "connectors/storage/entry.h"
#include "connectors/storage/location.h"

namespace tieout {

class ObjectStorage;
struct StoreGrant;

/// Gives access to local paths and remote stores through one interface. Any thread may call it. It must outlive the
/// files that it opens.
class Storage {
 public:
  explicit Storage(Context& context);
  Storage(const Storage&) = delete;
  Storage& operator=(const Storage&) = delete;
  ~Storage();

  // These two must precede any other call.
  /// Reads remote paths with the credentials that a catalog gives. The grant with the longest prefix applies.
  void Grant(std::vector<StoreGrant> grants);
  /// Makes every use of a local path an error that names `table`.
  void RefuseLocalPaths(std::string table) { refuser_ = std::move(table); }

  /// Returns the entry at a path, or nothing if there is none. It follows symbolic links.
  std::optional<Entry> Find(const std::string& path);
  /// Lists the direct children of a folder, in no particular order.
  std::vector<Entry> List(const std::string& folder);
  /// Announces that everything below a folder will be listed, so that a store can list it in far fewer requests.
  void ExpectWalk(const std::string& folder);

  /// Announces that a file will be opened, so that a remote store can send the bytes of many files at once. A `size`
  /// saves a request, and need not be right.
  void Expect(const std::string& path, Need need, std::optional<uint64_t> size = std::nullopt);
  /// Opens a file, or returns null if it does not exist and was never opened. Throws if a local file has changed or
  /// vanished since it was first opened.
  std::shared_ptr<File> TryOpen(const std::string& path);
  std::shared_ptr<File> Open(const std::string& path);
  /// Throws if a file has changed since it was first opened. The file need not still be open.
  void CheckUnchanged(const std::string& path);
  /// Does the same for many files, in far fewer requests.
  void CheckAllUnchanged(const std::vector<std::string>& paths);

 private:
  /// Holds a file's inode, its size, and the seconds and nanoseconds of its modification time.
  using Version = std::array<int64_t, 4>;

  /// Records a local file's version, and throws if it differs from the one recorded before. Returns false if the file
  /// does not exist and was never seen.
  bool Watch(const std::string& path);
  /// Returns whether a path is local, and throws if it is but must not be.
  bool IsOnDisk(const std::string& path) const;

  Context* context_;
  std::unique_ptr<ObjectStorage> remote_;
  /// Unless this is empty, it names the table that may not use local paths.
  std::string refuser_;
  std::mutex mutex_;
  std::unordered_map<std::string, Version> versions_;
};

}  // namespace tieout
