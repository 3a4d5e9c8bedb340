#pragma once

#include <cstddef>
#include <vector>

#include "base/archive.h"
#include "base/top_k.h"
#include "compare/comparison.h"
#include "result/diff_result.h"
#include "result/result_budget.h"

namespace tieout {

NamedValue PrintCell(const Slot& slot, const Column& column, size_t row);
/// Prints a row's cells in the slots from `begin` up to, but not including, `end`.
PrintedRow PrintRow(const std::vector<Slot>& slots, const Batch& batch, size_t row, size_t begin, size_t end);

void Transfer(Archive& archive, NamedValue& value);

/// Orders the rows of one side: by key, then by the values of the whole row, then by their spelling.
struct RowOrder {
  std::vector<Value> values;
  std::vector<std::string> cells;

  static RowOrder Of(const std::vector<Slot>& slots, const Batch& batch, size_t row);
  void Transfer(Archive& archive) { archive(values, cells); }
  friend std::weak_ordering operator<=>(const RowOrder& a, const RowOrder& b) = default;
  friend bool operator==(const RowOrder& a, const RowOrder& b) = default;
};

/// Keeps the first rows of one status in `RowOrder`, as samples.
class SampleKeeper {
 public:
  /// The memory of the samples counts against `budget`, unless that is null.
  SampleKeeper(const Pairing& pairing, size_t capacity, ResultBudget* budget)
      : pairing_(&pairing), kept_(capacity), share_(budget, ResultBudget::Part::kSamples) {}

  void OfferChanged(const Both<Batch>& rows, const Comparison& comparison, const RowList& changed);
  void OfferUnpaired(Side side, const Batch& rows);
  /// Offers some rows of one side, without their partners. Returns those that were kept, though later rows may displace
  /// them.
  RowList OfferRows(Side side, const Batch& rows, const RowList& offered);
  /// Returns whether the row comes before the last one kept.
  bool MayEnter(Side side, const Batch& rows, size_t row) const;
  void Merge(SampleKeeper other) { kept_.Merge(std::move(other.kept_)); }
  void Transfer(Archive& archive);
  /// Moves the samples out.
  std::vector<Sample> Finish();

 private:
  struct Entry {
    RowOrder order;
    Sample sample;
    bool operator<(const Entry& other) const { return order < other.order; }
    void Transfer(Archive& archive);
    /// Estimates the memory that the sample takes, here and in a report.
    uint64_t bytes() const;
  };

  /// Adds an entry for which `MayEnter` is true.
  void Keep(Entry entry);
  /// Narrows `offered` by the first column alone, which usually decides, so that few rows are ever printed.
  RowList Shortlist(Side side, const Batch& rows, RowList offered) const;
  Entry Start(Status status, Side side, const Batch& rows, size_t row) const;
  PrintedRow PrintSide(Side side, const Batch& rows, size_t row) const;

  const Pairing* pairing_;
  TopK<Entry> kept_;
  ResultBudget::Share share_;
};

}  // namespace tieout
