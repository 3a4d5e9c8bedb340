#include "report/kept_rows.h"

#include <algorithm>

#include "connectors/formats/arrow/frame_source.h"
#include "report/table_writer.h"
#include "source/scan.h"

namespace tieout {
namespace {

/// Arrow's usual decimal has this many digits, and Polars has no wider one.
constexpr int kMostKeptDigits = 38;

/// Finds a type of fixed width that holds every cell of a column of text, and converts the cells to it.
class Retyping {
 public:
  Retyping(size_t column, const KeptRows::Meaning& meaning)
      : column_(column), reader_(meaning.reader), type_(reader_.read_as) {
    // A local time stays the time on the clock.
    if (!type_.zoned) reader_.zone = {};
    // An untyped column is read as its partner's type, but may hold any number.
    is_any_number_ = meaning.is_declared ? type_.id == TypeId::kDecimal && type_.precision == 0 : type_.is_numeric();
    if (is_any_number_) type_ = Type::Integer(64);
    if (type_.id == TypeId::kTimestamp) type_ = Type::Temporal(TypeId::kTimestamp, 6, type_.zoned);
  }

  size_t column() const { return column_; }
  const Type& type() const { return type_; }

  /// Takes the next wider type if the cells need it. Returns false if no type holds them.
  bool Widen(const Column& cells) {
    while (!Convert(cells)) {
      if (is_any_number_ && type_.scale < kMostKeptDigits / 2) {
        type_ = Type::FixedDecimal(kMostKeptDigits, type_.id == TypeId::kInteger ? 0 : type_.scale + 1);
      } else if (type_.id == TypeId::kTimestamp && type_.scale < 9) {
        type_.scale = 9;
      } else {
        return false;
      }
    }
    return true;
  }

  std::optional<Column> Convert(const Column& cells) const {
    ColumnBuilder converted(type_.width);
    std::string cell(type_.width, '\0');
    for (size_t row = 0; row < cells.rows; ++row) {
      if (!cells.IsNull(row) && !StoreCell(type_, reader_.Read(cells, row), cell.data())) return std::nullopt;
      converted.Append(cells.IsNull(row) ? std::nullopt : std::optional<std::string_view>(cell));
    }
    return converted.Finish();
  }

 private:
  size_t column_;
  CellReader reader_;
  Type type_;
  bool is_any_number_ = false;
};

}  // namespace

Frame KeptRows::Typed(Types types) const {
  std::vector<Retyping> retypings;
  for (size_t column = 0; column < meanings.size(); ++column) {
    const std::optional<Meaning>& meaning = meanings[column];
    if (!meaning || (!meaning->is_declared && types == Types::kDeclared)) continue;
    const TypeId id = meaning->reader.read_as.id;
    if (id >= TypeId::kBoolean && id <= TypeId::kDuration) retypings.emplace_back(column, *meaning);
  }
  if (retypings.empty()) return rows.value();

  Context context(resources);
  const std::unique_ptr<Source> source = OpenFrame("the differing rows", rows.value(), context);
  const auto scan = [&](const std::function<void(SourceBatch&)>& visit) {
    for (size_t split = 0; split < source->split_count(); ++split)
      ForEachBatch(*source, {.split = split, .columns = AllColumns(*source)}, context, visit);
  };
  scan([&](const Batch& batch) {
    for (auto one = retypings.begin(); one != retypings.end();)
      one = one->Widen(batch.columns[one->column()]) ? one + 1 : retypings.erase(one);
  });
  // More places leave less room for large values, so the earlier cells must be tried again.
  scan([&](const Batch& batch) {
    std::erase_if(retypings, [&](const Retyping& one) { return !one.Convert(batch.columns[one.column()]); });
  });

  std::vector<Field> fields = source->fields();
  for (const Retyping& one : retypings) fields[one.column()].type = one.type();
  std::optional<Frame> typed;
  const std::unique_ptr<TableWriter> writer = MakeFrameWriter(typed, fields, context);
  scan([&](Batch& batch) {
    for (const Retyping& one : retypings)
      batch.columns[one.column()] = one.Convert(batch.columns[one.column()]).value();
    writer->Write(0, batch);
  });
  writer->Finish();
  return typed.value();
}

}  // namespace tieout
