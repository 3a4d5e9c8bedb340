#include "connectors/iceberg/table_metadata.h"

#include <algorithm>
#include <ranges>

#include "base/error.h"
#include "base/text.h"
#include "base/url.h"
#include "connectors/iceberg/iceberg_schema.h"
#include "connectors/snapshots/json_members.h"
#include "connectors/snapshots/time_travel.h"

namespace tieout {
namespace {

using nlohmann::json;

/// Spells a location so that a folder is a prefix of the paths in it. Iceberg's paths have no percent escapes.
std::string PlainLocation(std::string location) {
  if (location.starts_with("file:")) location.erase(0, location.starts_with("file://") ? 7 : 5);
  if (location.starts_with("s3a:") || location.starts_with("s3n:")) location.erase(2, 1);
  while (location.starts_with("./")) location.erase(0, 2);
  return location.substr(0, location.find_last_not_of('/') + 1);
}

/// Returns an id as text. Some writers give ids that do not fit 64 bits with a sign.
std::string IdText(const json& id) { return id.is_number_integer() ? id.dump() : id.get<std::string>(); }

struct ChosenSnapshot {
  /// This is empty if the table has no snapshot.
  std::string id;
  /// A table and its branches have the current schema, and a version from the past has the schema of its time.
  bool has_current_schema = false;
};

std::string SnapshotAt(int64_t time, const json& metadata, const std::string& name) {
  const json& log = MemberOf(metadata, "snapshot-log");
  const json* found = nullptr;
  for (const json& entry : log) {
    if (entry.at("timestamp-ms").get<int64_t>() <= time) found = &entry;
  }
  if (found != nullptr) return IdText(found->at("snapshot-id"));
  Fail("{}: it keeps no snapshot as old as {}; {}", name, PrintTravelTime(time),
       log.empty() ? "leave out the @" : "the first is of " + PrintTravelTime(log.at(0).at("timestamp-ms")));
}

ChosenSnapshot ChooseSnapshot(const json& metadata, const std::string& name, const std::string& version,
                              const ReadOptions& options) {
  const json& refs = MemberOf(metadata, "refs");
  if (refs.contains(version) && !version.empty())
    return {.id = IdText(refs.at(version).at("snapshot-id")),
            .has_current_schema = refs.at(version).at("type") != "tag"};
  if (version.empty() || version == "main") {
    const json& current = MemberOf(metadata, "current-snapshot-id");
    return {.id = current.is_null() || IdText(current) == "-1" ? "" : IdText(current), .has_current_schema = true};
  }
  if (ParseCount(version.substr(version[0] == '-' ? 1 : 0))) return {.id = version};
  if (const std::optional<int64_t> time = ParseTravelTime(version, options))
    return {.id = SnapshotAt(*time, metadata, name)};
  std::vector<std::string> names;
  for (const auto& ref : refs.items()) names.push_back(ref.key());
  Fail("{}: \"{}\" is no snapshot id, time, tag or branch; {}", name, version,
       names.empty() ? "leave out the @" : Suggest(version, names));
}

const json& FindSnapshot(const json& metadata, const std::string& name, const std::string& id) {
  std::vector<std::string> known;
  for (const json& snapshot : MemberOf(metadata, "snapshots")) {
    if (known.emplace_back(IdText(snapshot.at("snapshot-id"))) == id) return snapshot;
  }
  std::ranges::reverse(known);
  Fail("{}: snapshot {} does not exist, or has expired; the table has {}", name, id,
       known.empty() ? "none" : SomeOf(known, 5) + ", newest first");
}

void ReadSchemas(const json& metadata, const json& schema_id, TableMetadata& table) {
  const json& written_mapping = MemberOf(MemberOf(metadata, "properties"), "schema.name-mapping.default");
  const json mapping = written_mapping.is_null() ? json() : json::parse(written_mapping.get<std::string>());
  const json* chosen = schema_id.is_null() || !metadata.contains("schemas") ? &metadata.at("schema") : nullptr;
  for (const json& schema : MemberOf(metadata, "schemas")) {
    if (chosen == nullptr && MemberOf(schema, "schema-id") == schema_id) {
      chosen = &schema;
      continue;
    }
    try {
      table.other_schemas.insert(table.other_schemas.begin(), ReadIcebergSchema(schema, mapping, table.name));
    } catch (const Error&) {  // NOLINT(bugprone-empty-catch): a type that this snapshot lacks must not refuse it.
    }
  }
  if (chosen == nullptr) Fail("{}: its metadata lacks schema {}; name another @VERSION", table.name, IdText(schema_id));
  table.columns = ReadIcebergSchema(*chosen, mapping, table.name);
  for (const json& id : MemberOf(*chosen, "identifier-field-ids")) {
    const auto column = std::ranges::find(table.columns, id.get<int32_t>(), &SchemaField::id);
    // A member of a struct cannot be a key here.
    if (column == table.columns.end()) return table.identifier_columns.clear();
    table.identifier_columns.push_back(static_cast<int>(column - table.columns.begin()));
  }
}

std::vector<PartitionField> ReadSpec(const json& fields) {
  std::vector<PartitionField> spec;
  for (const json& field : fields)
    spec.push_back({.source_id = MemberOr<int32_t>(field, "source-id", -1), .transform = field.at("transform")});
  return spec;
}

void ReadDocument(const json& metadata, const std::string& version, const ReadOptions& options, TableMetadata& table) {
  const auto format = metadata.at("format-version").get<int64_t>();
  if (format < 1 || format > 3) table.Refuse(fmt::format("format version {}", format));
  table.recorded_location = PlainLocation(metadata.at("location"));
  if (table.folder.empty()) table.folder = table.recorded_location;
  const ChosenSnapshot chosen = ChooseSnapshot(metadata, table.name, version, options);
  const json* schema_id = &MemberOf(metadata, "current-schema-id");
  if (!chosen.id.empty()) {
    const json& snapshot = FindSnapshot(metadata, table.name, chosen.id);
    table.snapshot_id = chosen.id;
    table.name += "@" + chosen.id;
    if (!MemberOf(snapshot, "key-id").is_null()) table.Refuse("encryption");
    if (!chosen.has_current_schema && !MemberOf(snapshot, "schema-id").is_null()) schema_id = &snapshot.at("schema-id");
    table.manifest_list = MemberOr<std::string>(snapshot, "manifest-list", "");
    if (table.manifest_list.empty()) table.manifests = snapshot.at("manifests").get<std::vector<std::string>>();
  }
  ReadSchemas(metadata, *schema_id, table);
  for (const json& spec : MemberOf(metadata, "partition-specs"))
    table.partition_specs[spec.at("spec-id").get<int64_t>()] = ReadSpec(spec.at("fields"));
  if (table.partition_specs.empty()) table.partition_specs[0] = ReadSpec(MemberOf(metadata, "partition-spec"));
}

}  // namespace

TableMetadata TableMetadata::Read(const IcebergOrigin& origin, const std::string& version, const ReadOptions& options) {
  TableMetadata table{.name = origin.name, .folder = origin.folder, .follows_paths = options.follow_paths};
  try {
    ReadDocument(json::parse(origin.metadata), version, options, table);
  } catch (const json::exception& error) {
    // A syntax error quotes the text, whose properties may hold secrets, so it is not shown.
    const std::string_view complaint = error.what();
    const bool is_syntax = dynamic_cast<const json::parse_error*>(&error) != nullptr;
    Fail("{}: its Iceberg metadata is damaged ({}); restore it, or name an earlier metadata file", origin.name,
         is_syntax ? "no valid JSON" : complaint.substr(complaint.find(' ') + 1));
  }
  return table;
}

std::string TableMetadata::Resolve(const std::string& recorded) const {
  std::string path = PlainLocation(recorded);
  // A table that was moved or copied still records where it was written.
  if (path.starts_with(recorded_location + "/")) path = PathIn(folder, path.substr(recorded_location.size() + 1));
  const std::string scheme = SchemeOf(path);
  if (!scheme.empty() && !IsRemote(path)) Refuse(fmt::format("files on {}://", scheme));
  if (IsRemote(path)) CheckRemoteLocation(path);
  if (StoreOf(path) != StoreOf(folder) && !follows_paths) {
    Fail("{}: its metadata names {}, outside the table's own store; pass {} to read it", name, MaskUrl(path),
         "follow-paths"_option);
  }
  return path;
}

std::shared_ptr<File> TableMetadata::Open(const std::string& recorded, Storage& storage) const {
  const std::string path = Resolve(recorded);
  std::shared_ptr<File> file = storage.TryOpen(path);
  if (!file) Fail("{}: its file {} is missing; if this snapshot was expired, name a later @VERSION", name, path);
  return file;
}

void TableMetadata::Refuse(const std::string& feature) const {
  Fail("{}: this Iceberg table needs {}, which tieout does not implement; compare a copy in Parquet", name, feature);
}

}  // namespace tieout
