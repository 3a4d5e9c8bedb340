#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "connectors/multi_file/file_table.h"
#include "connectors/snapshots/schema_field.h"

namespace tieout {

/// Describes a data file that belongs to a snapshot.
struct DataFile {
  std::string path;
  uint64_t size = 0;
  /// This is its number of rows after deletes, if the metadata tells it.
  std::optional<uint64_t> live_rows = std::nullopt;
  /// Is true if the metadata shows that none of its rows meets the fetch's condition.
  bool is_ruled_out = false;
  /// Maps the places of partition columns to their cells.
  std::map<size_t, std::optional<std::string>> partition = {};
  /// Opens the file, without its deleted rows.
  std::function<std::unique_ptr<Source>()> open = {};
};

/// Describes one version of a Delta or Iceberg table.
struct TableSnapshot {
  /// This has the form `folder@version`.
  std::string name;
  std::string version;
  std::vector<SchemaField> columns;
  std::vector<int> primary_key = {};
  /// Is true if a file's partition values count even where the file has those columns itself.
  bool partitions_hide_columns = false;
  std::vector<Note> notes = {};
  /// Lists the data files in the order of their rows, and judges them by the condition.
  std::function<std::vector<DataFile>(const RowCondition&)> list_files = {};
};

/// Returns a snapshot as a source. It opens no data file before `Fetch`, and then only those that the condition needs.
std::unique_ptr<Source> OpenSnapshot(TableSnapshot snapshot, std::shared_ptr<Storage> storage, Context& context);

}  // namespace tieout
