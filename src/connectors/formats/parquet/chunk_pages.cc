#include "connectors/formats/parquet/chunk_pages.h"

#include <arrow/buffer.h>
#include <arrow/io/interfaces.h>
#include <parquet/column_page.h>
#include <parquet/column_reader.h>
#include <parquet/metadata.h>

#include <algorithm>
#include <utility>

#include "connectors/formats/parquet/page_pool.h"
#include "connectors/formats/parquet/snappy.h"
#include "connectors/storage/arrow_status.h"

namespace tieout {

/// Streams a column chunk through one reused buffer, so that a chunk of any size takes about a page of memory.
class ChunkStream final : public arrow::io::InputStream {
 public:
  ChunkStream(const File& file, uint64_t begin, uint64_t end) : file_(&file), position_(begin), end_(end) {}

  /// Makes the next read advance without any I/O. The library skips a page by reading it.
  void DiscardNextRead() { discard_next_read_ = true; }

  arrow::Status Close() override { return arrow::Status::OK(); }
  bool closed() const override { return false; }
  arrow::Result<int64_t> Tell() const override { return static_cast<int64_t>(position_); }

  arrow::Result<std::string_view> Peek(int64_t size) override {
    const uint64_t wanted = std::min(static_cast<uint64_t>(size), end_ - position_);
    if (position_ + wanted > window_end_) {
      // Reading ahead also fetches the next page's header, for which the library peeks at 16 KiB.
      constexpr uint64_t kReadAhead = 17 << 10;
      const uint64_t length = std::min(wanted + kReadAhead, end_ - position_);
      if (window_.size() < length) window_ = Buffer(length);
      file_->ReadAt(position_, length, window_.data());
      window_begin_ = position_;
      window_end_ = position_ + length;
    }
    return wanted == 0 ? std::string_view() : std::string_view(window_.data() + (position_ - window_begin_), wanted);
  }

  arrow::Result<std::shared_ptr<arrow::Buffer>> Read(int64_t size) override {
    const uint64_t wanted = std::min(static_cast<uint64_t>(size), end_ - position_);
    ARROW_ASSIGN_OR_RAISE(const std::string_view bytes, Peek(discard_next_read_ ? 0 : size));
    discard_next_read_ = false;
    position_ += wanted;
    return std::make_shared<arrow::Buffer>(bytes);
  }

  arrow::Result<int64_t> Read(int64_t size, void* into) override {
    ARROW_ASSIGN_OR_RAISE(const std::shared_ptr<arrow::Buffer> bytes, Read(size));
    std::copy_n(bytes->data(), bytes->size(), static_cast<uint8_t*>(into));
    return bytes->size();
  }

 private:
  const File* file_;
  uint64_t position_;
  uint64_t end_;
  Buffer window_;
  uint64_t window_begin_ = 0;
  uint64_t window_end_ = 0;
  bool discard_next_read_ = false;
};

namespace {

/// Returns the offsets at which a chunk begins and ends.
std::pair<uint64_t, uint64_t> ExtentOf(const ParquetFile& file, const parquet::ColumnChunkMetaData& chunk) {
  if (chunk.crypto_metadata() || !chunk.file_path().empty()) {
    throw ArrowFailure("the column is encrypted or lies in another file");
  }
  int64_t begin = chunk.data_page_offset();
  if (chunk.has_dictionary_page() && chunk.dictionary_page_offset() > 0) {
    begin = std::min(begin, chunk.dictionary_page_offset());
  }
  const auto file_size = static_cast<int64_t>(file.file().size());
  if (begin < 0 || begin > file_size || chunk.total_compressed_size() < 0 ||
      chunk.total_compressed_size() > file_size - begin) {
    throw ArrowFailure("the column lies outside the file");
  }
  // parquet-mr before 1.2.9 left the header of the dictionary page out of the size.
  constexpr int64_t kLongestDictionaryHeader = 100;
  return {begin, std::min(begin + chunk.total_compressed_size() + kLongestDictionaryHeader, file_size)};
}

std::shared_ptr<ChunkStream> OpenStream(const ParquetFile& file, const parquet::ColumnChunkMetaData& chunk) {
  const auto [begin, end] = ExtentOf(file, chunk);
  return std::make_shared<ChunkStream>(file.file(), begin, end);
}

Buffer DecompressSnappyPage(const parquet::Page& page, std::string_view stored) {
  // In a page of version 2, the levels stand uncompressed before the values.
  size_t levels = 0;
  if (page.type() == parquet::PageType::DATA_PAGE_V2) {
    const auto& second = static_cast<const parquet::DataPageV2&>(page);
    levels = static_cast<size_t>(second.definition_levels_byte_length()) +
             static_cast<size_t>(second.repetition_levels_byte_length());
    if (!second.is_compressed() || levels >= stored.size()) return Buffer::CopyOf(stored);
  }
  if (stored.empty()) return Buffer(0);
  const std::optional<size_t> length = SnappyLength(stored.substr(levels));
  Buffer bytes(levels + length.value_or(0));
  stored.copy(bytes.data(), levels);
  if (!length || !SnappyDecompress(stored.substr(levels), {bytes.data() + levels, *length})) {
    throw ArrowFailure("corrupt Snappy data");
  }
  return bytes;
}

}  // namespace

ChunkPages::ChunkPages(const ParquetFile& file, int row_group, int leaf, Form form) : form_(form) {
  const std::unique_ptr<parquet::ColumnChunkMetaData> chunk = file.metadata().RowGroup(row_group)->ColumnChunk(leaf);
  // parquet-cpp before 2.0 compressed pages that it marked as not compressed.
  const bool always_compressed =
      file.metadata().writer_version().VersionLt(parquet::ApplicationVersion::PARQUET_CPP_10353_FIXED_VERSION());
  own_snappy_ = chunk->compression() == parquet::Compression::SNAPPY;
  storage_tag_ = 2 * static_cast<int>(chunk->compression()) + static_cast<int>(always_compressed);
  stream_ = OpenStream(file, *chunk);

  parquet::ReaderProperties properties(&file.page_pool());
  properties.set_page_checksum_verification(true);
  const bool library_decompresses = form == Form::kDecompressed && !own_snappy_;
  reader_ = parquet::PageReader::Open(stream_, chunk->num_values(),
                                      library_decompresses ? chunk->compression() : parquet::Compression::UNCOMPRESSED,
                                      properties, *file.metadata().schema()->Column(leaf), always_compressed);
  reader_->set_data_page_filter([this](const parquet::DataPageStats& page) {
    if (values_to_skip_ == 0 || static_cast<uint64_t>(page.num_values) > values_to_skip_) return false;
    values_to_skip_ -= static_cast<uint64_t>(page.num_values);
    stream_->DiscardNextRead();
    return true;
  });
}

ChunkPages::~ChunkPages() = default;

std::optional<ChunkPages::Page> ChunkPages::Next(uint64_t& values_to_skip) {
  values_to_skip_ = values_to_skip;
  Page page{.header = reader_->NextPage(), .bytes = {}, .buffer = {}};
  values_to_skip = values_to_skip_;
  if (!page.header) return std::nullopt;
  page.bytes = {reinterpret_cast<const char*>(page.header->data()), static_cast<size_t>(page.header->size())};
  if (form_ == Form::kDecompressed) {
    // The library reuses its buffer for the next page, but views of text must stay valid for longer.
    page.buffer = own_snappy_ ? DecompressSnappyPage(*page.header, page.bytes) : Buffer::CopyOf(page.bytes);
    page.bytes = page.buffer.view();
  }
  return page;
}

void PrefetchChunk(const ParquetFile& file, int row_group, int leaf) {
  const auto [begin, end] = ExtentOf(file, *file.metadata().RowGroup(row_group)->ColumnChunk(leaf));
  file.file().Prefetch(begin, end - begin);
}

}  // namespace tieout
