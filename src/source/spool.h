#pragma once

#include <atomic>
#include <cstddef>
#include <cstdint>
#include <map>
#include <memory>
#include <mutex>
#include <string>
#include <string_view>
#include <vector>

#include "base/context.h"
#include "base/file.h"
#include "source/source.h"

namespace tieout {

/// A copy of rows that cannot be read twice where they come from, by column. The first few megabytes stay in memory,
/// and the rest go to temporary files. Writers fill it side by side; then any thread may read it.
class Spool {
 public:
  explicit Spool(Context& context) : context_(&context) {}

  /// Ends the writing. The rows then stand in the order of their writers' parts.
  void Seal();

  size_t split_count() const { return splits_.size(); }
  uint64_t rows() const { return rows_; }
  uint32_t RowsIn(size_t split) const { return splits_[split].rows; }
  /// Columns are numbered as the writers had them. One that a writer gained after this split is all NULL, and must
  /// be of varying width.
  std::unique_ptr<BatchReader> Read(const ReadRequest& request) const;

 private:
  friend class SpoolWriter;

  /// One column of a split: its cells, their lengths if those vary, and a byte a row if any is NULL.
  struct Chunk {
    /// Absent if the chunk is in the split's file.
    Buffer memory;
    uint64_t offset = 0;
    uint64_t size = 0;
    uint32_t width = 0;
    bool has_nulls = false;
  };
  struct Split {
    uint32_t rows = 0;
    std::shared_ptr<TempFile> file;
    std::vector<Chunk> chunks;
  };

  static Column Decode(const Split& split, size_t column);
  /// Whether so many more bytes may stay in memory.
  bool Keeps(uint64_t bytes);
  void Add(size_t part, Split split);

  Context* context_;
  std::atomic<uint64_t> bytes_ = 0;
  std::mutex mutex_;
  std::map<size_t, std::vector<Split>> parts_;
  std::vector<Split> splits_;
  uint64_t rows_ = 0;
};

/// One thread's way to fill a spool: a cell for every column, in any order, and then `EndRow`.
/// It counts the rows as progress and minds the stop signal.
class SpoolWriter {
 public:
  /// `widths` are those of the columns' types. No two writers of a spool have one `part`.
  SpoolWriter(Spool& spool, size_t part, const std::vector<uint32_t>& widths);

  /// Adds a column of varying width, which is NULL in the rows so far, and returns its number.
  size_t AddColumn();

  /// Room for a cell of at most so many bytes, valid until the column is next used. `Commit` says how many were taken.
  char* Reserve(size_t column, size_t at_most) {
    Cells& cells = columns_[column];
    if (cells.bytes.size() - cells.used < at_most) [[unlikely]] {
      cells.bytes.resize(2 * (cells.used + at_most));
    }
    return cells.bytes.data() + cells.used;
  }
  void Commit(size_t column, size_t size) {
    Cells& cells = columns_[column];
    cells.used += size;
    bytes_ += size;
    if (cells.width == 0) cells.lengths.push_back(static_cast<uint32_t>(size));
  }
  void Append(size_t column, std::string_view cell) {
    Commit(column, cell.copy(Reserve(column, cell.size()), cell.size()));
  }
  template <typename T>
  void AppendFixed(size_t column, const T& cell) {
    Store(Reserve(column, sizeof(T)), cell);
    Commit(column, sizeof(T));
  }
  void AppendNull(size_t column);
  void EndRow() {
    if (++rows_ >= most_rows_ || bytes_ >= kSplitBytes) Flush();
  }

  /// Whole rows, with a column for each of the writer's.
  void Append(const Batch& batch);
  /// Must follow the last row.
  void Flush();

 private:
  static constexpr size_t kSplitBytes = 1 << 20;

  struct Cells {
    uint32_t width = 0;
    size_t used = 0;
    std::string bytes = {};
    std::vector<uint32_t> lengths = {};
    RowList nulls = {};
  };

  Spool::Chunk Close(Cells& cells);

  Spool* spool_;
  size_t part_;
  size_t most_rows_;
  std::vector<Cells> columns_;
  uint32_t rows_ = 0;
  size_t bytes_ = 0;
  std::shared_ptr<TempFile> file_;
};

}  // namespace tieout
