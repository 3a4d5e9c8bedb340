#include "connectors/iceberg/deletes.h"

#include <algorithm>
#include <ranges>
#include <utility>

#include "base/error.h"
#include "base/text.h"
#include "connectors/iceberg/content_file.h"
#include "connectors/iceberg/equality_keys.h"
#include "connectors/snapshots/deletion_bitmap.h"
#include "source/scan.h"

namespace tieout {
namespace {

const ManifestEntry::Metrics& PathMetricsOf(const ManifestEntry& deletes) {
  static const ManifestEntry::Metrics kUnknown;
  return deletes.metrics.contains(kDeletedFileId) ? deletes.metrics.at(kDeletedFileId) : kUnknown;
}

std::string OnlyDataFileOf(const ManifestEntry& deletes) {
  const ManifestEntry::Metrics& paths = PathMetricsOf(deletes);
  return deletes.referenced_file.empty() && paths.lower == paths.upper ? paths.lower.value_or("")
                                                                       : deletes.referenced_file;
}

bool MayName(const ManifestEntry& deletes, const std::string& path) {
  const ManifestEntry::Metrics& paths = PathMetricsOf(deletes);
  return (!paths.lower || *paths.lower <= path) && (!paths.upper || path <= *paths.upper);
}

}  // namespace

DeleteIndex::DeleteIndex(const std::vector<ManifestEntry>& entries, const TableMetadata& table, Storage& storage,
                         Context& context)
    : table_(&table), storage_(&storage), context_(&context) {
  for (const ManifestEntry& entry : entries) {
    if (entry.content == ManifestEntry::Content::kData) continue;
    if (entry.content == ManifestEntry::Content::kEqualityDeletes) {
      if (entry.equality_ids.empty()) Fail("{}: its equality delete {} names no column", table.name, entry.path);
      const bool is_global =
          std::ranges::all_of(*entry.spec, [](const auto& field) { return field.transform == "void"; });
      equality_groups_[is_global ? "" : entry.partition_key][entry.equality_ids].entries.push_back(&entry);
    } else if (entry.format != "puffin") {
      const std::string only = OnlyDataFileOf(entry);
      position_files_
          .emplace(std::piecewise_construct, std::tuple(only.empty() ? entry.partition_key : only), std::tuple())
          ->second.entry = &entry;
    } else if (entry.referenced_file.empty() || !vectors_.emplace(entry.referenced_file, &entry).second) {
      Fail("{}: a deletion vector in {} has no data file of its own; name another @VERSION", table.name, entry.path);
    }
  }
}

DeleteIndex::Applicable DeleteIndex::DeletesFor(const ManifestEntry& data) {
  Applicable deletes;
  // A vector holds all the positions that earlier files deleted.
  if (const auto found = vectors_.find(data.path); found != vectors_.end() && found->second->sequence >= data.sequence)
    deletes.vector = found->second;
  for (const std::string& key : {data.path, data.partition_key}) {
    for (auto [file, end] = position_files_.equal_range(key); deletes.vector == nullptr && file != end; ++file) {
      const ManifestEntry& entry = *file->second.entry;
      if (entry.sequence >= data.sequence && MayName(entry, data.path)) deletes.position_files.push_back(&file->second);
    }
  }
  for (const std::string& key : {std::string(), data.partition_key}) {
    const auto partition = equality_groups_.find(key);
    if (partition == equality_groups_.end()) continue;
    for (EqualityGroup& group : std::views::values(partition->second)) {
      if (group.entries.back()->sequence > data.sequence) deletes.equality_groups.push_back(&group);
    }
  }
  return deletes;
}

std::optional<uint64_t> DeleteIndex::LiveRowsOf(const ManifestEntry& data) {
  const Applicable deletes = DeletesFor(data);
  const uint64_t deleted = deletes.vector != nullptr ? deletes.vector->rows : 0;
  if (!deletes.position_files.empty() || !deletes.equality_groups.empty() || deleted > data.rows) return std::nullopt;
  return data.rows - deleted;
}

std::vector<bool> DeleteIndex::DeletedRowsOf(const ManifestEntry& data, Source& file) {
  const Applicable deletes = DeletesFor(data);
  std::vector<bool> deleted;
  if (deletes.vector != nullptr) deleted = ReadVector(*deletes.vector, data);
  if (!deletes.position_files.empty() || !deletes.equality_groups.empty()) deleted.resize(data.rows);
  for (PositionFile* position_file : deletes.position_files) {
    const std::vector<int64_t>* positions = PositionsIn(*position_file, data.path);
    if (positions == nullptr) continue;
    for (const int64_t position : *positions) {
      if (static_cast<uint64_t>(position) >= data.rows) {
        Fail("{}: {} deletes row {} of {}, which has {}; name another @VERSION", table_->name,
             position_file->entry->path, position, data.path, Counted(data.rows, "row"));
      }
      deleted[static_cast<size_t>(position)] = true;
    }
  }
  for (EqualityGroup* group : deletes.equality_groups) {
    const std::unordered_map<std::string, int64_t>& latest = KeysOf(*group);
    size_t row = 0;
    ForEachEqualityKey(file, data, group->entries[0]->equality_ids, *table_, *context_, [&](const std::string& key) {
      const auto found = latest.find(key);
      if (found != latest.end() && found->second > data.sequence) deleted.at(row) = true;
      ++row;
    });
  }
  return deleted;
}

std::vector<bool> DeleteIndex::ReadVector(const ManifestEntry& vector, const ManifestEntry& data) const {
  const std::shared_ptr<File> file = table_->Open(vector.path, *storage_);
  const DeletionBitmap bitmap{.place = fmt::format("{}: a deletion vector in {}", table_->name, file->name()),
                              .file_rows = data.rows,
                              .deleted_rows = vector.rows};
  // The recorded size includes the length before the bitmap and the checksum after it.
  bitmap.Expect(vector.content_size >= 8, "it ends early");
  return bitmap.ReadFrom(*file, vector.content_offset, vector.content_size - 8);
}

const std::vector<int64_t>* DeleteIndex::PositionsIn(PositionFile& deletes, const std::string& data_path) {
  const std::scoped_lock lock(deletes.reading);
  if (!deletes.positions) {
    CountMemory(2 * sizeof(int64_t) * deletes.entry->rows);
    const std::unique_ptr<Source> file = OpenContent(*deletes.entry, *table_, *storage_, *context_);
    const auto column = [&](const char* name, const Type& type) {
      const std::optional<int> place = FindColumn(file->fields(), name);
      if (!place || !file->fields()[static_cast<size_t>(*place)].type.StoredLike(type))
        Fail("{}: its delete file {} has no column \"{}\" of {}; restore it", table_->name, file->name(), name,
             type.Name());
      return *place;
    };
    const std::vector<int> columns = {column("file_path", Type::Of(TypeId::kText)), column("pos", Type::Integer(64))};
    std::unordered_map<std::string, std::vector<int64_t>> positions;
    auto current = positions.end();
    for (size_t split = 0; split < file->split_count(); ++split) {
      ForEachBatch(*file, {.split = split, .columns = columns}, *context_, [&](const SourceBatch& batch) {
        for (size_t row = 0; row < batch.rows; ++row) {
          const std::string_view path = batch.columns[0].Cell(row);
          if (current == positions.end() || current->first != path)
            current = positions.try_emplace(std::string(path)).first;
          current->second.push_back(batch.columns[1].IsNull(row) ? -1
                                                                 : Load<int64_t>(batch.columns[1].Cell(row).data()));
        }
      });
    }
    file->Finish();
    deletes.positions = std::move(positions);
  }
  const auto found = deletes.positions->find(data_path);
  return found == deletes.positions->end() ? nullptr : &found->second;
}

const std::unordered_map<std::string, int64_t>& DeleteIndex::KeysOf(EqualityGroup& group) {
  const std::scoped_lock lock(group.reading);
  if (group.latest) return *group.latest;
  std::unordered_map<std::string, int64_t> latest;
  // The entries come oldest first.
  for (const ManifestEntry* entry : group.entries) {
    const std::unique_ptr<Source> file = OpenContent(*entry, *table_, *storage_, *context_);
    ForEachEqualityKey(*file, *entry, entry->equality_ids, *table_, *context_, [&](const std::string& key) {
      constexpr size_t kBytesPerNode = 72;
      if (latest.insert_or_assign(key, entry->sequence).second) CountMemory(kBytesPerNode + key.size());
    });
    file->Finish();
  }
  return group.latest.emplace(std::move(latest));
}

void DeleteIndex::CountMemory(uint64_t bytes) {
  const uint64_t total = memory_ += bytes;
  if (total <= context_->memory_limit() / 4) return;
  Fail("{}: its delete files need more than a quarter of the memory limit; raise {}, or compact the table",
       table_->name, "memory-limit"_option);
}

}  // namespace tieout
