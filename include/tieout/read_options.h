#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace tieout {

/// Says how to read one table. Each member means what the flag of the same name does. What is left empty is detected.
struct ReadOptions {
  std::string format = {};
  std::optional<char> delimiter = {};
  /// These texts are read as NULL, both in unquoted CSV fields and in a workbook's text cells.
  std::vector<std::string> null_tokens = {};
  bool quoted_empty_is_text = false;
  /// Timestamps that name no time zone are read in this one.
  std::string timezone = {};
  std::string encoding = {};
  /// This many lines of a CSV file, or rows of a sheet, are skipped above the header. Blank ones count.
  std::optional<uint64_t> skip_rows = {};
  /// This many rows are skipped at the end, such as totals. Blank ones do not count.
  uint64_t skip_last_rows = 0;
  bool no_header = false;
  bool no_trim = false;
  std::string date_format = {};
  /// This is ',' for `--decimal-comma` and '.' for `--decimal-point`.
  std::optional<char> decimal_mark = {};
  std::string sheet = {};
  std::string dialect = {};
  /// Each of these two is one character, or "none".
  std::string escape = {};
  std::string quote = {};
  /// This holds a separator of several bytes. It is used in place of `delimiter`.
  std::string long_delimiter = {};
  /// These are the names of the columns of a file that has no header.
  std::vector<std::string> header = {};
  /// Lets the metadata of an Iceberg or Delta table name files in another store than the table's own.
  bool follow_paths = false;
};

/// Describes one reading option and sets it from a user's text. It is for programs that offer all reading options.
struct ReadSetting {
  /// This is the flag without its dashes.
  std::string_view name;
  /// The help shows this in place of the value. It is empty for a switch.
  std::string_view value;
  std::string_view help;
  /// Parses `text` into `options`. It uses `flag` only in errors.
  void (*apply)(ReadOptions& options, const std::string& flag, const std::string& text);
};

std::span<const ReadSetting> ReadSettings();

}  // namespace tieout
