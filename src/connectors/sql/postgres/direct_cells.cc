#include "connectors/sql/postgres/direct_cells.h"

#include <array>
#include <limits>
#include <string>

#include "connectors/sql/postgres/numeric.h"
#include "connectors/sql/postgres/spelling.h"
#include "values/time_text.h"

namespace tieout::postgres {
namespace {

constexpr int64_t kStoredNaN = std::numeric_limits<int64_t>::min();
constexpr int64_t kEpochMicroseconds = kEpochDays * kSecondsPerDay * kMicrosecondsPerSecond;

/// The sum wraps around, so subtracting the epoch gives any value back.
template <typename Integer>
Integer Since1970(Integer since_2000, int64_t epoch, bool& is_special) {
  Integer sum = 0;
  is_special |= __builtin_add_overflow(since_2000, epoch, &sum) || since_2000 == std::numeric_limits<Integer>::min();
  return sum;
}

}  // namespace

bool CanStoreDirectly(const ColumnPlan& plan) {
  const Type& type = plan.field.declared_type();
  const bool is_short = type.id == TypeId::kDecimal && type.precision > 0 && type.width == sizeof(int64_t) &&
                        type.scale >= 0 && type.scale <= type.precision;
  return is_short || IsDateOrTimestamp(type);
}

int32_t DirectDate(std::string_view cell, bool& is_special) {
  return Since1970(WireReader(cell).Int32(), kEpochDays, is_special);
}

int64_t DirectTimestamp(std::string_view cell, bool& is_special) {
  return Since1970(WireReader(cell).Int64(), kEpochMicroseconds, is_special);
}

int64_t DirectNumeric(std::string_view cell, int scale, bool& is_special) {
  constexpr std::array<uint64_t, 4> kPowers = {1, 10, 100, 1000};
  constexpr int kMostWeight = 4;
  const Numeric number((WireReader(cell)));
  // A numeric with a precision cannot be infinite.
  if (number.sign == Numeric::kNaN) {
    is_special = true;
    return kStoredNaN;
  }
  if (number.sign > Numeric::kNaN || number.weight > kMostWeight || number.places > scale) throw Garbled();
  const int last_whole_group = number.weight + scale / 4;
  uint64_t scaled = 0;
  for (int place = 0; place <= last_whole_group; ++place) scaled = scaled * 10'000 + number.Group(place);
  if (const auto rest = static_cast<size_t>(scale % 4); rest > 0)
    scaled = scaled * kPowers[rest] + number.Group(last_whole_group + 1) / kPowers[4 - rest];
  return static_cast<int64_t>(number.sign == Numeric::kNegative ? ~scaled + 1 : scaled);
}

Column SpellDirectCells(const ColumnPlan& plan, const Column& cells) {
  ColumnBuilder texts(0);
  std::array<char, kTimeTextRoom> text{};
  std::array<char, sizeof(int64_t)> wire{};
  const std::string_view binary(wire.data(), cells.width);
  for (size_t row = 0; row < cells.rows; ++row) {
    const char* const cell = cells.Cell(row).data();
    if (cells.IsNull(row)) {
      texts.AppendNull();
    } else if (plan.wire == Wire::kNumeric) {
      const auto scaled = Load<int64_t>(cell);
      texts.Append(scaled == kStoredNaN ? "NaN" : Decimal(scaled, -plan.field.declared_type().scale).ToString());
    } else if (plan.wire == Wire::kDate) {
      Store(wire.data(), __builtin_bswap32(Load<uint32_t>(cell) - uint32_t{kEpochDays}));
      texts.Append(std::string_view(text.data(), SpellDate(binary, text.data())));
    } else {
      Store(wire.data(), __builtin_bswap64(Load<uint64_t>(cell) - uint64_t{kEpochMicroseconds}));
      texts.Append(std::string_view(text.data(), SpellTimestamp(binary, plan.wire == Wire::kInstant, text.data())));
    }
  }
  return texts.Finish();
}

}  // namespace tieout::postgres
