#include "values/conform.h"

#include <algorithm>
#include <array>
#include <cstdint>
#include <numeric>
#include <optional>

#include "values/calendar.h"
#include "values/plain_text.h"

namespace tieout {
namespace {

bool HasOneFormPerValue(const Type& type) { return type.id != TypeId::kInterval && type.id < TypeId::kJson; }

template <typename Bits>
void UnifyZerosAndNans(const Column& from, Column& to, Bits infinity) {
  constexpr auto kMagnitude = static_cast<Bits>(static_cast<Bits>(~Bits{0}) >> 1);
  const Bits* in = from.values.as<Bits>();
  Bits* out = to.values.as<Bits>();
  for (size_t row = 0, rows = from.rows; row < rows; ++row) {
    const Bits magnitude = in[row] & kMagnitude;
    out[row] = magnitude == 0 ? 0 : (magnitude > infinity ? kMagnitude : in[row]);
  }
}

Column UnifyZerosAndNans(const Column& column) {
  Column unified(column.rows, column.width);
  unified.valid = column.valid;
  if (column.width == 8) UnifyZerosAndNans<uint64_t>(column, unified, uint64_t{0x7FF} << 52);
  if (column.width == 4) UnifyZerosAndNans<uint32_t>(column, unified, uint32_t{0xFF} << 23);
  if (column.width == 2) UnifyZerosAndNans<uint16_t>(column, unified, uint16_t{0x1F} << 10);
  return unified;
}

bool IsSignedExact(const Type& type) { return type.id == TypeId::kInteger || type.id == TypeId::kDecimal; }

/// Returns the factor that converts the reader's integers to `storage`, if a multiplication is all that it takes.
std::optional<int64_t> WideningFactor(const Type& storage, const CellReader& reader) {
  const Type& from = reader.stored;
  const bool is_day = from.id == TypeId::kDate && storage.id == TypeId::kTimestamp;
  const bool same_unit_family = (from.id == storage.id || is_day) && from.is_temporal() && reader.zone.is_utc();
  const int shift = storage.scale - from.scale;
  if ((!same_unit_family && !(IsSignedExact(from) && IsSignedExact(storage))) || from.width > 16 ||
      (storage.width != 8 && storage.width != 16) || shift < 0 || shift > (is_day ? 9 : 18)) {
    return std::nullopt;
  }
  return static_cast<int64_t>(PowerOfTen(shift)) * (is_day ? kSecondsPerDay : 1);
}

/// Fills in the slots of some rows by reading each cell as a value.
[[gnu::noinline]] void ConvertAsValues(const Type& storage, const CellReader& reader, const Column& column,
                                       const RowList& rows, Conformed& into) {
  for (const uint32_t row : rows) {
    if (column.IsNull(row)) {
      into.column.SetNull(row);
    } else if (!StoreCell(storage, reader.Read(column, row), into.column.values.data() + size_t{row} * storage.width)) {
      into.column.SetNull(row);
      into.misfits.push_back(row);
    }
  }
}

/// Converts a column to `storage`, whose slots have the type `Slot`. `quick(row, faults)` returns the slot of a usual
/// cell, and sets bits in `faults` for any other, which is then read as a value.
template <typename Slot, typename Quick>
[[gnu::flatten]] Conformed Convert(const Type& storage, const CellReader& reader, const Column& column,
                                   const Quick& quick) {
  Conformed conformed{.column = Column(column.rows, storage.width), .misfits = {}};
  Slot* const slots = conformed.column.values.as<Slot>();
  RowList unusual(column.rows);
  uint32_t* next_unusual = unusual.data();
  for (uint32_t row = 0, rows = static_cast<uint32_t>(column.rows); row < rows; ++row) {
    uint64_t faults = 0;
    const auto slot = quick(row, faults);
    slots[row] = static_cast<Slot>(slot);
    next_unusual[0] = row;
    next_unusual += static_cast<size_t>((faults != 0) | (slot != static_cast<Slot>(slot)));
  }
  unusual.resize(static_cast<size_t>(next_unusual - unusual.data()));
  if (column.valid) conformed.column.valid = Buffer::CopyOf({column.valid.data(), column.rows});
  ConvertAsValues(storage, reader, column, unusual, conformed);
  return conformed;
}

template <typename Slot>
Conformed Widen(const Type& storage, const CellReader& reader, const Column& column, int64_t factor) {
  const auto from = [&]<typename Narrow>(const Narrow* cells) {
    return Convert<Slot>(storage, reader, column, [cells, factor](size_t row, uint64_t& faults) {
      faults = static_cast<uint64_t>(cells[row] != static_cast<int64_t>(cells[row]));
      return Int128{static_cast<int64_t>(cells[row])} * factor;
    });
  };
  if (column.width == 16) return from(column.values.as<Int128>());
  return column.width == 4 ? from(column.values.as<int32_t>()) : from(column.values.as<int64_t>());
}

/// No parser accepts this text, and it is padded like a buffer.
constexpr std::array<char, Buffer::kPadding> kNoValue = {'?'};

/// Converts text that has no notation of its own. Returns nothing if there is no quick parser for the storage.
std::optional<Conformed> ParsePlainText(const Type& storage, const CellReader& reader, const Column& column) {
  std::optional<Conformed> parsed;
  const auto parse_with = [&]<typename Slot>(Slot /*zero*/, const auto& parse) {
    parsed = Convert<Slot>(storage, reader, column, [parse, cells = column.views()](size_t row, uint64_t& faults) {
      // A NULL's view points nowhere.
      return parse(cells[row].empty() ? std::string_view(kNoValue.data(), 1) : cells[row], faults);
    });
  };
  const auto scale = static_cast<size_t>(storage.scale);
  const bool has_numbers =
      reader.read_as.is_numeric() && (reader.read_as.id != TypeId::kFloat || storage.id == TypeId::kFloat);
  const bool has_times = IsDateOrTimestamp(reader.read_as) && reader.zone.is_utc();
  if (has_numbers && storage.id == TypeId::kFloat && storage.width == 8)
    parse_with(0.0, [](std::string_view text, uint64_t& faults) { return plain_text::ParseDouble(text, faults); });
  if (reader.read_as.id == TypeId::kBoolean && storage.id == TypeId::kBoolean)
    parse_with(false, [](std::string_view text, uint64_t& faults) { return plain_text::ParseBoolean(text, faults); });
  if (scale > 18) return parsed;
  WithScaledIntegers(storage, [&](auto zero) {
    if (has_numbers && IsSignedExact(storage) && scale == 0) {
      parse_with(zero, [](std::string_view text, uint64_t& faults) {
        const int64_t integer = plain_text::ParseInteger(text, faults);
        // The number may be whole although it is written with a point.
        return faults == 0 ? integer : static_cast<int64_t>(plain_text::ParseScaled(text, 0, faults = 0));
      });
    } else if (has_numbers && IsSignedExact(storage)) {
      parse_with(zero, [scale](std::string_view text, uint64_t& faults) {
        return plain_text::ParseScaled(text, scale, faults);
      });
    } else if (has_times && storage.id == TypeId::kDate) {
      parse_with(zero, [](std::string_view text, uint64_t& faults) { return plain_text::ParseDate(text, faults); });
    } else if (has_times && storage.id == TypeId::kTimestamp) {
      parse_with(zero, [scale](std::string_view text, uint64_t& faults) {
        return plain_text::ParseTimestamp(text, scale, faults);
      });
    }
  });
  return parsed;
}

}  // namespace

bool IsConformed(const Type& storage, const CellReader& reader) {
  if (!HasOneFormPerValue(storage)) return false;
  if (storage.width == 0) return reader.stored.id == storage.id && reader.value_type().id == storage.id;
  return reader.stored.StoredLike(storage) && reader.zone.is_utc();
}

Conformed ConformTo(const Type& storage, const CellReader& reader, const Column& column) {
  if (IsConformed(storage, reader)) {
    return {.column = storage.id == TypeId::kFloat ? UnifyZerosAndNans(column) : column, .misfits = {}};
  }
  if (storage.id == TypeId::kBytes && reader.value_type().id == TypeId::kBytes) {
    ColumnBuilder bytes(0);
    for (size_t row = 0; row < column.rows; ++row)
      column.IsNull(row) ? bytes.AppendNull() : bytes.Append(reader.Read(column, row).bytes());
    return {.column = bytes.Finish(), .misfits = {}};
  }
  if (storage.width == 0 || !HasOneFormPerValue(storage)) {
    Conformed none{.column = Column::Nulls(column.rows, storage.width), .misfits = {}};
    for (size_t row = 0; row < column.rows; ++row) {
      if (!column.IsNull(row)) none.misfits.push_back(static_cast<uint32_t>(row));
    }
    return none;
  }
  std::optional<Conformed> conformed;
  if (const std::optional<int64_t> factor = WideningFactor(storage, reader)) {
    conformed = storage.width == 8 ? Widen<int64_t>(storage, reader, column, *factor)
                                   : Widen<Int128>(storage, reader, column, *factor);
  } else if (reader.stored.id == TypeId::kText && !reader.notation) {
    conformed = ParsePlainText(storage, reader, column);
  }
  if (!conformed) {
    RowList all(column.rows);
    std::iota(all.begin(), all.end(), 0U);
    conformed = {.column = Column(column.rows, storage.width), .misfits = {}};
    ConvertAsValues(storage, reader, column, all, *conformed);
  }
  if (storage.id == TypeId::kFloat) conformed->column = UnifyZerosAndNans(conformed->column);
  return std::move(*conformed);
}

}  // namespace tieout
