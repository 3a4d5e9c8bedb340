#include "connectors/formats/parquet/leaf_reader.h"

#include <parquet/column_page.h>
#include <parquet/metadata.h>
#include <parquet/schema.h>

#include <algorithm>
#include <array>
#include <bit>
#include <cstring>
#include <numeric>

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

/// Takes one kind of levels off the front of a page of version 1, where they follow their length.
std::string_view TakeLevels(std::string_view& bytes, Encoding::type encoding) {
  if (encoding != Encoding::RLE)
    throw ArrowFailure("its levels have the obsolete BIT_PACKED encoding, on whose bit order writers disagree");
  return TakePrefix(bytes, Load<uint32_t>(TakePrefix(bytes, sizeof(uint32_t)).data()));
}

Buffer DecodeLevels(std::string_view bytes, int highest, size_t entries) {
  if (highest == 0) return Buffer::Filled(entries, 0);
  const Buffer levels(entries);
  HybridDecoder(bytes, std::bit_width(static_cast<unsigned>(highest))).Read(entries, levels.as<uint8_t>());
  uint8_t found = 0;
  for (const uint8_t level : std::span(levels.as<uint8_t>(), entries)) found = std::max(found, level);
  if (found > highest) throw ArrowFailure("a page has a level that is deeper than its schema");
  return levels;
}

Column Concatenate(const std::vector<Column>& pieces, size_t rows) {
  if (pieces.size() == 1) return pieces[0];
  Column whole(rows, pieces[0].width);
  whole.valid = Buffer::Filled(rows, 1);
  size_t done = 0;
  for (const Column& piece : pieces) {
    std::memcpy(whole.values.data() + done * whole.slot_size(), piece.values.data(), piece.rows * whole.slot_size());
    if (piece.valid) std::memcpy(whole.valid.data() + done, piece.valid.data(), piece.rows);
    whole.heaps.insert(whole.heaps.end(), piece.heaps.begin(), piece.heaps.end());
    done += piece.rows;
  }
  return whole;
}

}  // namespace

LeafReader::LeafReader(const ParquetFile& file, int row_group, int leaf, const Type& type, bool is_nested)
    : type_(&type),
      leaf_(file.metadata().schema()->Column(leaf)),
      is_nested_(is_nested),
      chunk_entries_(static_cast<uint64_t>(leaf_->max_repetition_level() > 0
                                               ? file.metadata().RowGroup(row_group)->ColumnChunk(leaf)->num_values()
                                               : file.metadata().RowGroup(row_group)->num_rows())),
      pages_(file, row_group, leaf, ChunkPages::Form::kDecompressed),
      plain_(*leaf_, type) {}

LeafEntries LeafReader::ReadRows(size_t rows) {
  LeafEntries entries;
  std::vector<Column> pieces;
  size_t begun = 0;
  // A row may go on in the next page, so it ends only where another begins or the chunk ends.
  while (entry_ < chunk_entries_) {
    SeekTo(entry_);
    const size_t first = entry_ - page_begin_;
    const uint8_t* const repetition = repetition_.as<uint8_t>();
    size_t end = first;
    for (; end < repetition_.size() && begun + static_cast<size_t>(repetition[end] == 0) <= rows; ++end)
      begun += static_cast<size_t>(repetition[end] == 0);
    if (end == first) break;
    entries.repetition.insert(entries.repetition.end(), repetition + first, repetition + end);
    entries.definition.insert(entries.definition.end(), definition_.as<uint8_t>() + first,
                              definition_.as<uint8_t>() + end);
    pieces.push_back(ReadRange(entry_, end - first));
  }
  if (begun < rows) throw ArrowFailure("the column holds fewer rows than its row group");
  if (entries.repetition[0] != 0) throw ArrowFailure("the column begins in the middle of a row");
  entries.cells = Concatenate(pieces, entries.repetition.size());
  return entries;
}

Column LeafReader::ReadRange(uint64_t first, size_t count) {
  Column column(count, type_->width);
  const Buffer codes(count * sizeof(uint32_t));
  bool all_coded = true;
  for (size_t done = 0; done < count;) {
    SeekTo(first + done);
    const size_t rows = std::min<size_t>(count - done, page_end_ - entry_);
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
    entry_ += rows;
    done += rows;
  }
  if (all_coded && shares_dictionary_) {
    column.dictionary = dictionary_;
    column.codes = codes;
  }
  return column;
}

Column LeafReader::Pick(uint64_t base, std::span<const uint32_t> positions) {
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
    ++entry_;
  }
  return builder.Finish();
}

void LeafReader::ReadValues(size_t count, char* slots, uint32_t* codes) {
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

uint64_t LeafReader::MostDictionaryBytes() {
  if (type_->width != 0 || chunk_entries_ == 0) return 0;
  SeekTo(0);
  if (!dictionary_) return 0;
  size_t longest = 0;
  for (const std::string_view entry : std::span(dictionary_->entries.views(), dictionary_->entries.rows))
    longest = std::max(longest, entry.size());
  return longest * chunk_entries_;
}

void LeafReader::SeekTo(uint64_t entry) {
  while (entry >= page_end_) {
    uint64_t to_skip = entry - page_end_;
    const std::optional<ChunkPages::Page> page = pages_.Next(to_skip);
    if (!page) throw ArrowFailure("the column holds fewer rows than its row group");
    entry_ = page_begin_ = page_end_ = entry - to_skip;
    if (page->header->type() == parquet::PageType::DICTIONARY_PAGE) {
      StartDictionary(*page);
    } else {
      StartDataPage(*page);
    }
  }
  const size_t gap = entry - entry_;
  const size_t values = valid_ ? CountPresent(ValidFromHere(), gap) : gap;
  if (coded_) {
    codes_.Skip(values);
  } else {
    plain_.Skip(values);
  }
  entry_ = entry;
}

void LeafReader::StartDictionary(const ChunkPages::Page& page) {
  const auto count = static_cast<size_t>(static_cast<const parquet::DictionaryPage&>(*page.header).num_values());
  if (dictionary_ || count > 8 * page.bytes.size()) throw ArrowFailure("a dictionary page is malformed");
  dictionary_ = std::make_shared<Dictionary>();
  dictionary_->entries = plain_.ReadAll(page.buffer, count);
  // Looking up an entry's hash is faster than computing it only if entries repeat. For numbers, the hashes must also
  // fit in the L1 cache.
  shares_dictionary_ = count <= std::min<uint64_t>(chunk_entries_ / 4, type_->width == 0 ? 1 << 15 : 1 << 11);
}

void LeafReader::StartDataPage(const ChunkPages::Page& page) {
  const auto& header = static_cast<const parquet::DataPage&>(*page.header);
  const auto rows = static_cast<size_t>(header.num_values());
  page_end_ += rows;
  if (page_end_ > chunk_entries_) throw ArrowFailure("the column holds more rows than its row group");
  std::string_view bytes = page.bytes;
  const size_t present = StartLevels(header, bytes, rows);
  page_ = page.buffer;
  coded_ = header.encoding() == Encoding::RLE_DICTIONARY || header.encoding() == Encoding::PLAIN_DICTIONARY;
  if (!coded_) return plain_.Start(header.encoding(), page.buffer, bytes, present);
  if (!dictionary_) throw ArrowFailure("a page needs a dictionary that the column lacks");
  codes_ = bytes.empty() ? HybridDecoder() : HybridDecoder(bytes.substr(1), static_cast<uint8_t>(bytes[0]));
}

size_t LeafReader::StartLevels(const parquet::DataPage& header, std::string_view& bytes, size_t entries) {
  const int defined = leaf_->max_definition_level();
  std::string_view repetition;
  std::string_view definition;
  if (header.type() == parquet::PageType::DATA_PAGE_V2) {
    const auto& second = static_cast<const parquet::DataPageV2&>(header);
    repetition = TakePrefix(bytes, second.repetition_levels_byte_length());
    definition = TakePrefix(bytes, second.definition_levels_byte_length());
  } else {
    const auto& first = static_cast<const parquet::DataPageV1&>(header);
    if (leaf_->max_repetition_level() > 0) repetition = TakeLevels(bytes, first.repetition_level_encoding());
    if (defined > 0) definition = TakeLevels(bytes, first.definition_level_encoding());
  }
  valid_ = Buffer();
  if (is_nested_) {
    repetition_ = DecodeLevels(repetition, leaf_->max_repetition_level(), entries);
    definition_ = DecodeLevels(definition, defined, entries);
    valid_ = Buffer(entries);
    std::ranges::transform(std::span(definition_.as<uint8_t>(), entries), valid_.as<uint8_t>(),
                           [defined](uint8_t level) { return level == defined; });
  } else {
    HybridDecoder decoder(definition, 1);
    if (defined == 0 || decoder.Repeats(1, entries)) return entries;
    valid_ = Buffer(entries);
    decoder.Read(entries, valid_.as<uint8_t>());
  }
  return CountPresent(valid_.as<uint8_t>(), entries);
}

std::unique_ptr<ColumnReader> OpenFlatColumn(const ParquetFile& file, int row_group, int column) {
  return std::make_unique<LeafReader>(file, row_group, file.layout(column).leaves[0],
                                      file.fields()[static_cast<size_t>(column)].type, /*is_nested=*/false);
}

}  // namespace tieout
