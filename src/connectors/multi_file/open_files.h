#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <list>
#include <memory>
#include <mutex>
#include <optional>
#include <vector>

#include "base/context.h"
#include "source/source.h"

namespace tieout {

/// Keeps as many of a table's files open as memory and descriptors allow, and reopens the others on demand. Any thread
/// may call it.
///
/// Every pass reads the files in order, so a least-recently-used cache would always miss. Instead, the files that are
/// opened first stay open, and only the rest are closed and reopened.
class OpenFiles {
 public:
  using Opener = std::function<std::unique_ptr<Source>(size_t file)>;

  OpenFiles(size_t count, Opener opener, const Context& context);

  /// Returns a file's source, which stays open while the pointer is held.
  std::shared_ptr<Source> Use(size_t file);
  /// Works like `Use`, for a caller that reads all rows of a split. A file whose notes count the rows that it skips
  /// stays open until all its splits have been read.
  std::shared_ptr<Source> UseToScan(size_t file, size_t split);
  /// Closes all files, and returns the notes of each.
  std::vector<std::vector<Note>> Finish();

 private:
  struct Slot {
    /// This is locked while the source is being opened or closed.
    std::mutex changing;
    std::unique_ptr<Source> source;
    std::optional<std::vector<Note>> notes;
    /// Marks the splits that were scanned since the source was opened. It is empty if the file's notes do not depend on
    /// that.
    std::vector<bool> scanned;
    size_t scanned_count = 0;
    size_t users = 0;

    bool is_half_scanned() const { return scanned_count > 0 && scanned_count < scanned.size(); }
  };

  void Open(size_t file);
  void CloseIdle();
  static void Close(Slot& slot);

  Opener opener_;
  const Context* context_;
  std::vector<Slot> slots_;
  /// Guards the members below, and the counts in the slots.
  std::mutex mutex_;
  size_t files_to_keep_;
  uint64_t bytes_to_keep_;
  /// Lists the open files that may be closed, oldest first.
  std::list<size_t> evictable_;
};

}  // namespace tieout
