#pragma once

#include <string>
#include <string_view>

#include "base/file.h"

namespace tieout {

/// A file that appears whole or not at all: it gets its name only in `Commit`. "-" is standard output, and
/// a pipe or a device is written as it is.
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
  /// Beside the target, since only a rename within one file system is atomic.
  std::string DraftPath() const;

  std::string name_;
  /// Empty where bytes go straight out.
  std::string target_;
  /// The draft's name, while it has one.
  std::string draft_;
  Descriptor descriptor_;
};

}  // namespace tieout
