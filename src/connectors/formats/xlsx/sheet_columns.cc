#include "connectors/formats/xlsx/sheet_columns.h"

#include <algorithm>
#include <optional>
#include <span>
#include <utility>

#include "connectors/formats/text/type_inference.h"
#include "values/cell.h"
#include "values/notation.h"

namespace tieout {
namespace {

CellKind TakeKind(std::string_view& cell) {
  if (cell.empty()) return CellKind::kText;
  const auto kind = static_cast<CellKind>(cell.back());
  cell.remove_suffix(1);
  return kind;
}

/// Presents only the text cells of a spooled sheet, and shows all other cells as empty.
class TextCells final : public Source {
 public:
  explicit TextCells(Source& spooled) : spooled_(&spooled) {}

  const std::string& name() const override { return spooled_->name(); }
  const std::vector<Field>& fields() const override { return spooled_->fields(); }
  size_t split_count() const override { return spooled_->split_count(); }
  uint64_t EstimateRows() const override { return spooled_->EstimateRows(); }
  std::vector<Note> Finish() override { return {}; }

  std::unique_ptr<BatchReader> Read(const ReadRequest& request) override {
    return EditBatches(spooled_->Read(request), [](SourceBatch& batch) {
      for (const Column& column : batch.columns) {
        for (std::string_view& cell : std::span(column.views(), column.rows)) {
          if (TakeKind(cell) != CellKind::kText) cell = {};
        }
      }
    });
  }

 private:
  Source* spooled_;
};

struct Share {
  Type type;
  uint64_t cells = 0;
};

/// Returns the most frequent type among the cells that are not text, and how many have it.
Share CommonestStored(const SheetColumn& column) {
  constexpr int kMicroseconds = 6;
  const uint64_t timestamps = column.count(CellKind::kTimestamp);
  const uint64_t durations = column.count(CellKind::kDuration);
  Type number = Type::AnyNumber();
  number.scale = column.places;
  const std::array<Share, 4> shares = {{
      {.type = number, .cells = column.count(CellKind::kNumber)},
      {.type = Type::ForText("boolean"), .cells = column.count(CellKind::kBoolean)},
      {.type = Type::ForText(timestamps > 0 ? "timestamp" : "date"),
       .cells = timestamps + column.count(CellKind::kDate)},
      {.type = Type::Temporal(durations > 0 ? TypeId::kDuration : TypeId::kTime, kMicroseconds),
       .cells = durations + column.count(CellKind::kTime)},
  }};
  return *std::ranges::max_element(shares, {}, &Share::cells);
}

bool IsMoment(const Type& type) { return type.id == TypeId::kDate || type.id == TypeId::kTimestamp; }

/// Adjusts `field`, which was inferred from the text cells alone, to account for the column's other cells.
void AccountForTypedCells(const SheetColumn& column, Field& field) {
  Share stored = CommonestStored(column);
  const Type written = field.inferred.value_or(Type());
  if (stored.cells == 0) return;
  const bool agree = written.id == stored.type.id || (IsMoment(written) && IsMoment(stored.type));
  const bool is_most = stored.cells > column.count(CellKind::kText);
  if (!agree && !is_most && written.id != TypeId::kNull) return;
  if (agree && (written.id == TypeId::kTimestamp || written.scale > stored.type.scale)) stored.type = written;
  field.inferred = stored.type;
  // A few ambiguous text dates among real dates are outliers, and no reason to fail.
  if (!agree || (is_most && field.notation && field.notation->is_open())) field.notation = nullptr;
}

/// Respells a cell that the notation would misread. Returns nullopt if the notation does not change its meaning.
std::optional<std::string> Respell(std::string_view cell, CellKind kind, const Notation& notation) {
  static const Type kNumber = Type::AnyNumber();
  static const Type kTimestamp = Type::ForText("timestamp");
  static const TimeZone kUtc;
  const std::optional<std::string> misread = kind == CellKind::kText ? std::nullopt : notation.ToPlain(cell);
  const Type& type = notation.date ? kTimestamp : kNumber;
  if (!misread || ParseAs(type, *misread, kUtc) == ParseAs(type, cell, kUtc)) return std::nullopt;
  if (kind != CellKind::kNumber) return "+" + std::string(cell);
  const size_t exponent = std::min(cell.find('e'), cell.size());
  return std::string(cell).insert(exponent, cell.find('.') == std::string_view::npos ? ".0" : "0");
}

}  // namespace

std::vector<Field> InferSheetFields(Source& spooled, const std::vector<SheetColumn>& columns,
                                    const ReadOptions& options, Context& context) {
  std::vector<Field> fields;
  std::vector<int> with_text;
  for (const SheetColumn& column : columns) {
    if (column.count(CellKind::kText) > 0) with_text.push_back(static_cast<int>(fields.size()));
    fields.push_back({.name = column.name,
                      .type = Type::Of(TypeId::kText),
                      .inferred = Type(),
                      .empty_is_null = !options.quoted_empty_is_text});
  }
  TextCells text_cells(spooled);
  InferTypes(text_cells, with_text, options, context, fields);
  for (size_t place = 0; place < columns.size(); ++place) AccountForTypedCells(columns[place], fields[place]);
  return fields;
}

void DropKinds(Column& column, const Field& field) {
  std::vector<Buffer> respelled;
  for (std::string_view& cell : std::span(column.views(), column.rows)) {
    const CellKind kind = TakeKind(cell);
    if (const std::optional<std::string> safe = field.notation ? Respell(cell, kind, *field.notation) : std::nullopt)
      cell = respelled.emplace_back(Buffer::CopyOf(*safe)).view();
  }
  if (!respelled.empty()) column.Compact();
}

}  // namespace tieout
