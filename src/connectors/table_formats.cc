#include "connectors/table_formats.h"

#include "base/error.h"
#include "base/text.h"
#include "connectors/delta/delta_table.h"
#include "connectors/iceberg/metadata_files.h"
#include "connectors/storage/file_search.h"

namespace tieout {
namespace {

std::unique_ptr<Source> OpenVersion(const std::string& path, const Entry& entry, const std::string& version,
                                    const std::shared_ptr<Storage>& storage, const ReadOptions& options,
                                    Context& context) {
  std::optional<IcebergOrigin> origin;
  if (entry.is_folder()) {
    // A Delta table may also publish Iceberg metadata, which can lag behind its log.
    if (IsDeltaTable(path, *storage)) return OpenDeltaTable(path, version, storage, options, context);
    if (IsIcebergTable(path, *storage)) origin = FindIcebergMetadata(path, *storage, context);
  } else if (entry.kind == Entry::Kind::kFile && options.format.empty() && IsIcebergMetadataName(entry.name())) {
    origin = ReadIcebergMetadata(path, *storage, context);
  }
  return origin ? OpenIcebergTable(*origin, version, storage, options, context) : nullptr;
}

}  // namespace

bool IsDeltaTable(const std::string& folder, Storage& storage) {
  const std::optional<Entry> log = storage.Find(PathIn(folder, kDeltaLogFolder));
  return log && log->is_folder();
}

std::unique_ptr<Source> OpenTableFormat(const std::string& path, const std::optional<Entry>& entry,
                                        const std::shared_ptr<Storage>& storage, const ReadOptions& options,
                                        Context& context) {
  if (entry) return OpenVersion(path, *entry, "", storage, options, context);
  const size_t at = path.rfind('@');
  if (at == std::string::npos || at == 0 || (IsRemote(path) && at < path.find('/', path.find("://") + 3)))
    return nullptr;
  const std::string table = path.substr(0, std::max<size_t>(path.find_last_not_of('/', at - 1) + 1, 1));
  const std::string version = path.substr(at + 1);
  const std::optional<Entry> found = storage->Find(table);
  if (!found) return nullptr;
  if (version.empty()) Fail("{}: name a version after the @, or leave it out", path);
  if (std::unique_ptr<Source> source = OpenVersion(table, *found, version, storage, options, context)) return source;
  if (!found->is_folder() || !ParseCount(version.substr(version[0] == 'v' ? 1 : 0))) return nullptr;
  Fail("{}: {} has no {} and no Iceberg metadata, and only those tables have versions; leave out the @", path, table,
       kDeltaLogFolder);
}

}  // namespace tieout
