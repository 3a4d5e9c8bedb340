#include "tieout/read_options.h"

#include <array>

#include "base/error.h"
#include "base/text.h"
#include "values/time_zone.h"
#include "values/written_dates.h"

namespace tieout {
namespace {

using Text = const std::string&;

template <auto kMember>
void SetText(ReadOptions& options, Text /*flag*/, Text text) {
  options.*kMember = text;
}

template <auto kMember, auto kValue>
void SetTo(ReadOptions& options, Text /*flag*/, Text /*text*/) {
  options.*kMember = kValue;
}

template <auto kMember, uint64_t kMost>
void SetCount(ReadOptions& options, Text flag, Text text) {
  options.*kMember = ParseNumber(flag, text, 0, kMost);
}

void SetDelimiter(ReadOptions& options, Text flag, Text text) {
  const bool is_tab = text == "tab" || text == "\\t";
  if (!is_tab && (text.size() != 1 || text.find_first_of("\"\r\n") != std::string::npos))
    Fail("{} {}: give one ASCII character other than a quote, or tab", flag, text);
  options.delimiter = is_tab ? '\t' : text[0];
}

void SetDateFormat(ReadOptions& options, Text /*flag*/, Text text) {
  options.date_format = DateStyle::OfFormat(text).format;
}

void SetZone(ReadOptions& options, Text /*flag*/, Text text) {
  if (!text.empty()) TimeZone::Named(text);
  options.timezone = text;
}

void AddNull(ReadOptions& options, Text /*flag*/, Text text) { options.null_tokens.push_back(text); }

constexpr auto kSettings = std::to_array<ReadSetting>({
    {"format", "FORMAT", "csv, tsv, json, xlsx, parquet, arrow or orc, where it is not detected",
     SetText<&ReadOptions::format>},
    {"delimiter", "CHAR", "The separator of CSV fields", SetDelimiter},
    {"encoding", "NAME", "Of text files: utf-8, utf-16le, windows-1250, shift_jis…", SetText<&ReadOptions::encoding>},
    {"sheet", "NAME", "A workbook's sheet, by name or number", SetText<&ReadOptions::sheet>},
    {"skip-rows", "N", "Lines above the header", SetCount<&ReadOptions::skip_rows, 1'000'000>},
    {"skip-last-rows", "N", "Rows at the end that are no data, such as totals",
     SetCount<&ReadOptions::skip_last_rows, 1000>},
    {"no-header", "", "The first row is data; columns pair by position", SetTo<&ReadOptions::no_header, true>},
    {"no-trim", "", "Keep a space after every separator, and unnamed empty columns",
     SetTo<&ReadOptions::no_trim, true>},
    {"date-format", "FORMAT", "How dates are written, as for strptime: %d/%m/%Y", SetDateFormat},
    {"decimal-comma", "", "1.250,5 is a number above a thousand", SetTo<&ReadOptions::decimal_mark, ','>},
    {"decimal-point", "", "1,250.5 is, whatever the file suggests", SetTo<&ReadOptions::decimal_mark, '.'>},
    {"null", "TOKEN", "Read this CSV field as NULL, as an empty one is", AddNull},
    {"quoted-empty-is-text", "", "Read \"\" as empty text rather than NULL",
     SetTo<&ReadOptions::quoted_empty_is_text, true>},
    {"timezone", "ZONE", "Of timestamps that name none: Asia/Kolkata, +05:30 (UTC)", SetZone},
});

}  // namespace

std::span<const ReadSetting> ReadSettings() { return kSettings; }

}  // namespace tieout
