#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "source/table_declaration.h"
#include "tieout/note.h"
#include "values/column.h"
#include "values/column_bounds.h"
#include "values/row_condition.h"
#include "values/type.h"

namespace tieout {

/// Holds a batch from a source, with each row's position in its split. Positions ascend from row to row, and only the
/// source knows what else they mean.
struct SourceBatch : Batch {
  RowList positions;

  /// Returns the picked rows as `Take` does, together with their positions.
  SourceBatch Pick(std::span<const uint32_t> picked) const;
};

/// Reads the batches of one split, on one thread. A batch stays valid after the next is read.
class BatchReader {
 public:
  BatchReader() = default;
  BatchReader(const BatchReader&) = delete;
  BatchReader& operator=(const BatchReader&) = delete;
  virtual ~BatchReader() = default;

  /// Returns the next batch, which is never empty, or nothing at the end of the split.
  virtual std::optional<SourceBatch> Next() = 0;
};

/// Requesting this in place of a column gives each record's bytes as they are in the file. See `Source::RawDialect`.
inline constexpr int kRawRecord = -1;

/// Says what to fetch of a table that is not read where it lies.
struct FetchRequest {
  /// These are places in `Source::fields()`.
  std::vector<int> columns;
  /// A source may leave out the rows that fail this condition, and those after the first `limit`.
  RowCondition condition = {};
  std::optional<uint64_t> limit = std::nullopt;
  /// Is true if filters must not add to the condition, because the rows that they exclude, or the order, matter.
  bool needs_every_row = false;
  /// Is true if `RowsLeftBehind` will be asked for, which may take a scan on the server.
  bool counts_rows_left = false;
  /// Is true if the condition may quote a masked value.
  bool is_masked = false;
  /// A field of declared text among these may take its declared type instead, if all its values turn out to fit that.
  std::vector<int> retypable = {};
};

class RemoteTable;

struct ReadRequest {
  size_t split = 0;
  /// These are indices into `Source::fields()`, without repeats.
  std::vector<int> columns;
  /// If set, only the rows at these positions are read. They must come from an earlier read, be ascending, and outlive
  /// the reader.
  std::optional<std::span<const uint32_t>> positions = std::nullopt;
};

/// A source is a table, cut into splits that any thread may read, in any order and more than once.
class Source {
 public:
  Source() = default;
  Source(const Source&) = delete;
  Source& operator=(const Source&) = delete;
  virtual ~Source() = default;

  virtual const std::string& name() const = 0;
  virtual const std::vector<Field>& fields() const = 0;
  /// Returns the declared primary key as indices into `fields()`. It may query a server.
  virtual std::vector<int> PrimaryKey() { return {}; }
  /// Returns the declared unique keys other than that, in the same form. It must precede `Fetch`.
  virtual std::vector<std::vector<int>> UniqueKeys() { return {}; }
  /// Says which state of the table was read, such as a database's snapshot, or "". A database needs `Fetch` first.
  virtual std::string Version() const { return {}; }
  /// Returns how a database declares the table, or nothing for a file. It may query a server, and must precede `Fetch`.
  virtual std::optional<TableDeclaration> Declaration() { return std::nullopt; }
  /// Returns the quoted names of the file's other sheets, if this sheet was picked automatically.
  virtual std::vector<std::string> SheetsPassedOver() const { return {}; }
  /// If the rows were taken from an array inside one JSON object, returns the names of that object's members.
  virtual std::vector<std::string> WrapperMembers() const { return {}; }

  /// Returns whether `Fetch` must be called before the methods below it. If so, only the fetched columns can be read.
  virtual bool NeedsFetch() const { return false; }
  virtual void Fetch(const FetchRequest& /*request*/) {}
  /// Returns how many rows the fetch left out because they failed its condition.
  virtual uint64_t RowsLeftBehind() const { return 0; }
  /// Returns the table on its server, if SQL can be run on it there and it has not been fetched.
  virtual RemoteTable* remote() { return nullptr; }

  virtual size_t split_count() const = 0;
  virtual uint64_t EstimateRows() const = 0;
  /// In a table of many files, returns the path of the file that holds a split.
  virtual std::string FileOf(size_t /*split*/) const { return {}; }
  virtual std::unique_ptr<BatchReader> Read(const ReadRequest& request) = 0;

  /// Is called when every split has been read. Throws if the table changed meanwhile, and otherwise returns notes on
  /// what was guessed or skipped.
  virtual std::vector<Note> Finish() = 0;

  // The remaining methods let the sieve take shortcuts. A source that does not override them gives the same results.

  /// Returns a split's row count if that is known without reading. The positions in such a split count its rows from 0.
  virtual std::optional<uint32_t> RowsIn(size_t /*split*/) const { return std::nullopt; }
  /// Returns the same for a split before any filter. The positions of the rows that pass are among those.
  virtual std::optional<uint32_t> UnfilteredRowsIn(size_t split) const { return RowsIn(split); }
  /// Returns whether reading the columns one by one costs no more than reading them together.
  virtual bool IsColumnar() const { return false; }
  /// Describes the format of raw records, or is empty if `kRawRecord` cannot be read. If two sources return the same
  /// dialect, equal records hold equal fields.
  virtual std::string RawDialect() const { return {}; }

  /// Returns labels, the most telling first, by which to find a split of another table that may hold the same rows.
  virtual std::vector<std::string> LabelsOf(size_t /*split*/) const { return {}; }
  /// Returns whether reads wait for a remote store. Only then is `Prefetch` worth calling.
  virtual bool WaitsForNetwork() const { return false; }
  /// Announces a read, so that a remote store can start to send its bytes.
  virtual void Prefetch(const ReadRequest& /*request*/) {}

  struct ColumnOfSplit {
    size_t split;
    int column;
  };
  /// Compares the stored bytes of a column with those of another source's column, whose split has as many rows. Returns
  /// the positions that the bytes do not prove equal, or nothing if they prove none equal.
  virtual std::optional<RowList> PositionsStoredUnlike(ColumnOfSplit /*own*/, const Source& /*other*/,
                                                       ColumnOfSplit /*theirs*/) const {
    return std::nullopt;
  }
  /// Returns what the file's metadata says about a column's values, which lets a filter skip a split.
  virtual ColumnBounds BoundsOf(ColumnOfSplit /*column*/) const { return {}; }
};

/// Wraps another source, and forwards whatever a subclass does not override. It offers no shortcuts to the sieve.
class SourceAdapter : public Source {
 public:
  explicit SourceAdapter(std::shared_ptr<Source> inner) : inner_(std::move(inner)) {}

  const std::string& name() const override { return inner_->name(); }
  const std::vector<Field>& fields() const override { return inner_->fields(); }
  std::vector<int> PrimaryKey() override { return inner_->PrimaryKey(); }
  std::vector<std::vector<int>> UniqueKeys() override { return inner_->UniqueKeys(); }
  std::string Version() const override { return inner_->Version(); }
  std::optional<TableDeclaration> Declaration() override { return inner_->Declaration(); }
  std::vector<std::string> SheetsPassedOver() const override { return inner_->SheetsPassedOver(); }
  std::vector<std::string> WrapperMembers() const override { return inner_->WrapperMembers(); }
  bool NeedsFetch() const override { return inner_->NeedsFetch(); }
  void Fetch(const FetchRequest& request) override { inner_->Fetch(request); }
  uint64_t RowsLeftBehind() const override { return inner_->RowsLeftBehind(); }
  RemoteTable* remote() override { return inner_->remote(); }
  size_t split_count() const override { return inner_->split_count(); }
  uint64_t EstimateRows() const override { return inner_->EstimateRows(); }
  std::string FileOf(size_t split) const override { return inner_->FileOf(split); }
  std::vector<Note> Finish() override { return inner_->Finish(); }

 protected:
  Source& inner() const { return *inner_; }

 private:
  std::shared_ptr<Source> inner_;
};

/// Returns a reader that yields just this batch, or nothing if the batch has no rows.
std::unique_ptr<BatchReader> ReadOneBatch(SourceBatch batch);

/// Passes each batch of another reader through `edit`, and drops those that it leaves without rows.
/// `at_end` is called when all have been read.
std::unique_ptr<BatchReader> EditBatches(std::unique_ptr<BatchReader> reader, std::function<void(SourceBatch&)> edit,
                                         std::function<void()> at_end = {});

/// Reads the first rows of a source, in batches.
std::vector<SourceBatch> ReadHead(Source& source, const std::vector<int>& columns, size_t rows);

/// Returns the name of a column that has no header: "column1" for place 0.
std::string ColumnNameAt(size_t place);

std::vector<int> AllColumns(const Source& source);
/// Throws if two fields have the same name, since a reference to that column would be ambiguous.
void RefuseRepeatedNames(const std::vector<Field>& fields, const std::string& place);

}  // namespace tieout
