#pragma once

#include <memory>
#include <string>
#include <string_view>

#include "base/context.h"
#include "base/file.h"

namespace tieout {

/// Writes a file again in another form, under its own name. A small one stays in memory, so that a folder of thousands
/// takes no descriptors.
class ScratchCopy {
 public:
  ScratchCopy(const File& original, Context& context) : original_(&original), context_(&context) {}

  /// Minds the stop signal.
  void Append(std::string_view bytes);
  /// Throws if the original changed meanwhile.
  std::shared_ptr<File> Finish();

 private:
  const File* original_;
  Context* context_;
  std::string bytes_;
  std::shared_ptr<TempFile> file_;
};

}  // namespace tieout
