#include "connectors/formats/csv/record_scanner.h"

#include <algorithm>
#include <utility>

#include "base/error.h"
#include "base/text.h"

namespace tieout {
namespace {

constexpr std::string_view kScalar = "scalar";

void ScanByteByByte(const ScanInput& input, RecordIndex& index) {
  const std::string_view bytes = input.bytes;
  const CsvSyntax& syntax = input.syntax;
  index.simple_quotes = false;
  uint32_t separators = 0;
  for (size_t at = 0; at < bytes.size();) {
    if (bytes[at] == syntax.quote) {
      const size_t closing = syntax.FindClosingQuote(bytes, at);
      if (closing == std::string_view::npos) return index.EndBytes(input, true, separators);
      // If a closing quote is missing, the opening one pairs with that of a field some lines further on. Reading all
      // between them as one field would swallow rows, so this is an error.
      if (closing + 1 < bytes.size() && !syntax.EndsField(bytes[closing + 1]) &&
          bytes.substr(at, closing - at).find_first_of("\r\n") != std::string_view::npos) {
        index.outcome = RecordIndex::Outcome::kUnclosedQuote;
        return;
      }
      at = closing + 1;
    }
    while (at < bytes.size() && !syntax.EndsField(bytes[at]))
      at += bytes[at] == syntax.escape && syntax.escapes_outside_quotes() ? 2 : 1;
    if (at >= bytes.size()) break;
    if (bytes[at] == syntax.separator) {
      index.separator_bits[at / 64] |= uint64_t{1} << (at % 64);
      ++separators;
      ++at;
      continue;
    }
    if (!index.EndRecord(input, at, separators)) break;
    if (index.next >= input.limit) return;
    separators = 0;
    at = index.next;
  }
  index.EndBytes(input, false, separators);
}

void Clear(const ScanInput& input, RecordIndex& index) {
  index = {.records = std::move(index.records), .separator_bits = std::move(index.separator_bits)};
  index.separator_bits.assign(input.bytes.size() / 64 + 2, 0);
  index.records.clear();
  index.records.reserve(std::min(input.limit, input.bytes.size()) / 64 + 1);
}

}  // namespace

std::vector<std::string> RecordScanner::Kernels() {
  std::vector<std::string> names;
  for (const SimdKernel& kernel : SupportedSimdKernels()) {
    if (kernel.name != kScalar) names.push_back(kernel.name);
  }
  names.emplace_back(kScalar);
  return names;
}

RecordScanner::RecordScanner(const std::string& kernel) {
  const std::vector<std::string> names = Kernels();
  const std::string& wanted = kernel.empty() ? names.front() : kernel;
  if (std::ranges::find(names, wanted) == names.end()) {
    Fail("TIEOUT_TUNING: this processor has no kernel \"{}\"; {}", wanted, Suggest(wanted, names));
  }
  for (const SimdKernel& supported : SupportedSimdKernels()) {
    if (supported.name == wanted && wanted != kScalar) simd_ = supported.scan;
  }
}

void RecordScanner::Scan(const ScanInput& input, RecordIndex& index) const {
  Clear(input, index);
  if (input.limit == 0 || (simd_ != nullptr && simd_(input, index))) return;
  Clear(input, index);
  ScanByteByByte(input, index);
}

std::vector<std::string> FieldsOf(const RecordIndex& index, const RecordIndex::Record& record, const char* bytes,
                                  const CsvSyntax& syntax) {
  FieldCursor cursor(index, record, bytes);
  std::vector<std::string> fields(record.separators + 1);
  std::string scratch;
  for (std::string& text : fields) text = syntax.Decode(cursor.Next(), scratch);
  return fields;
}

}  // namespace tieout
