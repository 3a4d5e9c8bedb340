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
  /// The names of the kernels that this processor can run, best first. All give the same index.
  static std::vector<std::string> Kernels();

  /// An empty name picks the best.
  explicit RecordScanner(const std::string& kernel);

  /// Reuses the memory of `index`.
  void Scan(const ScanInput& input, RecordIndex& index) const;
  RecordIndex Scan(const ScanInput& input) const {
    RecordIndex index;
    Scan(input, index);
    return index;
  }

 private:
  /// Null for the scalar kernel.
  SimdScan simd_ = nullptr;
};

/// The text of a field that begins with a quote. One with more after its closing quote (`"5" nail`) is
/// taken as written. The result is part of `field` or, where quotes were doubled, all of `scratch`.
std::string_view Unquote(std::string_view field, std::string& scratch);

/// A record's fields without their quotes.
std::vector<std::string> FieldsOf(const RecordIndex& index, const RecordIndex::Record& record, const char* bytes);

}  // namespace tieout
