#include "connectors/snapshots/snapshot_table.h"

#include <algorithm>
#include <utility>

#include "base/error.h"
#include "base/text.h"
#include "source/table_limits.h"

namespace tieout {
namespace {

class SnapshotTable final : public FileTable {
 public:
  SnapshotTable(TableSnapshot snapshot, std::shared_ptr<Storage> storage, Context& context)
      : FileTable(snapshot.name, FieldsOf(snapshot.columns)),
        snapshot_(std::move(snapshot)),
        storage_(std::move(storage)),
        context_(&context) {
    RefuseTooManyColumns(snapshot_.columns.size(), snapshot_.name);
    RefuseRepeatedNames(FieldsOf(snapshot_.columns), snapshot_.name);
  }

  std::vector<int> PrimaryKey() override { return snapshot_.primary_key; }
  std::string Version() const override { return snapshot_.version; }
  bool NeedsFetch() const override { return !has_files(); }
  uint64_t RowsLeftBehind() const override { return rows_left_behind_; }

  void Fetch(const FetchRequest& request) override {
    if (has_files()) return;
    const auto data = std::make_shared<const std::vector<DataFile>>(FilesFor(request));
    std::vector<std::string> paths;
    paths.reserve(data->size());
    for (const DataFile& file : *data) {
      paths.push_back(file.path);
      storage_->Expect(file.path, file.path.ends_with(".parquet") ? Need::kFooter : Need::kEnds, file.size);
    }
    const auto open = [data](size_t file) { return (*data)[file].open(); };
    auto files = std::make_unique<FileSet>(std::move(paths), storage_, open, *context_);
    TableLayout layout;
    layout.notes = snapshot_.notes;
    for (size_t column = 0; column < snapshot_.columns.size(); ++column)
      layout.columns.push_back(LayOutColumn(column, *data));
    for (const FileSet::Member* file : files->MembersWithNewSchemas()) PlaceColumns(*file, layout);
    Attach(std::move(files), std::move(layout));
  }

 private:
  std::vector<DataFile> FilesFor(const FetchRequest& request) {
    std::vector<DataFile> files = snapshot_.list_files(request.condition);
    const size_t listed = files.size();
    const size_t pruned = std::erase_if(files, [&](const DataFile& file) {
      if (!file.is_ruled_out || (request.counts_rows_left && !file.live_rows)) return false;
      rows_left_behind_ += file.live_rows.value_or(0);
      return true;
    });
    if (pruned > 0) {
      context_->progress().Remark(
          fmt::format("{}: the metadata ruled out {} of {}", name(), WithCommas(pruned), Counted(listed, "file")));
    }
    return files;
  }

  TableLayout::Column LayOutColumn(size_t column, const std::vector<DataFile>& files) const {
    const SchemaField& field = snapshot_.columns[column];
    TableLayout::Column layout{.conversions = {}, .constants = {}, .definition = field.Definition()};
    const auto is_partitioned = [&](const DataFile& file) { return file.partition.contains(column); };
    if (!field.initial_default && std::ranges::none_of(files, is_partitioned)) return layout;
    for (const DataFile& file : files)
      layout.constants.push_back(is_partitioned(file) ? file.partition.at(column) : field.initial_default);
    return layout;
  }

  /// Maps the table's columns to those of the files that share `file`'s schema. The table's schema is authoritative: a
  /// column that it lacks was dropped, and one that the file lacks was added later.
  void PlaceColumns(const FileSet::Member& file, TableLayout& layout) const {
    std::vector<Field> own;
    for (const Field* field : *file.schema) own.push_back(*field);
    RefuseUnknowableColumns(own, file.path);
    std::vector<int>& places = layout.places[file.schema];
    places.resize(snapshot_.columns.size(), TableLayout::kAbsent);
    for (size_t column = 0; column < places.size(); ++column) {
      const SchemaField& wanted = snapshot_.columns[column];
      const std::optional<size_t> place = FindStored(wanted, snapshot_.columns, own);
      if (!place || (snapshot_.partitions_hide_columns && !layout.columns[column].constants.empty())) continue;
      places[column] = static_cast<int>(*place);
      const Field* stored = (*file.schema)[*place];
      const std::optional<Projection> projection = Projection::Between(stored->type, wanted);
      if (projection && !projection->convert) continue;
      layout.columns[column].conversions.try_emplace(
          stored, projection ? projection->convert : RefuseCells(wanted, stored->type, file.path));
    }
  }

  /// Read by id, a file without ids would seem to hold only NULLs.
  void RefuseUnknowableColumns(const std::vector<Field>& own, const std::string& path) const {
    const auto has_id = [](const Field& field) { return field.id.has_value(); };
    const auto has_names = [](const SchemaField& column) { return !column.stored_names.empty(); };
    if (own.empty() || std::ranges::any_of(own, has_id) || std::ranges::any_of(snapshot_.columns, has_names)) return;
    Fail("{}: its file {} has no field ids, and the table has no name mapping; write the file again through the table",
         name(), path);
  }

  /// Returns a conversion that fails, so that the column does no harm unless it is read.
  Conversion RefuseCells(const SchemaField& wanted, const Type& stored, const std::string& path) const {
    return [this, &wanted, type = stored.Name(), path](std::string_view /*cell*/, std::string& /*to*/) -> bool {
      Fail("{}: column \"{}\" is {} in the table but {} in {}; restore the file, or name another @VERSION", name(),
           wanted.name, wanted.type.Name(), type, path);
    };
  }

  TableSnapshot snapshot_;
  std::shared_ptr<Storage> storage_;
  Context* context_;
  uint64_t rows_left_behind_ = 0;
};

}  // namespace

std::unique_ptr<Source> OpenSnapshot(TableSnapshot snapshot, std::shared_ptr<Storage> storage, Context& context) {
  return std::make_unique<SnapshotTable>(std::move(snapshot), std::move(storage), context);
}

}  // namespace tieout
