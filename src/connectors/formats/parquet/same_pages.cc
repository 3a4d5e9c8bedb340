#include "connectors/formats/parquet/same_pages.h"

#include <parquet/column_page.h>
#include <parquet/metadata.h>
#include <parquet/schema.h>

#include <algorithm>
#include <array>

#include "base/side.h"
#include "connectors/formats/parquet/chunk_pages.h"

namespace tieout {
namespace {

/// Returns every field of a page's header that affects how its bytes are decoded.
std::array<int64_t, 6> ShapeOf(const parquet::Page& page) {
  if (page.type() == parquet::PageType::DICTIONARY_PAGE) {
    const auto& dictionary = static_cast<const parquet::DictionaryPage&>(page);
    return {page.type(), dictionary.num_values(), dictionary.encoding()};
  }
  if (page.type() == parquet::PageType::DATA_PAGE) {
    const auto& first = static_cast<const parquet::DataPageV1&>(page);
    return {page.type(), first.num_values(), first.encoding(), first.definition_level_encoding(),
            first.repetition_level_encoding()};
  }
  const auto& second = static_cast<const parquet::DataPageV2&>(page);
  return {page.type(),
          second.num_values(),
          second.encoding(),
          second.definition_levels_byte_length(),
          second.repetition_levels_byte_length(),
          static_cast<int64_t>(second.is_compressed())};
}

bool IsSame(const ChunkPages::Page& left, const ChunkPages::Page& right) {
  return ShapeOf(*left.header) == ShapeOf(*right.header) && left.bytes == right.bytes;
}

/// Returns whether levels and values mean the same in both columns, which must have the same types and the same
/// optional or repeated nodes.
bool IsSameLeaf(const parquet::ColumnDescriptor& left, const parquet::ColumnDescriptor& right) {
  if (left.physical_type() != right.physical_type() || left.type_length() != right.type_length() ||
      !left.logical_type()->Equals(*right.logical_type())) {
    return false;
  }
  const parquet::schema::Node* a = left.schema_node().get();
  const parquet::schema::Node* b = right.schema_node().get();
  for (; a->parent() != nullptr && b->parent() != nullptr; a = a->parent(), b = b->parent()) {
    if (a->repetition() != b->repetition()) return false;
  }
  return a->parent() == b->parent();
}

bool MayBeJulian(const ColumnSlice& slice) {
  return slice.file->calendar().MayHoldJulian(slice.file->fields()[static_cast<size_t>(slice.column)].type);
}

bool AreAllPagesSame(ChunkPages& left, ChunkPages& right) {
  for (uint64_t none = 0;;) {
    const std::optional<ChunkPages::Page> a = left.Next(none);
    const std::optional<ChunkPages::Page> b = right.Next(none);
    if (!a || !b) return !a && !b;
    if (!IsSame(*a, *b)) return false;
  }
}

/// Compares two flat columns page by page, which is possible because each value is one row.
std::optional<RowList> CompareFlatPages(ChunkPages& left, ChunkPages& right, const RowGroupSlice& slice) {
  // If this many pages differ before any is found equal, reading further is unlikely to pay off.
  constexpr int kMostLeadingMismatches = 2;
  const uint64_t end = slice.first + slice.rows;
  RowList unlike;
  bool same_dictionary = true;
  bool any_same = false;
  int unlike_pages = 0;
  for (uint64_t row = 0; row < end;) {
    const uint64_t before_slice = row < slice.first ? slice.first - row : 0;
    Both<uint64_t> to_skip = {before_slice, before_slice};
    const std::optional<ChunkPages::Page> a = left.Next(to_skip[kLeft]);
    const std::optional<ChunkPages::Page> b = right.Next(to_skip[kRight]);
    if (!a || !b || to_skip[kLeft] != to_skip[kRight]) return std::nullopt;
    row += before_slice - to_skip[kLeft];
    const bool is_dictionary = a->header->type() == parquet::PageType::DICTIONARY_PAGE;
    if (is_dictionary != (b->header->type() == parquet::PageType::DICTIONARY_PAGE)) return std::nullopt;
    if (is_dictionary) {
      same_dictionary &= IsSame(*a, *b);
      continue;
    }
    const auto& header = static_cast<const parquet::DataPage&>(*a->header);
    if (header.num_values() != static_cast<const parquet::DataPage&>(*b->header).num_values()) return std::nullopt;
    const bool coded = header.encoding() == parquet::Encoding::RLE_DICTIONARY ||
                       header.encoding() == parquet::Encoding::PLAIN_DICTIONARY;
    const uint64_t page_end = row + static_cast<uint64_t>(header.num_values());
    if (IsSame(*a, *b) && (same_dictionary || !coded)) {
      any_same = true;
    } else {
      if (!any_same && ++unlike_pages >= kMostLeadingMismatches) return std::nullopt;
      for (uint64_t at = std::max(row, slice.first); at < std::min(page_end, end); ++at) {
        unlike.push_back(static_cast<uint32_t>(at - slice.first));
      }
    }
    row = page_end;
  }
  return any_same ? std::optional(std::move(unlike)) : std::nullopt;
}

}  // namespace

std::optional<RowList> RowsOfUnlikePages(const ColumnSlice& left, const ColumnSlice& right) {
  const ParquetFile::Layout& left_layout = left.file->layout(left.column);
  const ParquetFile::Layout& right_layout = right.file->layout(right.column);
  if (left.slice.first != right.slice.first || left_layout.leaves.size() != right_layout.leaves.size())
    return std::nullopt;
  if (left.file->calendar() != right.file->calendar() && (MayBeJulian(left) || MayBeJulian(right))) return std::nullopt;
  for (size_t i = 0; i < left_layout.leaves.size(); ++i) {
    const Both<int> leaf = {left_layout.leaves[i], right_layout.leaves[i]};
    if (!IsSameLeaf(*left.file->metadata().schema()->Column(leaf[kLeft]),
                    *right.file->metadata().schema()->Column(leaf[kRight]))) {
      return std::nullopt;
    }
    ChunkPages a(*left.file, left.slice.row_group, leaf[kLeft], ChunkPages::Form::kAsStored);
    ChunkPages b(*right.file, right.slice.row_group, leaf[kRight], ChunkPages::Form::kAsStored);
    if (a.storage_tag() != b.storage_tag()) return std::nullopt;
    if (left_layout.is_flat) return CompareFlatPages(a, b, left.slice);
    if (!AreAllPagesSame(a, b)) return std::nullopt;
  }
  return RowList();
}

}  // namespace tieout
