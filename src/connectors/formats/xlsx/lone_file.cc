#include "connectors/formats/xlsx/lone_file.h"

#include "connectors/formats/xlsx/package.h"
#include "connectors/storage/scratch_copy.h"

namespace tieout {

std::shared_ptr<File> UnpackLoneFile(const std::shared_ptr<File>& archive, Context& context) {
  const Package package(archive, context);
  std::vector<std::string> parts = package.Parts();
  // Ignore folders, and the files that macOS adds to every archive.
  std::erase_if(parts, [](const std::string& part) {
    return part.ends_with('/') || part.starts_with("__MACOSX/") || part.ends_with(".DS_Store");
  });
  if (parts.size() != 1) return nullptr;
  ScratchCopy copy(*archive, context);
  package.Read(parts[0], [&](std::string_view bytes) { copy.Append(bytes); });
  return copy.Finish();
}

}  // namespace tieout
