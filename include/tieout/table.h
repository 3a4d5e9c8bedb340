#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "tieout/read_options.h"

/// Of Arrow's C stream interface, which every Arrow library speaks. tieout's headers need no Arrow.
struct ArrowArrayStream;

namespace tieout {

class FrameRows;
class Job;

/// Rows in Arrow's format. They never change; copies share them, and any thread may use them, in any number of diffs.
class Frame {
 public:
  /// Reads a stream to its end on the calling thread, and releases it, even if that throws. Its batches stay where
  /// they lie: nothing is copied. They are trusted to be well formed.
  static Frame Hold(ArrowArrayStream& stream);
  /// The same for a stream that makes its batches as it goes. What exceeds an eighth of the job's memory limit goes
  /// to a temporary file.
  static Frame Spool(ArrowArrayStream& stream, Job& job);

  uint64_t row_count() const;
  /// Starts a new stream of all rows, which the caller releases.
  void Export(ArrowArrayStream& stream) const;

  /// For tieout's own use.
  explicit Frame(std::shared_ptr<const FrameRows> rows) : rows_(std::move(rows)) {}
  const std::shared_ptr<const FrameRows>& rows() const { return rows_; }

 private:
  std::shared_ptr<const FrameRows> rows_;
};

/// Returns a DuckDB expression that gives `column` in a form which reaches Arrow whole, for use in a query that fills a
/// frame. `type` is the column's type as DuckDB prints it.
std::string LosslessDuckdbExpression(const std::string& column, const std::string& type);

/// Holds the two parts of `COL=TEXT`.
struct ColumnSetting {
  std::string column = {};
  std::string text = {};
};

/// One side of a comparison: `{"orders.csv"}`, `{"postgresql://db/shop#orders"}` or `{.frame = frame}`.
struct Table {
  /// Anything that the command line takes. With a frame, only what reports call it.
  std::string location = {};
  std::optional<Frame> frame = {};
  ReadOptions read = {};
  /// Spark SQL, as for `--left-where` and `--left-set`.
  std::string where = {};
  std::vector<ColumnSetting> set = {};
};

}  // namespace tieout
