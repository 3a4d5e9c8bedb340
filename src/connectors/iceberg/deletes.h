#pragma once

#include <atomic>
#include <cstdint>
#include <map>
#include <memory>
#include <mutex>
#include <optional>
#include <string>
#include <unordered_map>
#include <vector>

#include "connectors/iceberg/manifests.h"

namespace tieout {

/// Finds the rows that a snapshot's delete files remove from each data file. A delete file is read when it is first
/// needed, and then kept in memory. Any thread may call it.
class DeleteIndex {
 public:
  /// All arguments must outlive the index.
  DeleteIndex(const std::vector<ManifestEntry>& entries, const TableMetadata& table, Storage& storage,
              Context& context);

  /// Returns a data file's number of rows after deletes, if the metadata tells it.
  std::optional<uint64_t> LiveRowsOf(const ManifestEntry& data);
  /// Returns a flag for each row of the data file, or none if no delete applies to it.
  std::vector<bool> DeletedRowsOf(const ManifestEntry& data, Source& file);

 private:
  struct PositionFile {
    const ManifestEntry* entry = nullptr;
    std::mutex reading;
    /// Maps the path of each data file to its deleted positions.
    std::optional<std::unordered_map<std::string, std::vector<int64_t>>> positions;
  };

  /// Holds the equality deletes of one partition that name the same fields.
  struct EqualityGroup {
    std::vector<const ManifestEntry*> entries;
    std::mutex reading;
    /// Maps each deleted key to the sequence number of its latest delete.
    std::optional<std::unordered_map<std::string, int64_t>> latest;
  };

  struct Applicable {
    const ManifestEntry* vector = nullptr;
    std::vector<PositionFile*> position_files = {};
    std::vector<EqualityGroup*> equality_groups = {};
  };

  Applicable DeletesFor(const ManifestEntry& data);
  std::vector<bool> ReadVector(const ManifestEntry& vector, const ManifestEntry& data) const;
  const std::vector<int64_t>* PositionsIn(PositionFile& deletes, const std::string& data_path);
  const std::unordered_map<std::string, int64_t>& KeysOf(EqualityGroup& group);
  void CountMemory(uint64_t bytes);

  const TableMetadata* table_;
  Storage* storage_;
  Context* context_;
  /// Maps the path of a data file to its deletion vector.
  std::map<std::string, const ManifestEntry*> vectors_;
  /// A file is listed under the path of its one data file, or else under the key of its partition.
  std::multimap<std::string, PositionFile> position_files_;
  /// Deletes that apply to every partition have the empty key.
  std::map<std::string, std::map<std::vector<int32_t>, EqualityGroup>> equality_groups_;
  std::atomic<uint64_t> memory_ = 0;
};

}  // namespace tieout
