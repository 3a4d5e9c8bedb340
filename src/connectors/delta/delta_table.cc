#include "connectors/delta/delta_table.h"

#include <algorithm>
#include <charconv>
#include <utility>

#include "base/error.h"
#include "base/text.h"
#include "connectors/delta/log_segment.h"
#include "connectors/delta/schema.h"
#include "connectors/delta/statistics.h"
#include "connectors/formats/parquet/parquet_source.h"
#include "connectors/snapshots/live_rows.h"
#include "connectors/snapshots/snapshot_table.h"
#include "connectors/snapshots/time_travel.h"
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

/// Holds what is needed to list the files of one version.
struct DeltaVersion {
  Snapshot snapshot;
  DeltaSchema schema;
  /// Holds each file's `DataFile::partition`.
  std::vector<std::map<size_t, std::optional<std::string>>> partitions = {};

  /// Sets a partition column's value for each file.
  void ReadPartition(size_t column, const ReadOptions& options, std::vector<Note>& notes) {
    const SchemaField& field = schema.columns[column];
    const TimeZone zone = options.timezone.empty() ? TimeZone() : TimeZone::Named(options.timezone);
    uint64_t zoneless = 0;
    for (size_t file = 0; file < snapshot.files.size(); ++file) {
      std::optional<std::string>& cell = partitions[file][column];
      const auto& values = snapshot.files[file].partition_values;
      const auto value = values.find(schema.physical_names[column]);
      if (value == values.end()) continue;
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
    notes.push_back(MakeNote(
        "partition_zone_assumed",
        Message::Format("{}: the partition \"{}\" names no time zone for {}; read it in {} ({})", snapshot.name,
                        field.name, Counted(zoneless, "file"), zone.name(), "timezone"_option)));
  }

  void Judge(const DeltaFile& logged, const RowCondition& condition, DataFile& file) const {
    const FileStatistics statistics(logged.statistics);
    file.is_ruled_out = !MayMeet(condition, [&](int field) {
      const auto column = static_cast<size_t>(field);
      const Type& type = schema.columns[column].type;
      return file.partition.contains(column) ? ValueBounds::OfConstant(type, file.partition.at(column))
                                             : statistics.BoundsOf(schema.physical_names[column], type);
    });
    const uint64_t deleted = logged.deleted ? logged.deleted->rows : 0;
    if (const std::optional<uint64_t> rows = statistics.rows(); rows && *rows >= deleted)
      file.live_rows = *rows - deleted;
  }
};

std::vector<DataFile> ListFiles(const std::shared_ptr<const DeltaVersion>& table, const RowCondition& condition,
                                const std::shared_ptr<Storage>& storage, Context& context) {
  const bool tests_any = !FieldsTestedBy(condition).empty();
  std::vector<DataFile> files;
  for (const DeltaFile& logged : table->snapshot.files) {
    DataFile file{.path = logged.path, .size = logged.size, .partition = table->partitions[files.size()]};
    file.open = [table, &logged, storage, &context] {
      return OpenDataFile(logged, table->snapshot.name, *storage, context);
    };
    if (tests_any) table->Judge(logged, condition, file);
    files.push_back(std::move(file));
  }
  return files;
}

std::optional<uint64_t> NumberOf(const std::string& version, const std::string& folder, const ReadOptions& options,
                                 Storage& storage, Context& context) {
  if (version.empty()) return std::nullopt;
  // Spark writes orders@v3.
  if (const std::optional<uint64_t> number = ParseCount(version.substr(version[0] == 'v' ? 1 : 0))) return number;
  if (const std::optional<int64_t> time = ParseTravelTime(version, options))
    return FindVersionAt(folder, *time, storage, context);
  Fail("{0}@{1}: the version of a Delta table is a number or a time, as in {0}@3 or {0}@2025-01-31T12:00Z", folder,
       version);
}

}  // namespace

std::unique_ptr<Source> OpenDeltaTable(const std::string& folder, const std::string& version,
                                       const std::shared_ptr<Storage>& storage, const ReadOptions& options,
                                       Context& context) {
  const auto table = std::make_shared<DeltaVersion>();
  const Snapshot& snapshot = table->snapshot = ReadSnapshot(
      folder, NumberOf(version, folder, options, *storage, context), options.follow_paths, *storage, context);
  table->schema = DeltaSchema::Of(snapshot);
  table->partitions.resize(snapshot.files.size());
  TableSnapshot described{.name = snapshot.name,
                          .version = fmt::format("Delta version {}", snapshot.version),
                          .columns = table->schema.columns,
                          .partitions_hide_columns = true};
  for (const std::string& partition : snapshot.partition_columns) {
    const std::optional<int> column = FindColumn(FieldsOf(described.columns), partition);
    if (!column) Fail("{}: the Delta log is damaged, for its partition \"{}\" is no column", snapshot.name, partition);
    table->ReadPartition(static_cast<size_t>(*column), options, described.notes);
  }
  if (const std::vector<std::string>& dropped = table->schema.void_columns; !dropped.empty()) {
    described.notes.push_back(
        {"void_columns_dropped", fmt::format("{}: left out {} of type void, as Delta's readers do: {}", snapshot.name,
                                             Counted(dropped.size(), "column"), SomeOf(dropped))});
  }
  described.list_files = [table, storage, &context](const RowCondition& condition) {
    return ListFiles(table, condition, storage, context);
  };
  return OpenSnapshot(std::move(described), storage, context);
}

}  // namespace tieout
