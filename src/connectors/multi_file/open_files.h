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

/// Keeps as many of a table's files open as memory and descriptors allow, and opens the others again when they are
/// wanted. Any thread may call it.
///
/// Every pass runs through the files in order, which would always miss a cache of the latest ones. So the first to be
/// opened stay open, and only the rest take turns.
class OpenFiles {
 public:
  using Opener = std::function<std::unique_ptr<Source>(size_t file)>;

  OpenFiles(size_t count, Opener opener, const Context& context);

  /// The file stays open while the pointer is held.
  std::shared_ptr<Source> Use(size_t file);
  /// `Use`, to read all rows of a split. A file that counts what it skips stays open until all its splits were read.
  std::shared_ptr<Source> UseToScan(size_t file, size_t split);
  /// Closes all, and returns the notes of each file.
  std::vector<std::vector<Note>> Finish();

 private:
  struct Slot {
    /// Held while the source is opened or closed.
    std::mutex changing;
    std::unique_ptr<Source> source;
    std::optional<std::vector<Note>> notes;
    /// By split, since the source was opened. Empty for a file whose notes do not depend on it.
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
  /// Guards what follows, and the counts in the slots.
  std::mutex mutex_;
  size_t files_to_keep_;
  uint64_t bytes_to_keep_;
  /// The open files that may be closed, oldest first.
  std::list<size_t> passing_;
};

}  // namespace tieout
