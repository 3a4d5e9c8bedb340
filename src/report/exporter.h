#pragma once

#include <cstdint>
#include <memory>
#include <string>

#include "base/message.h"
#include "base/output_file.h"
#include "report/kept_rows.h"
#include "result/collector.h"

namespace tieout {

struct ExportOptions {
  enum class Format : uint8_t { kCsv, kTsv, kJsonLines, kParquet, kXlsx };

  Format format = Format::kCsv;
  /// Writes one row for each changed cell, rather than for each flagged row.
  bool by_cell = false;
  /// Leaves text unescaped even if a spreadsheet would run it as a formula.
  bool raw = false;

  /// Chooses the format by the path's extension. `option` names the option in an error.
  static Format FormatOf(const Message& option, const std::string& path);
};

/// Returns an observer that writes the differing rows to a file as the run finds them. The caller commits the file.
std::unique_ptr<RowObserver> MakeExporter(OutputFile& file, const ExportOptions& options);
/// Returns an observer that collects the differing rows, and fills in `kept` when the run ends.
std::unique_ptr<RowObserver> MakeRowKeeper(KeptRows& kept);

}  // namespace tieout
