#pragma once

#include "base/file.h"

namespace tieout {

/// Marks a file whose reads may wait for a network. A reader works out what to `Prefetch` only for such a file.
class RemoteFile : public File {
 public:
  using File::File;
};

inline bool IsRemoteFile(const File& file) { return dynamic_cast<const RemoteFile*>(&file) != nullptr; }

}  // namespace tieout
