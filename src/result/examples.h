#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "result/breakdown.h"
#include "result/samples.h"

namespace tieout {

/// Keeps a few rows for each changed column, each of its causes, and each `--by` value. Samples are the rows with the
/// smallest keys, so they may show none of these.
///
/// Memory is bounded by keeping only the first topics in a fixed order, which does not depend on the rows' order.
class ExampleKeeper {
 public:
  explicit ExampleKeeper(const Pairing& pairing);

  /// `causes` are those that these rows showed in the column.
  void OfferColumn(size_t pair, const std::vector<Cause>& causes, const Both<Batch>& rows, const Comparison& comparison,
                   const RowList& flagged);
  void OfferChanged(const BreakdownCounter& by, const Both<Batch>& rows, const Comparison& comparison,
                    const RowList& flagged);
  void OfferUnpaired(const BreakdownCounter& by, Side side, const Batch& rows);

  void Merge(ExampleKeeper other);
  void Transfer(Archive& archive);
  /// Moves the examples out. `by` may be null.
  std::vector<Examples> Finish(const BreakdownCounter* by);

 private:
  /// Holds a cause, or none for the column as a whole, and the column's pair. The whole columns sort first.
  using ColumnTopic = std::pair<std::optional<Cause>, size_t>;
  /// Holds the label of a `--by` value.
  using SliceTopic = std::pair<std::string, Status>;

  /// Returns null if the topic comes after all those that there is room for.
  template <typename Topic>
  SampleKeeper* KeeperOf(std::map<Topic, SampleKeeper>& keepers, const Topic& topic);
  std::optional<Cause> CauseOf(size_t pair, const Both<Batch>& rows, uint32_t row) const;

  const Pairing* pairing_;
  size_t rows_each_;
  size_t most_topics_;
  std::map<ColumnTopic, SampleKeeper> columns_;
  std::map<SliceTopic, SampleKeeper> slices_;
};

}  // namespace tieout
