#include <sys/stat.h>
#include <zip.h>

#include <deque>
#include <filesystem>
#include <fstream>
#include <mutex>
#include <utility>

#include "base/error.h"
#include "base/text.h"
#include "base/unicode.h"
#include "report/table_writer.h"
#include "values/cell.h"

namespace tieout {
namespace {

// These are Excel's limits.
constexpr size_t kMostSheetRows = 1 << 20;
constexpr size_t kMostSheetColumns = 1 << 14;
constexpr size_t kMostCellCharacters = 32'767;

constexpr std::string_view kOpenXml = "http://schemas.openxmlformats.org";

/// Escapes text for XML. A workbook writes the characters that XML lacks as `_x001B_`, so a real `_x` is escaped too.
void AppendCellText(std::string_view text, std::string& to) {
  for (size_t at = 0; at < text.size(); ++at) {
    const std::string_view rest = text.substr(at);
    const auto byte = static_cast<unsigned char>(text[at]);
    if (rest.starts_with("\uFFFE") || rest.starts_with("\uFFFF")) {
      to += rest.starts_with("\uFFFE") ? "_xFFFE_" : "_xFFFF_";
      at += 2;
    } else if ((byte < ' ' && byte != '\t' && byte != '\n') ||
               (rest.starts_with("_x") && rest.size() > 6 && rest[6] == '_')) {
      to += fmt::format("_x{:04X}_", byte);
    } else if (byte == '<' || byte == '>' || byte == '&') {
      to += fmt::format("&#{};", byte);
    } else {
      to += text[at];
    }
  }
}

/// Counts as Excel does, in code units of UTF-16.
size_t LengthInExcel(std::string_view text) {
  size_t length = 0;
  for (const char byte : text)
    length += static_cast<int>((byte & 0xC0) != 0x80) + static_cast<int>((byte & 0xF8) == 0xF0);
  return length;
}

/// Holds the workbook's parts while libzip packs them. It works only on files that have names.
class PartsFolder {
 public:
  explicit PartsFolder(const Context& context)
      : path_(std::filesystem::path(context.temp_directory()) / ("tieout-xlsx-" + RandomToken())) {
    if (mkdir(path_.c_str(), S_IRWXU) != 0)
      Fail("cannot write in {}: {}; name another folder with {}", context.temp_directory(), SystemReason(),
           "temp-dir"_option);
  }
  PartsFolder(const PartsFolder&) = delete;
  PartsFolder& operator=(const PartsFolder&) = delete;
  ~PartsFolder() {
    std::error_code ignored;
    std::filesystem::remove_all(path_, ignored);
  }

  std::string PathOf(size_t part) const { return path_ / std::to_string(part); }

 private:
  std::filesystem::path path_;
};

void CopyBytes(const File& file, const ByteSink& sink) {
  constexpr size_t kStep = 1 << 20;
  for (uint64_t at = 0; at < file.size(); at += kStep) sink(file.Read(at, kStep).view());
}

/// Writes every cell as text, so that a spreadsheet neither rounds it, nor drops its zeros, nor runs it.
class XlsxWriter final : public TableWriter {
 public:
  XlsxWriter(OutputFile& file, std::vector<Field> fields, Context& context)
      : file_(&file), fields_(std::move(fields)), context_(&context) {
    if (fields_.size() > kMostSheetColumns)
      Fail("{}: a sheet holds {} columns, and these rows have more; export them as .parquet", file.name(),
           WithCommas(kMostSheetColumns));
    BeginSheet();
  }

  void Write(size_t /*worker*/, const Batch& rows) override {
    std::string xml;
    for (size_t row = 0; row < rows.rows; ++row) {
      xml += "<row>";
      for (size_t i = 0; i < fields_.size(); ++i) {
        if (rows.columns[i].IsNull(row)) {
          xml += "<c/>";
        } else {
          AppendCell(i, PrintCell(fields_[i].type, rows.columns[i].Cell(row)), xml);
        }
      }
      xml += "</row>";
    }
    const std::scoped_lock lock(mutex_);
    if (rows_in_sheet_ + rows.rows > kMostSheetRows) BeginSheet();
    rows_in_sheet_ += rows.rows;
    sheets_.back().Append(xml);
  }

  void Finish() override {
    const PartsFolder folder(*context_);
    std::unique_ptr<zip_t, decltype(&zip_discard)> zip(zip_open(folder.PathOf(0).c_str(), ZIP_CREATE, nullptr),
                                                       zip_discard);
    const auto require = [&](bool holds) {
      if (!holds)
        Fail("cannot pack {} in {}; free some space there, or name another folder with {}", file_->name(),
             context_->temp_directory(), "temp-dir"_option);
    };
    require(zip != nullptr);
    const auto add = [&](const std::string& name, zip_source_t* source) {
      const zip_int64_t index = source == nullptr ? -1 : zip_file_add(zip.get(), name.c_str(), source, 0);
      if (index < 0) zip_source_free(source);
      require(index >= 0 &&
              zip_set_file_compression(zip.get(), static_cast<zip_uint64_t>(index), ZIP_CM_DEFLATE, 1) == 0);
    };
    const std::vector<std::pair<std::string, std::string>> outline = Outline();
    for (const auto& [name, xml] : outline) add(name, zip_source_buffer(zip.get(), xml.data(), xml.size(), 0));
    for (size_t number = 1; !sheets_.empty(); ++number, sheets_.pop_front()) {
      std::ofstream part(folder.PathOf(number), std::ios::binary);
      CopyBytes(sheets_.front(), [&](std::string_view bytes) { part << bytes; });
      part << "</sheetData></worksheet>";
      require(part.flush().good());
      add(fmt::format("xl/worksheets/sheet{}.xml", number),
          zip_source_file(zip.get(), folder.PathOf(number).c_str(), 0, ZIP_LENGTH_TO_END));
    }
    require(zip_close(zip.get()) == 0);
    std::ignore = zip.release();
    CopyBytes(*OpenFile(folder.PathOf(0), *context_), [&](std::string_view bytes) { file_->Write(bytes); });
  }

 private:
  void AppendCell(size_t column, std::string_view text, std::string& xml) const {
    const std::string valid = MakeValidUtf8(text);
    if (valid.size() > kMostCellCharacters && LengthInExcel(valid) > kMostCellCharacters) {
      Fail(
          "{}: a cell of \"{}\" is longer than the {} characters that Excel holds; export to .parquet, or ignore that "
          "column",
          file_->name(), fields_[column].name, WithCommas(kMostCellCharacters));
    }
    xml += R"(<c t="inlineStr"><is><t xml:space="preserve">)";
    AppendCellText(valid, xml);
    xml += "</t></is></c>";
  }

  void BeginSheet() {
    std::string xml = fmt::format(R"(<worksheet xmlns="{}/spreadsheetml/2006/main"><sheetData><row>)", kOpenXml);
    for (size_t i = 0; i < fields_.size(); ++i) AppendCell(i, fields_[i].name, xml);
    sheets_.emplace_back(context_->temp_directory(), file_->name()).Append(xml + "</row>");
    rows_in_sheet_ = 1;
  }

  /// Returns the names and the XML of the parts that list the sheets.
  std::vector<std::pair<std::string, std::string>> Outline() const {
    const auto type = [](const std::string& part, std::string_view kind) {
      return fmt::format(
          R"(<Override PartName="/xl/{}.xml" ContentType="application/vnd.openxmlformats-officedocument.spreadsheetml.{}+xml"/>)",
          part, kind);
    };
    const auto link = [](size_t number, std::string_view kind, const std::string& target) {
      return fmt::format(R"(<Relationship Id="r{}" Type="{}/officeDocument/2006/relationships/{}" Target="{}.xml"/>)",
                         number, kOpenXml, kind, target);
    };
    const auto all_links = [](const std::string& links) {
      return fmt::format(R"(<Relationships xmlns="{}/package/2006/relationships">{}</Relationships>)", kOpenXml, links);
    };
    std::string types =
        R"(<Default Extension="rels" ContentType="application/vnd.openxmlformats-package.relationships+xml"/>)" +
        type("workbook", "sheet.main");
    std::string links;
    std::string sheets;
    for (size_t number = 1; number <= sheets_.size(); ++number) {
      const std::string part = fmt::format("worksheets/sheet{}", number);
      types += type(part, "worksheet");
      links += link(number, "worksheet", part);
      sheets += fmt::format(R"(<sheet name="Differences{1}" sheetId="{0}" r:id="r{0}"/>)", number,
                            number > 1 ? fmt::format(" {}", number) : "");
    }
    return {
        {"[Content_Types].xml",
         fmt::format(R"(<Types xmlns="{}/package/2006/content-types">{}</Types>)", kOpenXml, types)},
        {"_rels/.rels", all_links(link(1, "officeDocument", "xl/workbook"))},
        {"xl/_rels/workbook.xml.rels", all_links(links)},
        {"xl/workbook.xml",
         fmt::format(R"(<workbook xmlns="{0}/spreadsheetml/2006/main" xmlns:r="{0}/officeDocument/2006/relationships">)"
                     "<sheets>{1}</sheets></workbook>",
                     kOpenXml, sheets)}};
  }

  OutputFile* file_;
  std::vector<Field> fields_;
  Context* context_;
  std::mutex mutex_;
  std::deque<TempFile> sheets_;
  size_t rows_in_sheet_ = 0;
};

}  // namespace

std::unique_ptr<TableWriter> MakeXlsxWriter(OutputFile& file, std::vector<Field> fields, Context& context) {
  return std::make_unique<XlsxWriter>(file, std::move(fields), context);
}

}  // namespace tieout
