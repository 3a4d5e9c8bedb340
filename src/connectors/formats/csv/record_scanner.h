#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "connectors/formats/csv/record_index.h"
#include "connectors/formats/csv/simd_scan.h"

namespace tieout {

/// Finds CSV records and fields. LF, CRLF and CR all end a record. A quote is special only where it begins a field.
class RecordScanner {
 public:
  /// Returns the names of the kernels that this processor can run, best first. All of them give the same index.
  static std::vector<std::string> Kernels();

  /// Uses the kernel of that name, or the best one if the name is empty.
  explicit RecordScanner(const std::string& kernel);

  /// Scans the input into `index`, and reuses that index's memory.
  void Scan(const ScanInput& input, RecordIndex& index) const;
  RecordIndex Scan(const ScanInput& input) const {
    RecordIndex index;
    Scan(input, index);
    return index;
  }

 private:
  /// This is null when the scalar kernel is in use.
  SimdScan simd_ = nullptr;
};

/// Returns a record's fields without their quotes.
std::vector<std::string> FieldsOf(const RecordIndex& index, const RecordIndex::Record& record, const char* bytes,
                                  const CsvSyntax& syntax);

}  // namespace tieout
