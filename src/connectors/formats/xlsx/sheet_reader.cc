#include "connectors/formats/xlsx/sheet_reader.h"

#include <fmt/format.h>

#include <algorithm>
#include <optional>
#include <utility>

#include "base/text.h"
#include "connectors/formats/xlsx/xml.h"

namespace tieout {
namespace {

constexpr size_t kSheetColumns = 16'384;
constexpr uint64_t kSheetRows = 1'048'576;

struct Reference {
  /// Both count from 1, and are 0 where they are missing.
  size_t column = 0;
  uint64_t row = 0;

  static Reference Parse(std::string_view text) {
    Reference reference;
    for (; !text.empty() && AsciiLower(text[0]) >= 'a' && AsciiLower(text[0]) <= 'z'; text.remove_prefix(1)) {
      const auto letter = static_cast<size_t>(AsciiLower(text[0])) - 'a' + 1;
      reference.column = std::min(reference.column * 26 + letter, kSheetColumns + 1);
    }
    reference.row = ParseCount(text).value_or(0);
    return reference;
  }
};

}  // namespace

class SheetReader::Handler final : public XmlHandler {
 public:
  Handler(const SheetReader& reader, const Sheet& sheet, const std::function<void(SheetRow)>& take_row,
          const std::function<void(uint64_t)>& take_merged)
      : reader_(&reader), sheet_(&sheet), take_row_(&take_row), take_merged_(&take_merged) {}

  void Begin(std::string_view parent, std::string_view element, XmlAttributes attributes) override {
    if (element == "c" && parent == "row") {
      BeginCell(attributes);
    } else if (element == "row") {
      if (std::exchange(is_in_row_, true))
        reader_->package_->FailDamaged(fmt::format("a row of \"{}\" lies within another", sheet_->name));
      row_ = {.number = ParseCount(attributes["r"]).value_or(0), .cells = {}};
      row_.cells.reserve(last_width_);
      next_column_ = row_bytes_ = 0;
    } else if (element == "mergeCell") {
      const std::string_view range = attributes["ref"];
      (*take_merged_)(Reference::Parse(range.substr(range.find(':') + 1)).row);
    }
  }

  void End(std::string_view parent, std::string_view element, std::string_view text) override {
    if (element == "v" || element == "t") {
      // An inline string may also have a copy in <v>, which is dropped.
      if (element == "t" && !std::exchange(has_inline_text_, true)) stored_.clear();
      if (element == "t" || !has_inline_text_) AppendUnescaped(*reader_->package_, text, stored_);
      has_value_ = true;
    } else if (element == "f") {
      has_formula_ = true;
      ++row_.formulas;
    } else if (element == "c" && parent == "row") {
      EndCell();
    } else if (element == "row") {
      EndRow();
    }
  }

 private:
  void BeginCell(XmlAttributes attributes) {
    const Reference reference = Reference::Parse(attributes["r"]);
    if (row_.number == 0) row_.number = reference.row != 0 ? reference.row : last_row_ + 1;
    const size_t column = reference.column != 0 ? reference.column : next_column_ + 1;
    const bool is_in_order = column > next_column_ && (reference.row == 0 || reference.row == row_.number);
    next_column_ = column;
    if (!is_in_order || column > kSheetColumns) Refuse("is out of place");
    type_ = attributes["t"];
    const uint64_t style = ParseCount(attributes["s"]).value_or(0);
    shown_ = style < reader_->styles_.size() ? reader_->styles_[style] : CellKind::kNumber;
    stored_.clear();
    has_value_ = has_inline_text_ = has_formula_ = false;
  }

  void EndCell() {
    std::optional<SheetValue> value = ReadValue();
    if (!value) return;
    // The row's size is limited here, because a few bytes of XML can refer to a long shared text.
    row_bytes_ += value->text.size();
    if (row_bytes_ > kMostXmlTextBytes) Refuse("makes its row take more than " + PrintSize(kMostXmlTextBytes));
    row_.cells.push_back({.column = next_column_ - 1, .value = std::move(*value)});
  }

  std::optional<SheetValue> ReadValue() const {
    const bool is_text = type_ == "str" || type_ == "inlineStr" || has_inline_text_;
    if (is_text && has_value_) return SheetValue{.kind = CellKind::kText, .text = stored_};
    const std::string_view stored = Trim(stored_);
    if (stored.empty() && has_formula_) return SheetValue{.kind = CellKind::kUncalculated, .text = "="};
    if (stored.empty()) return std::nullopt;
    if (type_.empty() || type_ == "n") {
      std::optional<SheetValue> number = ReadStoredNumber(stored, shown_, reader_->workbook_->counts_from_1904);
      if (!number) Refuse("should hold a number");
      return number;
    }
    if (type_ == "s") {
      std::optional<std::string> text = reader_->strings_.At(ParseCount(stored).value_or(UINT64_MAX));
      if (!text) Refuse("refers to a text that is missing");
      return SheetValue{.kind = CellKind::kText, .text = std::move(*text)};
    }
    if (type_ == "d") return ReadStoredDate(stored, shown_);
    if (type_ == "e") return SheetValue{.kind = CellKind::kText, .text = std::string(stored)};
    const bool is_true = stored == "1" || stored == "true";
    if (type_ != "b" || (!is_true && stored != "0" && stored != "false")) Refuse("holds no known kind of value");
    return SheetValue{.kind = CellKind::kBoolean, .text = is_true ? "true" : "false"};
  }

  void EndRow() {
    is_in_row_ = false;
    if (row_.number == 0) row_.number = last_row_ + 1;
    // Some writers continue past the last row that a spreadsheet shows, but none skips rows there.
    if (row_.number <= last_row_ || row_.number > std::max(kSheetRows, last_row_ + 1))
      reader_->package_->FailDamaged(fmt::format("row {} of \"{}\" is out of place", row_.number, sheet_->name));
    last_row_ = row_.number;
    last_width_ = row_.cells.size();
    if (!row_.cells.empty()) (*take_row_)(std::exchange(row_, {}));
  }

  [[noreturn]] void Refuse(std::string_view problem) const {
    reader_->package_->FailDamaged(
        fmt::format("cell {} of \"{}\" {}", CellName(next_column_ - 1, row_.number), sheet_->name, problem));
  }

  const SheetReader* reader_;
  const Sheet* sheet_;
  const std::function<void(SheetRow)>* take_row_;
  const std::function<void(uint64_t)>* take_merged_;
  uint64_t last_row_ = 0;
  size_t last_width_ = 0;
  bool is_in_row_ = false;
  SheetRow row_;
  size_t row_bytes_ = 0;
  size_t next_column_ = 0;

  // These members describe the cell that is being read.
  std::string type_;
  CellKind shown_ = CellKind::kNumber;
  std::string stored_;
  bool has_value_ = false;
  bool has_inline_text_ = false;
  bool has_formula_ = false;
};

std::string CellName(size_t column, uint64_t row) {
  std::string letters;
  for (size_t rest = column + 1; rest > 0; rest = (rest - 1) / 26)
    letters.insert(0, 1, static_cast<char>('A' + (rest - 1) % 26));
  return letters + std::to_string(row);
}

SheetReader::SheetReader(const Package& package, const Workbook& workbook, Context& context)
    : package_(&package),
      workbook_(&workbook),
      styles_(ReadStyles(package, workbook.styles_part)),
      strings_(package, workbook.strings_part, context) {}

void SheetReader::Read(const Sheet& sheet, const std::function<void(SheetRow)>& take_row,
                       const std::function<void(uint64_t)>& take_merged) const {
  Handler handler(*this, sheet, take_row, take_merged);
  ReadXml(*package_, sheet.part, handler);
}

}  // namespace tieout
