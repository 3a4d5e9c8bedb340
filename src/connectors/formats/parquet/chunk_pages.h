#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string_view>

#include "base/buffer.h"
#include "connectors/formats/parquet/parquet_file.h"

namespace parquet {
class Page;
class PageReader;
}  // namespace parquet

namespace tieout {

class ChunkStream;

/// Reads the pages of one column chunk through the library's page reader, which verifies their checksums.
class ChunkPages {
 public:
  enum class Form : uint8_t { kAsStored, kDecompressed };

  struct Page {
    std::shared_ptr<parquet::Page> header;
    /// With `kAsStored`, these bytes are valid until the next page is read. With `kDecompressed`, they are all of
    /// `buffer`.
    std::string_view bytes;
    Buffer buffer;
  };

  ChunkPages(const ParquetFile& file, int row_group, int leaf, Form form);
  ChunkPages(const ChunkPages&) = delete;
  ChunkPages& operator=(const ChunkPages&) = delete;
  ~ChunkPages();

  /// Returns the next dictionary or data page, or nothing at the end. Data pages that lie wholly within the first
  /// `values_to_skip` values are skipped unread, and their values are subtracted from that count.
  std::optional<Page> Next(uint64_t& values_to_skip);

  /// Returns a number that is equal for two chunks if their stored pages are decompressed the same way.
  int storage_tag() const { return storage_tag_; }

 private:
  Form form_;
  bool own_snappy_;
  int storage_tag_;
  uint64_t values_to_skip_ = 0;
  std::shared_ptr<ChunkStream> stream_;
  std::unique_ptr<parquet::PageReader> reader_;
};

/// Announces that a column chunk will be read.
void PrefetchChunk(const ParquetFile& file, int row_group, int leaf);

}  // namespace tieout
