#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "tieout/note.h"
#include "values/column.h"
#include "values/column_bounds.h"
#include "values/type.h"

namespace tieout {

/// A batch as it comes from a source, with each row's position in its split. Positions rise from row to row;
/// what else they mean is the source's own affair.
struct SourceBatch : Batch {
  RowList positions;

  /// `Take`, with the positions.
  SourceBatch Pick(std::span<const uint32_t> picked) const;
};

/// For one thread. Batches stay valid after the next is read.
class BatchReader {
 public:
  BatchReader() = default;
  BatchReader(const BatchReader&) = delete;
  BatchReader& operator=(const BatchReader&) = delete;
  virtual ~BatchReader() = default;

  /// Nothing at the end of the split. A batch is never empty.
  virtual std::optional<SourceBatch> Next() = 0;
};

/// In place of a column: each record's bytes as they stand in the file. See `Source::RawDialect`.
inline constexpr int kRawRecord = -1;

struct ReadRequest {
  size_t split = 0;
  /// Places in `Source::fields()`; none twice.
  std::vector<int> columns;
  /// Only the rows at these positions, which an earlier read gave, in rising order. They must outlive the reader.
  std::optional<std::span<const uint32_t>> positions = std::nullopt;
};

/// A table, cut into splits that any thread may read, in any order and more than once.
class Source {
 public:
  Source() = default;
  Source(const Source&) = delete;
  Source& operator=(const Source&) = delete;
  virtual ~Source() = default;

  virtual const std::string& name() const = 0;
  virtual const std::vector<Field>& fields() const = 0;
  /// The declared primary key, as places in `fields()`. It may ask a server.
  virtual std::vector<int> PrimaryKey() { return {}; }
  /// The file's other sheets, quoted, if this one was picked for the user.
  virtual std::vector<std::string> SheetsPassedOver() const { return {}; }

  /// If so, `Fetch` must come before all that follows it here, and only the fetched columns can be read.
  virtual bool NeedsFetch() const { return false; }
  virtual void Fetch(const std::vector<int>& /*columns*/) {}

  virtual size_t split_count() const = 0;
  virtual uint64_t EstimateRows() const = 0;
  virtual std::unique_ptr<BatchReader> Read(const ReadRequest& request) = 0;

  /// Called when every split has been read. Throws if the table changed meanwhile; else says what was
  /// guessed or skipped.
  virtual std::vector<Note> Finish() = 0;

  // The rest lets the sieve take shortcuts. A source that leaves it out gives the same results.

  /// If known without reading. The positions in such a split count its rows from 0.
  virtual std::optional<uint32_t> RowsIn(size_t /*split*/) const { return std::nullopt; }
  /// Whether reading the columns one by one costs no more than reading them together.
  virtual bool IsColumnar() const { return false; }
  /// Not empty if `kRawRecord` can be read. Where two sources give the same, equal records hold equal fields.
  virtual std::string RawDialect() const { return {}; }

  struct ColumnOfSplit {
    size_t split;
    int column;
  };
  /// The positions at which the stored bytes do not show a column to be the same as one of another source,
  /// whose split has as many rows. Nothing if they show it nowhere.
  virtual std::optional<RowList> PositionsStoredUnlike(ColumnOfSplit /*own*/, const Source& /*other*/,
                                                       ColumnOfSplit /*theirs*/) const {
    return std::nullopt;
  }
  /// What the file says about a column's values without their being read. It lets a filter pass over a split.
  virtual ColumnBounds BoundsOf(ColumnOfSplit /*column*/) const { return {}; }
};

/// A source over another, to which it passes all that it does not override. It offers no shortcuts.
class SourceAdapter : public Source {
 public:
  explicit SourceAdapter(std::unique_ptr<Source> inner) : inner_(std::move(inner)) {}

  const std::string& name() const override { return inner_->name(); }
  const std::vector<Field>& fields() const override { return inner_->fields(); }
  std::vector<int> PrimaryKey() override { return inner_->PrimaryKey(); }
  std::vector<std::string> SheetsPassedOver() const override { return inner_->SheetsPassedOver(); }
  bool NeedsFetch() const override { return inner_->NeedsFetch(); }
  void Fetch(const std::vector<int>& columns) override { inner_->Fetch(columns); }
  size_t split_count() const override { return inner_->split_count(); }
  uint64_t EstimateRows() const override { return inner_->EstimateRows(); }
  std::vector<Note> Finish() override { return inner_->Finish(); }

 protected:
  Source& inner() const { return *inner_; }

 private:
  std::unique_ptr<Source> inner_;
};

/// Gives that batch, or nothing if it has no rows.
std::unique_ptr<BatchReader> ReadOneBatch(SourceBatch batch);

/// Passes each batch of another reader through `edit`, and drops those that it leaves without rows.
/// `at_end` is called when all have been read.
std::unique_ptr<BatchReader> EditBatches(std::unique_ptr<BatchReader> reader, std::function<void(SourceBatch&)> edit,
                                         std::function<void()> at_end = {});

/// The first rows of a source, in batches.
std::vector<SourceBatch> ReadHead(Source& source, const std::vector<int>& columns, size_t rows);

/// Returns the name of a column that has no header: "column1" for place 0.
std::string ColumnNameAt(size_t place);

std::vector<int> AllColumns(const Source& source);
/// Repeated names are an error, since no one could say which column is meant.
void RefuseRepeatedNames(const std::vector<Field>& fields, const std::string& place);

}  // namespace tieout
