#include "sources/open.h"

#include <array>
#include <string_view>
#include <utility>

#include "base/error.h"
#include "base/file.h"
#include "base/text.h"
#include "sources/csv/csv_source.h"
#include "sources/csv/record_scanner.h"
#include "sources/parquet/parquet_source.h"

namespace tieout {
namespace {

using namespace std::string_view_literals;

/// Read as CSV, these would give a table of nonsense.
void RefuseOtherFormats(const File& file, std::string_view head) {
  static constexpr std::array<std::pair<std::string_view, std::string_view>, 8> kSignatures = {{
      {"\x1f\x8b"sv, "is compressed with gzip; pass it as <(gzip -dc FILE)"},
      {"\x28\xb5\x2f\xfd"sv, "is compressed with zstd; pass it as <(zstd -dc FILE)"},
      {"PK\x03\x04"sv, "is a zip archive or a workbook; save the table as CSV or Parquet"},
      {"\xff\xfe"sv, "is in UTF-16; pass it as <(iconv -f UTF-16 -t UTF-8 FILE)"},
      {"\xfe\xff"sv, "is in UTF-16; pass it as <(iconv -f UTF-16 -t UTF-8 FILE)"},
      {"ARROW1\0"sv, "is an Arrow file; save the table as Parquet"},
      {"SQLite format 3\0"sv, "is a SQLite database; save the table as CSV or Parquet"},
      {"{\""sv, "is JSON; save the table as CSV or Parquet"},
  }};
  for (const auto& [signature, advice] : kSignatures) {
    if (head.starts_with(signature)) Fail("{} {}", file.name(), advice);
  }
  if (head.substr(0, head.find('\n')).find('\0') != std::string_view::npos) {
    Fail("{} is neither Parquet nor text; if it is CSV all the same, pass --format csv", file.name());
  }
}

std::string DetectFormat(const File& file) {
  const Buffer head = file.Read(0, 256);
  const std::string name = AsciiLower(file.name());
  // A header may begin with PAR1 too, but the page header that follows in Parquet begins with 0x15.
  const bool has_magic = head.view().starts_with("PAR1") || head.view().starts_with("PARE");
  const bool is_whole = file.size() >= 12 && file.Read(file.size() - 4, 4).view() == head.view().substr(0, 4);
  if ((has_magic && (is_whole || head.view().substr(4).starts_with('\x15'))) || name.ends_with(".parquet"))
    return "parquet";
  RefuseOtherFormats(file, head.view());
  return name.ends_with(".tsv") || name.ends_with(".tab") ? "tsv" : "csv";
}

}  // namespace

std::unique_ptr<Source> OpenSource(const std::string& location, const ReadOptions& options, Context& context) {
  std::shared_ptr<File> file = OpenFile(location, context);
  if (file->size() == 0) Fail("{} is empty: a table needs at least a header; check what wrote it", file->name());
  const std::string format = options.format.empty() ? DetectFormat(*file) : options.format;
  if (format == "parquet") return OpenParquet(std::move(file), context);
  if (format == "csv" || format == "tsv")
    return OpenCsv(std::move(file), options, format == "tsv" ? '\t' : ',', context);
  const std::vector<std::string> formats = {"csv", "tsv", "parquet"};
  Fail("--format: no format \"{}\"; {}", format, Suggest(format, formats));
}

std::vector<std::string> SimdKernels() { return RecordScanner::Kernels(); }

}  // namespace tieout
