#pragma once

#include <cstddef>
#include <optional>
#include <vector>

#include "connectors/formats/csv/csv_file.h"
#include "connectors/formats/csv/dialects.h"
#include "source/source.h"

namespace tieout {

/// Turns a block's records into batches of text cells that point into the block. The caller has checked that every
/// record is a row.
class CsvReader final : public BatchReader {
 public:
  /// `positions` has one entry for each record.
  CsvReader(CsvBlock block, RowList positions, const std::vector<int>& columns, const CsvConventions& conventions,
            size_t batch_rows);

  std::optional<SourceBatch> Next() override;

 private:
  /// Takes off quotes and marks NULLs.
  void Decode(Column& column) const;

  CsvBlock block_;
  RowList positions_;
  const CsvConventions* conventions_;
  size_t batch_rows_;
  size_t column_count_;
  /// Maps each field, up to the last one wanted, to its place in a batch, or to -1 if it is not wanted.
  std::vector<int> place_of_field_;
  std::optional<size_t> place_of_raw_record_;
  size_t next_record_ = 0;
};

}  // namespace tieout
