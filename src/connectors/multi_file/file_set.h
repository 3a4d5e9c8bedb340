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

/// The columns of a file. Files share equal fields and equal schemas, so that addresses can stand for them.
using FileSchema = std::vector<const Field*>;

/// The files of one table, and what must be known of each while it is closed.
class FileSet {
 public:
  struct Member {
    std::string path;
    const FileSchema* schema = nullptr;
    /// `Source::RowsIn`, for each split.
    std::vector<std::optional<uint32_t>> splits = {};
    uint64_t estimated_rows = 0;
    bool is_columnar = false;
    std::string raw_dialect = {};
  };

  /// Opens each file once, side by side. `opener` gets its bytes from `storage`.
  FileSet(std::vector<std::string> paths, std::shared_ptr<Storage> storage, OpenFiles::Opener opener, Context& context);

  const std::vector<Member>& members() const { return members_; }
  /// The first member with each schema, in order.
  std::vector<const Member*> MembersWithNewSchemas() const;
  OpenFiles& open_files() { return open_files_; }

  /// Throws if a file changed. The files' notes come as one for each code.
  std::vector<Note> Finish();

 private:
  const FileSchema* Share(const std::vector<Field>& fields);

  Context* context_;
  std::shared_ptr<Storage> storage_;
  OpenFiles open_files_;
  std::vector<Member> members_;
  std::mutex mutex_;
  std::multimap<std::string, Field> fields_;
  std::set<FileSchema> schemas_;
};

}  // namespace tieout
