#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <map>
#include <memory>
#include <mutex>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "base/context.h"
#include "connectors/multi_file/open_files.h"
#include "connectors/storage/storage.h"

namespace tieout {

/// The columns of a file. Equal fields and equal schemas are interned, so that they can be compared by address.
using FileSchema = std::vector<const Field*>;

/// Holds the files of one table, and the facts about each that are needed while it is closed.
class FileSet {
 public:
  /// Holds what `Source::RowsIn` and `Source::UnfilteredRowsIn` say of a split.
  struct SplitRows {
    std::optional<uint32_t> live;
    std::optional<uint32_t> stored;
  };

  struct Member {
    std::string path;
    const FileSchema* schema = nullptr;
    std::vector<SplitRows> splits = {};
    /// This is the label of its first split, which its copies share. Only formats that no option changes have one.
    std::string label = {};
    /// Two members have the same identity only if they are one file and are read alike. It is empty without a label.
    std::string identity = {};
    uint64_t estimated_rows = 0;
    bool is_columnar = false;
    std::string raw_dialect = {};
  };

  /// Opens each file once, in parallel. `opener` must read the files through `storage`.
  FileSet(std::vector<std::string> paths, std::shared_ptr<Storage> storage, OpenFiles::Opener opener, Context& context);

  const std::vector<Member>& members() const { return members_; }
  /// Returns the first member that has each distinct schema, in order.
  std::vector<const Member*> MembersWithNewSchemas() const;
  OpenFiles& open_files() { return open_files_; }
  /// Announces that all of a file will be read.
  void ExpectWhole(size_t file) { storage_->Expect(members_[file].path, Need::kAll); }

  /// Closes the files, and returns their notes merged by code. Throws if a file has changed.
  std::vector<Note> Finish();

 private:
  const FileSchema* Share(const std::vector<Field>& fields);

  std::shared_ptr<Storage> storage_;
  OpenFiles open_files_;
  std::vector<Member> members_;
  std::mutex mutex_;
  std::multimap<std::string, Field> fields_;
  std::set<FileSchema> schemas_;
};

}  // namespace tieout
