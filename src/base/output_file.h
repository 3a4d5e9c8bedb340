#pragma once

#include <string>
#include <string_view>

#include "base/file.h"

namespace tieout {

/// Writes a file atomically: the file gets its name only in `Commit`, so it appears whole or not at all. "-" means
/// standard output. A pipe or a device is written to directly.
class OutputFile {
 public:
  explicit OutputFile(const std::string& path);
  OutputFile(const OutputFile&) = delete;
  OutputFile& operator=(const OutputFile&) = delete;
  ~OutputFile();

  const std::string& name() const { return name_; }
  void Write(std::string_view bytes);
  void Commit();

 private:
  [[noreturn]] void FailToWrite() const;
  /// Returns a temporary name beside the target, since a rename is atomic only within one file system.
  std::string DraftPath() const;

  std::string name_;
  /// This is the file's final path. It is empty when writing directly to a stream.
  std::string target_;
  /// This is the file's temporary name, while it has one.
  std::string draft_;
  Descriptor descriptor_;
};

}  // namespace tieout
