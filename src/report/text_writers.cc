#include <algorithm>
#include <functional>
#include <mutex>
#include <utility>

#include "base/text.h"
#include "base/unicode.h"
#include "report/table_writer.h"
#include "values/cell.h"

namespace tieout {
namespace {

/// Writes one line of text for each row. Each worker formats its own rows, and waits only to write them.
class LineWriter final : public TableWriter {
 public:
  using AppendLine = std::function<void(const Batch&, size_t row, std::string& to)>;

  LineWriter(OutputFile& file, AppendLine append_line) : file_(&file), append_line_(std::move(append_line)) {}

  void Write(size_t /*worker*/, const Batch& rows) override {
    std::string lines;
    for (size_t row = 0; row < rows.rows; ++row) append_line_(rows, row, lines);
    const std::scoped_lock lock(mutex_);
    file_->Write(lines);
  }

  void Finish() override {}

 private:
  OutputFile* file_;
  AppendLine append_line_;
  std::mutex mutex_;
};

/// web/viewer/csv.js has the same rule, and the tests give both the same cells.
bool WouldRun(std::string_view text) {
  // Some spreadsheets trim a cell before they look at it, and some take the full-width signs for operators too.
  static constexpr std::array<std::string_view, 11> kStarts = {"=",  "+",  "-",  "@",  "\t", "\r",
                                                               "\n", "＝", "＋", "－", "＠"};
  const std::string_view trimmed = text.substr(std::min(text.find_first_not_of(' '), text.size()));
  if (std::ranges::none_of(kStarts, [&](std::string_view start) { return trimmed.starts_with(start); })) return false;
  const std::optional<Decimal> number = Decimal::Parse(text);
  return !number || !number->is_finite();
}

/// Appends a CSV field. Empty text is quoted to tell it from NULL. Text that contains any common separator is quoted
/// too, since a spreadsheet may split at a different one than the file uses.
void AppendCsvField(std::string_view text, bool inert, std::string& to) {
  const bool defused = inert && WouldRun(text);
  const bool quoted = text.empty() || std::ranges::any_of(text, [](char c) {
                        return c == ',' || c == ';' || c == '"' || (c >= '\t' && c <= '\r');
                      });
  if (quoted) to += '"';
  if (defused) to += '\'';
  for (size_t quote = text.find('"'); quote != std::string_view::npos; quote = text.find('"')) {
    to.append(text.substr(0, quote + 1)) += '"';
    text.remove_prefix(quote + 1);
  }
  to += text;
  if (quoted) to += '"';
}

}  // namespace

std::unique_ptr<TableWriter> MakeCsvWriter(OutputFile& file, std::vector<Field> fields, char separator, bool inert) {
  std::string header;
  for (const Field& field : fields) {
    AppendCsvField(field.name, inert, header);
    header += separator;
  }
  header.back() = '\n';
  file.Write(header);
  return std::make_unique<LineWriter>(
      file, [fields = std::move(fields), separator, inert](const Batch& rows, size_t row, std::string& to) {
        for (size_t i = 0; i < fields.size(); ++i) {
          const Column& column = rows.columns[i];
          const bool is_text = fields[i].type.id == TypeId::kText || fields[i].type.id == TypeId::kJson;
          if (!column.IsNull(row) && is_text) AppendCsvField(column.Cell(row), inert, to);
          if (!column.IsNull(row) && !is_text) AppendCsvField(PrintCell(fields[i].type, column.Cell(row)), false, to);
          to += separator;
        }
        to.back() = '\n';
      });
}

std::unique_ptr<TableWriter> MakeJsonLinesWriter(OutputFile& file, std::vector<Field> fields) {
  for (Field& field : fields) {
    std::string member = &field == fields.data() ? "{" : ",";
    AppendJsonString(member, MakeValidUtf8(field.name));
    field.name = member + ':';
  }
  return std::make_unique<LineWriter>(file,
                                      [members = std::move(fields)](const Batch& rows, size_t row, std::string& to) {
                                        for (size_t i = 0; i < members.size(); ++i) {
                                          to += members[i].name;
                                          AppendCellAsJson(members[i].type, rows.columns[i].CellOrNull(row), to);
                                        }
                                        to += "}\n";
                                      });
}

}  // namespace tieout
