#include "connectors/delta/delta_table.h"

#include <algorithm>
#include <charconv>
#include <utility>

#include "base/error.h"
#include "base/text.h"
#include "connectors/delta/live_rows.h"
#include "connectors/delta/schema.h"
#include "connectors/formats/parquet/parquet_source.h"
#include "connectors/multi_file/file_table.h"
#include "values/calendar.h"
#include "values/cell.h"

namespace tieout {
namespace {

std::unique_ptr<Source> OpenDataFile(const DeltaFile& data, const std::string& table, Storage& storage,
                                     Context& context) {
  std::shared_ptr<File> file = storage.TryOpen(data.path);
  if (!file) Fail("{}: its file {} is missing; if VACUUM removed it, name a later @VERSION", table, data.path);
  if (file->size() != data.size) {
    Fail("{}: its file {} has {} bytes, but the log says {}; restore the file", table, data.path,
         WithCommas(file->size()), WithCommas(data.size));
  }
  std::unique_ptr<Source> source = OpenParquet(std::move(file), context);
  if (!data.deleted) return source;
  std::vector<bool> deleted = ReadDeletedRows(*data.deleted, data.path, source->EstimateRows(), storage);
  return KeepLiveRows(std::move(source), std::move(deleted));
}

/// Decodes a binary partition value. delta-rs writes each byte as the six characters `\u00XX`, and Spark writes the
/// bytes themselves.
std::string PartitionBytes(const std::string& written) {
  constexpr std::string_view kPrefix = "\\u00";
  constexpr size_t kEscapeSize = 6;
  std::string bytes;
  for (std::string_view rest = written; !rest.empty(); rest.remove_prefix(kEscapeSize)) {
    if (rest.size() < kEscapeSize || !rest.starts_with(kPrefix)) return written;
    const char* const end = rest.data() + kEscapeSize;
    uint8_t byte = 0;
    if (std::from_chars(rest.data() + kPrefix.size(), end, byte, 16).ptr != end) return written;
    bytes += static_cast<char>(byte);
  }
  return bytes;
}

/// Sets a partition column's value for each file. `stored` is the column under its physical name.
void ReadPartition(const Snapshot& snapshot, size_t column, const Field& stored, const ReadOptions& options,
                   TableLayout& layout) {
  const Field& field = layout.fields[column];
  const TimeZone zone = options.timezone.empty() ? TimeZone() : TimeZone::Named(options.timezone);
  uint64_t zoneless = 0;
  for (const DeltaFile& file : snapshot.files) {
    std::optional<std::string>& cell = layout.columns[column].constants.emplace_back();
    const auto value = file.partition_values.find(stored.name);
    if (value == file.partition_values.end()) continue;
    cell = field.type.id == TypeId::kBytes ? PartitionBytes(value->second) : CellFromText(field.type, value->second);
    // Older writers give a timestamp in their local time, without naming the time zone.
    if (cell && field.type.zoned && !ParseTimestamp(value->second)->has_zone) {
      ++zoneless;
      if (!StoreCell(field.type, *ParseAs(field.type, value->second, zone), cell->data())) cell.reset();
    }
    if (!cell) {
      Fail("{}: the log gives a file a value of the partition \"{}\" that is no {}; name an earlier @VERSION",
           snapshot.name, field.name, field.type.Name());
    }
  }
  if (zoneless == 0) return;
  layout.notes.push_back(
      MakeNote("partition_zone_assumed",
               Message::Format("{}: the partition \"{}\" names no time zone for {}; read it in {} ({})", snapshot.name,
                               field.name, Counted(zoneless, "file"), zone.name(), "timezone"_option)));
}

/// Maps the table's columns to those of the files that share `file`'s schema. The log's schema is authoritative: a
/// column that the log lacks was dropped, and one that the file lacks was added later.
void PlaceColumns(const FileSet::Member& file, const std::vector<Field>& stored, const std::string& table,
                  TableLayout& layout) {
  std::vector<Field> own;
  for (const Field* field : *file.schema) own.push_back(*field);
  std::vector<int>& places = layout.places[file.schema];
  places.resize(stored.size(), TableLayout::kAbsent);
  for (size_t column = 0; column < stored.size(); ++column) {
    const std::optional<int> place = FindColumn(own, stored[column].name);
    if (!place || !layout.columns[column].constants.empty()) continue;
    const Field* field = (*file.schema)[static_cast<size_t>(*place)];
    // A name that differs only in case or spaces may belong to another column.
    const bool is_anothers =
        field->name != stored[column].name && std::ranges::count(stored, field->name, &Field::name) > 0;
    if (field->type.id == TypeId::kNull || is_anothers) continue;
    places[column] = *place;
    if (field->type.StoredLike(stored[column].type)) continue;
    std::optional<Conversion> conversion = ConvertBetween(field->type, stored[column].type, FloatWidening::kByCast);
    if (!conversion) {
      Fail("{}: column \"{}\" is {} in the log but {} in {}; restore the file, or name another @VERSION", table,
           layout.fields[column].name, layout.fields[column].type.Name(), field->type.Name(), file.path);
    }
    layout.columns[column].conversions[field] = std::move(*conversion);
  }
}

}  // namespace

std::unique_ptr<Source> OpenDeltaTable(const std::string& folder, std::optional<uint64_t> version,
                                       const std::shared_ptr<Storage>& storage, const ReadOptions& options,
                                       Context& context) {
  const auto snapshot = std::make_shared<const Snapshot>(ReadSnapshot(folder, version, *storage, context));
  TableLayout layout;
  layout.fields = FieldsOf(*snapshot, DeltaNames::kOfTable);
  RefuseRepeatedNames(layout.fields, snapshot->name);
  layout.columns.resize(layout.fields.size());
  const std::vector<Field> stored = FieldsOf(*snapshot, DeltaNames::kInFiles);
  for (const std::string& partition : snapshot->partition_columns) {
    const std::optional<int> column = FindColumn(layout.fields, partition);
    if (!column) Fail("{}: the Delta log is damaged, for its partition \"{}\" is no column", snapshot->name, partition);
    ReadPartition(*snapshot, static_cast<size_t>(*column), stored[static_cast<size_t>(*column)], options, layout);
  }

  std::vector<std::string> paths;
  paths.reserve(snapshot->files.size());
  for (const DeltaFile& file : snapshot->files) paths.push_back(file.path);
  const auto open = [snapshot, storage, &context](size_t file) {
    return OpenDataFile(snapshot->files[file], snapshot->name, *storage, context);
  };
  auto files = std::make_unique<FileSet>(std::move(paths), storage, open, context);
  for (const FileSet::Member* file : files->MembersWithNewSchemas())
    PlaceColumns(*file, stored, snapshot->name, layout);
  return std::make_unique<FileTable>(snapshot->name, std::move(files), std::move(layout));
}

}  // namespace tieout
