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

/// Keeps a column-wise copy of rows whose origin can be read only once. The first few megabytes stay in memory, and the
/// rest go to temporary files, compressed if they are many. Writers fill it concurrently, and afterwards any thread may
/// read it.
class Spool {
 public:
  explicit Spool(Context& context) : context_(&context) {}

  /// Ends the writing, and orders the rows by their writers' `part` numbers.
  void Seal();

  size_t split_count() const { return splits_.size(); }
  uint64_t rows() const { return rows_; }
  uint32_t RowsIn(size_t split) const { return splits_[split].rows; }
  /// Reads a split, with the columns numbered as in the writers. A column that was added after this split was written
  /// reads as all NULL, and must be of varying width.
  std::unique_ptr<BatchReader> Read(const ReadRequest& request) const;

 private:
  friend class SpoolWriter;

  /// Holds one column of a split: its cells, their lengths if those vary, and a byte for each row if any is NULL.
  struct Chunk {
    /// This is absent if the chunk is in the split's file.
    Buffer memory;
    uint64_t offset = 0;
    uint64_t size = 0;
    /// This is 0 unless the file holds the chunk compressed.
    uint64_t compressed_size = 0;
    uint32_t width = 0;
    bool has_nulls = false;
  };
  struct Split {
    uint32_t rows = 0;
    std::shared_ptr<TempFile> file;
    std::vector<Chunk> chunks;
  };

  static Column Decode(const Split& split, size_t column);
  /// Returns whether this many more bytes may stay in memory.
  bool Keeps(uint64_t bytes);
  void Add(size_t part, Split split);

  Context* context_;
  std::atomic<uint64_t> bytes_ = 0;
  std::mutex mutex_;
  std::map<size_t, std::vector<Split>> parts_;
  std::vector<Split> splits_;
  uint64_t rows_ = 0;
};

/// Fills a spool from one thread. Append a cell for every column, in any order, and then call `EndRow`. The writer
/// counts the rows as progress and checks for interruption.
class SpoolWriter {
 public:
  /// `widths` are those of the columns' types. Each writer of a spool must have a different `part`.
  SpoolWriter(Spool& spool, size_t part, const std::vector<uint32_t>& widths);

  /// Adds a column of varying width, which is NULL in the rows so far, and returns its number.
  size_t AddColumn();

  /// Returns room for a cell of up to `at_most` bytes, valid until the column is next used. Call `Commit` with the size
  /// that was written.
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

  /// Appends whole rows. The batch must have the same columns as the writer.
  void Append(const Batch& batch);
  /// Writes the buffered rows to the spool. It must be called after the last row.
  void Flush();

 private:
  static constexpr size_t kSplitBytes = 1 << 20;

  struct Cells {
    uint32_t width = 0;
    size_t used = 0;
    std::string bytes = {};
    std::vector<uint32_t> lengths = {};
    RowList nulls = {};
    /// This many chunks are written as they are, because the last one did not shrink.
    uint32_t chunks_to_skip = 0;
  };

  Spool::Chunk Close(Cells& cells);
  void WriteToFile(std::string_view bytes, Cells& cells, Spool::Chunk& chunk);

  Spool* spool_;
  size_t part_;
  size_t most_rows_;
  std::vector<Cells> columns_;
  uint32_t rows_ = 0;
  size_t bytes_ = 0;
  std::shared_ptr<TempFile> file_;
  std::string compressed_;
};

}  // namespace tieout
