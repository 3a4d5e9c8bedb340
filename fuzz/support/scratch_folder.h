#pragma once

#include <string>
#include <string_view>

namespace tieout::fuzz {

/// A new temporary folder, which is the working directory for as long as this lives.
class ScratchFolder {
 public:
  ScratchFolder();
  ScratchFolder(const ScratchFolder&) = delete;
  ScratchFolder& operator=(const ScratchFolder&) = delete;
  ~ScratchFolder();

  /// Writes a file, and creates its parent folders if needed.
  void Write(const std::string& relative_path, std::string_view bytes) const;

 private:
  std::string path_;
  std::string previous_;
};

}  // namespace tieout::fuzz
