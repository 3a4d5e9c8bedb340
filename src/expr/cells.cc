#include "expr/cells.h"

#include "expr/fault.h"
#include "expr/sql_types.h"
#include "values/calendar.h"
#include "values/cell.h"
#include "values/floats.h"

namespace tieout::expr {
namespace {

template <typename Stored>
Scalar ReadWhole(const Type& /*stored*/, std::string_view cell) {
  return Load<Stored>(cell.data());
}

template <typename Stored>
Scalar ReadScaled(const Type& stored, std::string_view cell) {
  return Decimal(Load<Stored>(cell.data()), -stored.scale);
}

Scalar ReadWide(const Type& stored, std::string_view cell) { return Decimal::FromBytes(cell, -stored.scale); }
Scalar ReadReal(const Type& /*stored*/, std::string_view cell) { return Float::FromBytes(cell).value; }
Scalar ReadBytes(const Type& /*stored*/, std::string_view cell) { return Scalar::Viewing(cell); }
Scalar ReadPrinted(const Type& stored, std::string_view cell) { return PrintCell(stored, cell); }

void StoreWhole(Int128 whole, size_t width, char* cell) {
  // Cells are little-endian, so the low bytes are the narrower number. In an interval, the months are followed by zero
  // days and nanoseconds.
  std::memcpy(cell, &whole, width);
}

void StoreFixed(const Type& type, Form form, const Scalar& value, char* cell) {
  if (form == Form::kReal) return Float{.value = value.real(), .width = type.width}.StoreTo(cell);
  if (type.id == TypeId::kInterval) return StoreWhole(static_cast<uint32_t>(value.whole()), type.width, cell);
  if (form == Form::kWhole) return StoreWhole(value.whole(), type.width, cell);
  const std::optional<Int128> scaled = value.exact().Scaled(type.scale);
  if (!scaled || (type.width == 8 && *scaled != static_cast<int64_t>(*scaled))) {
    Reject(fmt::format("the result is out of range for {}", SqlName(type)));
  }
  StoreWhole(*scaled, type.width, cell);
}

Column StoreVarying(const Type& type, const Scalars& values) {
  ColumnBuilder builder(0);
  for (const Scalar& value : values) {
    if (value.is_null()) {
      builder.AppendNull();
    } else if (IsAnyNumber(type)) {
      builder.Append(value.exact().ToString());
    } else if (IsAnyTimestamp(type)) {
      builder.Append(PrintTimestamp(value.exact()) + (type.zoned ? "Z" : ""));
    } else {
      builder.Append(value.text());
    }
  }
  return builder.Finish();
}

}  // namespace

ScalarReader ReaderOf(const Type& stored) {
  const bool is_unsigned = stored.id == TypeId::kUnsigned;
  switch (FormOf(SqlTypeOf(stored))) {
    case Form::kWhole:
      if (stored.width == 4) return is_unsigned ? ReadWhole<uint32_t> : ReadWhole<int32_t>;
      return stored.width == 8 ? ReadWhole<int64_t> : ReadWhole<uint8_t>;
    case Form::kExact:
      if (stored.width == 8) return is_unsigned ? ReadScaled<uint64_t> : ReadScaled<int64_t>;
      return stored.width == 16 ? ReadScaled<Int128> : ReadWide;
    case Form::kReal: return ReadReal;
    case Form::kBytes: break;
  }
  return stored.width == 0 ? ReadBytes : ReadPrinted;
}

Scalar ReadChild(const Type& stored, std::optional<std::string_view> cell) {
  if (!cell) return {};
  return stored.width == 0 ? Scalar(*cell) : ReaderOf(stored)(stored, *cell);
}

Field FieldFor(const Type& type) {
  if (IsAnyNumber(type)) return {.name = {}, .type = kText, .inferred = type};
  if (IsAnyTimestamp(type)) return {.name = {}, .type = kText, .inferred = AnyTimestamp(false)};
  Field field{.name = {}, .type = type};
  if (type.id == TypeId::kDuration) field.type.precision = 0;
  return field;
}

Column StoreScalars(const Type& type, const Scalars& values) {
  if (FieldFor(type).type.width == 0) return StoreVarying(type, values);
  const Form form = FormOf(type);
  Column column(values.size(), type.width);
  for (size_t row = 0; row < values.size(); ++row) {
    if (values[row].is_null()) {
      column.SetNull(row);
    } else {
      StoreFixed(type, form, values[row], column.values.data() + row * type.width);
    }
  }
  return column;
}

}  // namespace tieout::expr
