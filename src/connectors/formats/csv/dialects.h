#pragma once

#include <string>
#include <vector>

#include "connectors/formats/csv/csv_syntax.h"
#include "tieout/read_options.h"

namespace tieout {

/// Says how a program writes a table as text.
struct CsvConventions {
  /// Says which fields with no character in them are empty text. The others are NULL.
  enum class EmptyText : uint8_t { kNone, kQuoted, kAll, kZeroByte };

  CsvSyntax syntax = {};
  /// An unquoted field that is written exactly like one of these is NULL.
  std::vector<std::string> null_words = {};
  EmptyText empty_text = EmptyText::kNone;
  /// Is true if a line of dashes lies under the header, and a count of the rows at the end.
  bool is_report = false;

  /// Returns the conventions of the dialect that the options name, or of plain CSV, as the other options override them.
  static CsvConventions Of(const ReadOptions& options, char usual_separator);
  /// Returns a text that is the same for two conventions only if they read every record alike.
  std::string Signature() const;
};

}  // namespace tieout
