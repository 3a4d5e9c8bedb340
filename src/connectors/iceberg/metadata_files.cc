#include "connectors/iceberg/metadata_files.h"

#include <algorithm>
#include <filesystem>
#include <map>
#include <vector>

#include "base/error.h"
#include "base/text.h"
#include "connectors/storage/decompress.h"
#include "connectors/storage/file_search.h"

namespace tieout {
namespace {

std::string TextOf(const std::string& path, Storage& storage, Context& context) {
  const std::shared_ptr<File> file = Decompress(storage.Open(path), context);
  return std::string(file->Read(0, file->size()).view());
}

/// Returns the number in `v3.metadata.json` or `00003-UUID.metadata.json`.
std::optional<uint64_t> NumberIn(std::string_view name) {
  if (name.starts_with('v')) return ParseCount(name.substr(1, name.find('.') - 1));
  // A file that is not yet committed is named by a UUID alone, whose first eight characters may all be digits.
  const size_t dash = name.find('-');
  return dash < 8 ? ParseCount(name.substr(0, dash)) : std::nullopt;
}

std::string ChooseCurrent(const std::string& folder, Storage& storage, Context& context) {
  std::vector<Entry> entries = storage.List(PathIn(folder, kIcebergMetadataFolder));
  std::ranges::sort(entries, {}, &Entry::path);
  std::string hint;
  std::vector<std::string> all;
  std::map<uint64_t, std::vector<std::string>> numbered;
  for (const Entry& entry : entries) {
    if (entry.name() == "version-hint.text") hint = Trim(TextOf(entry.path, storage, context));
    if (!IsIcebergMetadataName(entry.name())) continue;
    all.push_back(entry.path);
    if (const std::optional<uint64_t> number = NumberIn(entry.name())) numbered[*number].push_back(entry.path);
  }
  const std::vector<std::string>& newest = numbered.empty() ? all : numbered.rbegin()->second;
  // A hint may lag behind, so it only decides among the newest files.
  const auto hinted = std::ranges::find_if(newest, [&](const std::string& path) {
    const std::string_view name = std::string_view(path).substr(path.rfind('/') + 1);
    return !hint.empty() && (name == hint || name.starts_with(hint + ".") || name.starts_with("v" + hint + "."));
  });
  if (hinted != newest.end()) return *hinted;
  // Each table that was created here began with number 0, and one that was dropped may have come further.
  const bool has_several_tables = numbered.contains(0) && numbered.at(0).size() > 1;
  if (newest.size() == 1 && !has_several_tables) return newest[0];
  Fail("{}: only its catalog knows which metadata is current, for {} ({}); name that file, or the table in its catalog",
       folder, has_several_tables ? "several tables were created here" : "several files are the newest",
       SomeOf(has_several_tables ? numbered.at(0) : newest, 3));
}

}  // namespace

IcebergOrigin FindIcebergMetadata(const std::string& folder, Storage& storage, Context& context) {
  return {
      .name = folder, .metadata = TextOf(ChooseCurrent(folder, storage, context), storage, context), .folder = folder};
}

std::optional<IcebergOrigin> ReadIcebergMetadata(const std::string& path, Storage& storage, Context& context) {
  IcebergOrigin origin{.name = path, .metadata = TextOf(path, storage, context)};
  if (origin.metadata.find("\"format-version\"") == std::string::npos) return std::nullopt;
  const std::string parent = IsRemote(path) ? path.substr(0, path.rfind('/'))
                                            : std::filesystem::absolute(path).lexically_normal().parent_path().string();
  if (Entry{.path = parent}.name() == kIcebergMetadataFolder) origin.folder = parent.substr(0, parent.rfind('/'));
  return origin;
}

}  // namespace tieout
