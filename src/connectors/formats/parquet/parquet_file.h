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

/// Some rows of one row group.
struct RowGroupSlice {
  int row_group = 0;
  uint64_t first = 0;
  uint32_t rows = 0;
};

/// A Parquet file's footer, and what its columns are to us. Any thread may use it.
class ParquetFile {
 public:
  /// One top-level column.
  struct Layout {
    /// Parquet's own columns, which are the leaves of the schema.
    std::vector<int> leaves;
    /// One value or NULL a row, in a type that `FlatColumnReader` decodes.
    bool is_flat = false;
    /// INT96 or INTERVAL, which Arrow's reader does not give exactly.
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

  /// Gives INT96 in nanoseconds, which wrap around outside the years 1677 to 2262.
  parquet::arrow::FileReader& arrow_reader() const { return *arrow_reader_; }
  /// Gives INT96 in milliseconds. Only there if a nested column holds some.
  parquet::arrow::FileReader& coarse_arrow_reader() const { return *coarse_arrow_reader_; }

  /// Runs `read`, and turns the libraries' complaints into errors that name the file and `place()`.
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
