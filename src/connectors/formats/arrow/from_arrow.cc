#include "connectors/formats/arrow/from_arrow.h"

#include <arrow/array/data.h>
#include <arrow/extension/opaque.h>
#include <arrow/extension_type.h>
#include <arrow/type.h>
#include <arrow/type_traits.h>
#include <arrow/util/binary_view_util.h>
#include <arrow/util/ree_util.h>

#include <cstdlib>
#include <optional>
#include <utility>

#include "connectors/formats/arrow/annotations.h"
#include "connectors/storage/arrow_status.h"
#include "source/table_limits.h"
#include "values/calendar.h"
#include "values/nested.h"

namespace tieout {
namespace {

using ArrowId = arrow::Type;

template <typename ArrowType>
const ArrowType& As(const arrow::DataType& type) {
  return static_cast<const ArrowType&>(type);
}

int ScaleOf(arrow::TimeUnit::type unit) { return 3 * static_cast<int>(unit); }

Type NestedFromArrow(TypeId id, const arrow::DataType& parent) {
  std::vector<Field> children;
  for (const auto& child : parent.fields())
    children.push_back({.name = child->name(), .type = TypeFromArrow(*child->type()), .id = FieldIdOf(*child)});
  return Type::Nested(id, std::move(children));
}

/// Returns the name that `vendor` gives to an opaque extension type, or an empty string for any other type.
std::string_view OpaqueTypeName(std::string_view vendor, const arrow::DataType& type) {
  if (type.id() != ArrowId::EXTENSION || As<arrow::ExtensionType>(type).extension_name() != "arrow.opaque") return {};
  const auto& opaque = As<arrow::extension::OpaqueType>(type);
  return opaque.vendor_name() == vendor ? opaque.type_name() : std::string_view();
}

Type TypeFromExtension(const arrow::ExtensionType& type) {
  const std::string name = type.extension_name();
  if (name == "arrow.uuid") return Type::Of(TypeId::kUuid);
  if (name == "arrow.json") return Type::Of(TypeId::kJson);
  if (name == "arrow.bool8") return Type::Of(TypeId::kBoolean);
  // The Python module substitutes this type for a column that it could not convert. The type's name is the reason.
  if (const std::string_view reason = OpaqueTypeName("tieout", type); !reason.empty())
    throw ArrowFailure(std::string(reason));
  const bool is_huge = OpaqueTypeName("DuckDB", type) == "hugeint" || OpaqueTypeName("DuckDB", type) == "uhugeint";
  if (is_huge && type.storage_type()->id() == ArrowId::FIXED_SIZE_BINARY && type.storage_type()->byte_width() == 16)
    return Type::FixedDecimal(39, 0);
  return TypeFromArrow(*type.storage_type());
}

void AppendNumber(std::string_view stored, bool is_signed, const Type& type, std::string& to) {
  if (type.id == TypeId::kBoolean) {
    to += static_cast<char>(stored[0] != 0);
    return;
  }
  if (stored.size() > type.width) {
    const char sign = static_cast<signed char>(stored[type.width - 1]) < 0 ? '\xFF' : '\0';
    if (stored.find_first_not_of(sign, type.width) != std::string_view::npos)
      throw ArrowFailure("a decimal has more digits than its type");
  }
  AppendResized(stored, is_signed, type.width, to);
}

std::string_view FixedCell(const arrow::ArrayData& array, int64_t row, int64_t width) {
  return {array.GetValues<char>(1, 0) + (array.offset + row) * width, static_cast<size_t>(width)};
}

template <typename Offset>
std::pair<int64_t, int64_t> RangeOf(const arrow::ArrayData& array, int64_t row) {
  return {array.GetValues<Offset>(1)[row], array.GetValues<Offset>(1)[row + 1]};
}

void AppendMember(const arrow::ArrayData& array, int64_t row, const Type& type, std::string& to) {
  std::string cell;
  const bool present = AppendArrowCell(array, row, type, cell);
  AppendChild(to, type, present ? std::optional<std::string_view>(cell) : std::nullopt);
}

void AppendMembers(const arrow::ArrayData& array, int64_t row, const Type& type, std::string& to) {
  for (size_t i = 0; i < type.children.size(); ++i) {
    AppendMember(*array.child_data[i], array.offset + row, type.children[i].type, to);
  }
}

void AppendItems(const arrow::ArrayData& array, std::pair<int64_t, int64_t> range, const Type& type, std::string& to) {
  for (int64_t item = range.first; item < range.second; ++item) {
    if (type.id == TypeId::kMap) {
      AppendMembers(*array.child_data[0], item, type, to);
    } else {
      AppendMember(*array.child_data[0], item, type.children[0].type, to);
    }
  }
}

void AppendBytes(const arrow::ArrayData& array, std::pair<int64_t, int64_t> range, std::string& to) {
  if (range.second > range.first)
    to.append(array.GetValues<char>(2, range.first), array.GetValues<char>(2, range.second));
}

template <typename Offset>
std::pair<int64_t, int64_t> ViewedRangeOf(const arrow::ArrayData& array, int64_t row) {
  const int64_t begin = array.GetValues<Offset>(1)[row];
  return {begin, begin + array.GetValues<Offset>(2)[row]};
}

}  // namespace

const arrow::DataType& StorageOf(const arrow::ArrayData& array) {
  return array.type->id() == ArrowId::EXTENSION ? *As<arrow::ExtensionType>(*array.type).storage_type() : *array.type;
}

void AppendResized(std::string_view integer, bool is_signed, size_t width, std::string& to) {
  to += integer.substr(0, width);
  const bool negative = is_signed && static_cast<signed char>(integer.back()) < 0;
  if (width > integer.size()) to.append(width - integer.size(), negative ? '\xFF' : '\0');
}

Type TypeFromArrow(const arrow::DataType& type) {
  const ArrowId::type id = type.id();
  if (arrow::is_integer(id)) return Type::Integer(type.bit_width(), arrow::is_signed_integer(id));
  if (arrow::is_floating(id)) return Type::Floating(static_cast<uint32_t>(type.byte_width()));
  if (arrow::is_decimal(id)) {
    const auto& decimal = As<arrow::DecimalType>(type);
    if (std::abs(int64_t{decimal.scale()}) > Decimal::kMaxWrittenExponent)
      throw ArrowFailure(
          fmt::format("its scale is {}, and may be ±{} at most", decimal.scale(), Decimal::kMaxWrittenExponent));
    return Type::FixedDecimal(decimal.precision(), decimal.scale());
  }
  switch (id) {
    case ArrowId::NA: return Type::Of(TypeId::kNull);
    case ArrowId::BOOL: return Type::Of(TypeId::kBoolean);
    case ArrowId::STRING:
    case ArrowId::LARGE_STRING:
    case ArrowId::STRING_VIEW: return Type::Of(TypeId::kText);
    case ArrowId::BINARY:
    case ArrowId::LARGE_BINARY:
    case ArrowId::BINARY_VIEW:
    case ArrowId::FIXED_SIZE_BINARY: return Type::Of(TypeId::kBytes);
    case ArrowId::DATE32:
    case ArrowId::DATE64: return Type::Of(TypeId::kDate);
    case ArrowId::TIMESTAMP: {
      const auto& timestamp = As<arrow::TimestampType>(type);
      return Type::Temporal(TypeId::kTimestamp, ScaleOf(timestamp.unit()), !timestamp.timezone().empty());
    }
    case ArrowId::TIME32:
    case ArrowId::TIME64: return Type::Temporal(TypeId::kTime, ScaleOf(As<arrow::TimeType>(type).unit()));
    case ArrowId::DURATION: return Type::Temporal(TypeId::kDuration, ScaleOf(As<arrow::DurationType>(type).unit()));
    case ArrowId::INTERVAL_MONTHS:
    case ArrowId::INTERVAL_DAY_TIME:
    case ArrowId::INTERVAL_MONTH_DAY_NANO: return Type::Of(TypeId::kInterval);
    case ArrowId::LIST:
    case ArrowId::LARGE_LIST:
    case ArrowId::LIST_VIEW:
    case ArrowId::LARGE_LIST_VIEW:
    case ArrowId::FIXED_SIZE_LIST: return NestedFromArrow(TypeId::kList, type);
    case ArrowId::STRUCT: return NestedFromArrow(TypeId::kStruct, type);
    case ArrowId::MAP: return NestedFromArrow(TypeId::kMap, *type.field(0)->type());
    case ArrowId::DICTIONARY: return TypeFromArrow(*As<arrow::DictionaryType>(type).value_type());
    case ArrowId::RUN_END_ENCODED: return TypeFromArrow(*As<arrow::RunEndEncodedType>(type).value_type());
    case ArrowId::EXTENSION: return TypeFromExtension(As<arrow::ExtensionType>(type));
    default: throw ArrowFailure("tieout cannot compare values of type " + type.ToString());
  }
}

void RefuseDeepType(const arrow::DataType& type, const std::string& place, size_t depth) {
  if (depth > kDeepestType) FailTooDeep(place);
  if (type.id() == ArrowId::DICTIONARY) RefuseDeepType(*As<arrow::DictionaryType>(type).value_type(), place, depth);
  if (type.id() == ArrowId::EXTENSION) RefuseDeepType(*As<arrow::ExtensionType>(type).storage_type(), place, depth);
  const arrow::DataType& parent = type.id() == ArrowId::MAP ? *type.field(0)->type() : type;
  for (const auto& child : parent.fields()) RefuseDeepType(*child->type(), place, depth + 1);
}

bool AppendArrowCell(const arrow::ArrayData& array, int64_t row, const Type& type, std::string& to) {
  if (type.id == TypeId::kNull || array.IsNull(row)) return false;
  const arrow::DataType& storage = StorageOf(array);
  switch (storage.id()) {
    case ArrowId::BOOL:
      to += static_cast<char>(
          arrow::bit_util::GetBit(array.GetValues<uint8_t>(1, 0), static_cast<uint64_t>(array.offset + row)));
      break;
    case ArrowId::STRING:
    case ArrowId::BINARY: AppendBytes(array, RangeOf<int32_t>(array, row), to); break;
    case ArrowId::LARGE_STRING:
    case ArrowId::LARGE_BINARY: AppendBytes(array, RangeOf<int64_t>(array, row), to); break;
    case ArrowId::STRING_VIEW:
    case ArrowId::BINARY_VIEW:
      to +=
          arrow::util::FromBinaryView(array.GetValues<arrow::BinaryViewType::c_type>(1)[row], array.buffers.data() + 2);
      break;
    case ArrowId::FIXED_SIZE_BINARY: {
      const std::string_view cell = FixedCell(array, row, storage.byte_width());
      if (type.id == TypeId::kDecimal) {
        AppendNumber(cell, OpaqueTypeName("DuckDB", *array.type) != "uhugeint", type, to);
      } else {
        to += cell;
      }
      break;
    }
    case ArrowId::INTERVAL_MONTHS: AppendResized(FixedCell(array, row, sizeof(int32_t)), false, type.width, to); break;
    case ArrowId::INTERVAL_DAY_TIME: {
      const auto interval = array.GetValues<arrow::DayTimeIntervalType::DayMilliseconds>(1)[row];
      AppendRaw(to, int32_t{0});
      AppendRaw(to, interval.days);
      AppendRaw(to, int64_t{interval.milliseconds} * 1'000'000);
      break;
    }
    case ArrowId::RUN_END_ENCODED: {
      const int64_t run = arrow::ree_util::FindPhysicalIndex(arrow::ArraySpan(array), row, array.offset);
      return AppendArrowCell(*array.child_data[1], run, type, to);
    }
    case ArrowId::DATE64: {
      const int64_t milliseconds = array.GetValues<int64_t>(1)[row];
      if (milliseconds % (1000 * kSecondsPerDay) != 0) throw ArrowFailure("a date64 value is not a whole day");
      const int64_t days = milliseconds / (1000 * kSecondsPerDay);
      if (!std::in_range<int32_t>(days)) throw ArrowFailure("a date64 value is millions of years away");
      AppendRaw(to, static_cast<int32_t>(days));
      break;
    }
    case ArrowId::LIST:
    case ArrowId::MAP: AppendItems(array, RangeOf<int32_t>(array, row), type, to); break;
    case ArrowId::LARGE_LIST: AppendItems(array, RangeOf<int64_t>(array, row), type, to); break;
    case ArrowId::LIST_VIEW: AppendItems(array, ViewedRangeOf<int32_t>(array, row), type, to); break;
    case ArrowId::LARGE_LIST_VIEW: AppendItems(array, ViewedRangeOf<int64_t>(array, row), type, to); break;
    case ArrowId::FIXED_SIZE_LIST: {
      const int64_t size = As<arrow::FixedSizeListType>(storage).list_size();
      AppendItems(array, {(array.offset + row) * size, (array.offset + row + 1) * size}, type, to);
      break;
    }
    case ArrowId::STRUCT: AppendMembers(array, row, type, to); break;
    case ArrowId::DICTIONARY: {
      std::string code;
      AppendResized(FixedCell(array, row, storage.byte_width()), false, sizeof(int64_t), code);
      const auto entry = Load<int64_t>(code.data());
      if (entry < 0 || entry >= array.dictionary->length) throw ArrowFailure("a dictionary index is out of range");
      return AppendArrowCell(*array.dictionary, entry, type, to);
    }
    default: AppendNumber(FixedCell(array, row, storage.byte_width()), type.id != TypeId::kUnsigned, type, to);
  }
  return true;
}

}  // namespace tieout
