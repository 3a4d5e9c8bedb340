#include "connectors/iceberg/iceberg_table.h"

#include <set>
#include <utility>

#include "base/error.h"
#include "connectors/iceberg/content_file.h"
#include "connectors/iceberg/deletes.h"
#include "connectors/snapshots/live_rows.h"
#include "connectors/snapshots/snapshot_table.h"

namespace tieout {
namespace {

/// Holds the files of a snapshot for as long as one of them may be opened.
struct IcebergScan {
  IcebergScan(std::shared_ptr<const TableMetadata> metadata, const std::set<int32_t>& measured_ids,
              std::shared_ptr<Storage> files, Context& run)
      : table(std::move(metadata)),
        storage(std::move(files)),
        context(&run),
        entries(ReadManifests(*table, measured_ids, *storage, run)),
        deletes(entries, *table, *storage, run) {}

  std::unique_ptr<Source> Open(const ManifestEntry& data) {
    std::unique_ptr<Source> file = OpenContent(data, *table, *storage, *context);
    std::vector<bool> deleted = deletes.DeletedRowsOf(data, *file);
    return deleted.empty() ? std::move(file) : KeepLiveRows(std::move(file), std::move(deleted));
  }

  std::shared_ptr<const TableMetadata> table;
  std::shared_ptr<Storage> storage;
  Context* context;
  std::vector<ManifestEntry> entries;
  DeleteIndex deletes;
};

std::vector<DataFile> ListDataFiles(const std::shared_ptr<const TableMetadata>& table, const RowCondition& condition,
                                    const std::shared_ptr<Storage>& storage, Context& context) {
  const std::vector<SchemaField>& columns = table->columns;
  std::set<int32_t> measured_ids;
  for (const int field : FieldsTestedBy(condition)) measured_ids.insert(columns[static_cast<size_t>(field)].id.value());
  const auto scan = std::make_shared<IcebergScan>(table, measured_ids, storage, context);
  std::vector<DataFile> files;
  std::set<std::string_view> paths;
  for (const ManifestEntry& entry : scan->entries) {
    if (entry.content != ManifestEntry::Content::kData) continue;
    if (!paths.insert(entry.path).second)
      Fail("{}: its manifests list {} twice, which engines read differently; name another @VERSION", table->name,
           entry.path);
    DataFile& file = files.emplace_back(DataFile{.path = table->Resolve(entry.path), .size = entry.size});
    file.open = [scan, &entry] { return scan->Open(entry); };
    file.is_ruled_out =
        !MayMeet(condition, [&](int field) { return BoundsInEntry(entry, columns[static_cast<size_t>(field)]); });
    if (file.is_ruled_out) file.live_rows = scan->deletes.LiveRowsOf(entry);
    for (size_t column = 0; column < columns.size() && !entry.partition.empty(); ++column) {
      if (std::optional<std::string> cell; FindPartitionCell(entry, columns[column], cell))
        file.partition[column] = std::move(cell);
    }
  }
  return files;
}

}  // namespace

std::unique_ptr<Source> OpenIcebergTable(const IcebergOrigin& origin, const std::string& version,
                                         const std::shared_ptr<Storage>& storage, const ReadOptions& options,
                                         Context& context) {
  const auto table = std::make_shared<const TableMetadata>(TableMetadata::Read(origin, version, options));
  TableSnapshot snapshot{
      .name = table->name,
      .version = table->snapshot_id.empty() ? "no Iceberg snapshot yet" : "Iceberg snapshot " + table->snapshot_id,
      .columns = table->columns,
      .primary_key = table->identifier_columns};
  snapshot.list_files = [table, storage, &context](const RowCondition& condition) {
    return ListDataFiles(table, condition, storage, context);
  };
  return OpenSnapshot(std::move(snapshot), storage, context);
}

}  // namespace tieout
