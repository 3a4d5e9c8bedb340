#pragma once

#include <cstdint>
#include <string>

#include "base/context.h"
#include "engine/diff_spec.h"
#include "engine/table_diff.h"

namespace tieout {

/// Where results go. Empty for none; "-" is standard output.
struct OutputPaths {
  std::string json;
  std::string markdown;
  std::string junit;
  std::string export_rows;
  std::string export_cells;
  bool export_raw = false;
};

/// A command line as plain data.
struct Arguments {
  enum class Command : uint8_t { kPrint, kDiff, kAssert };

  Command command = Command::kPrint;
  /// The help or the version.
  std::string text_to_print;
  /// `assert` uses only its sides.
  DiffSpec spec;
  TableDiffOptions assertion;
  OutputPaths outputs;
  Resources resources;
  bool stats = false;

  /// Throws `Error` for a line that cannot be understood.
  static Arguments Parse(int argc, const char* const* argv);
};

}  // namespace tieout
