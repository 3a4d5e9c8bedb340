// Every option is declared here, once. CONTRIBUTING.md shows how to add one.

#include <array>
#include <charconv>

#include "options/assignment.h"
#include "values/time_zone.h"
#include "values/written_dates.h"

namespace tieout {
namespace {

using enum Option::Group;
using enum Option::Sides;
using enum Option::Type;
using Given = const Option::Assignment&;

template <std::string ReportPaths::* kMember>
void SetsReport(Given given) {
  given.settings.diff.reports.*kMember = given.settings.suite.reports.*kMember = given.text();
}

template <char kMark>
void SetsDecimalMark(Given given) {
  given.table.read.decimal_mark = kMark;
}

void SetSamples(Given given) { given.settings.diff.samples = given.settings.diff.viewer_samples = given.Count(); }

/// Replaces the codes that stand for characters: `tab`, `\t`, `\x01` and `\001`.
std::string WithoutCodes(std::string_view text) {
  if (text == "tab") return "\t";
  std::string characters;
  while (!text.empty()) {
    const bool is_hex = text.starts_with("\\x");
    uint8_t code = 0;
    if (text.starts_with("\\t")) {
      characters += '\t';
      text.remove_prefix(2);
    } else if (text.size() >= 4 && text[0] == '\\' &&
               std::from_chars(&text[is_hex ? 2 : 1], text.data() + 4, code, is_hex ? 16 : 8).ptr == text.data() + 4) {
      characters += static_cast<char>(code);
      text.remove_prefix(4);
    } else {
      characters += text[0];
      text.remove_prefix(1);
    }
  }
  return characters;
}

void SetDelimiter(Given given) {
  const std::string separator = WithoutCodes(given.text());
  if (separator.empty() || separator.find_first_of("\"\r\n") != std::string::npos)
    Fail(R"({} {}: give characters other than a quote or a line break, tab, or a code such as \x01)", given.name,
         given.text());
  ReadOptions& read = given.table.read;
  read.delimiter = separator.size() == 1 ? std::optional(separator[0]) : std::nullopt;
  read.long_delimiter = separator.size() == 1 ? "" : separator;
}

template <std::string ReadOptions::* kMember>
void SetsCharacter(Given given) {
  const std::string character = WithoutCodes(given.text());
  if (character != "none" && (character.size() != 1 || character == "\r" || character == "\n"))
    Fail("{} {}: give one ASCII character, or none", given.name, given.text());
  given.table.read.*kMember = character;
}

void SetDialect(Given given) {
  Choose(given.name, given.text(), Split(given.option.choices, ','));
  given.table.read.dialect = given.text();
}

void SetHeader(Given given) {
  given.table.read.header.clear();
  given.StoreIn(given.table.read.header);
  given.table.read.no_header = true;
}

void SetDateFormat(Given given) { given.table.read.date_format = DateStyle::OfFormat(given.text()).format; }

void SetZone(Given given) {
  if (!given.text().empty()) TimeZone::Named(given.text());
  given.table.read.timezone = given.text();
}

void SetMemoryLimit(Given given) {
  given.settings.job.memory_limit = ParseSize(given.text()).value_or(0);
  if (given.settings.job.memory_limit == 0) Fail("{} {}: give a size such as 256MB or 4GB", given.name, given.text());
}

void SetFloatingComparison(Given given) {
  given.settings.assertion.floating_comparison =
      static_cast<FloatingComparison>(Choose(given.name, given.text(), Split(given.option.choices, ',')));
}

// clang-format off
constexpr auto kOptions = std::to_array<Option>({
    {.name = "key", .group = kRows, .type = kNames, .placeholder = "COLS",
     .help = "Pair rows on these columns; auto finds a key. Without one, whole rows are compared",
     .assign = Sets<&DiffOptions::key>, .needs_items = true, .short_flag = 'k'},
    {.name = "by-position", .group = kRows, .type = kSwitch,
     .help = "Pair row n with row n",
     .assign = Sets<&DiffOptions::by_position>},
    {.name = "distinct", .group = kRows, .type = kSwitch,
     .help = "Without a key: compare as sets, passing over repeats (in a suite, the default)",
     .assign = Sets<&DiffOptions::distinct>},
    {.name = "duplicates", .group = kRows, .type = kText, .placeholder = "POLICY",
     .help = "For keys that repeat: match (equal rows cancel; the default), ignore or error",
     .assign = Sets<&DiffOptions::duplicates>, .choices = "match,ignore,error"},
    {.name = "where", .group = kRows, .type = kText, .placeholder = "EXPR",
     .help = "Keep the rows of both sides for which this Spark SQL is true",
     .assign = Sets<&DiffOptions::where>},
    {.name = "where", .group = kRows, .type = kText, .placeholder = "EXPR",
     .help = "Keep the rows of one side for which this Spark SQL is true",
     .assign = Sets<&Table::where>, .sides = kOne, .suite_key = "filter"},

    {.name = "columns", .group = kColumns, .type = kNames, .placeholder = "COLS",
     .help = "Compare only these columns; * is any text",
     .assign = Sets<&DiffOptions::columns>, .needs_items = true, .suite_key = "fields"},
    {.name = "ignore", .group = kColumns, .type = kNames, .placeholder = "COLS",
     .help = "Compare all but these columns; * is any text",
     .assign = Sets<&DiffOptions::ignore>},
    {.name = "passthrough", .group = kColumns, .type = kNames, .placeholder = "COLS",
     .help = "Show these columns beside differing rows, without comparing them",
     .assign = Sets<&DiffOptions::passthrough>},
    {.name = "rename", .group = kColumns, .type = kSettings, .placeholder = "LEFT=RIGHT",
     .help = "Pair two columns of different names",
     .assign = Sets<&DiffOptions::renames>},
    {.name = "match-names", .group = kColumns, .type = kSwitch,
     .help = "Pair names across case, underscores and camelCase: CustomerId with customer_id",
     .assign = Sets<&DiffOptions::match_names>},
    {.name = "set", .group = kColumns, .type = kSettings, .placeholder = "COL=EXPR",
     .help = "Replace or add a column of one side by Spark SQL",
     .assign = Sets<&Table::set>, .sides = kOne},
    {.name = "type", .group = kColumns, .type = kSettings, .placeholder = "COL=TYPE",
     .help = "Read text as text, number, date, timestamp, boolean, json or bytes",
     .assign = Sets<&DiffOptions::types>, .suite_key = "types"},
    {.name = "all-text", .group = kColumns, .type = kSwitch,
     .help = "Compare CSV cells as they are written",
     .assign = Sets<&DiffOptions::all_text>},

    {.name = "tolerance", .group = kDifferences, .type = kTolerances, .placeholder = "[COL=]T",
     .help = "Let values differ by 0.01, by 10% of the left, or by 25ms, 2s, 5m, 3h, 1d",
     .assign = Sets<&DiffOptions::tolerances>},
    {.name = "ignore-whitespace", .group = kDifferences, .type = kColumnChoice, .placeholder = "[=COLS]",
     .help = "Trim text, and squeeze its inner spaces",
     .assign = Sets<&DiffOptions::ignore_whitespace>},
    {.name = "ignore-case", .group = kDifferences, .type = kColumnChoice, .placeholder = "[=COLS]",
     .help = "Fold letter case",
     .assign = Sets<&DiffOptions::ignore_case>},
    {.name = "ignore-unicode-form", .group = kDifferences, .type = kColumnChoice, .placeholder = "[=COLS]",
     .help = "Compare text in NFC",
     .assign = Sets<&DiffOptions::ignore_unicode_form>},
    {.name = "only", .group = kDifferences, .type = kNames, .placeholder = "STATUSES",
     .help = "Fail only on these of added, removed, changed",
     .assign = Sets<&DiffOptions::only>, .choices = "added,removed,changed", .needs_items = true,
     .suite_key = "diff_change_types"},
    {.name = "allow", .group = kDifferences, .type = kAmount, .placeholder = "N|P%",
     .help = "Pass with up to so many flagged rows, or such a share of the rows",
     .assign = Sets<&DiffOptions::allow>},
    {.name = "accepted", .group = kDifferences, .type = kPath, .placeholder = "PATH",
     .help = "Let exactly the rows pass that this file records",
     .assign = Sets<&DiffOptions::accepted>},
    {.name = "strict-types", .group = kDifferences, .type = kSwitch,
     .help = "Fail on a changed column type, even if the values agree",
     .assign = Sets<&DiffOptions::strict_types>},
    {.name = "verify", .group = kDifferences, .type = kSwitch,
     .help = "Compare every cell, using no fingerprints",
     .assign = Sets<&DiffOptions::verify>},
    {.name = "checksums", .group = kDifferences, .type = kSwitch,
     .help = "Have databases hash their rows, and fetch only those that differ",
     .assign = Sets<&DiffOptions::checksums>},
    {.name = "recheck", .group = kDifferences, .type = kText, .placeholder = "DELAY[,TIMES]",
     .help = "Read the differing keys again after a delay, for a replica that lags",
     .assign = Sets<&DiffOptions::recheck>},

    {.name = "explain", .group = kResults, .type = kSwitch,
     .help = "Find the few rules behind the differences, and show what remains",
     .assign = Sets<&DiffOptions::explain>},
    {.name = "samples", .group = kResults, .type = kCount, .placeholder = "N",
     .help = "Rows shown per status (10, and 1,000 in the HTML report)",
     .assign = SetSamples},
    {.name = "by", .group = kResults, .type = kText, .placeholder = "COL",
     .help = "Count the statuses per value of a column or expression, worst first",
     .assign = Sets<&DiffOptions::by>},
    {.name = "profile", .group = kResults, .type = kSwitch,
     .help = "Describe the data in each part of the diff",
     .assign = Sets<&DiffOptions::profile>},
    {.name = "mask", .group = kResults, .type = kNames, .placeholder = "COLS",
     .help = "Show the values of these columns in no output",
     .assign = Sets<&DiffOptions::mask>},
    {.name = "export", .group = kResults, .type = kPath, .placeholder = "PATH",
     .help = "Write every flagged row as .csv, .tsv, .jsonl, .parquet or .xlsx",
     .assign = Sets<&DiffOptions::export_rows>},
    {.name = "export-cells", .group = kResults, .type = kPath, .placeholder = "PATH",
     .help = "Write a row for each changed cell, in one of the same formats",
     .assign = Sets<&DiffOptions::export_cells>},
    {.name = "export-raw", .group = kResults, .type = kSwitch,
     .help = "Put no ' before CSV text that a spreadsheet would run",
     .assign = Sets<&DiffOptions::export_raw>},
    {.name = "sql", .group = kResults, .type = kPath, .placeholder = "PATH",
     .help = "Write the SQL that turns the left table into the right; tieout never runs it",
     .assign = Sets<&DiffOptions::sql>},
    {.name = "sql-dialect", .group = kResults, .type = kText, .placeholder = "NAME",
     .help = "postgresql, mysql, sqlite, duckdb, spark, snowflake, bigquery or sqlserver (the table's own)",
     .assign = Sets<&DiffOptions::sql_dialect>,
     .choices = "postgresql,mysql,sqlite,duckdb,spark,snowflake,bigquery,sqlserver"},
    {.name = "sql-table", .group = kResults, .type = kText, .placeholder = "TABLE",
     .help = "The table that the SQL changes (the one that was read)",
     .assign = Sets<&DiffOptions::sql_table>},
    {.name = "sql-fixes", .group = kResults, .type = kText, .placeholder = "SIDE",
     .help = "The side that the SQL changes: left (the default) or right",
     .assign = Sets<&DiffOptions::sql_fixes>, .choices = "left,right"},
    {.name = "write-accepted", .group = kResults, .type = kPath, .placeholder = "PATH",
     .help = "Record the flagged rows as accepted, keeping the reasons that the file has",
     .assign = Sets<&DiffOptions::write_accepted>},

    {.name = "json", .group = kReports, .type = kPath, .placeholder = "PATH",
     .help = "Write the result as JSON",
     .assign = SetsReport<&ReportPaths::json>},
    {.name = "html", .group = kReports, .type = kPath, .placeholder = "PATH",
     .help = "Write a report to look through, as one file",
     .assign = SetsReport<&ReportPaths::html>},
    {.name = "markdown", .group = kReports, .type = kPath, .placeholder = "PATH",
     .help = "Write a summary that fits a pull-request comment",
     .assign = SetsReport<&ReportPaths::markdown>},
    {.name = "junit", .group = kReports, .type = kPath, .placeholder = "PATH",
     .help = "Write JUnit XML",
     .assign = SetsReport<&ReportPaths::junit>},

    {.name = "format", .group = kReading, .type = kText, .placeholder = "FORMAT",
     .help = "csv, tsv, json, jsonl, xlsx, parquet, arrow, orc or avro, where it is not detected",
     .assign = Sets<&ReadOptions::format>, .sides = kBothOrOne},
    {.name = "dialect", .group = kReading, .type = kText, .placeholder = "NAME",
     .help = "Read text as this program exports it",
     .assign = SetDialect, .sides = kBothOrOne,
     .choices = "mysql,postgres-text,hive,spark,snowflake,redshift,bcp,sqlcmd"},
    {.name = "delimiter", .group = kReading, .type = kText, .placeholder = "TEXT",
     .help = "The separator of CSV fields: characters, tab, or a code such as \\x01",
     .assign = SetDelimiter, .sides = kBothOrOne},
    {.name = "quote", .group = kReading, .type = kText, .placeholder = "CHAR",
     .help = "The character around quoted CSV fields, or none",
     .assign = SetsCharacter<&ReadOptions::quote>, .sides = kBothOrOne},
    {.name = "escape", .group = kReading, .type = kText, .placeholder = "CHAR",
     .help = "The character that makes the next one text, or none",
     .assign = SetsCharacter<&ReadOptions::escape>, .sides = kBothOrOne},
    {.name = "encoding", .group = kReading, .type = kText, .placeholder = "NAME",
     .help = "The encoding of text files: utf-8, utf-16le, windows-1250, shift_jis…",
     .assign = Sets<&ReadOptions::encoding>, .sides = kBothOrOne},
    {.name = "sheet", .group = kReading, .type = kAmount, .placeholder = "NAME",
     .help = "A workbook's sheet, by name or number",
     .assign = Sets<&ReadOptions::sheet>, .sides = kBothOrOne},
    {.name = "follow-paths", .group = kReading, .type = kSwitch,
     .help = "Read the files that an Iceberg or Delta table names outside its own store",
     .assign = Sets<&ReadOptions::follow_paths>, .sides = kBothOrOne},
    {.name = "skip-rows", .group = kReading, .type = kAmount, .placeholder = "N",
     .help = "Skip so many lines above the header",
     .assign = Sets<&ReadOptions::skip_rows>, .sides = kBothOrOne, .most = 1'000'000},
    {.name = "skip-last-rows", .group = kReading, .type = kAmount, .placeholder = "N",
     .help = "Skip so many rows at the end that are no data, such as totals",
     .assign = Sets<&ReadOptions::skip_last_rows>, .sides = kBothOrOne, .most = 1000},
    {.name = "no-header", .group = kReading, .type = kSwitch,
     .help = "The first row is data; columns pair by position",
     .assign = Sets<&ReadOptions::no_header>, .sides = kBothOrOne},
    {.name = "header", .group = kReading, .type = kNames, .placeholder = "NAMES",
     .help = "The first row is data, and these are the names of its columns",
     .assign = SetHeader, .sides = kBothOrOne, .needs_items = true},
    {.name = "no-trim", .group = kReading, .type = kSwitch,
     .help = "Keep a space after every separator, and unnamed empty columns",
     .assign = Sets<&ReadOptions::no_trim>, .sides = kBothOrOne},
    {.name = "date-format", .group = kReading, .type = kText, .placeholder = "FORMAT",
     .help = "How dates are written, as for strptime: %d/%m/%Y",
     .assign = SetDateFormat, .sides = kBothOrOne},
    {.name = "decimal-comma", .group = kReading, .type = kSwitch,
     .help = "Read a comma as the decimal mark, as in 1.250,5",
     .assign = SetsDecimalMark<','>, .sides = kBothOrOne},
    {.name = "decimal-point", .group = kReading, .type = kSwitch,
     .help = "Read a point as the decimal mark, as in 1,250.5",
     .assign = SetsDecimalMark<'.'>, .sides = kBothOrOne},
    {.name = "null", .group = kReading, .type = kTexts, .placeholder = "TOKEN",
     .help = "Read this CSV field as NULL, as an empty one is",
     .assign = Sets<&ReadOptions::null_tokens>, .sides = kBothOrOne},
    {.name = "quoted-empty-is-text", .group = kReading, .type = kSwitch,
     .help = "Read \"\" as empty text rather than NULL",
     .assign = Sets<&ReadOptions::quoted_empty_is_text>, .sides = kBothOrOne},
    {.name = "timezone", .group = kReading, .type = kTimeZone, .placeholder = "ZONE",
     .help = "The zone of timestamps that name none: Asia/Kolkata, +05:30 (UTC)",
     .assign = SetZone, .sides = kBothOrOne},

    {.name = "threads", .group = kResources, .type = kCount, .placeholder = "N",
     .help = "Workers (one a core)",
     .assign = Sets<&JobOptions::threads>, .least = 1, .most = 1024},
    {.name = "memory-limit", .group = kResources, .type = kAmount, .placeholder = "SIZE",
     .help = "Spill to disk beyond this (60% of what the process may use)",
     .assign = SetMemoryLimit},
    {.name = "temp-dir", .group = kResources, .type = kPath, .placeholder = "DIR",
     .help = "Where to spill ($TMPDIR, or /tmp)",
     .assign = Sets<&JobOptions::temp_directory>},

    {.name = "max-diffs", .group = kAssertion, .type = kCount, .placeholder = "N",
     .help = "Print at most so many lines (1)",
     .assign = Sets<&TableDiffOptions::max_diffs>, .least = 1},
    {.name = "floating-comparison", .group = kAssertion, .type = kText, .placeholder = "MODE",
     .help = "exact (the default), or absolute or relative within 0.0001 for doubles and 0.005 for floats",
     .assign = SetFloatingComparison, .choices = "exact,absolute,relative"},
    {.name = "ignore-column-order", .group = kAssertion, .type = kSwitch,
     .help = "Let columns stand in any order",
     .assign = Sets<&TableDiffOptions::ignore_column_order>},
    {.name = "keep-going", .group = kAssertion, .type = kSwitch,
     .help = "Compare the shared columns even if the schemas differ",
     .assign = Sets<&TableDiffOptions::keep_going>},

    {.name = "select", .group = kSuite, .type = kNames, .placeholder = "NAMES",
     .help = "Run only the checks with these names or tags; * is any text",
     .assign = Sets<&SuiteOptions::select>, .needs_items = true, .short_flag = 's'},
    {.name = "timeout", .group = kSuite, .type = kAmount, .placeholder = "TIME",
     .help = "For each table of a check that has no timeout of its own: 90s, 5m",
     .assign = Sets<&SuiteOptions::timeout>},
    {.name = "jobs", .group = kSuite, .type = kCount, .placeholder = "N",
     .help = "Checks at once, which share the memory limit (two a core, up to 8)",
     .assign = Sets<&SuiteOptions::jobs>, .least = 1, .most = 256},
    {.name = "store", .group = kSuite, .type = kPath, .placeholder = "PATH",
     .help = "The history (.tieout/history.db beside the suite)",
     .assign = Sets<&SuiteOptions::store>},
    {.name = "no-store", .group = kSuite, .type = kSwitch,
     .help = "Neither read nor write a history",
     .assign = Sets<&SuiteOptions::no_store>},
    {.name = "require-coverage", .group = kSuite, .type = kSwitch,
     .help = "Fail if a table or column of a datasource is neither compared nor left out on purpose",
     .assign = Sets<&SuiteOptions::require_coverage>},
    {.name = "server-checks", .group = kSuite, .type = kSwitch,
     .help = "Also run the checks that were made in the server's pages, which the history keeps",
     .assign = Sets<&SuiteOptions::server_checks>},
    {.name = "no-webhook", .group = kSuite, .type = kSwitch,
     .help = "Do not tell the suite's webhook",
     .assign = Sets<&SuiteOptions::no_webhook>},
});
// clang-format on

}  // namespace

std::span<const Option> Options() { return kOptions; }

}  // namespace tieout
