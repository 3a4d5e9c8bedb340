#include "report/exporter.h"

#include <algorithm>
#include <set>
#include <utility>

#include "base/error.h"
#include "base/text.h"
#include "connectors/multi_file/conversion.h"
#include "report/table_writer.h"

namespace tieout {
namespace {

const Type& TextType() {
  static const Type kText = Type::Of(TypeId::kText);
  return kText;
}

Column Repeated(std::string_view text, size_t rows) {
  Column column(rows, 0);
  std::fill_n(column.views(), rows, column.heaps.emplace_back(Buffer::CopyOf(text)).view());
  return column;
}

Column AsText(const Slot& slot, const Column& column) {
  if (!slot.masked && slot.reader.stored.id == TypeId::kText) return column;
  ColumnBuilder builder(0);
  for (size_t row = 0; row < column.rows; ++row) builder.Append(slot.Print(column, row));
  return builder.Finish();
}

Column Widened(const Type& from, const Type& to, const Column& column) {
  const Conversion convert = ConvertBetween(from, to, FloatWidening::kByMeaning).value();
  ColumnBuilder builder(to.width);
  for (size_t row = 0; row < column.rows; ++row) {
    std::string cell;
    Ensure(column.IsNull(row) || convert(column.Cell(row), cell), "a common type holds the keys of both sides");
    builder.Append(column.IsNull(row) ? std::nullopt : std::optional<std::string_view>(cell));
  }
  return builder.Finish();
}

/// Lays out the columns of an export and fills them from differing rows. A row's missing side is an empty batch.
class Exporter final : public RowObserver {
 public:
  using OpenWriter = std::function<std::unique_ptr<TableWriter>(const std::vector<Field>&, Context&)>;

  /// With `kept`, it notes what text columns mean, and gives a key of two kinds of numbers a type that holds both.
  Exporter(OpenWriter open, bool by_cell, KeptRows* kept = nullptr)
      : open_(std::move(open)), by_cell_(by_cell), kept_(kept) {}

  void Begin(const Pairing& pairing, Context& context) override {
    pairing_ = &pairing;
    LayOut();
    writer_ = open_(fields_, context);
  }

  void OnChanged(size_t worker, const Both<Batch>& rows, const ChangeMasks& masks, const RowList& changed) override {
    if (by_cell_) return WriteCells(worker, rows, masks, changed);
    ColumnBuilder names(0);
    for (const uint32_t row : changed) {
      std::string list;
      for (size_t pair = pairing_->keys; pair < pairing_->compared_end; ++pair) {
        if (ChangeMasks::Has(masks.Of(row), pair)) (list += pairing_->name(pair)) += ',';
      }
      names.Append(std::string_view(list).substr(0, list.size() - 1));
    }
    Write(worker, rows, {Repeated(NameOf(Status::kChanged), changed.size()), names.Finish()}, &changed);
  }

  void OnUnpaired(size_t worker, Side side, const Batch& rows) override {
    if (by_cell_) return;
    Both<Batch> sides;
    sides[side] = rows;
    Write(worker, sides, {Repeated(NameOf(OnlyOn(side)), rows.rows), Column::Nulls(rows.rows, 0)});
  }

  void End() override { writer_->Finish(); }

 private:
  /// Says where an exported column comes from. Without `side`, it reads `slot` from whichever side is present. Without
  /// `slot`, it is the next of the generated columns that say what differs.
  struct Origin {
    std::optional<size_t> slot;
    std::optional<Side> side;
  };

  void AddField(std::string name, const Type& type, Origin origin) {
    while (!names_.insert(name).second) name += '_';
    fields_.push_back({.name = std::move(name), .type = type});
    origins_.push_back(origin);
    if (kept_ != nullptr)
      kept_->meanings.push_back(origin.slot && type.id == TypeId::kText ? MeaningOf(*origin.slot, origin.side)
                                                                        : std::nullopt);
  }

  std::optional<KeptRows::Meaning> MeaningOf(size_t index, std::optional<Side> side) const {
    std::optional<KeptRows::Meaning> meaning;
    bool is_declared = true;
    for (const Side each : side ? std::vector{*side} : std::vector{kLeft, kRight}) {
      const Slot& slot = pairing_->slots[each][index];
      // A key's cells come from both sides, which need not share a notation.
      if (slot.masked || (!side && slot.reader.notation)) return std::nullopt;
      if (slot.reader.stored.id != TypeId::kText) continue;
      is_declared &= slot.is_declared_text;
      meaning = {.reader = slot.reader, .is_declared = is_declared};
    }
    return meaning;
  }

  Type TypeOfKey(const Type& left, const Type& right) const {
    if (left.Name() == right.Name()) return left;
    const auto is_exact = [](const Type& type) { return type.is_numeric() && type.id != TypeId::kFloat; };
    const bool may_widen = kept_ != nullptr && is_exact(left) && is_exact(right);
    const std::optional<Type> common = may_widen ? CommonType(left, right) : std::nullopt;
    return common && !NeedsText(*common) ? *common : TextType();
  }

  void LayOut() {
    const auto type_of = [&](Side side, size_t slot) -> const Type& {
      return pairing_->slots[side][slot].masked ? TextType() : pairing_->slots[side][slot].reader.stored;
    };
    // Keys keep their names. Any other column with the same name gets an underscore appended.
    for (size_t key = 0; key < pairing_->keys; ++key) names_.insert(pairing_->name(key));
    if (!by_cell_) AddField("status", TextType(), {});
    for (size_t key = 0; key < pairing_->keys; ++key) {
      names_.erase(pairing_->name(key));
      AddField(pairing_->name(key), TypeOfKey(type_of(kLeft, key), type_of(kRight, key)), {.slot = key, .side = {}});
    }
    for (const char* name : by_cell_ ? std::vector{"column", "left", "right"} : std::vector{"changed"})
      AddField(name, TextType(), {});
    const size_t slots = std::max(pairing_->slots[kLeft].size(), pairing_->slots[kRight].size());
    for (size_t slot = by_cell_ ? pairing_->compared_end : pairing_->keys; slot < slots; ++slot) {
      for (const Side side : kSides) {
        if (slot >= pairing_->slots[side].size() || !pairing_->slots[side][slot].is_shown) continue;
        AddField(fmt::format("{}_{}", pairing_->slots[side][slot].name, NameOf(side)), type_of(side, slot),
                 {.slot = slot, .side = side});
      }
    }
  }

  void WriteCells(size_t worker, const Both<Batch>& rows, const ChangeMasks& masks, const RowList& changed) {
    for (size_t pair = pairing_->keys; pair < pairing_->compared_end; ++pair) {
      RowList own;
      std::ranges::copy_if(changed, std::back_inserter(own),
                           [&](uint32_t row) { return ChangeMasks::Has(masks.Of(row), pair); });
      if (own.empty()) continue;
      const auto cells_of = [&](Side side) {
        return AsText(pairing_->slots[side][pair], rows[side].columns[pair].Take(own));
      };
      Write(worker, rows, {Repeated(pairing_->name(pair), own.size()), cells_of(kLeft), cells_of(kRight)}, &own);
    }
  }

  /// Writes the rows, or only those in `picked` if it is given.
  void Write(size_t worker, const Both<Batch>& rows, const std::vector<Column>& findings,
             const RowList* picked = nullptr) {
    Batch out{.rows = findings[0].rows, .columns = {}};
    out.columns.reserve(fields_.size());
    auto finding = findings.begin();
    for (size_t i = 0; i < fields_.size(); ++i) {
      const std::optional<size_t> slot = origins_[i].slot;
      const Side side = origins_[i].side.value_or(rows[kLeft].columns.empty() ? kRight : kLeft);
      if (!slot) {
        out.columns.push_back(*finding++);
      } else if (rows[side].columns.empty()) {
        out.columns.push_back(Column::Nulls(out.rows, fields_[i].type.width));
      } else {
        const Column& column = rows[side].columns[*slot];
        Column& cells = out.columns.emplace_back(picked != nullptr ? column.Take(*picked) : column);
        const Slot& read = pairing_->slots[side][*slot];
        if (fields_[i].type.id == TypeId::kText) {
          cells = AsText(read, cells);
        } else if (fields_[i].type.is_numeric() && !fields_[i].type.StoredLike(read.reader.stored)) {
          cells = Widened(read.reader.stored, fields_[i].type, cells);
        }
      }
    }
    writer_->Write(worker, out);
  }

  OpenWriter open_;
  bool by_cell_;
  KeptRows* kept_;
  const Pairing* pairing_ = nullptr;
  std::set<std::string> names_;
  std::vector<Field> fields_;
  std::vector<Origin> origins_;
  std::unique_ptr<TableWriter> writer_;
};

}  // namespace

ExportOptions::Format ExportOptions::FormatOf(const Message& option, const std::string& path) {
  const std::string name = AsciiLower(path);
  if (name == "-" || name.ends_with(".csv")) return Format::kCsv;
  if (name.ends_with(".tsv")) return Format::kTsv;
  if (name.ends_with(".jsonl") || name.ends_with(".ndjson")) return Format::kJsonLines;
  if (name.ends_with(".parquet")) return Format::kParquet;
  if (name.ends_with(".xlsx")) return Format::kXlsx;
  Fail(
      "{} {}: end the name in .csv, .tsv, .jsonl, .parquet or .xlsx to choose a format, or give - for CSV on standard "
      "output",
      option, path);
}

std::unique_ptr<RowObserver> MakeExporter(OutputFile& file, const ExportOptions& options) {
  const auto open = [&file, options](const std::vector<Field>& fields, Context& context) {
    using Format = ExportOptions::Format;
    if (options.format == Format::kParquet) return MakeParquetWriter(file, fields, context);
    if (options.format == Format::kXlsx) return MakeXlsxWriter(file, fields, context);
    if (options.format == Format::kJsonLines) return MakeJsonLinesWriter(file, fields);
    return MakeCsvWriter(file, fields, options.format == Format::kTsv ? '\t' : ',', !options.raw);
  };
  return std::make_unique<Exporter>(open, options.by_cell);
}

std::unique_ptr<RowObserver> MakeRowKeeper(KeptRows& kept) {
  const auto open = [&kept](const std::vector<Field>& fields, Context& context) {
    kept.resources = context.resources();
    return MakeFrameWriter(kept.rows, fields, context);
  };
  return std::make_unique<Exporter>(open, /*by_cell=*/false, &kept);
}

}  // namespace tieout
