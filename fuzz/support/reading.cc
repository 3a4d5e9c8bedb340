#include "support/reading.h"

#include "support/target.h"
#include "tieout/error.h"
#include "values/cell_reader.h"

namespace tieout::fuzz {
namespace {

/// Larger tables are refused: a few valid bytes can encode millions of cells, which would only slow the search.
constexpr size_t kMostCells = 4096;

/// Appends the requested rows to `rows`, and returns their positions.
RowList AppendRows(Source& source, const ReadRequest& request, Rows& rows) {
  RowList positions;
  const std::unique_ptr<BatchReader> reader = source.Read(request);
  while (const std::optional<SourceBatch> batch = reader->Next()) {
    if ((rows.size() + batch->rows) * (request.columns.size() + 1) > kMostCells) throw Error("too large to fuzz");
    for (size_t row = 0; row < batch->rows; ++row) {
      Require(positions.empty() || positions.back() < batch->positions[row], "positions rise");
      positions.push_back(batch->positions[row]);
      auto& cells = rows.emplace_back();
      for (const Column& column : batch->columns) cells.emplace_back(column.CellOrNull(row));
    }
    for (size_t place = 0; place < batch->columns.size() && !request.positions; ++place) {
      const CellReader cells = CellReader::Alone(source.fields()[place], TimeZone());
      for (size_t row = 0; row < batch->rows; ++row) {
        cells.Read(batch->columns[place], row);
        cells.Print(batch->columns[place], row);
      }
    }
  }
  return positions;
}

}  // namespace

Resources ResourcesWith(const Tuning& tuning) {
  return {.threads = 1, .memory_limit = 64'000'000, .temp_directory = {}, .tuning = tuning};
}

Rows ReadRows(Source& source) {
  Rows rows;
  source.Fetch({.columns = AllColumns(source)});
  for (size_t split = 0; split < source.split_count(); ++split) {
    const size_t first = rows.size();
    const RowList positions = AppendRows(source, {.split = split, .columns = AllColumns(source)}, rows);
    Require(source.RowsIn(split).value_or(positions.size()) == positions.size(), "a split has the rows that it says");
    if (positions.empty()) continue;
    // If there are many rows, the picked ones are far enough apart to be fetched one by one.
    const size_t step = positions.size() > 30 ? 29 : 2;
    RowList picked;
    Rows expected;
    for (size_t row = (positions.size() - 1) % step; row < positions.size(); row += step) {
      picked.push_back(positions[row]);
      expected.push_back(rows[first + row]);
    }
    Rows again;
    AppendRows(source, {.split = split, .columns = AllColumns(source), .positions = picked}, again);
    Require(again == expected, "a row that is fetched again is the same");
  }
  source.Finish();
  return rows;
}

std::optional<Rows> TryRows(const Tuning& tuning, const std::function<std::unique_ptr<Source>(Context&)>& open) {
  Context context(ResourcesWith(tuning));
  try {
    return ReadRows(*open(context));
  } catch (const Error&) {
    return std::nullopt;
  }
}

void ReadInAnySplits(size_t split_size, const std::function<std::unique_ptr<Source>(Context&)>& open) {
  Tuning tiny;
  tiny.batch_rows = 3;
  tiny.split_size = split_size;
  tiny.simd = "scalar";
  const std::optional<Rows> rows = TryRows({}, open);
  Require(rows == TryRows(tiny, open), "the size of splits changes no row and no refusal");
  if (!rows) throw Error("in splits of either size");
}

}  // namespace tieout::fuzz
