#include "connectors/formats/xlsx/xlsx_source.h"

#include <utility>
#include <vector>

#include "base/error.h"
#include "base/text.h"
#include "connectors/formats/xlsx/sheet_columns.h"
#include "connectors/formats/xlsx/sheet_table.h"
#include "source/spool.h"

namespace tieout {
namespace {

/// Reads a sheet's table from the spool. The columns are in order, but each cell still ends with its `CellKind`.
class SpooledSheet final : public Source {
 public:
  SpooledSheet(std::shared_ptr<File> file, const ReadOptions& options, Context& context)
      : name_(file->name()), spool_(context) {
    const Package package(std::move(file), context);
    const Workbook workbook = Workbook::Read(package);
    const Sheet* named = options.sheet.empty() ? nullptr : &workbook.FindSheet(options.sheet, name_);
    const SheetReader reader(package, workbook, context);
    const Sheet* chosen = nullptr;
    std::vector<std::string> others;
    for (const Sheet& sheet : workbook.sheets) {
      if (sheet.part.empty()) continue;
      const bool may_be_it = named != nullptr ? &sheet == named : sheet.is_visible && chosen == nullptr;
      if (may_be_it && Copy(workbook, reader, sheet, options)) {
        chosen = &sheet;
      } else {
        others.push_back(fmt::format("\"{}\"{}", sheet.name, sheet.is_visible ? "" : " (hidden)"));
      }
    }
    if (chosen == nullptr) {
      Fail("{} has no visible sheet with cells; check what wrote it, or name a hidden one with {} (it has {})", name_,
           "sheet"_option, others.empty() ? "only charts" : SomeOf(others));
    }
    if (named == nullptr && !others.empty()) {
      notes_.insert(notes_.begin(),
                    MakeNote("sheet_chosen",
                             Message::Format("{}: read the sheet \"{}\" and skipped {}: {} ({})", name_, chosen->name,
                                             Counted(others.size(), "other"), SomeOf(others), "sheet"_option)));
      passed_over_ = others;
    }
    // The name includes the sheet, so that an error about the columns shows which sheet was read.
    if (!others.empty()) name_ += ":" + chosen->name;
    spool_.Seal();
    package.file().CheckUnchanged();
  }

  const std::vector<SheetColumn>& columns() const { return columns_; }

  const std::string& name() const override { return name_; }
  std::vector<std::string> SheetsPassedOver() const override { return passed_over_; }
  const std::vector<Field>& fields() const override { return fields_; }
  size_t split_count() const override { return spool_.split_count(); }
  uint64_t EstimateRows() const override { return spool_.rows(); }
  std::optional<uint32_t> RowsIn(size_t split) const override { return spool_.RowsIn(split); }
  std::vector<Note> Finish() override { return notes_; }

  std::unique_ptr<BatchReader> Read(const ReadRequest& request) override {
    ReadRequest spooled = request;
    for (int& column : spooled.columns) column = columns_.at(static_cast<size_t>(column)).spooled;
    return spool_.Read(spooled);
  }

 private:
  /// Copies a sheet to the spool. Returns false if the sheet is blank and the user did not ask for it.
  bool Copy(const Workbook& workbook, const SheetReader& reader, const Sheet& sheet, const ReadOptions& options) {
    const std::string place = fmt::format("{}:{}", name_, sheet.name);
    SheetTable table(place, options, spool_);
    reader.Read(
        sheet, [&](SheetRow row) { table.Add(std::move(row)); }, [&](uint64_t last_row) { table.AddMerged(last_row); });
    if (table.is_blank() && options.sheet.empty()) return false;
    columns_ = table.Finish(notes_);
    for (const SheetColumn& column : columns_)
      fields_.push_back({.name = column.name, .type = Type::Of(TypeId::kText)});
    RefuseRepeatedNames(fields_, place);
    if (workbook.wants_calculation && table.formulas() > 0) {
      notes_.push_back({"formulas_not_calculated",
                        fmt::format("{}: read the stored values of {}, which its writer marked as yet to be "
                                    "calculated; open the workbook in a spreadsheet program and save it",
                                    place, Counted(table.formulas(), "formula"))});
    }
    return true;
  }

  std::string name_;
  Spool spool_;
  std::vector<SheetColumn> columns_;
  std::vector<Field> fields_;
  std::vector<Note> notes_;
  std::vector<std::string> passed_over_;
};

class XlsxSource final : public SourceAdapter {
 public:
  XlsxSource(std::unique_ptr<Source> sheet, std::vector<Field> fields)
      : SourceAdapter(std::move(sheet)), fields_(std::move(fields)) {}

  const std::vector<Field>& fields() const override { return fields_; }
  std::optional<uint32_t> RowsIn(size_t split) const override { return inner().RowsIn(split); }
  bool IsColumnar() const override { return true; }

  std::unique_ptr<BatchReader> Read(const ReadRequest& request) override {
    return EditBatches(inner().Read(request), [this, columns = request.columns](SourceBatch& batch) {
      for (size_t place = 0; place < columns.size(); ++place)
        DropKinds(batch.columns[place], fields_[static_cast<size_t>(columns[place])]);
    });
  }

 private:
  std::vector<Field> fields_;
};

}  // namespace

std::unique_ptr<Source> OpenXlsx(std::shared_ptr<File> file, const ReadOptions& options, Context& context) {
  auto sheet = std::make_unique<SpooledSheet>(std::move(file), options, context);
  std::vector<Field> fields = InferSheetFields(*sheet, sheet->columns(), options, context);
  return std::make_unique<XlsxSource>(std::move(sheet), std::move(fields));
}

}  // namespace tieout
