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

/// The pages of one column chunk, through the library's page reader, which checks their checksums.
class ChunkPages {
 public:
  enum class Form : uint8_t { kAsStored, kDecompressed };

  struct Page {
    std::shared_ptr<parquet::Page> header;
    /// As stored: valid until the next page is asked for. Decompressed: all of `buffer`.
    std::string_view bytes;
    Buffer buffer;
  };

  ChunkPages(const ParquetFile& file, int row_group, int leaf, Form form);
  ChunkPages(const ChunkPages&) = delete;
  ChunkPages& operator=(const ChunkPages&) = delete;
  ~ChunkPages();

  /// The next dictionary or data page. Data pages that lie wholly within the first `values_to_skip` values
  /// are passed over unread, and taken off that count.
  std::optional<Page> Next(uint64_t& values_to_skip);

  /// Equal for two chunks if their pages, as stored, are read the same way.
  int storage_tag() const { return storage_tag_; }

 private:
  Form form_;
  bool own_snappy_;
  int storage_tag_;
  uint64_t values_to_skip_ = 0;
  std::shared_ptr<ChunkStream> stream_;
  std::unique_ptr<parquet::PageReader> reader_;
};

}  // namespace tieout
