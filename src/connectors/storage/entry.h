#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <utility>

namespace tieout {

/// A file or a folder, on a disk or in a remote store.
struct Entry {
  enum class Kind : uint8_t { kFile, kFolder, kOther };

  std::string path;
  Kind kind = Kind::kFile;
  uint64_t size = 0;
  /// Holds the device and inode numbers. Both are zero in a remote store, which has no links.
  std::pair<uint64_t, uint64_t> identity = {};

  bool is_folder() const { return kind == Kind::kFolder; }
  std::string_view name() const { return std::string_view(path).substr(path.rfind('/') + 1); }
};

/// Says which bytes of a remote file are wanted first.
enum class Need : uint8_t {
  /// The footer of a file that is known to be Parquet.
  kFooter,
  /// The bytes that show a file's format and its columns.
  kEnds,
  kAll,
};

/// Joins a folder and a name. An empty `folder` stands for the working directory.
inline std::string PathIn(std::string_view folder, std::string_view name) {
  return std::string(folder).append(folder.empty() || folder.ends_with('/') ? "" : "/").append(name);
}

}  // namespace tieout
