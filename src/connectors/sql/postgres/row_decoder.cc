#include "connectors/sql/postgres/row_decoder.h"

#include "base/error.h"
#include "connectors/sql/postgres/arrays.h"
#include "connectors/sql/postgres/direct_cells.h"
#include "connectors/sql/postgres/spelling.h"
#include "values/time_text.h"

namespace tieout::postgres {
namespace {

void SkipHeader(WireReader& reader) {
  using namespace std::string_view_literals;
  constexpr std::string_view kSignature = "PGCOPY\n\377\r\n\0"sv;
  // A flag in the upper 16 bits would change the layout of the rows.
  if (reader.Bytes(kSignature.size()) != kSignature || reader.Int32() >> 16 != 0) throw Garbled();
  reader.Bytes(static_cast<uint32_t>(reader.Int32()));
}

}  // namespace

[[gnu::always_inline]] inline void RowDecoder::DecodeScalar(size_t column, Wire wire, std::string_view cell) {
  WireReader reader(cell);
  const auto spell = [&](size_t room, const auto& write) {
    char* const text = writer_->Reserve(column, room);
    writer_->Commit(column, static_cast<size_t>(write(cell, text) - text));
  };
  switch (wire) {
    case Wire::kBoolean: return writer_->AppendFixed(column, reader.Bytes(1)[0] != 0);
    case Wire::kInt16: return writer_->AppendFixed(column, int32_t{reader.Int16()});
    case Wire::kInt32:
    case Wire::kOid:
    case Wire::kFloat: return writer_->AppendFixed(column, reader.Int32());
    case Wire::kInt64:
    case Wire::kDouble:
    case Wire::kTime: return writer_->AppendFixed(column, reader.Int64());
    case Wire::kNumeric: return spell(NumericRoom(cell), SpellNumeric);
    case Wire::kDate: return spell(kTimeTextRoom, SpellDate);
    case Wire::kTimestamp:
    case Wire::kInstant:
      return spell(kTimeTextRoom, [wire](std::string_view time, char* to) {
        return SpellTimestamp(time, wire == Wire::kInstant, to);
      });
    case Wire::kInterval: return spell(kTimeTextRoom, SpellInterval);
    case Wire::kUuid: return writer_->Append(column, reader.Bytes(16));
    case Wire::kPaddedText: return writer_->Append(column, WithoutPadding(cell));
    case Wire::kJsonb:
      if (reader.Bytes(1)[0] != 1) throw Garbled();  // The first byte is the format's version.
      return writer_->Append(column, reader.rest());
    case Wire::kText:
    case Wire::kBytes: return writer_->Append(column, cell);
  }
}

inline void RowDecoder::DecodeDirect(size_t column, std::string_view cell) {
  const ColumnPlan& plan = columns_[column];
  bool is_special = false;
  if (plan.wire == Wire::kDate) {
    writer_->AppendFixed(column, DirectDate(cell, is_special));
  } else if (plan.wire == Wire::kNumeric) {
    writer_->AppendFixed(column, DirectNumeric(cell, plan.field.declared_type().scale, is_special));
  } else {
    writer_->AppendFixed(column, DirectTimestamp(cell, is_special));
  }
  if (is_special) is_special_[column] = true;
}

void RowDecoder::DecodeArray(size_t column, std::string_view cell) {
  const ColumnPlan& plan = columns_[column];
  array_.clear();
  if (plan.wire != Wire::kBytes) {
    AppendArrayAsJson(plan.wire, cell, array_);
  } else if (!AppendListOfBytes(cell, array_)) {
    Fail(
        "{}: column \"{}\" holds a bytea array that has several dimensions or does not count from 1; read it through a "
        "SELECT that casts it to text[]",
        *place_, plan.field.name);
  }
  writer_->Append(column, array_);
}

[[gnu::always_inline]] inline void RowDecoder::DecodeCell(size_t column, std::optional<std::string_view> cell) {
  if (!cell) {
    writer_->AppendNull(column);
  } else if (columns_[column].is_array) {
    DecodeArray(column, *cell);
  } else if (columns_[column].is_direct) {
    DecodeDirect(column, *cell);
  } else {
    DecodeScalar(column, columns_[column].wire, *cell);
  }
}

inline void RowDecoder::DecodeRow(WireReader& reader) {
  for (size_t column = 0; column < columns_.size(); ++column) DecodeCell(column, reader.Cell());
  writer_->EndRow();
}

void RowDecoder::DecodeCells(Connection::Cells cells) {
  try {
    if (cells.size() < columns_.size()) throw Garbled();
    for (size_t column = 0; column < columns_.size(); ++column) DecodeCell(column, cells[column]);
    writer_->EndRow();
  } catch (const Garbled&) {
    FailAsGarbled();
  }
}

void RowDecoder::Decode(std::string_view message) {
  try {
    WireReader reader(message);
    if (!has_begun_) SkipHeader(reader);
    has_begun_ = true;
    while (!reader.rest().empty()) {
      const int16_t cells = reader.Int16();
      if (has_ended_ || (cells != -1 && static_cast<size_t>(cells) != columns_.size())) throw Garbled();
      has_ended_ = cells == -1;
      if (!has_ended_) DecodeRow(reader);
    }
  } catch (const Garbled&) {
    FailAsGarbled();
  }
}

void RowDecoder::Finish() {
  if (!has_ended_) FailAsGarbled();
  writer_->Flush();
}

void RowDecoder::FailAsGarbled() const {
  Fail(
      "{}: the server's rows are not in PostgreSQL's binary COPY format; if it is another product, export the table "
      "to a file",
      *place_);
}

}  // namespace tieout::postgres
