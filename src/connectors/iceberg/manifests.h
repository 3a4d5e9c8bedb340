#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "connectors/iceberg/table_metadata.h"

namespace tieout {

/// Describes a data file or a delete file of a snapshot.
struct ManifestEntry {
  enum class Content : uint8_t { kData, kPositionDeletes, kEqualityDeletes };

  struct PartitionValue {
    Type type;
    std::optional<std::string> cell;
  };

  /// Holds what the writer counted in one column. The bounds are in Iceberg's binary form.
  struct Metrics {
    std::optional<int64_t> nulls;
    std::optional<std::string> lower;
    std::optional<std::string> upper;
  };

  Content content = Content::kData;
  /// This is the path as recorded, which is how deletes refer to a data file.
  std::string path = {};
  /// This is the format's name in lower case.
  std::string format = {};
  uint64_t size = 0;
  uint64_t rows = 0;
  int64_t sequence = 0;
  const std::vector<PartitionField>* spec = nullptr;
  std::vector<PartitionValue> partition = {};
  /// Two files have the same key if they have the same spec and the same partition values.
  std::string partition_key = {};
  /// Holds the metrics of the field ids that were asked for.
  std::map<int32_t, Metrics> metrics = {};

  std::vector<int32_t> equality_ids = {};
  /// Names the only data file that the deletes apply to, if there is just one.
  std::string referenced_file = {};
  /// These locate a deletion vector in its Puffin file.
  uint64_t content_offset = 0;
  uint64_t content_size = 0;
};

/// This is the field id of the column in a position delete file that names the data file.
inline constexpr int32_t kDeletedFileId = 2147483546;

/// Lists the files of a snapshot, oldest first. They keep the metrics of `measured_ids`, and of `kDeletedFileId`.
std::vector<ManifestEntry> ReadManifests(const TableMetadata& table, const std::set<int32_t>& measured_ids,
                                         Storage& storage, Context& context);

}  // namespace tieout
