#include "connectors/formats/file_formats.h"

#include <algorithm>
#include <array>
#include <string_view>
#include <utility>

#include "base/error.h"
#include "base/text.h"
#include "base/unicode.h"
#include "connectors/formats/arrow/ipc_source.h"
#include "connectors/formats/arrow/orc_source.h"
#include "connectors/formats/avro/avro_file.h"
#include "connectors/formats/avro/avro_source.h"
#include "connectors/formats/csv/csv_source.h"
#include "connectors/formats/json/json_source.h"
#include "connectors/formats/parquet/parquet_source.h"
#include "connectors/formats/text/encoding.h"
#include "connectors/formats/xlsx/lone_file.h"
#include "connectors/formats/xlsx/xlsx_source.h"
#include "connectors/storage/decompress.h"
#include "source/relabelled_source.h"

namespace tieout {
namespace {

using namespace std::string_view_literals;

/// Throws for a known format that tieout does not read. Read as CSV, such a file would give a table of nonsense.
void RefuseOtherFormats(const File& file, std::string_view head) {
  static constexpr std::array<std::pair<std::string_view, std::string_view>, 8> kSignatures = {{
      {"\xFD\x37zXZ\0"sv, "is compressed with xz; pass it as <(xz -dc FILE)"},
      {"7z\xBC\xAF"sv, "is a 7z archive; unpack it"},
      {"\xD0\xCF\x11\xE0"sv, "is an .xls workbook, or one with a password; save it as .xlsx without one, or as CSV"},
      {"FEA1"sv, "is Feather 1; write it again with a newer Arrow"},
      {"%PDF-"sv, "is a PDF; export the table as CSV"},
      {"<?xml"sv, "is XML; save the table as .xlsx or CSV"},
      {"<html"sv, "is a web page; save the table as .xlsx or CSV"},
      {"<!DOCTYPE"sv, "is a web page; save the table as .xlsx or CSV"},
  }};
  for (const auto& [signature, advice] : kSignatures) {
    if (EqualsIgnoringAsciiCase(head.substr(0, signature.size()), signature)) Fail("{} {}", file.name(), advice);
  }
  if (head.size() > 263 && head.substr(257).starts_with("ustar") && head[99] == '\0')
    Fail("{} is a tar archive; unpack it, and name the file or folder", file.name());
}

/// Returns the file's extension in lower case, ignoring that of its compression: "csv" for orders.CSV.gz.
std::string ExtensionOf(const File& file) {
  std::vector<std::string> parts = Split(AsciiLower(file.name()), '.');
  static constexpr std::array kPackings = {"gz"sv, "gzip"sv, "zst"sv, "zstd"sv, "bz2"sv, "lz4"sv, "zip"sv};
  if (std::ranges::count(kPackings, parts.back()) > 0) parts.pop_back();
  return parts.size() > 1 ? parts.back() : "";
}

/// Returns the name of the file's binary format, or "" if it seems to be text.
std::string DetectBinaryFormat(const File& file) {
  const Buffer bytes = file.Read(0, 512);
  const std::string_view head = bytes.view();
  // A CSV header may begin with PAR1 too. A Parquet file also ends with it, or has a page header (0x15) straight after.
  const bool has_magic = head.starts_with("PAR1") || head.starts_with("PARE");
  const bool is_whole = file.size() >= 12 && file.Read(file.size() - 4, 4).view() == head.substr(0, 4);
  if (has_magic && (is_whole || head.substr(4).starts_with('\x15'))) return "parquet";
  if (head.starts_with("ARROW1\0"sv) || head.starts_with("\xFF\xFF\xFF\xFF")) return "arrow";
  if (head.starts_with("ORC") && file.size() > 8 && file.Read(file.size() - 4, 3).view() == "ORC") return "orc";
  if (head.starts_with(kAvroMagic)) return "avro";
  if (head.starts_with("PK\x03\x04")) return "xlsx";
  RefuseOtherFormats(file, head);
  const std::string extension = ExtensionOf(file);
  return Among(extension, {"parquet", "orc", "avro"}) ? extension : "";
}

std::string DetectTextFormat(const File& file) {
  const Buffer bytes = file.Read(0, 4096);
  std::string head(bytes.view().substr(ByteOrderMarkSize(bytes.view())));
  if (head.substr(0, head.find('\n')).find('\0') != std::string::npos)
    Fail("{} is neither text nor a format that tieout reads; if it is CSV all the same, pass {} csv", file.name(),
         "format"_option);
  const std::string extension = ExtensionOf(file);
  if (extension == "tsv" || extension == "tab") return "tsv";
  std::erase_if(head, IsAsciiSpace);
  const bool is_json = head.starts_with("{\"") || head.starts_with("[{") || head == "[]";
  return is_json || extension == "json" || extension == "jsonl" || extension == "ndjson" ? "json" : "csv";
}

std::unique_ptr<Source> WithHeader(std::unique_ptr<Source> source, const std::vector<std::string>& names) {
  if (!names.empty() && names.size() != source->fields().size()) {
    Fail("{} has {}, but {} gives {}; give one name for each", source->name(),
         Counted(source->fields().size(), "column"), "header"_option, Counted(names.size(), "name"));
  }
  source = Relabel(std::move(source), {}, names);
  RefuseRepeatedNames(source->fields(), source->name());
  return source;
}

std::unique_ptr<Source> OpenPlainFile(std::shared_ptr<File> file, const ReadOptions& options, bool is_part,
                                      std::vector<Note>& notes, Context& context) {
  static const std::vector<std::string> kFormats = {"csv",     "tsv",   "json", "jsonl", "xlsx",
                                                    "parquet", "arrow", "orc",  "avro"};
  std::string format = options.format.empty() ? DetectBinaryFormat(*file) : options.format;
  if (!options.format.empty() && std::ranges::count(kFormats, format) == 0)
    Fail("{}: no format \"{}\"; {}", "format"_option, format, Suggest(format, kFormats));
  if (format == "parquet") return OpenParquet(std::move(file), context);
  if (format == "arrow") return OpenArrowIpc(std::move(file), context);
  if (format == "orc") return OpenOrc(std::move(file), context);
  if (format == "avro") return OpenAvro(std::move(file), context);
  if (format == "xlsx") return WithHeader(OpenXlsx(std::move(file), options, context), options.header);

  file = InUtf8(std::move(file), options, notes, context);
  if (format.empty()) format = options.dialect.empty() ? DetectTextFormat(*file) : "csv";
  if (format.starts_with("json")) return OpenJson(std::move(file), options, is_part, context);
  return WithHeader(OpenCsv(std::move(file), options, format == "tsv" ? '\t' : ',', context), options.header);
}

}  // namespace

std::unique_ptr<Source> OpenTableFile(std::shared_ptr<File> file, const ReadOptions& options, Context& context,
                                      bool is_part) {
  // The file is decompressed twice, because a server may compress a download that is compressed already.
  file = Decompress(Decompress(file, context), context);
  if (file->Read(0, 4).view() == "PK\x03\x04") {
    if (std::shared_ptr<File> unpacked = UnpackLoneFile(file, context)) file = std::move(unpacked);
  }
  if (file->size() == 0) Fail("{} is empty: a table needs at least a header; check what wrote it", file->name());
  std::vector<Note> notes;
  std::unique_ptr<Source> source = OpenPlainFile(std::move(file), options, is_part, notes, context);
  return Relabel(std::move(source), std::move(notes));
}

}  // namespace tieout
