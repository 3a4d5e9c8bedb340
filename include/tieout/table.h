#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "tieout/read_options.h"

/// This struct belongs to Arrow's C stream interface, which every Arrow library supports. It is declared here so that
/// tieout's headers need none of Arrow's.
struct ArrowArrayStream;

namespace tieout {

class FrameRows;
class Job;

/// Holds rows in Arrow's format. They never change and copies share them, so any thread may use them in any number of
/// diffs.
class Frame {
 public:
  /// Reads a stream to its end on the calling thread, and releases it even if reading throws. The batches are kept
  /// without being copied, and are trusted to be well formed.
  static Frame Hold(ArrowArrayStream& stream);
  /// Reads a stream as `Hold` does, but suits one that makes its batches as it goes. What exceeds an eighth of the
  /// job's memory limit goes to a temporary file.
  static Frame Spool(ArrowArrayStream& stream, Job& job);

  uint64_t row_count() const;
  /// Starts a new stream of all rows, which the caller releases.
  void Export(ArrowArrayStream& stream) const;

  /// These two are for tieout's own use.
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

/// Describes one side of a comparison: `{"orders.csv"}`, `{"postgresql://db/shop#orders"}` or `{.frame = frame}`.
struct Table {
  /// This is any path or URL that the command line takes. If there is a frame, it is only the table's name in reports.
  std::string location = {};
  std::optional<Frame> frame = {};
  ReadOptions read = {};
  /// These two hold Spark SQL, as `--left-where` and `--left-set` do.
  std::string where = {};
  std::vector<ColumnSetting> set = {};
};

}  // namespace tieout
