#pragma once

#include <memory>
#include <string>
#include <string_view>

#include "base/context.h"
#include "base/file.h"

namespace tieout {

/// Builds a temporary, transformed copy of a file, with the same name. A small copy stays in memory, so that a folder
/// of thousands of files uses no file descriptors.
class ScratchCopy {
 public:
  ScratchCopy(const File& original, Context& context) : original_(&original), context_(&context) {}

  /// Appends to the copy. Throws if the run has been interrupted.
  void Append(std::string_view bytes);
  /// Returns the copy. Throws if the original changed while it was copied.
  std::shared_ptr<File> Finish();

 private:
  const File* original_;
  Context* context_;
  std::string bytes_;
  std::shared_ptr<TempFile> file_;
};

}  // namespace tieout
