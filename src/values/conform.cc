#include "values/conform.h"

#include <algorithm>
#include <array>
#include <cstdint>
#include <optional>

#include "values/calendar.h"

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
  const bool same_unit_family = from.id == storage.id && from.is_temporal() && from.width == 8 && reader.zone.is_utc();
  const int shift = storage.scale - from.scale;
  if ((!same_unit_family && !(IsSignedExact(from) && IsSignedExact(storage))) || from.width > 8 ||
      (storage.width != 8 && storage.width != 16) || shift < 0 || shift > 18) {
    return std::nullopt;
  }
  return static_cast<int64_t>(PowerOfTen(shift));
}

bool StoreWhole(Int128 whole, uint32_t width, char* cell) {
  if (width == 16) Store(cell, whole);
  if (width == 8) Store(cell, static_cast<int64_t>(whole));
  if (width == 4) Store(cell, static_cast<int32_t>(whole));
  return width == 16 || (width == 8 && whole == static_cast<int64_t>(whole)) ||
         (width == 4 && whole == static_cast<int32_t>(whole));
}

/// Parses up to eight digits at once, without branching on their number. It always reads eight bytes. A character that
/// is not a digit sets bits in `faults`.
uint64_t ShortDigits(const char* text, size_t size, uint64_t& faults) {
  constexpr uint64_t kEachByte = 0x0101010101010101;
  // The shift is done in two steps, since a shift by 64 is undefined.
  uint64_t digits = (Load<uint64_t>(text) ^ (kEachByte * '0')) << (32 - 4 * size) << (32 - 4 * size);
  faults |= (digits | (digits + kEachByte * 6)) & (kEachByte * 0xF0);
  digits = (digits * (10 << 8 | 1) >> 8) & 0x00FF00FF00FF00FF;
  digits = (digits * (100 << 16 | 1) >> 16) & 0x0000FFFF0000FFFF;
  return digits * (uint64_t{10'000} << 32 | 1) >> 32;
}

/// Parses up to 16 digits without a sign or leading zeros. Anything else makes `faults` nonzero.
uint64_t PlainInteger(std::string_view text, uint64_t& faults) {
  if (text.empty() || text.size() > 16 || (text[0] == '0' && text.size() > 1)) return faults = 1;
  const size_t low = std::min<size_t>(text.size(), 8);
  const uint64_t high = ShortDigits(text.data(), text.size() - low, faults);
  return high * 100'000'000 + ShortDigits(text.data() + text.size() - low, low, faults);
}

/// Parses a number of digits and an optional point, as most files write them, and returns it times 10^scale.
Int128 PlainNumber(std::string_view text, size_t scale, uint64_t& faults) {
  const int sign = text.starts_with('-') ? -1 : 1;
  text.remove_prefix(sign < 0 ? 1 : 0);
  const size_t point = std::min(text.find('.'), text.size());
  const std::string_view fraction = text.substr(std::min(point + 1, text.size()));
  if (fraction.size() > std::min<size_t>(scale, 8)) return faults = 1;
  const uint64_t whole = PlainInteger(text.substr(0, point), faults);
  const uint64_t places = ShortDigits(fraction.data(), fraction.size(), faults);
  if (faults != 0) return 0;
  return sign *
         (whole * PowerOfTen(static_cast<int>(scale)) + places * PowerOfTen(static_cast<int>(scale - fraction.size())));
}

/// Parses and stores `2031-04-09`, optionally followed by ` 12:00:00`, a fraction, and `Z` or `+00`.
bool StorePlainTime(const Type& storage, std::string_view text, char* cell) {
  if (text.size() < 10 || text[4] != '-' || text[7] != '-') return false;
  uint64_t faults = 0;
  const auto digits = [&](size_t at, size_t size) {
    return static_cast<int>(ShortDigits(text.data() + at, size, faults));
  };
  const CivilDate date{.year = digits(0, 4), .month = digits(5, 2), .day = digits(8, 2)};
  if (faults != 0 || !date.exists()) return false;
  if (storage.id == TypeId::kDate) return text.size() == 10 && StoreWhole(date.ToDays(), storage.width, cell);
  if (storage.id != TypeId::kTimestamp) return false;
  int64_t seconds = date.ToDays() * kSecondsPerDay;
  int64_t fraction = 0;
  if (text.size() > 10) {
    text.remove_suffix(text.ends_with('Z') ? 1 : (text.ends_with("+00") ? 3 : 0));
    if (text.size() < 19 || (text[10] != ' ' && text[10] != 'T') || text[13] != ':' || text[16] != ':') return false;
    const std::array<int64_t, 3> clock = {digits(11, 2), digits(14, 2), digits(17, 2)};
    const int places = static_cast<int>(std::clamp<size_t>(text.size(), 20, 40) - 20);
    if (clock[0] > 23 || clock[1] > 59 || clock[2] > 59 || places > std::min(storage.scale, 8) ||
        (text.size() > 19 && (text[19] != '.' || places == 0))) {
      return false;
    }
    seconds += clock[0] * 3600 + clock[1] * 60 + clock[2];
    fraction = digits(20, static_cast<size_t>(places)) * static_cast<int64_t>(PowerOfTen(storage.scale - places));
  }
  return faults == 0 && StoreWhole(seconds * PowerOfTen(storage.scale) + fraction, storage.width, cell);
}

/// Parses a column of plain integers, the usual key of a CSV file, in a tight loop. Returns nothing if any cell is not
/// one.
std::optional<Column> PlainIntegers(const Column& text) {
  Column integers(text.rows, sizeof(uint64_t));
  uint64_t faults = 0;
  std::transform(text.views(), text.views() + text.rows, integers.values.as<uint64_t>(),
                 [&](std::string_view cell) { return PlainInteger(cell, faults); });
  return faults == 0 ? std::optional(std::move(integers)) : std::nullopt;
}

/// Converts a column to `storage`. `quick(row, cell)` stores the usual cases, and the rest are read as values first.
template <typename Quick>
Conformed Convert(const Type& storage, const CellReader& reader, const Column& column, const Quick& quick) {
  Conformed conformed{.column = Column(column.rows, storage.width), .misfits = {}};
  char* cell = conformed.column.values.data();
  for (size_t row = 0; row < column.rows; ++row, cell += storage.width) {
    if (column.IsNull(row)) {
      conformed.column.SetNull(row);
    } else if (!quick(row, cell) && !StoreCell(storage, reader.Read(column, row), cell)) {
      conformed.column.SetNull(row);
      conformed.misfits.push_back(static_cast<uint32_t>(row));
    }
  }
  if (storage.id == TypeId::kFloat) conformed.column = UnifyZerosAndNans(conformed.column);
  return conformed;
}

}  // namespace

bool IsConformed(const Type& storage, const CellReader& reader) {
  if (!HasOneFormPerValue(storage)) return false;
  if (storage.width == 0) return reader.value_type().id == storage.id;
  return reader.stored.StoredLike(storage) && reader.zone.is_utc();
}

Conformed ConformTo(const Type& storage, const CellReader& reader, const Column& column) {
  if (IsConformed(storage, reader)) {
    return {.column = storage.id == TypeId::kFloat ? UnifyZerosAndNans(column) : column, .misfits = {}};
  }
  if (storage.width == 0 || !HasOneFormPerValue(storage)) {
    Conformed none{.column = Column::Nulls(column.rows, storage.width), .misfits = {}};
    for (size_t row = 0; row < column.rows; ++row) {
      if (!column.IsNull(row)) none.misfits.push_back(static_cast<uint32_t>(row));
    }
    return none;
  }
  if (const std::optional<int64_t> factor = WideningFactor(storage, reader)) {
    return Convert(storage, reader, column, [&, by = *factor](size_t row, char* cell) {
      const int64_t narrow = column.width == 4 ? column.values.as<int32_t>()[row] : column.values.as<int64_t>()[row];
      return StoreWhole(Int128{narrow} * by, storage.width, cell);
    });
  }
  const bool is_plain_text = reader.stored.id == TypeId::kText && !reader.notation;
  if (is_plain_text && reader.read_as.is_numeric() && IsSignedExact(storage) && storage.scale >= 0 &&
      storage.scale <= 18 && storage.width <= 16) {
    if (std::optional<Column> integers =
            storage.scale == 0 && storage.width == 8 && !column.valid ? PlainIntegers(column) : std::nullopt) {
      return {.column = std::move(*integers), .misfits = {}};
    }
    return Convert(storage, reader, column, [&](size_t row, char* cell) {
      uint64_t faults = 0;
      const Int128 number = PlainNumber(column.views()[row], static_cast<size_t>(storage.scale), faults);
      return faults == 0 && StoreWhole(number, storage.width, cell);
    });
  }
  if (is_plain_text && IsDateOrTimestamp(reader.read_as) && reader.zone.is_utc() && storage.scale >= 0 &&
      storage.scale <= 9) {
    return Convert(storage, reader, column,
                   [&](size_t row, char* cell) { return StorePlainTime(storage, column.views()[row], cell); });
  }
  return Convert(storage, reader, column, [](size_t /*row*/, char* /*cell*/) { return false; });
}

}  // namespace tieout
