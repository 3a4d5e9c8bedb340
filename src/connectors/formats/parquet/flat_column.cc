#include <parquet/column_page.h>
#include <parquet/metadata.h>
#include <parquet/schema.h>

#include <algorithm>
#include <array>
#include <cstring>
#include <numeric>

#include "connectors/formats/parquet/chunk_pages.h"
#include "connectors/formats/parquet/column_reader.h"
#include "connectors/formats/parquet/hybrid_decoder.h"
#include "connectors/formats/parquet/plain_values.h"
#include "connectors/storage/arrow_status.h"

namespace tieout {
namespace {

using Encoding = parquet::Encoding;

size_t CountPresent(const uint8_t* valid, size_t rows) { return std::accumulate(valid, valid + rows, uint32_t{0}); }

/// Moves the `present` values at the front of `slots` out to the rows that are valid, and zeroes the others.
void Spread(char* slots, size_t slot_size, const uint8_t* valid, size_t rows, size_t present) {
  static constexpr std::array<char, 32> kZeros{};
  WithWidth(slot_size, [=](auto size) {
    for (size_t row = rows, left = present; row > left; --row) {
      left -= valid[row - 1];
      const std::array<const char*, 2> from = {kZeros.data(), slots + left * size};
      std::memmove(slots + (row - 1) * size, from[valid[row - 1]], size);
    }
  });
}

std::string_view TakePrefix(std::string_view& bytes, int64_t size) {
  if (size < 0 || static_cast<size_t>(size) > bytes.size()) throw ArrowFailure("a page is shorter than its levels");
  const std::string_view prefix = bytes.substr(0, static_cast<size_t>(size));
  bytes.remove_prefix(prefix.size());
  return prefix;
}

class FlatColumnReader final : public ColumnReader {
 public:
  FlatColumnReader(const ParquetFile& file, int row_group, int column)
      : type_(&file.fields()[static_cast<size_t>(column)].type),
        leaf_(file.metadata().schema()->Column(file.layout(column).leaves[0])),
        group_rows_(static_cast<uint64_t>(file.metadata().RowGroup(row_group)->num_rows())),
        pages_(file, row_group, file.layout(column).leaves[0], ChunkPages::Form::kDecompressed),
        plain_(*leaf_, *type_) {}

  Column ReadRange(uint64_t first, size_t count) override {
    Column column(count, type_->width);
    const Buffer codes(count * sizeof(uint32_t));
    bool all_coded = true;
    for (size_t done = 0; done < count;) {
      SeekTo(first + done);
      const size_t rows = std::min<size_t>(count - done, page_end_ - row_);
      const uint8_t* valid = ValidFromHere();
      const size_t present = valid != nullptr ? CountPresent(valid, rows) : rows;
      char* slots = column.values.data() + done * column.slot_size();
      ReadValues(present, slots, codes.as<uint32_t>() + done);
      if (present < rows) {
        if (!column.valid) column.valid = Buffer::Filled(count, 1);
        std::memcpy(column.valid.data() + done, valid, rows);
        Spread(slots, column.slot_size(), valid, rows, present);
        if (coded_ && shares_dictionary_)
          Spread(codes.data() + done * sizeof(uint32_t), sizeof(uint32_t), valid, rows, present);
      }
      if (column.width == 0) column.heaps.push_back(coded_ ? dictionary_->entries.heaps[0] : plain_.page());
      all_coded &= coded_;
      row_ += rows;
      done += rows;
    }
    if (all_coded && shares_dictionary_) {
      column.dictionary = dictionary_;
      column.codes = codes;
    }
    return column;
  }

  Column Pick(uint64_t base, std::span<const uint32_t> positions) override {
    ColumnBuilder builder(type_->width);
    const Column one(1, type_->width);
    for (const uint32_t position : positions) {
      SeekTo(base + position);
      const uint8_t* valid = ValidFromHere();
      if (valid != nullptr && *valid == 0) {
        builder.AppendNull();
      } else {
        uint32_t code = 0;
        ReadValues(1, one.values.data(), &code);
        builder.Append(one.Cell(0));
      }
      ++row_;
    }
    return builder.Finish();
  }

 private:
  /// Returns the validity flags from the current row on, or null if the page has no NULLs.
  const uint8_t* ValidFromHere() const { return valid_ ? valid_.as<uint8_t>() + (row_ - page_begin_) : nullptr; }

  void ReadValues(size_t count, char* slots, uint32_t* codes) {
    if (!coded_) return plain_.Read(count, slots);
    codes_.Read(count, codes);
    const Column& entries = dictionary_->entries;
    // Combining all the comparisons compiles to vector code, which a search that stops early would not.
    const auto limit = static_cast<uint32_t>(entries.rows);
    uint32_t out_of_range = 0;
    for (size_t i = 0; i < count; ++i) out_of_range |= static_cast<uint32_t>(codes[i] >= limit);
    if (out_of_range != 0) throw ArrowFailure("a page names an entry that its dictionary lacks");
    GatherSlots(entries.values.data(), entries.slot_size(), {codes, count}, slots);
  }

  /// Advances so that `row` is the next row to be read, loading its page if necessary.
  void SeekTo(uint64_t row) {
    while (row >= page_end_) {
      uint64_t to_skip = row - page_end_;
      const std::optional<ChunkPages::Page> page = pages_.Next(to_skip);
      if (!page) throw ArrowFailure("the column holds fewer rows than its row group");
      row_ = page_begin_ = page_end_ = row - to_skip;
      if (page->header->type() == parquet::PageType::DICTIONARY_PAGE) {
        StartDictionary(*page);
      } else {
        StartDataPage(*page);
      }
    }
    const size_t gap = row - row_;
    const size_t values = valid_ ? CountPresent(ValidFromHere(), gap) : gap;
    if (coded_) {
      codes_.Skip(values);
    } else {
      plain_.Skip(values);
    }
    row_ = row;
  }

  void StartDictionary(const ChunkPages::Page& page) {
    const auto count = static_cast<size_t>(static_cast<const parquet::DictionaryPage&>(*page.header).num_values());
    if (dictionary_ || count > 8 * page.bytes.size()) throw ArrowFailure("a dictionary page is malformed");
    dictionary_ = std::make_shared<Dictionary>();
    dictionary_->entries = plain_.ReadAll(page.buffer, count);
    // Looking up an entry's hash is faster than computing it only if entries repeat. For numbers, the hashes must also
    // fit in the L1 cache.
    shares_dictionary_ = count <= std::min<uint64_t>(group_rows_ / 4, type_->width == 0 ? 1 << 15 : 1 << 11);
  }

  void StartDataPage(const ChunkPages::Page& page) {
    const auto& header = static_cast<const parquet::DataPage&>(*page.header);
    const auto rows = static_cast<size_t>(header.num_values());
    page_end_ += rows;
    if (page_end_ > group_rows_) throw ArrowFailure("the column holds more rows than its row group");
    std::string_view bytes = page.bytes;
    const size_t present = StartLevels(header, bytes, rows);
    page_ = page.buffer;
    coded_ = header.encoding() == Encoding::RLE_DICTIONARY || header.encoding() == Encoding::PLAIN_DICTIONARY;
    if (!coded_) return plain_.Start(header.encoding(), page.buffer, bytes, present);
    if (!dictionary_) throw ArrowFailure("a page needs a dictionary that the column lacks");
    codes_ = bytes.empty() ? HybridDecoder() : HybridDecoder(bytes.substr(1), static_cast<uint8_t>(bytes[0]));
  }

  /// Takes the levels off the front of a page, and returns how many of its rows are not NULL.
  size_t StartLevels(const parquet::DataPage& header, std::string_view& bytes, size_t rows) {
    valid_ = Buffer();
    std::string_view levels;
    if (header.type() == parquet::PageType::DATA_PAGE_V2) {
      const auto& second = static_cast<const parquet::DataPageV2&>(header);
      TakePrefix(bytes, second.repetition_levels_byte_length());
      levels = TakePrefix(bytes, second.definition_levels_byte_length());
    } else if (leaf_->max_definition_level() > 0) {
      if (static_cast<const parquet::DataPageV1&>(header).definition_level_encoding() != Encoding::RLE) {
        throw ArrowFailure("its levels have the obsolete BIT_PACKED encoding, on whose bit order writers disagree");
      }
      levels = TakePrefix(bytes, Load<uint32_t>(TakePrefix(bytes, sizeof(uint32_t)).data()));
    }
    HybridDecoder decoder(levels, 1);
    if (leaf_->max_definition_level() == 0 || decoder.Repeats(1, rows)) return rows;
    valid_ = Buffer(rows);
    decoder.Read(rows, valid_.as<uint8_t>());
    return CountPresent(valid_.as<uint8_t>(), rows);
  }

  const Type* type_;
  const parquet::ColumnDescriptor* leaf_;
  uint64_t group_rows_;
  ChunkPages pages_;
  std::shared_ptr<Dictionary> dictionary_;
  bool shares_dictionary_ = false;

  // The members below describe the current page.
  Buffer page_;
  uint64_t page_begin_ = 0;
  uint64_t page_end_ = 0;
  uint64_t row_ = 0;
  Buffer valid_;
  bool coded_ = false;
  HybridDecoder codes_;
  PlainValues plain_;
};

}  // namespace

std::unique_ptr<ColumnReader> OpenFlatColumn(const ParquetFile& file, int row_group, int column) {
  return std::make_unique<FlatColumnReader>(file, row_group, column);
}

}  // namespace tieout
