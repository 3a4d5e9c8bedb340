#include "connectors/sql/odbc/rows.h"

#include <algorithm>
#include <charconv>
#include <cmath>

#include "base/text.h"
#include "connectors/sql/odbc/sqlite_cell.h"
#include "values/calendar.h"
#include "values/cell.h"
#include "values/floats.h"
#include "values/mixed.h"

namespace tieout::odbc {
namespace {

// The message leaves the cell out, because its column may be one to mask.
[[noreturn]] void FailAsNot(const Field& field) {
  throw BadCell(
      fmt::format("the driver gave a value that is no {}; turn off its regional formats, or CAST the column "
                  "in a SELECT",
                  field.declared_type().Name()));
}

std::string_view WithoutEnding(std::string_view text, char c) { return text.substr(0, text.find_last_not_of(c) + 1); }

/// Spools the cells of one column.
class CellWriter {
 public:
  CellWriter(const WantedColumn& column, CType text, SpoolWriter& writer)
      : column_(column), field_(&column.plan->field), writer_(&writer), form_(FormOf(column.plan->wire, text)) {}

  const std::string& name() const { return field_->name; }

  void Copy(Statement& statement) {
    if (form_ == CType::kDouble) {
      const std::optional<double> number = statement.ReadDouble(column_.in_result);
      return number ? WriteDouble(*number) : writer_->AppendNull(column_.in_spool);
    }
    const std::optional<std::string_view> cell = statement.Read(column_.in_result, form_);
    if (!cell) return writer_->AppendNull(column_.in_spool);
    switch (column_.plan->wire) {
      case Wire::kPaddedText: return Append(WithoutEnding(*cell, ' '));
      case Wire::kBoolean:
      case Wire::kUuid: return WriteParsed(Trim(*cell));
      case Wire::kInteger: return WriteInteger(Trim(*cell));
      case Wire::kFloatText: return is_narrow() ? WriteAs<float>(*cell) : WriteAs<double>(*cell);
      case Wire::kDecimal: return WriteDecimal(Trim(*cell));
      case Wire::kIsoTime: return WriteIsoTime(Trim(*cell));
      case Wire::kServerTime:
      case Wire::kServerInstant: return WriteServerTime(*cell);
      case Wire::kSqliteCell: return WriteSqliteCell(UntagSqliteCell(cell, scratch_));
      default: return field_->type.width == 0 ? Append(*cell) : FailAsNot(*field_);
    }
  }

 private:
  static CType FormOf(Wire wire, CType text) {
    if (wire == Wire::kText || wire == Wire::kPaddedText) return text;
    if (wire == Wire::kDouble) return CType::kDouble;
    return wire == Wire::kBytes ? CType::kBinary : CType::kText;
  }

  bool is_narrow() const { return field_->type.width == 4; }
  void Append(std::string_view cell) { writer_->Append(column_.in_spool, cell); }

  template <typename Number>
  void WriteAs(std::string_view text) {
    Number number = 0;
    const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), number);
    if (error != std::errc() || end != text.data() + text.size()) FailAsNot(*field_);
    writer_->AppendFixed(column_.in_spool, number);
  }

  void WriteInteger(std::string_view text) {
    if (field_->type.id == TypeId::kUnsigned) return is_narrow() ? WriteAs<uint32_t>(text) : WriteAs<uint64_t>(text);
    return is_narrow() ? WriteAs<int32_t>(text) : WriteAs<int64_t>(text);
  }

  /// A float is read as a double, to notice a driver that describes a double as a float.
  void WriteDouble(double number) {
    if (!is_narrow()) return writer_->AppendFixed(column_.in_spool, number);
    auto narrow = static_cast<float>(number);
    if (narrow != number && !std::isnan(number)) {
      // A driver that receives text gives the double that is nearest to the float's digits.
      const std::optional<Float> meant = Float::WrittenAs(Float{.value = number}.Shortest(), sizeof(float));
      if (!meant) FailAsNot(*field_);
      narrow = static_cast<float>(meant->value);
    }
    writer_->AppendFixed(column_.in_spool, narrow);
  }

  void WriteParsed(std::string_view text) {
    const Type& type = field_->type;
    const std::optional<Value> value = ParseAs(type, text, TimeZone());
    if (!value || !StoreCell(type, *value, writer_->Reserve(column_.in_spool, type.width))) FailAsNot(*field_);
    writer_->Commit(column_.in_spool, type.width);
  }

  /// Drivers write .5 for 0.5, and ZEROFILL gives leading zeros, with which text is not read as a number.
  void WriteDecimal(std::string_view text) {
    if (!Decimal::Parse(text)) FailAsNot(*field_);
    scratch_ = text.starts_with('-') ? "-" : "";
    if (text.starts_with('-') || text.starts_with('+')) text.remove_prefix(1);
    while (text.size() > 1 && text[0] == '0' && IsDigit(text[1])) text.remove_prefix(1);
    if (text.starts_with('.')) scratch_ += '0';
    Append(scratch_.append(WithoutEnding(text, '.')));
  }

  void WriteIsoTime(std::string_view text) {
    const Type& type = field_->declared_type();
    if (type.id == TypeId::kTime) return ParseTimeOfDay(text) ? Append(text) : FailAsNot(*field_);
    const std::optional<ParsedTimestamp> time = ParseTimestamp(text);
    if (!time || (type.zoned && !time->has_zone) || (type.id == TypeId::kTimestamp && !time->has_time))
      FailAsNot(*field_);
    Append(text);
  }

  /// A date that does not exist is compared as text, so it is written one way: without zeros at the end of a fraction.
  void WriteServerTime(std::string_view text) {
    if (text.find('.') != std::string_view::npos) text = WithoutEnding(WithoutEnding(text, '0'), '.');
    scratch_ = text;
    if (column_.plan->wire == Wire::kServerInstant && !text.starts_with("0000-00")) scratch_ += 'Z';
    Append(scratch_);
  }

  /// The type was found in an earlier reading of the rows, which may have changed since.
  void WriteSqliteCell(const SqliteCell& cell) {
    constexpr int64_t kExactInDouble = int64_t{1} << 53;
    const bool is_integer = cell.kind == SqliteCell::kInteger;
    const bool is_real = cell.kind == SqliteCell::kReal;
    bool fits = IsMixed(field_->type);
    switch (field_->declared_type().id) {
      case TypeId::kBoolean: fits = is_integer && (cell.integer == 0 || cell.integer == 1); break;
      case TypeId::kInteger: fits = is_integer; break;
      case TypeId::kFloat:
        fits = is_real || (is_integer && cell.integer >= -kExactInDouble && cell.integer <= kExactInDouble);
        break;
      case TypeId::kDecimal: fits = is_integer || is_real; break;
      case TypeId::kText: fits |= cell.kind == SqliteCell::kText; break;
      case TypeId::kBytes: fits = cell.kind == SqliteCell::kBlob; break;
      default: break;
    }
    if (!fits) throw BadCell("the values changed their type while they were read; run again, or CAST them in a SELECT");
    cell.Append(*writer_, column_.in_spool, field_->type);
  }

  WantedColumn column_;
  const Field* field_;
  SpoolWriter* writer_;
  CType form_;
  std::string scratch_;
};

}  // namespace

size_t CopyRows(Statement& statement, std::vector<WantedColumn> wanted, const Connection& connection,
                SpoolWriter& writer) {
  std::ranges::sort(wanted, {}, &WantedColumn::in_result);
  std::vector<CellWriter> columns;
  columns.reserve(wanted.size());
  for (const WantedColumn& column : wanted) columns.emplace_back(column, connection.vendor().text, writer);
  size_t rows = 0;
  for (; statement.Fetch(); ++rows) {
    for (CellWriter& column : columns) {
      try {
        column.Copy(statement);
      } catch (const BadCell& bad) {
        bad.FailIn(connection.place(), column.name());
      }
    }
    writer.EndRow();
  }
  return rows;
}

}  // namespace tieout::odbc
