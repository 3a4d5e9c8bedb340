#include "connectors/lake.h"

#include <algorithm>
#include <initializer_list>
#include <utility>

#include "base/error.h"
#include "base/text.h"
#include "base/url.h"
#include "connectors/formats/file_formats.h"
#include "connectors/multi_file/folder_table.h"
#include "connectors/storage/remote_file.h"
#include "connectors/storage/web_file.h"
#include "connectors/table_formats.h"
#include "source/relabelled_source.h"

namespace tieout {
namespace {

/// A remote object that is a whole table. No `FileSet` keeps its storage alive or checks it for changes, so this does
/// both.
class LoneObject final : public RemoteFile {
 public:
  LoneObject(const std::string& path, std::shared_ptr<Storage> storage)
      : RemoteFile(path), storage_(std::move(storage)), object_(storage_->Open(path)) {}

  uint64_t size() const override { return object_->size(); }
  void ReadAt(uint64_t offset, size_t size, char* into) const override { object_->ReadAt(offset, size, into); }
  void Prefetch(uint64_t offset, uint64_t size) const override { object_->Prefetch(offset, size); }
  void CheckUnchanged() const override { storage_->CheckUnchanged(name()); }

 private:
  std::shared_ptr<Storage> storage_;
  std::shared_ptr<File> object_;
};

/// Validates a location, and returns it without trailing slashes.
std::string PathOf(const std::string& location) {
  if (IsRemote(location)) {
    CheckRemoteLocation(location);
  } else if (IsWebAddress(location)) {
    Fail("{}: a web server cannot list its files; name each file in full", MaskUrl(location));
  } else if (const std::string scheme = SchemeOf(location); !scheme.empty()) {
    Fail("{}: no kind of storage \"{}\"; name a local path, or one on s3://, gs://, abfs:// or https://",
         MaskUrl(location), scheme);
  }
  return location.substr(0, std::max<size_t>(location.find_last_not_of('/') + 1, 1));
}

[[noreturn]] void FailMissingKey(const std::string& path, Storage& storage) {
  std::vector<std::string> neighbours;
  const size_t slash = path.rfind('/');
  if (const std::optional<Entry> parent = storage.Find(path.substr(0, slash)); parent && parent->is_folder()) {
    for (const Entry& entry : storage.List(parent->path)) neighbours.emplace_back(entry.name());
  }
  std::ranges::sort(neighbours);
  const std::string hint = Suggest(path.substr(slash + 1), neighbours);
  Fail("{}: no such key or prefix in the bucket; {}", path, hint.ends_with('?') ? hint : "check the path");
}

bool DropEnding(std::string& name, std::initializer_list<std::string_view> endings) {
  const size_t dot = std::min(name.rfind('.'), name.size());
  if (std::ranges::count(endings, AsciiLower(name.substr(dot))) == 0) return false;
  name.resize(dot);
  return true;
}

/// Returns the entry's name as a table, or nothing for a file whose extension is not that of a table format.
std::optional<std::string> TableNameOf(const Entry& entry) {
  std::string name(entry.name());
  if (entry.is_folder()) return name;
  DropEnding(name, {".gz", ".gzip", ".zst", ".zstd", ".bz2", ".lz4", ".zip"});
  if (!DropEnding(name, {".csv", ".tsv", ".tab", ".psv", ".txt", ".parquet", ".parq", ".pq", ".orc", ".avro", ".arrow",
                         ".arrows", ".feather", ".ipc", ".json", ".jsonl", ".ndjson", ".xlsx", ".xlsm"})) {
    return std::nullopt;
  }
  DropEnding(name, {".snappy", ".gz", ".zstd", ".zlib", ".lz4"});
  return name;
}

}  // namespace

std::unique_ptr<Source> OpenLake(const std::string& location, const ReadOptions& options, Context& context) {
  if (location.empty() || location == "-") return nullptr;
  if (IsWebAddress(location)) {
    std::vector<Note> notes;
    std::unique_ptr<Source> table = OpenTableFile(OpenWebFile(location, notes, context), options, context);
    return Relabel(std::move(table), std::move(notes));
  }
  const std::string path = PathOf(location);
  const auto storage = std::make_shared<Storage>(context);
  std::optional<Entry> entry = storage->Find(path);
  // In a remote store, an object and a prefix may have the same name. A trailing slash selects the prefix.
  if (entry && IsRemote(path) && location.ends_with('/')) entry->kind = Entry::Kind::kFolder;
  if (std::unique_ptr<Source> table = OpenTableFormat(path, entry, storage, options, context)) return table;
  if (entry && entry->is_folder())
    return OpenFolderTable(location, FindInFolder(*entry, location, *storage), storage, options, context);
  if (entry)
    return IsRemote(path) ? OpenTableFile(std::make_shared<LoneObject>(path, storage), options, context) : nullptr;
  if (HasWildcards(path)) return OpenFolderTable(location, FindByGlob(path, *storage), storage, options, context);
  if (IsRemote(path)) FailMissingKey(path, *storage);
  return nullptr;
}

std::vector<LakeTable> ListLakeTables(const std::string& folder, Context& context) {
  const std::string path = PathOf(folder);
  Storage storage(context);
  if (const std::optional<Entry> entry = storage.Find(path); !entry || !entry->is_folder())
    Fail("{}: no such folder; name the one that holds the tables", folder);
  std::vector<LakeTable> tables;
  for (const Entry& entry : storage.List(path)) {
    const std::optional<std::string> name = IsHiddenName(entry.name()) ? std::nullopt : TableNameOf(entry);
    if (name) tables.push_back({.name = *name, .location = entry.path});
  }
  std::ranges::sort(tables);
  return tables;
}

}  // namespace tieout
