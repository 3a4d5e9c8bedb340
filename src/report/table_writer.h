#pragma once

#include <cstddef>
#include <memory>
#include <vector>

#include "base/context.h"
#include "base/output_file.h"
#include "tieout/table.h"
#include "values/column.h"
#include "values/type.h"

namespace tieout {

/// Streams a table to a file. Workers may call `Write` concurrently.
class TableWriter {
 public:
  TableWriter() = default;
  TableWriter(const TableWriter&) = delete;
  TableWriter& operator=(const TableWriter&) = delete;
  virtual ~TableWriter() = default;

  virtual void Write(size_t worker, const Batch& rows) = 0;
  virtual void Finish() = 0;
};

/// With `inert`, text that a spreadsheet would run as a formula is prefixed with an apostrophe.
std::unique_ptr<TableWriter> MakeCsvWriter(OutputFile& file, std::vector<Field> fields, char separator, bool inert);
std::unique_ptr<TableWriter> MakeJsonLinesWriter(OutputFile& file, std::vector<Field> fields);
std::unique_ptr<TableWriter> MakeParquetWriter(OutputFile& file, std::vector<Field> fields, const Context& context);
std::unique_ptr<TableWriter> MakeXlsxWriter(OutputFile& file, std::vector<Field> fields, Context& context);
/// Returns a writer that collects the rows, and sets `frame` when it finishes.
std::unique_ptr<TableWriter> MakeFrameWriter(std::optional<Frame>& frame, std::vector<Field> fields,
                                             const Context& context);

}  // namespace tieout
