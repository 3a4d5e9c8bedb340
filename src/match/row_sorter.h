#pragma once

#include <cstddef>
#include <string>
#include <string_view>
#include <tuple>
#include <vector>

#include "base/bucket.h"
#include "match/cancellation.h"
#include "result/samples.h"

namespace tieout {

/// Appends a row and its count to a bucket, in the form that `CountedRowsIn` and `RowSorter` read.
void AppendCountedRow(BucketWriter& writer, size_t bucket, const CountedRow& row);
std::vector<CountedRow> CountedRowsIn(std::string_view block);

/// Sorts counted rows in bounded memory, by an external merge sort. Rows that are alike in one step of cancelling come
/// together, in `RowOrder`.
class RowSorter {
 public:
  struct Row {
    /// In a comparison of sets, these bytes are the same for all rows that are equal under the relaxations.
    std::string relaxed;
    /// These bytes are the same for all rows that are alike in the step.
    std::string alike;
    RowOrder order;
    CountedRow counted;

    bool operator<(const Row& other) const { return std::tie(alike, order) < std::tie(other.alike, other.order); }
  };

  /// Reads the rows of a bucket one by one, with one block in memory.
  class Cursor {
   public:
    Cursor(const RowSorter& sorter, Bucket bucket);

    bool done() const { return at_ == rows_.size(); }
    Row& row() { return rows_[at_]; }
    void Next();

   private:
    void LoadBlock();

    const RowSorter* sorter_;
    Bucket bucket_;
    size_t next_block_ = 0;
    Buffer scratch_;
    std::vector<Row> rows_;
    size_t at_ = 0;
  };

  RowSorter(const Pairing& pairing, CancellingStep step, RowEmitter& emitter, Context& context)
      : pairing_(&pairing), step_(step), emitter_(&emitter), context_(&context) {}

  Bucket Sort(const Bucket& rows) const { return SortBlocks(rows, 0, rows.block_count()); }

 private:
  void Decode(std::string_view block, std::vector<Row>& to) const;
  Bucket SortBlocks(const Bucket& rows, size_t begin, size_t end) const;
  Bucket SortInMemory(const Bucket& rows, size_t begin, size_t end) const;

  const Pairing* pairing_;
  CancellingStep step_;
  RowEmitter* emitter_;
  Context* context_;
};

}  // namespace tieout
