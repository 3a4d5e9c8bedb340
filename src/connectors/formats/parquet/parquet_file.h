#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <string>
#include <vector>

#include "base/file.h"
#include "connectors/formats/parquet/spark_calendar.h"
#include "values/type.h"

namespace parquet {
class FileMetaData;
namespace arrow {
class FileReader;
}
}  // namespace parquet

namespace tieout {

class PagePool;

/// A range of consecutive rows in one row group.
struct RowGroupSlice {
  int row_group = 0;
  uint64_t first = 0;
  uint32_t rows = 0;
};

/// Holds a Parquet file's footer, and the type and layout of each of its columns. Any thread may use it.
class ParquetFile {
 public:
  /// Describes how one top-level column is stored.
  struct Layout {
    /// Holds the indexes of its physical columns, which are the leaves of the schema.
    std::vector<int> leaves;
    /// Is true if each row has one value or NULL, of a type that `LeafReader` decodes.
    bool is_flat = false;
    /// Is true if the column holds INT96 or INTERVAL values, which Arrow's reader does not return exactly.
    bool has_legacy_time = false;
  };

  ParquetFile(std::shared_ptr<const File> file, size_t batch_rows);
  ParquetFile(const ParquetFile&) = delete;
  ParquetFile& operator=(const ParquetFile&) = delete;
  ~ParquetFile() = default;

  const File& file() const { return *file_; }
  const parquet::FileMetaData& metadata() const { return *metadata_; }
  PagePool& page_pool() const { return *page_pool_; }
  const std::vector<Field>& fields() const { return fields_; }
  const SparkCalendar& calendar() const { return calendar_; }
  const Layout& layout(int column) const { return layouts_[static_cast<size_t>(column)]; }

  /// Returns the reader that gives INT96 in nanoseconds, which wrap around outside the years 1677 to 2262.
  parquet::arrow::FileReader& arrow_reader() const { return *arrow_reader_; }
  /// Returns the reader that gives INT96 in milliseconds. It exists only if a column that is not flat has legacy times.
  parquet::arrow::FileReader& coarse_arrow_reader() const { return *coarse_arrow_reader_; }

  /// Runs `read`, and turns the libraries' exceptions into errors that name the file and `place()`.
  void Explaining(const std::function<std::string()>& place, const std::function<void()>& read) const;

 private:
  void ReadSchema();

  std::shared_ptr<const File> file_;
  std::shared_ptr<parquet::FileMetaData> metadata_;
  std::shared_ptr<PagePool> page_pool_;
  std::shared_ptr<PagePool> array_pool_;
  std::shared_ptr<parquet::arrow::FileReader> arrow_reader_;
  std::shared_ptr<parquet::arrow::FileReader> coarse_arrow_reader_;
  std::vector<Field> fields_;
  std::vector<Layout> layouts_;
  SparkCalendar calendar_;
};

}  // namespace tieout
