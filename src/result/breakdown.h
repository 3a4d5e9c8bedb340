#pragma once

#include <cstddef>
#include <cstdint>

#include "base/spilling_counter.h"
#include "compare/pairing.h"
#include "result/diff_result.h"

namespace tieout {

/// Counts the rows of each status, grouped by the value of one column. All workers share one counter.
///
/// The sieve does not pass on equal rows. So their count is that of all rows of one side, minus those that differ and
/// those that are ignored because they repeat a key or a row.
class BreakdownCounter {
 public:
  BreakdownCounter(const Pairing& pairing, size_t pair, Side side, Context& context)
      : pairing_(&pairing), pair_(pair), side_(side), counter_(context) {}

  size_t pair() const { return pair_; }
  /// A pair of rows counts under its value on this side.
  Side side() const { return side_; }

  /// Writes a text that all equal values share, from which `ValueOf` gives the value back.
  void WriteLabel(Side side, const Column& values, size_t row, std::string& label) const;
  NamedValue ValueOf(const std::string& label) const;

  /// Must be called exactly once for every row of that side.
  void AddRows(size_t worker, const Column& values);
  void AddIgnoredRows(size_t worker, const Column& values);
  void AddDiffering(size_t worker, Status status, const Column& values);
  void Transfer(Archive& archive) { archive(counter_); }
  Breakdown Finish();

 private:
  void Add(size_t worker, Side side, const Column& values, const SpillingCounter::Counts& change);

  const Pairing* pairing_;
  size_t pair_;
  Side side_;
  SpillingCounter counter_;
};

}  // namespace tieout
