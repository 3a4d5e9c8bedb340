#pragma once

#include <arrow/type_fwd.h>

#include <cstdint>
#include <functional>
#include <memory>
#include <string>
#include <vector>

#include "base/context.h"
#include "connectors/formats/arrow/column_from_arrow.h"
#include "source/source.h"
#include "source/spool.h"

namespace tieout {

/// Returns the next valid record batch on each call, and null at the end.
using RecordBatches = std::function<std::shared_ptr<arrow::RecordBatch>()>;

/// Describes a table that arrives as Arrow record batches, and converts those to `Batch`es. `columns` are indexes into
/// `fields()`. They are looked up in a record batch by name, so it may hold other columns too.
class ArrowTable {
 public:
  /// Corrects the values in a converted batch of the requested columns.
  using Mend = std::function<void(Batch&)>;

  ArrowTable(std::string name, const arrow::Schema& schema, const Context& context);

  /// A column of a type that has no counterpart is listed as bytes, so that it can be ignored. Reading it is an error.
  const std::vector<Field>& fields() const { return fields_; }

  void CopyTo(SpoolWriter& writer, const std::vector<int>& columns, const RecordBatches& batches,
              const Mend& mend = {}) const;
  /// Reads a split that consists of the first `rows` rows of `batches`. The reader must not outlive the table.
  /// `is_lasting` means that the record batches outlive everything that is read from them.
  std::unique_ptr<BatchReader> Read(const ReadRequest& request, uint32_t rows, RecordBatches batches,
                                    bool is_lasting = false) const;

 private:
  class SplitReader;
  using Arrays = std::vector<std::shared_ptr<arrow::ArrayData>>;

  Arrays Find(const arrow::RecordBatch& batch, const std::vector<int>& columns) const;
  Batch Convert(const Arrays& arrays, const std::vector<int>& columns, const ArrowRows& rows) const;
  [[noreturn]] void FailColumn(int column, const std::string& reason) const;

  std::string name_;
  const Context* context_;
  std::vector<Field> fields_;
};

}  // namespace tieout
