#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <string_view>

namespace tieout {

// The members of these structs are patterns for `fmt::format`, unless they say otherwise. Each default is what most
// databases do.

/// Says how values are written. An empty pattern means that the database has no such type.
struct LiteralSyntax {
  /// Whether text in quotes takes the type of the column that it is compared with or stored in.
  bool adapts_text = false;
  /// Whether a column takes values of any type, as in SQLite.
  bool is_dynamic = false;

  /// This goes before the opening quote of text.
  std::string_view text_prefix = {};
  /// Lists the printable characters that the server or its client may act on even between quotes.
  std::string_view active_characters = "\\";
  /// Gives one character, from its code `{0}` or from its UTF-8 in hexadecimal `{1}`. If it is empty, `E'…'` is used.
  std::string_view character = "chr({0})";
  std::string_view concatenation = "({0})";
  std::string_view concatenation_separator = " || ";
  bool holds_zero_character = true;

  std::array<std::string_view, 2> booleans = {"FALSE", "TRUE"};
  std::string_view decimal = "{0}";
  /// This is used beyond 29 whole digits or 9 places, unless it is empty.
  std::string_view wide_decimal = {};
  int most_digits = 38;
  /// In these three, `{0}` is the shortest text that reads back as the float, and `{1}` is it as a double with an
  /// exponent.
  std::string_view single_float = "{1}";
  std::string_view double_float = "{1}";
  std::string_view non_finite = {};

  /// `{0}` is the bytes in hexadecimal, and `{1}` has `\x` before each.
  std::string_view bytes = "X'{0}'";
  std::string_view uuid = "'{0}'";
  /// `{0}` is a text literal.
  std::string_view json = "{0}";
  /// Whether JSON's numbers are kept as 64-bit integers or doubles.
  bool rounds_json_numbers = false;

  std::string_view date = "'{0}'";
  std::string_view timestamp = "'{0}'";
  /// `{0}` is the time in UTC.
  std::string_view instant = "'{0}+00'";
  std::string_view time = "'{0}'";
  /// `{0}` is the duration as a clock, and `{1}` is it in seconds.
  std::string_view duration = {};
  /// It takes months, days and microseconds. If it is empty, an interval without months is written as a duration.
  std::string_view interval = {};
  int fraction_digits = 6;
  std::array<int64_t, 2> years = {1, 9999};
  bool holds_infinite_times = false;
  bool holds_impossible_dates = false;

  /// Whether a list is written as the text `{1,2}`.
  bool has_array_text = false;
  /// Whether the values inside a list, struct or map need a cast to get their type.
  bool casts_items = false;
  std::string_view list = {};
  std::string_view structure = {};
  /// It takes the member's name as an identifier and as text, and then its value.
  std::string_view member = "{1}, {2}";
  std::string_view map = {};
  std::string_view entry = "{0}, {1}";
};

/// Says how a script that changes a table is written.
struct ScriptSyntax {
  /// This is the word that `--sql-dialect` takes.
  std::string_view name;
  /// These three are plain text. `how_to_run` completes the sentence "Run it with".
  std::string_view how_to_run = {};
  std::string_view begin = "BEGIN TRANSACTION;\n";
  std::string_view commit = "COMMIT;\n";
  /// Lists the texts that begin a variable, which the client replaces even within a quoted name.
  std::array<std::string_view, 2> variable_marks = {};
  LiteralSyntax literals = {};

  /// These two give a column and a literal in forms that are equal only for the same text, under any collation.
  std::string_view exact_column;
  std::string_view exact_literal = "{0}";
  /// These conditions take a column and a value. JSON is compared as text if its pattern is empty.
  std::string_view same_json = {};
  std::string_view same_nested = "{0} = {1}";
  /// This one is for nested values that hold a map, unless it is empty.
  std::string_view same_with_maps = {};
  std::string_view same_interval = "{0} = {1}";
  std::string_view is_nan = "{0} = {1}";

  /// Deletes `{2}` of the `{4}` rows of table `{0}` that meet condition `{1}`, so that `{3}` remain. A second run must
  /// delete none. It is empty if equal rows cannot be told apart.
  std::string_view delete_copies = {};
  /// A column of this name hides the row number that `delete_copies` uses.
  std::string_view row_number_name = {};
  /// This plain text lets an INSERT give values to identity columns.
  std::string_view identity_override = {};

  enum class Rows : uint8_t { kValues, kUnnamedValues, kUnion };
  /// Says how a statement lists rows as a table.
  Rows rows = Rows::kValues;
  /// Whether such a list takes the types of the table's columns from a first row that selects them.
  bool borrows_types = false;
  size_t batch_rows = 1000;

  static const ScriptSyntax kPostgres;
  static const ScriptSyntax kMysql;
  static const ScriptSyntax kSqlite;
  static const ScriptSyntax kDuckdb;
  static const ScriptSyntax kSpark;
  static const ScriptSyntax kSnowflake;
  static const ScriptSyntax kBigQuery;
  static const ScriptSyntax kSqlServer;
};

}  // namespace tieout
