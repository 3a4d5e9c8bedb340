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

/// Describes how the columns of a set of files map to those of one table.
struct TableLayout {
  static constexpr int kAbsent = -1;

  struct Column {
    /// Holds a conversion for each field of a file that the table stores in another form.
    std::map<const Field*, Conversion> conversions;
    /// For a partition column, or one with a default, this holds each file's value, which fills the rows of a file that
    /// lacks the column. For other columns it is empty, and such rows are NULL.
    std::vector<std::optional<std::string>> constants;
    /// If two columns have the same definition, and it is not empty, they convert the cells of one file alike.
    std::string definition;
  };

  std::vector<Field> fields;
  /// There is one of these for each of `fields`.
  std::vector<Column> columns;
  /// For each schema, this holds the position of each of `fields` in a file of that schema, or `kAbsent`.
  std::map<const FileSchema*, std::vector<int>> places;
  std::vector<Note> notes;
};

/// Reads many files as one table. Its splits are those of the files, in order.
class FileTable : public Source {
 public:
  FileTable(std::string name, std::unique_ptr<FileSet> files, TableLayout layout);

  const std::string& name() const override { return name_; }
  const std::vector<Field>& fields() const override { return layout_.fields; }
  /// Lets the caller set the inferred types, which can only be found by reading the table.
  std::vector<Field>& mutable_fields() { return layout_.fields; }
  size_t split_count() const override { return first_splits_.back(); }
  uint64_t EstimateRows() const override { return rows_; }
  std::string FileOf(size_t split) const override { return files_->members()[Locate(split).first].path; }
  std::unique_ptr<BatchReader> Read(const ReadRequest& request) override;
  std::vector<Note> Finish() override;

  std::optional<uint32_t> RowsIn(size_t split) const override;
  std::optional<uint32_t> UnfilteredRowsIn(size_t split) const override;
  std::vector<std::string> LabelsOf(size_t split) const override;
  bool WaitsForNetwork() const override { return is_remote_; }
  void Prefetch(const ReadRequest& request) override;
  bool IsColumnar() const override { return is_columnar_; }
  std::string RawDialect() const override;
  std::optional<RowList> PositionsStoredUnlike(ColumnOfSplit own, const Source& other,
                                               ColumnOfSplit theirs) const override;
  ColumnBounds BoundsOf(ColumnOfSplit column) const override;

 protected:
  /// Makes a table that has only its columns until `Attach` is called.
  FileTable(std::string name, std::vector<Field> fields);
  /// Gives the table its files. Its fields stay as they are.
  void Attach(std::unique_ptr<FileSet> files, TableLayout layout);
  bool has_files() const { return files_ != nullptr; }

 private:
  /// Says where the cells of one column in one split come from.
  struct Origin {
    size_t file = 0;
    /// Locates the cells in the file, if the file has the column.
    std::optional<ColumnOfSplit> stored = std::nullopt;
    /// This is null if the stored cells need no conversion.
    const Conversion* conversion = nullptr;
    /// Holds the value of every row, if the file lacks the column.
    std::optional<std::string_view> constant = std::nullopt;
  };

  /// Returns the file that holds one of the table's splits, and the split's index within that file.
  std::pair<size_t, size_t> Locate(size_t split) const;
  Origin OriginOf(ColumnOfSplit column) const;
  bool ConvertsAlike(int own_column, const Origin& mine, const FileTable* peer, int their_column,
                     const Origin& theirs) const;
  Column Convert(const Column& cells, const Origin& origin, const Field& field) const;

  std::string name_;
  std::unique_ptr<FileSet> files_;
  TableLayout layout_;
  /// Holds the index of each file's first split, followed by the total number of splits.
  std::vector<size_t> first_splits_ = {0};
  uint64_t rows_ = 0;
  bool is_columnar_ = true;
  bool is_remote_ = false;
};

}  // namespace tieout
