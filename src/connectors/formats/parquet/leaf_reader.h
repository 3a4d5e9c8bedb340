#pragma once

#include <cstdint>
#include <memory>
#include <vector>

#include "connectors/formats/parquet/chunk_pages.h"
#include "connectors/formats/parquet/column_reader.h"
#include "connectors/formats/parquet/hybrid_decoder.h"
#include "connectors/formats/parquet/plain_values.h"

namespace parquet {
class DataPage;
}

namespace tieout {

/// Holds the entries of a nested column's leaf. An entry is a value, a NULL at some depth, or an empty list.
struct LeafEntries {
  /// Has a cell for each entry, which is NULL unless the entry is a value.
  Column cells;
  /// These are Parquet's definition and repetition levels. An entry with repetition level 0 begins a row.
  std::vector<uint8_t> definition;
  std::vector<uint8_t> repetition;
};

/// Decodes the pages of one physical column of one row group, forward only. In a flat column, each entry is a row.
class LeafReader final : public ColumnReader {
 public:
  LeafReader(const ParquetFile& file, int row_group, int leaf, const Type& type, bool is_nested);

  Column ReadRange(uint64_t first, size_t count) override;
  Column Pick(uint64_t base, std::span<const uint32_t> positions) override;
  /// Reads all entries of the next `rows` rows of a nested column.
  LeafEntries ReadRows(size_t rows);
  /// Returns the bytes of all entries, were each as long as the longest in the dictionary. Call it before reading.
  uint64_t MostDictionaryBytes();

 private:
  /// Returns the validity flags from the current entry on, or null if the page has no NULLs.
  const uint8_t* ValidFromHere() const { return valid_ ? valid_.as<uint8_t>() + (entry_ - page_begin_) : nullptr; }
  void ReadValues(size_t count, char* slots, uint32_t* codes);
  /// Advances so that `entry` is the next one to be read, loading its page if necessary.
  void SeekTo(uint64_t entry);
  void StartDictionary(const ChunkPages::Page& page);
  void StartDataPage(const ChunkPages::Page& page);
  /// Takes the levels off the front of a page, and returns how many of its entries are values.
  size_t StartLevels(const parquet::DataPage& header, std::string_view& bytes, size_t entries);

  const Type* type_;
  const parquet::ColumnDescriptor* leaf_;
  bool is_nested_;
  uint64_t chunk_entries_;
  ChunkPages pages_;
  std::shared_ptr<Dictionary> dictionary_;
  bool shares_dictionary_ = false;

  // The members below describe the current page.
  Buffer page_;
  uint64_t page_begin_ = 0;
  uint64_t page_end_ = 0;
  uint64_t entry_ = 0;
  Buffer valid_;
  /// The levels are kept only for a nested column.
  Buffer definition_;
  Buffer repetition_;
  bool coded_ = false;
  HybridDecoder codes_;
  PlainValues plain_;
};

}  // namespace tieout
