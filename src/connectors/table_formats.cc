#include "connectors/table_formats.h"

#include "base/error.h"
#include "base/text.h"
#include "connectors/delta/delta_table.h"
#include "connectors/storage/file_search.h"

namespace tieout {
namespace {

bool IsDeltaTable(const std::string& folder, Storage& storage) {
  const std::optional<Entry> log = storage.Find(PathIn(folder, kDeltaLogFolder));
  return log && log->is_folder();
}

/// Opens a path of the form `folder@version` as that version of a Delta table. Returns null for any other path.
std::unique_ptr<Source> OpenVersion(const std::string& path, const std::shared_ptr<Storage>& storage,
                                    const ReadOptions& options, Context& context) {
  const size_t at = path.rfind('@');
  if (at == std::string::npos || at == 0 || path.find('/', at) != std::string::npos) return nullptr;
  const std::string folder = path.substr(0, std::max<size_t>(path.find_last_not_of('/', at - 1) + 1, 1));
  const std::optional<Entry> entry = storage->Find(folder);
  if (!entry || !entry->is_folder()) return nullptr;
  // Spark writes orders@v3.
  const std::optional<uint64_t> version = ParseCount(path.substr(at + (path[at + 1] == 'v' ? 2 : 1)));
  if (!IsDeltaTable(folder, *storage)) {
    if (!version) return nullptr;
    Fail("{}: {} has no {}, and only a Delta table has versions; leave out the @", path, folder, kDeltaLogFolder);
  }
  if (!version) Fail("{}: the version of a Delta table is a number, as in {}@3", path, folder);
  return OpenDeltaTable(folder, version, storage, options, context);
}

}  // namespace

std::unique_ptr<Source> OpenTableFormat(const std::string& path, const std::optional<Entry>& entry,
                                        const std::shared_ptr<Storage>& storage, const ReadOptions& options,
                                        Context& context) {
  if (!entry) return OpenVersion(path, storage, options, context);
  if (!entry->is_folder() || !IsDeltaTable(path, *storage)) return nullptr;
  return OpenDeltaTable(path, std::nullopt, storage, options, context);
}

}  // namespace tieout
