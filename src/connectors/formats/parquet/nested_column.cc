#include <parquet/arrow/reader.h>
#include <parquet/arrow/schema.h>

#include <algorithm>
#include <cstring>
#include <deque>
#include <numeric>

#include "base/error.h"
#include "connectors/formats/parquet/leaf_reader.h"
#include "connectors/storage/arrow_status.h"

namespace tieout {
namespace {

using parquet::arrow::SchemaField;

/// Returns the schema nodes of a nested type's children. Parquet puts a map's key and value in a group of their own.
const std::vector<SchemaField>& ChildrenOf(const SchemaField& node, const Type& type) {
  return type.id == TypeId::kMap ? node.children[0].children : node.children;
}

/// Holds tuples of cells one after another, laid out as values/nested.h says.
struct Tuples {
  Buffer bytes;
  /// Holds the offset of each tuple, and then that of the end.
  std::vector<size_t> offsets;
};

/// Lays out the rows of some columns as tuples.
Tuples Interleave(const std::vector<Column>& columns) {
  const size_t rows = columns[0].rows;
  std::vector<size_t> offsets(rows + 1, columns.size());
  offsets[0] = 0;
  size_t* const sizes = offsets.data() + 1;
  for (const Column& column : columns) {
    if (column.rows != rows) throw ArrowFailure("the leaves of the column disagree on its shape");
    for (size_t row = 0; row < rows; ++row) {
      const size_t size = column.width != 0 ? column.width : sizeof(uint32_t) + column.views()[row].size();
      sizes[row] += column.IsNull(row) ? 0 : size;
    }
  }
  std::partial_sum(offsets.begin(), offsets.end(), offsets.begin());
  const Buffer bytes(offsets.back());
  std::vector<char*> ends(rows);
  for (size_t row = 0; row < rows; ++row) ends[row] = bytes.data() + offsets[row];
  for (const Column& column : columns) {
    WithWidth(column.width,
              [&, valid = column.valid.data(), cells = column.values.data(), next = ends.data()](auto width) {
                for (size_t row = 0; row < rows; ++row) {
                  const bool is_present = valid == nullptr || valid[row] != 0;
                  char* to = next[row];
                  *to++ = static_cast<char>(is_present);
                  if (is_present && width != 0) {
                    std::memcpy(std::exchange(to, to + width), cells + row * width, width);
                  } else if (is_present) {
                    const auto cell = Load<std::string_view>(cells + row * sizeof(std::string_view));
                    Store(to, static_cast<uint32_t>(cell.size()));
                    to += sizeof(uint32_t) + cell.copy(to + sizeof(uint32_t), cell.size());
                  }
                  next[row] = to;
                }
              });
  }
  return {.bytes = bytes, .offsets = std::move(offsets)};
}

/// Builds the cells of a schema node from its leaves, which it takes off the front of `leaves`. The node has a cell for
/// each item of the innermost list around it, or for each row if there is none.
Column Assemble(const SchemaField& node, const Type& type, std::span<const LeafEntries>& leaves) {
  const LeafEntries& first = leaves.front();
  const size_t entries = first.definition.size();
  const uint8_t* const definition = first.definition.data();
  const uint8_t* const repetition = first.repetition.data();
  // A list's own levels are those of its items.
  const int is_list = static_cast<int>(type.is_nested() && type.id != TypeId::kStruct);
  const int defined_if_present = node.level_info.def_level - is_list;
  const int parent_repetition = node.level_info.rep_level - is_list;
  const int defined_if_in_list = node.level_info.repeated_ancestor_def_level;

  // These give each cell's first entry and its first tuple.
  RowList starts(entries + 1);
  RowList tuples(entries + 1);
  size_t cells = 0;
  uint32_t items = 0;
  for (uint32_t entry = 0; entry < entries; ++entry) {
    starts[cells] = entry;
    tuples[cells] = items;
    const bool begins_cell = (definition[entry] >= defined_if_in_list) & (repetition[entry] <= parent_repetition);
    cells += static_cast<size_t>(begins_cell);
    items += static_cast<uint32_t>(is_list != 0 ? (definition[entry] > defined_if_present) &
                                                      (repetition[entry] <= parent_repetition + 1)
                                                : begins_cell);
  }
  tuples[cells] = items;
  if (!type.is_nested()) {
    leaves = leaves.subspan(1);
    return cells == entries ? first.cells : first.cells.Take(std::span(starts).first(cells));
  }

  std::vector<Column> children;
  children.reserve(type.children.size());
  for (size_t i = 0; i < type.children.size(); ++i)
    children.push_back(Assemble(ChildrenOf(node, type)[i], type.children[i].type, leaves));
  if (children[0].rows != items) throw ArrowFailure("the levels of the column do not fit its schema");
  const Tuples laid_out = Interleave(children);
  Column column(cells, 0);
  column.heaps = {laid_out.bytes};
  for (size_t cell = 0; cell < cells; ++cell) {
    const size_t begin = laid_out.offsets[tuples[cell]];
    column.views()[cell] = {laid_out.bytes.data() + begin, laid_out.offsets[tuples[cell + 1]] - begin};
    if (definition[starts[cell]] < defined_if_present) column.SetNull(cell);
  }
  return column;
}

/// Keeps the entries of the rows in `rows`, which must be ascending.
LeafEntries KeepRows(const LeafEntries& all, const RowList& rows) {
  RowList starts(all.repetition.size() + 1);
  size_t count = 0;
  for (uint32_t entry = 0; entry < all.repetition.size(); count += static_cast<size_t>(all.repetition[entry++] == 0))
    starts[count] = entry;
  starts[count] = static_cast<uint32_t>(all.repetition.size());
  LeafEntries kept;
  RowList entries;
  for (const uint32_t row : rows) {
    for (uint32_t entry = starts[row]; entry < starts[row + 1]; ++entry) {
      entries.push_back(entry);
      kept.definition.push_back(all.definition[entry]);
      kept.repetition.push_back(all.repetition[entry]);
    }
  }
  kept.cells = all.cells.Take(entries);
  return kept;
}

class NestedColumnReader final : public ColumnReader {
 public:
  NestedColumnReader(const ParquetFile& file, int row_group, int column)
      : node_(&file.arrow_reader().manifest().schema_fields[static_cast<size_t>(column)]),
        type_(&file.fields()[static_cast<size_t>(column)].type) {
    OpenLeaves(file, row_group, *node_, *type_);
    const auto rows = static_cast<uint64_t>(std::max<int64_t>(file.metadata().RowGroup(row_group)->num_rows(), 1));
    for (LeafReader& leaf : leaves_) expanded_row_bytes_ += leaf.MostDictionaryBytes() / rows;
  }

  uint64_t ExpandedRowBytes() const override { return expanded_row_bytes_; }

  Column ReadRange(uint64_t first, size_t count) override {
    Ensure(first >= row_, "a column is read forward");
    while (row_ < first) ReadRows(std::min<uint64_t>(first - row_, kRowsAtOnce));
    return AssembleRows(ReadRows(count));
  }

  Column Pick(uint64_t base, std::span<const uint32_t> positions) override {
    ColumnBuilder builder(0);
    while (!positions.empty()) {
      const uint64_t first = row_;
      const uint64_t end = std::min(first + kRowsAtOnce, base + positions.back() + 1);
      std::vector<LeafEntries> leaves = ReadRows(end - first);
      RowList wanted;
      for (; !positions.empty() && base + positions[0] < end; positions = positions.subspan(1))
        wanted.push_back(static_cast<uint32_t>(base + positions[0] - first));
      for (LeafEntries& leaf : leaves) leaf = KeepRows(leaf, wanted);
      const Column cells = AssembleRows(leaves);
      for (size_t row = 0; row < cells.rows; ++row) builder.Append(cells.CellOrNull(row));
    }
    return builder.Finish();
  }

 private:
  static constexpr uint64_t kRowsAtOnce = 2048;

  void OpenLeaves(const ParquetFile& file, int row_group, const SchemaField& node, const Type& type) {
    if (node.is_leaf()) leaves_.emplace_back(file, row_group, node.column_index, type, /*is_nested=*/true);
    for (size_t i = 0; i < type.children.size(); ++i)
      OpenLeaves(file, row_group, ChildrenOf(node, type)[i], type.children[i].type);
  }

  std::vector<LeafEntries> ReadRows(size_t rows) {
    std::vector<LeafEntries> entries;
    entries.reserve(leaves_.size());
    for (LeafReader& leaf : leaves_) entries.push_back(leaf.ReadRows(rows));
    row_ += rows;
    return entries;
  }

  Column AssembleRows(std::span<const LeafEntries> leaves) const { return Assemble(*node_, *type_, leaves); }

  const SchemaField* node_;
  const Type* type_;
  std::deque<LeafReader> leaves_;
  uint64_t expanded_row_bytes_ = 0;
  uint64_t row_ = 0;
};

bool CanAssemble(const parquet::SchemaDescriptor& schema, const SchemaField& node, const Type& type) {
  if (node.is_leaf()) {
    const parquet::ColumnDescriptor& leaf = *schema.Column(node.column_index);
    return leaf.max_definition_level() <= UINT8_MAX && !leaf.logical_type()->is_interval() &&
           PlainValues::Handles(leaf, type);
  }
  if (type.children.empty() || node.children.empty() || ChildrenOf(node, type).size() != type.children.size())
    return false;
  for (size_t i = 0; i < type.children.size(); ++i) {
    if (!CanAssemble(schema, ChildrenOf(node, type)[i], type.children[i].type)) return false;
  }
  return true;
}

}  // namespace

std::unique_ptr<ColumnReader> OpenNestedColumn(const ParquetFile& file, int row_group, int column) {
  const SchemaField& node = file.arrow_reader().manifest().schema_fields[static_cast<size_t>(column)];
  const Type& type = file.fields()[static_cast<size_t>(column)].type;
  if (!type.is_nested() || !CanAssemble(*file.metadata().schema(), node, type)) return nullptr;
  return std::make_unique<NestedColumnReader>(file, row_group, column);
}

}  // namespace tieout
