#include "source/checksum_hasher.h"

#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>
#include <string>

#include "base/sha256.h"
#include "values/calendar.h"
#include "values/cell.h"
#include "values/conform.h"
#include "values/floats.h"
#include "values/time_text.h"

namespace tieout {
namespace {

constexpr std::string_view kMisfit = "?";
/// These are 0001-01-01 and 9999-12-31. Databases do not agree on how to write the years beyond them.
constexpr int64_t kFirstDay = -719'162;
constexpr int64_t kLastDay = 2'932'896;

using Digits = std::array<char, kTimeTextRoom>;

std::string_view Written(const Digits& digits, const char* end) { return {digits.data(), end}; }

std::string_view SpellScaled(int64_t number, int places, Digits& digits) {
  char* const end = digits.data() + digits.size();
  char* next = end;
  auto rest = static_cast<uint64_t>(number);
  if (number < 0) rest = ~rest + 1;
  for (int place = 0; rest > 0 || place <= places; ++place, rest /= 10) {
    if (place == places && places > 0) *--next = '.';
    *--next = static_cast<char>('0' + rest % 10);
  }
  if (number < 0) *--next = '-';
  return {next, end};
}

/// Follows PostgreSQL, which uses an exponent outside this range.
std::string_view SpellDouble(double real, Digits& digits) {
  if (std::isnan(real)) return "NaN";
  if (std::isinf(real)) return real < 0 ? "-Infinity" : "Infinity";
  const bool is_plain = real == 0 || (std::abs(real) >= 1e-4 && std::abs(real) < 1e15);
  const std::chars_format format = is_plain ? std::chars_format::fixed : std::chars_format::scientific;
  return Written(digits, std::to_chars(digits.data(), digits.data() + digits.size(), real, format).ptr);
}

std::string_view SpellDay(int64_t day, Digits& digits) {
  return day < kFirstDay || day > kLastDay ? kMisfit
                                           : Written(digits, WriteDate(digits.data(), CivilDate::FromDays(day)));
}

char* WriteMicroseconds(char* to, int64_t microseconds) {
  return WriteClock(to, microseconds / kMicrosecondsPerSecond,
                    static_cast<uint32_t>(microseconds % kMicrosecondsPerSecond));
}

std::string_view SpellTimestamp(int64_t microseconds, Digits& digits) {
  constexpr int64_t kMicrosecondsPerDay = kSecondsPerDay * kMicrosecondsPerSecond;
  const int64_t day = FloorDivide(microseconds, kMicrosecondsPerDay);
  const std::string_view date = SpellDay(day, digits);
  if (date == kMisfit) return date;
  digits[date.size()] = ' ';
  return Written(digits, WriteMicroseconds(&digits[date.size() + 1], microseconds - day * kMicrosecondsPerDay));
}

/// Spells the cells of one column of a batch.
class ColumnSpeller {
 public:
  ColumnSpeller(const ChecksumColumn& column, const CellReader& reader, const Column& cells)
      : column_(&column), reader_(&reader), cells_(&cells), storage_(StorageFor(column, reader)) {
    if (storage_) conformed_ = ConformTo(*storage_, reader, cells).column;
  }

  /// Returns the value of an integer key.
  int64_t Integer(size_t row) const {
    const std::string_view cell = conformed_.Cell(row);
    return cell.size() == 1 ? cell[0] : Load<int64_t>(cell.data());
  }

  void Append(size_t row, std::string& to) const {
    if (cells_->IsNull(row)) {
      if (column_->distrusts_null) to += kMisfit;
      return;
    }
    if (!storage_)
      return column_->spelling == Spelling::kText ? AppendText(cells_->Cell(row), to) : AppendNumber(row, to);
    if (conformed_.IsNull(row)) {
      if (column_->spelling == Spelling::kNumber) return AppendNumber(row, to);
      to += kMisfit;
      return;
    }
    const std::string_view cell = conformed_.Cell(row);
    if (storage_->id == TypeId::kUuid) return AppendText(PrintCell(*storage_, cell), to);
    if (storage_->id == TypeId::kBytes) {
      to.append(PrintBytes(cell), 1);
      return;
    }
    Digits digits;
    to += SpellFixed(cell, digits);
  }

 private:
  /// Returns the storage from which the cells are spelled, or nothing if they are spelled as they are read.
  static std::optional<Type> StorageFor(const ChecksumColumn& column, const CellReader& reader) {
    switch (column.spelling) {
      case Spelling::kNumber:
        if (column.type.id == TypeId::kBoolean && reader.value_type().id == TypeId::kBoolean) return column.type;
        if (column.places == 0) return Type::Integer(64);
        return column.places && *column.places <= 18 ? std::optional(Type::FixedDecimal(18, *column.places))
                                                     : std::nullopt;
      case Spelling::kTimestamp:
      case Spelling::kTime: return Type::Temporal(column.type.id, 6);
      case Spelling::kText:
        return reader.value_type().id == TypeId::kUuid ? std::optional(Type::Of(TypeId::kUuid)) : std::nullopt;
      default: return column.type;
    }
  }

  static void AppendText(std::string_view text, std::string& to) {
    Digits digits;
    to.append(digits.data(), WriteInteger(digits.data(), static_cast<int64_t>(text.size()))).append("|").append(text);
  }

  std::string_view SpellFixed(std::string_view cell, Digits& digits) const {
    switch (column_->spelling) {
      case Spelling::kFloat: return SpellDouble(Float::FromBytes(cell).value, digits);
      case Spelling::kDate: return SpellDay(Load<int32_t>(cell.data()), digits);
      case Spelling::kTimestamp: return SpellTimestamp(Load<int64_t>(cell.data()), digits);
      case Spelling::kTime: {
        const auto microseconds = Load<int64_t>(cell.data());
        return microseconds < 0 ? kMisfit : Written(digits, WriteMicroseconds(digits.data(), microseconds));
      }
      default:
        return SpellScaled(cell.size() == 1 ? cell[0] : Load<int64_t>(cell.data()), column_->places.value_or(0),
                           digits);
    }
  }

  /// Spells a number that does not fit 64 bits, or whose places vary.
  void AppendNumber(size_t row, std::string& to) const {
    const Value value = reader_->Read(*cells_, row);
    const bool is_number = value.kind() == Value::Kind::kNumber || value.kind() == Value::Kind::kBoolean;
    if (!is_number || !value.number().is_finite()) {
      to += kMisfit;
      return;
    }
    const Decimal shortest = value.number().Normalized();
    const int places = std::max(column_->places.value_or(0), -shortest.exponent());
    std::string digits = shortest.Abs().TimesPowerOfTen(places).ToFullString();
    const auto fraction = static_cast<size_t>(places);
    if (digits.size() <= fraction) digits.insert(0, fraction + 1 - digits.size(), '0');
    if (fraction > 0) digits.insert(digits.size() - fraction, 1, '.');
    to.append(shortest.sign() < 0 ? "-" : "").append(digits);
  }

  const ChecksumColumn* column_;
  const CellReader* reader_;
  const Column* cells_;
  std::optional<Type> storage_;
  Column conformed_;
};

}  // namespace

std::vector<RowChecksum> ChecksumsOf(const ChecksumRecipe& recipe, std::span<const CellReader> readers,
                                     const Batch& batch) {
  std::vector<ColumnSpeller> spellers;
  spellers.reserve(recipe.columns.size());
  for (size_t i = 0; i < recipe.columns.size(); ++i)
    spellers.emplace_back(recipe.columns[i], readers[i], batch.columns[i]);
  std::vector<RowChecksum> checksums(batch.rows);
  std::string text;
  for (size_t row = 0; row < batch.rows; ++row) {
    text = recipe.salt;
    size_t key_size = 0;
    for (size_t i = 0; i < spellers.size(); ++i) {
      spellers[i].Append(row, text += '|');
      if (i < recipe.keys) key_size = text.size();
    }
    RowChecksum& checksum = checksums[row];
    checksum.row = First64BitsOfSha256(text);
    if (recipe.has_integer_key) {
      checksum.key = spellers[0].Integer(row);
    } else {
      const uint64_t hash = key_size == text.size() ? checksum.row : First64BitsOfSha256({text.data(), key_size});
      checksum.key = static_cast<int64_t>(hash >> (64 - 4 * ChecksumRecipe::kKeyDigits));
    }
  }
  return checksums;
}

}  // namespace tieout
