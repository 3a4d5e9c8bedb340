#include "connectors/iceberg/manifests.h"

#include <algorithm>
#include <iterator>
#include <utility>

#include "base/error.h"
#include "base/text.h"
#include "connectors/formats/avro/avro_source.h"
#include "source/scan.h"
#include "values/floats.h"
#include "values/nested.h"

namespace tieout {
namespace {

using OptionalCell = std::optional<std::string_view>;

[[noreturn]] void FailManifest(const std::string& path, std::string_view fault) {
  Fail("{}: this Iceberg manifest is damaged, for {}; restore it, or name another @VERSION", path, fault);
}

/// Gives access by name to one record of a manifest or a manifest list. A member that its schema lacks is NULL.
class ManifestRecord {
 public:
  ManifestRecord(const std::string& path, const std::vector<Field>& fields, std::vector<OptionalCell> cells)
      : path_(&path), fields_(&fields), cells_(std::move(cells)) {}

  const std::vector<Field>& fields() const { return *fields_; }
  const std::vector<OptionalCell>& cells() const { return cells_; }

  std::optional<int64_t> Number(std::string_view name) const {
    const OptionalCell cell = Find(name, TypeId::kInteger).second;
    return cell ? std::optional(WholeNumber(*cell)) : std::nullopt;
  }
  uint64_t Count(std::string_view name) const {
    const int64_t count = Number(name).value_or(-1);
    if (count < 0) FailLacking(name);
    return static_cast<uint64_t>(count);
  }
  OptionalCell Bytes(std::string_view name, TypeId kind) const { return Find(name, kind).second; }
  std::string Text(std::string_view name) const {
    const OptionalCell text = Bytes(name, TypeId::kText);
    if (!text) FailLacking(name);
    return std::string(*text);
  }

  ManifestRecord Struct(std::string_view name) const {
    const auto [type, cell] = Find(name, TypeId::kStruct);
    if (!cell) FailLacking(name);
    return {*path_, type->children, ChildrenOf(*type, *cell)};
  }

  /// Returns the items of a list, or the keys and values of a map in turn. `kinds` are the types of its children.
  std::vector<OptionalCell> Items(std::string_view name, const std::vector<TypeId>& kinds) const {
    const auto [type, cell] = Find(name, kinds.size() == 1 ? TypeId::kList : TypeId::kMap);
    if (!cell) return {};
    if (!std::ranges::equal(type->children, kinds, {}, [](const Field& child) { return child.type.id; }))
      FailLacking(name);
    std::vector<OptionalCell> items = ChildrenOf(*type, *cell);
    for (size_t key = 0; key < items.size(); key += kinds.size()) {
      if (!items[key]) FailLacking(name);
    }
    return items;
  }

  static int64_t WholeNumber(std::string_view cell) {
    return cell.size() == sizeof(int32_t) ? Load<int32_t>(cell.data()) : Load<int64_t>(cell.data());
  }

 private:
  static std::vector<OptionalCell> ChildrenOf(const Type& type, std::string_view cell) {
    std::vector<OptionalCell> children;
    ForEachChild(type, cell, [&](size_t /*child*/, OptionalCell bytes) { children.push_back(bytes); });
    return children;
  }

  [[noreturn]] void FailLacking(std::string_view name) const {
    FailManifest(*path_, fmt::format("an entry has no valid {}", name));
  }

  std::pair<const Type*, OptionalCell> Find(std::string_view name, TypeId kind) const {
    const auto field = std::ranges::find(*fields_, name, &Field::name);
    if (field == fields_->end()) return {};
    const OptionalCell cell = cells_[static_cast<size_t>(field - fields_->begin())];
    if (cell && field->type.id != kind) FailLacking(name);
    return {&field->type, cell};
  }

  const std::string* path_;
  const std::vector<Field>* fields_;
  std::vector<OptionalCell> cells_;
};

void ForEachRecord(std::shared_ptr<File> file, Context& context,
                   const std::function<void(const ManifestRecord&)>& visit) {
  const std::unique_ptr<Source> source = OpenAvro(std::move(file), context);
  for (size_t split = 0; split < source->split_count(); ++split) {
    ForEachBatch(*source, {.split = split, .columns = AllColumns(*source)}, context, [&](const SourceBatch& batch) {
      for (size_t row = 0; row < batch.rows; ++row) {
        std::vector<OptionalCell> cells;
        cells.reserve(batch.columns.size());
        for (const Column& column : batch.columns) cells.push_back(column.CellOrNull(row));
        visit({source->name(), source->fields(), std::move(cells)});
      }
    });
  }
  source->Finish();
}

struct Manifest {
  std::string path;
  std::optional<int64_t> spec_id = std::nullopt;
  int64_t sequence = 0;
  /// This is how many files it adds to the snapshot, if the manifest list says so.
  std::optional<int64_t> files = std::nullopt;
};

std::vector<Manifest> ListManifests(const TableMetadata& table, Storage& storage, Context& context) {
  std::vector<Manifest> manifests;
  manifests.reserve(table.manifests.size());
  for (const std::string& path : table.manifests) manifests.push_back({.path = path});
  if (table.manifest_list.empty()) return manifests;
  ForEachRecord(table.Open(table.manifest_list, storage), context, [&](const ManifestRecord& record) {
    if (record.Bytes("key_metadata", TypeId::kBytes)) table.Refuse("encryption");
    Manifest& manifest = manifests.emplace_back(Manifest{.path = record.Text("manifest_path"),
                                                         .spec_id = record.Number("partition_spec_id"),
                                                         .sequence = record.Number("sequence_number").value_or(0)});
    // Older writers put "data" in these names.
    for (const std::string ending : {"_files_count", "_data_files_count"}) {
      if (record.Number("added" + ending) && record.Number("existing" + ending))
        manifest.files = static_cast<int64_t>(record.Count("added" + ending) + record.Count("existing" + ending));
    }
  });
  return manifests;
}

/// Spells a value so that it stays the same when its column's type is widened.
void AppendToPartitionKey(const ManifestEntry::PartitionValue& value, std::string& key) {
  key += static_cast<char>(value.cell.has_value());
  if (!value.cell) return;
  if (value.type.id == TypeId::kFloat) return AppendRaw(key, Float::FromBytes(*value.cell).value);
  const bool is_number = value.type.is_numeric() || value.type.is_temporal();
  AppendJsonString(key, is_number ? Decimal::FromBytes(*value.cell, 0).ToString() : PrintBytes(*value.cell));
}

void ReadMetrics(const ManifestRecord& file, const std::set<int32_t>& ids, ManifestEntry& entry) {
  const auto visit = [&](std::string_view name, TypeId kind, const auto& keep) {
    const std::vector<OptionalCell> pairs = file.Items(name, {TypeId::kInteger, kind});
    for (size_t i = 0; i < pairs.size(); i += 2) {
      const auto id = static_cast<int32_t>(ManifestRecord::WholeNumber(pairs[i].value()));
      if (const OptionalCell value = pairs[i + 1]; value && ids.contains(id)) keep(entry.metrics[id], *value);
    }
  };
  using Metrics = ManifestEntry::Metrics;
  visit("null_value_counts", TypeId::kInteger,
        [](Metrics& metrics, std::string_view cell) { metrics.nulls = ManifestRecord::WholeNumber(cell); });
  visit("lower_bounds", TypeId::kBytes, [](Metrics& metrics, std::string_view cell) { metrics.lower = cell; });
  visit("upper_bounds", TypeId::kBytes, [](Metrics& metrics, std::string_view cell) { metrics.upper = cell; });
}

class ManifestReader {
 public:
  ManifestReader(const TableMetadata& table, const Manifest& manifest, const std::set<int32_t>& measured_ids)
      : table_(&table), manifest_(&manifest), measured_ids_(&measured_ids) {}

  std::vector<ManifestEntry> Read(Storage& storage, Context& context) {
    const std::shared_ptr<File> file = table_->Open(manifest_->path, storage);
    path_ = file->name();
    spec_id_ = manifest_->spec_id
                   ? *manifest_->spec_id
                   : static_cast<int64_t>(ParseCount(AvroProperty(file, "partition-spec-id", context)).value_or(0));
    if (!table_->partition_specs.contains(spec_id_)) FailManifest(path_, "the table lacks its partition spec");
    std::vector<ManifestEntry> entries;
    ForEachRecord(file, context, [&](const ManifestRecord& record) {
      constexpr uint64_t kDeleted = 2;
      if (record.Count("status") != kDeleted) entries.push_back(EntryOf(record));
    });
    // An Avro file that is cut between two blocks looks whole.
    if (manifest_->files && std::ssize(entries) < *manifest_->files)
      FailManifest(path_, fmt::format("it lists {} of its {} files", entries.size(), *manifest_->files));
    return entries;
  }

 private:
  ManifestEntry EntryOf(const ManifestRecord& record) const {
    const ManifestRecord file = record.Struct("data_file");
    const int64_t content = file.Number("content").value_or(0);
    if (content < 0 || content > 2) table_->Refuse(fmt::format("files of content type {}", content));
    if (file.Bytes("key_metadata", TypeId::kBytes)) table_->Refuse("encryption");
    ManifestEntry entry{.content = static_cast<ManifestEntry::Content>(content),
                        .path = file.Text("file_path"),
                        .format = AsciiLower(file.Text("file_format")),
                        .size = file.Count("file_size_in_bytes"),
                        .rows = file.Count("record_count"),
                        .sequence = record.Number("sequence_number").value_or(manifest_->sequence),
                        .spec = &table_->partition_specs.at(spec_id_),
                        .partition_key = fmt::format("{}:", spec_id_),
                        .referenced_file = std::string(file.Bytes("referenced_data_file", TypeId::kText).value_or(""))};
    if (!entry.spec->empty()) ReadPartition(file.Struct("partition"), entry);
    if (entry.format == "puffin") {
      entry.content_offset = file.Count("content_offset");
      entry.content_size = file.Count("content_size_in_bytes");
    }
    for (const OptionalCell id : file.Items("equality_ids", {TypeId::kInteger}))
      entry.equality_ids.push_back(static_cast<int32_t>(ManifestRecord::WholeNumber(id.value())));
    if (entry.content == ManifestEntry::Content::kPositionDeletes) ReadMetrics(file, {kDeletedFileId}, entry);
    if (entry.content == ManifestEntry::Content::kData && !measured_ids_->empty())
      ReadMetrics(file, *measured_ids_, entry);
    return entry;
  }

  void ReadPartition(const ManifestRecord& partition, ManifestEntry& entry) const {
    if (partition.fields().size() != entry.spec->size()) FailManifest(path_, "a partition does not fit its spec");
    for (size_t i = 0; i < entry.spec->size(); ++i) {
      entry.partition.push_back(
          {.type = partition.fields()[i].type, .cell = std::optional<std::string>(partition.cells()[i])});
      AppendToPartitionKey(entry.partition.back(), entry.partition_key);
    }
  }

  const TableMetadata* table_;
  const Manifest* manifest_;
  const std::set<int32_t>* measured_ids_;
  std::string path_;
  int64_t spec_id_ = 0;
};

}  // namespace

std::vector<ManifestEntry> ReadManifests(const TableMetadata& table, const std::set<int32_t>& measured_ids,
                                         Storage& storage, Context& context) {
  std::vector<Manifest> manifests = ListManifests(table, storage, context);
  // A writer puts its new manifests first.
  std::ranges::reverse(manifests);
  for (const Manifest& manifest : manifests) storage.Expect(table.Resolve(manifest.path), Need::kAll);
  std::vector<std::vector<ManifestEntry>> parts(manifests.size());
  context.ParallelFor(manifests.size(), [&](size_t /*worker*/, size_t index) {
    parts[index] = ManifestReader(table, manifests[index], measured_ids).Read(storage, context);
  });
  std::vector<ManifestEntry> entries;
  for (std::vector<ManifestEntry>& part : parts) std::ranges::move(part, std::back_inserter(entries));
  std::ranges::stable_sort(entries, {}, &ManifestEntry::sequence);
  return entries;
}

}  // namespace tieout
