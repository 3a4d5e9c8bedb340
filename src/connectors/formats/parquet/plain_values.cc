#include "connectors/formats/parquet/plain_values.h"

#include <parquet/schema.h>

#include <algorithm>
#include <cstring>
#include <utility>

#include "connectors/formats/parquet/other_encodings.h"
#include "connectors/storage/arrow_status.h"
#include "values/calendar.h"

namespace tieout {
namespace {

using Physical = parquet::Type;

size_t StrideOf(const parquet::ColumnDescriptor& leaf) {
  if (leaf.physical_type() == Physical::BYTE_ARRAY) return 0;
  if (leaf.physical_type() == Physical::FIXED_LEN_BYTE_ARRAY) return static_cast<size_t>(leaf.type_length());
  return static_cast<size_t>(parquet::GetTypeByteSize(leaf.physical_type()));
}

template <typename Declared, typename Slot>
void ConvertInt32(const char* in, size_t count, char* slots) {
  for (size_t i = 0; i < count; ++i) {
    // NOLINTNEXTLINE(bugprone-signed-char-misuse): an int8 is a number here.
    Store(slots + i * sizeof(Slot), static_cast<Slot>(static_cast<Declared>(Load<int32_t>(in + 4 * i))));
  }
}

void ConvertInt32(const Type& type, const char* in, size_t count, char* slots) {
  const bool is_signed = type.id == TypeId::kInteger;
  if (type.width == 8) return ConvertInt32<int32_t, int64_t>(in, count, slots);
  // Writers differ in what they put in the unused bits.
  if (type.precision == 8)
    return is_signed ? ConvertInt32<int8_t, int32_t>(in, count, slots)
                     : ConvertInt32<uint8_t, int32_t>(in, count, slots);
  if (type.precision == 16)
    return is_signed ? ConvertInt32<int16_t, int32_t>(in, count, slots)
                     : ConvertInt32<uint16_t, int32_t>(in, count, slots);
  std::memcpy(slots, in, 4 * count);
}

/// Converts a decimal from big-endian bytes of any length to a little-endian slot of `width` bytes.
[[gnu::always_inline]] inline void ConvertDecimal(std::string_view stored, size_t width, char* slot) {
  if (stored.empty()) throw ArrowFailure("a decimal has no bytes");
  if (width == 8 && stored.size() <= 8) {
    Store(slot, static_cast<int64_t>(__builtin_bswap64(Load<uint64_t>(stored.data()))) >> (64 - 8 * stored.size()));
    return;
  }
  if (width == 16 && stored.size() <= 16) {
    const UInt128 bytes = UInt128{__builtin_bswap64(Load<uint64_t>(stored.data()))} << 64 |
                          __builtin_bswap64(Load<uint64_t>(stored.data() + 8));
    Store(slot, static_cast<Int128>(bytes) >> (128 - 8 * stored.size()));
    return;
  }
  const size_t kept = std::min(width, stored.size());
  const char sign = static_cast<signed char>(stored[stored.size() - kept]) < 0 ? '\xFF' : '\0';
  if (stored.substr(0, stored.size() - kept).find_first_not_of(sign) != std::string_view::npos) {
    throw ArrowFailure("a decimal has more digits than its type declares");
  }
  std::fill(std::copy_n(stored.rbegin(), kept, slot), slot + width, sign);
}

/// Converts an INT96 to nanoseconds since the epoch. It is stored as the nanoseconds of the day, then the Julian day.
Int128 ConvertInt96(const char* in) {
  constexpr int64_t kJulianDayOfEpoch = 2'440'588;
  const auto nanoseconds = Load<int64_t>(in);
  const int64_t day = Load<int32_t>(in + 8);
  const Int128 microseconds = Int128{day - kJulianDayOfEpoch} * kSecondsPerDay * 1'000'000 + nanoseconds / 1000;
  // Spark counts Julian microseconds in 64 bits, which wrap around for its latest dates. Wrapping back gives its value.
  return (day < 0 ? static_cast<int64_t>(microseconds) : microseconds) * 1000 + nanoseconds % 1000;
}

/// Converts an INTERVAL, which is stored as months, days and milliseconds, to months, days and nanoseconds.
void ConvertInterval(const char* in, char* slot) {
  std::memcpy(slot, in, 8);
  Store(slot + 8, int64_t{Load<uint32_t>(in + 8)} * 1'000'000);
}

[[noreturn]] void FailShortValues() { throw ArrowFailure("a page ends in the middle of its values"); }

}  // namespace

bool PlainValues::Handles(const parquet::ColumnDescriptor& leaf, const Type& type) {
  if (type.id == TypeId::kNull || type.is_nested()) return false;
  const bool holds_bytes =
      leaf.physical_type() == Physical::BYTE_ARRAY || leaf.physical_type() == Physical::FIXED_LEN_BYTE_ARRAY;
  if (leaf.physical_type() == Physical::FIXED_LEN_BYTE_ARRAY && leaf.type_length() <= 0) return false;
  if (holds_bytes && (type.width == 0 || type.id == TypeId::kDecimal)) return true;
  const size_t stride = StrideOf(leaf);
  return stride == type.width || (leaf.physical_type() == Physical::INT32 && type.width == 8) ||
         (stride == 12 && type.width == 16);
}

PlainValues::PlainValues(const parquet::ColumnDescriptor& leaf, const Type& type)
    : leaf_(&leaf), type_(&type), stride_(StrideOf(leaf)) {}

void PlainValues::Start(int encoding, Buffer page, std::string_view bytes, size_t count) {
  const bool is_plain = encoding == parquet::Encoding::PLAIN && leaf_->physical_type() != Physical::BOOLEAN;
  page_ = is_plain ? std::move(page) : DecodeToPlain(*leaf_, encoding, bytes, count);
  bytes_ = is_plain ? bytes : page_.view();
}

inline std::string_view PlainValues::TakeByteArray() {
  if (bytes_.size() < sizeof(uint32_t)) FailShortValues();
  const size_t size = Load<uint32_t>(bytes_.data());
  if (size > bytes_.size() - sizeof(uint32_t)) FailShortValues();
  const std::string_view value(bytes_.data() + sizeof(uint32_t), size);
  bytes_.remove_prefix(sizeof(uint32_t) + size);
  return value;
}

const char* PlainValues::TakeFixed(size_t count) {
  if (count * stride_ > bytes_.size()) FailShortValues();
  const char* first = bytes_.data();
  bytes_.remove_prefix(count * stride_);
  return first;
}

void PlainValues::Read(size_t count, char* slots) {
  const size_t width = type_->width;
  const size_t stride = stride_;
  auto* views = reinterpret_cast<std::string_view*>(slots);
  if (stride == 0 && width == 0) {
    for (size_t i = 0; i < count; ++i) views[i] = TakeByteArray();
    return;
  }
  if (stride == 0) {
    for (size_t i = 0; i < count; ++i) ConvertDecimal(TakeByteArray(), width, slots + i * width);
    return;
  }
  const char* in = TakeFixed(count);
  const Physical::type physical = leaf_->physical_type();
  if (physical == Physical::INT32) {
    ConvertInt32(*type_, in, count, slots);
  } else if (physical == Physical::INT96) {
    for (size_t i = 0; i < count; ++i) Store(slots + i * width, ConvertInt96(in + i * stride));
  } else if (width == 0) {
    for (size_t i = 0; i < count; ++i) views[i] = {in + i * stride, stride};
  } else if (physical == Physical::FIXED_LEN_BYTE_ARRAY && type_->id == TypeId::kDecimal) {
    for (size_t i = 0; i < count; ++i) ConvertDecimal({in + i * stride, stride}, width, slots + i * width);
  } else if (type_->id == TypeId::kInterval) {
    for (size_t i = 0; i < count; ++i) ConvertInterval(in + i * stride, slots + i * width);
  } else {
    std::memcpy(slots, in, count * width);
  }
}

Column PlainValues::ReadAll(Buffer page, size_t count) {
  const std::string_view bytes = page.view();
  Start(parquet::Encoding::PLAIN, std::move(page), bytes, count);
  const bool lies_as_slots = leaf_->physical_type() == Physical::INT64 || leaf_->physical_type() == Physical::DOUBLE;
  Column column(lies_as_slots ? 0 : count, type_->width);
  if (lies_as_slots) {
    TakeFixed(count);
    column.rows = count;
    column.values = page_;
  } else {
    Read(count, column.values.data());
  }
  if (column.width == 0) column.heaps = {page_};
  page_ = Buffer();
  bytes_ = {};
  return column;
}

void PlainValues::Skip(size_t count) {
  if (stride_ != 0) {
    TakeFixed(count);
    return;
  }
  for (size_t i = 0; i < count; ++i) TakeByteArray();
}

}  // namespace tieout
