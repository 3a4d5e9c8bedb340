#pragma once

#include <cstddef>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "connectors/multi_file/conversion.h"
#include "connectors/multi_file/file_set.h"
#include "source/source.h"

namespace tieout {

/// How the files of a set make one table.
struct TableLayout {
  static constexpr int kAbsent = -1;

  struct Column {
    /// For each field of a file that the table stores otherwise.
    std::map<const Field*, Conversion> conversions;
    /// Of a partition column, by file: the cell in the rows of a file that lacks the column. Else those are NULL.
    std::vector<std::optional<std::string>> constants;
  };

  std::vector<Field> fields;
  /// One for each of `fields`.
  std::vector<Column> columns;
  /// Where a file of that schema has each of `fields`, or `kAbsent`.
  std::map<const FileSchema*, std::vector<int>> places;
  std::vector<Note> notes;
};

/// Many files as one table, whose splits are theirs in turn.
class FileTable final : public Source {
 public:
  FileTable(std::string name, std::unique_ptr<FileSet> files, TableLayout layout);

  const std::string& name() const override { return name_; }
  const std::vector<Field>& fields() const override { return layout_.fields; }
  /// To say what is inferred, which takes reading the table.
  std::vector<Field>& mutable_fields() { return layout_.fields; }
  size_t split_count() const override { return first_splits_.back(); }
  uint64_t EstimateRows() const override { return rows_; }
  std::unique_ptr<BatchReader> Read(const ReadRequest& request) override;
  std::vector<Note> Finish() override;

  std::optional<uint32_t> RowsIn(size_t split) const override;
  bool IsColumnar() const override { return is_columnar_; }
  std::string RawDialect() const override;
  std::optional<RowList> PositionsStoredUnlike(ColumnOfSplit own, const Source& other,
                                               ColumnOfSplit theirs) const override;
  ColumnBounds BoundsOf(ColumnOfSplit column) const override;

 private:
  /// Where the cells of a column in a split come from.
  struct Origin {
    size_t file = 0;
    /// In the file, if it has the column.
    std::optional<ColumnOfSplit> stored = std::nullopt;
    /// Null if the cells are right as they are stored.
    const Conversion* conversion = nullptr;
    /// Of every row, if the file lacks the column.
    std::optional<std::string_view> constant = std::nullopt;
  };

  /// The file, and the split in it.
  std::pair<size_t, size_t> Locate(size_t split) const;
  Origin OriginOf(ColumnOfSplit column) const;
  Column Convert(const Column& cells, const Origin& origin, const Field& field) const;

  std::string name_;
  std::unique_ptr<FileSet> files_;
  TableLayout layout_;
  /// Of each file, and then the count.
  std::vector<size_t> first_splits_ = {0};
  uint64_t rows_ = 0;
  bool is_columnar_ = true;
};

}  // namespace tieout
