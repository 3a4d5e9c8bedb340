#include "connectors/formats/arrow/to_arrow.h"

#include <arrow/array/data.h>
#include <arrow/buffer.h>
#include <arrow/extension/json.h>
#include <arrow/extension/uuid.h>
#include <arrow/type.h>

#include <limits>
#include <string>
#include <utility>

#include "connectors/formats/arrow/from_arrow.h"
#include "connectors/storage/arrow_status.h"
#include "values/cell.h"
#include "values/nested.h"

namespace tieout {
namespace {

bool GoesAsText(const Type& type) {
  return type.id == TypeId::kInterval || (type.id == TypeId::kTimestamp && type.width > 8);
}

std::shared_ptr<arrow::DataType> IntegerType(int bits, bool is_signed) {
  if (bits <= 8) return is_signed ? arrow::int8() : arrow::uint8();
  if (bits <= 16) return is_signed ? arrow::int16() : arrow::uint16();
  if (bits <= 32) return is_signed ? arrow::int32() : arrow::uint32();
  return is_signed ? arrow::int64() : arrow::uint64();
}

template <typename Test>
std::shared_ptr<arrow::Buffer> Bitmap(size_t rows, const Test& is_set) {
  std::string bits((rows + 7) / 8, '\0');
  for (size_t row = 0; row < rows; ++row)
    bits[row / 8] |= static_cast<char>(static_cast<int>(is_set(row)) << (row % 8));
  return arrow::Buffer::FromString(std::move(bits));
}

void AppendOffset(std::string& offsets, size_t offset) {
  if (offset > std::numeric_limits<int32_t>::max()) throw ArrowFailure("some rows hold more than 2 GiB in one column");
  AppendRaw(offsets, static_cast<int32_t>(offset));
}

void FillBytes(const Type& type, const Column& column, arrow::ArrayData& array) {
  std::string offsets(sizeof(int32_t), '\0');
  std::string bytes;
  for (size_t row = 0; row < column.rows; ++row) {
    if (!GoesAsText(type)) bytes += column.Cell(row);
    if (GoesAsText(type) && !column.IsNull(row)) bytes += PrintCell(type, column.Cell(row));
    AppendOffset(offsets, bytes.size());
  }
  array.buffers.push_back(arrow::Buffer::FromString(std::move(offsets)));
  array.buffers.push_back(arrow::Buffer::FromString(std::move(bytes)));
}

void FillFixed(const Type& type, const Column& column, arrow::ArrayData& array) {
  const size_t width = type.id == TypeId::kUuid ? type.width : static_cast<size_t>(array.type->byte_width());
  std::string bytes(column.values.data(), width == column.width ? column.rows * width : 0);
  for (size_t row = 0; width != column.width && row < column.rows; ++row)
    AppendResized(column.Cell(row), true, width, bytes);
  array.buffers.push_back(arrow::Buffer::FromString(std::move(bytes)));
}

void FillNested(const Type& type, const Column& column, arrow::ArrayData& array) {
  std::vector<ColumnBuilder> children;
  children.reserve(type.children.size());
  for (const Field& child : type.children) children.emplace_back(child.type.width);
  std::string offsets(sizeof(int32_t), '\0');
  size_t items = 0;
  for (size_t row = 0; row < column.rows; ++row) {
    for (size_t i = 0; type.id == TypeId::kStruct && column.IsNull(row) && i < children.size(); ++i)
      children[i].AppendNull();
    ForEachChild(type, column.Cell(row), [&](size_t child, std::optional<std::string_view> cell) {
      children[child].Append(cell);
      items += static_cast<size_t>(child == 0);
    });
    AppendOffset(offsets, items);
  }
  for (size_t i = 0; i < children.size(); ++i)
    array.child_data.push_back(ColumnToArrow(type.children[i].type, children[i].Finish()));
  if (type.id != TypeId::kStruct) array.buffers.push_back(arrow::Buffer::FromString(std::move(offsets)));
  if (type.id == TypeId::kMap) {
    array.child_data = {arrow::ArrayData::Make(array.type->field(0)->type(), static_cast<int64_t>(items), {nullptr},
                                               array.child_data, 0)};
  }
}

std::shared_ptr<arrow::DataType> TypeToArrow(const Type& type) {
  if (GoesAsText(type)) return arrow::utf8();
  const auto unit = static_cast<arrow::TimeUnit::type>(type.is_temporal() ? type.scale / 3 : 0);
  arrow::FieldVector children;
  for (const Field& child : type.children) children.push_back(arrow::field(child.name, TypeToArrow(child.type)));
  switch (type.id) {
    case TypeId::kNull: return arrow::null();
    case TypeId::kBoolean: return arrow::boolean();
    case TypeId::kInteger:
    case TypeId::kUnsigned: return IntegerType(type.precision, type.id == TypeId::kInteger);
    case TypeId::kDecimal:
      return type.width <= 16 ? arrow::decimal128(type.precision, type.scale)
                              : arrow::decimal256(type.precision, type.scale);
    case TypeId::kFloat:
      return type.width == 8 ? arrow::float64() : (type.width == 4 ? arrow::float32() : arrow::float16());
    case TypeId::kDate: return arrow::date32();
    case TypeId::kTimestamp: return arrow::timestamp(unit, type.zoned ? "UTC" : "");
    case TypeId::kTime: return type.scale <= 3 ? arrow::time32(unit) : arrow::time64(unit);
    case TypeId::kDuration: return arrow::duration(unit);
    case TypeId::kUuid: return arrow::extension::uuid();
    case TypeId::kBytes: return arrow::binary();
    case TypeId::kJson: return arrow::extension::json();
    case TypeId::kList: return arrow::list(children[0]->type());
    case TypeId::kStruct: return arrow::struct_(children);
    case TypeId::kMap: return arrow::map(children[0]->type(), children[1]->type());
    default: return arrow::utf8();
  }
}

}  // namespace

std::shared_ptr<arrow::Schema> SchemaToArrow(const std::vector<Field>& fields) {
  arrow::FieldVector members;
  for (const Field& field : fields) members.push_back(arrow::field(field.name, TypeToArrow(field.type)));
  return arrow::schema(std::move(members));
}

std::shared_ptr<arrow::ArrayData> ColumnToArrow(const Type& type, const Column& column) {
  const auto rows = static_cast<int64_t>(column.rows);
  if (type.id == TypeId::kNull) return arrow::ArrayData::Make(arrow::null(), rows, {nullptr}, rows);
  auto array = arrow::ArrayData::Make(TypeToArrow(type), rows,
                                      {Bitmap(column.rows, [&](size_t row) { return !column.IsNull(row); })});
  // Compute the NULL count, because Arrow assumes that a map's keys include NULLs if their count is unknown.
  array->GetNullCount();
  if (type.is_nested()) {
    FillNested(type, column, *array);
  } else if (type.id == TypeId::kBoolean) {
    array->buffers.push_back(Bitmap(column.rows, [&](size_t row) { return column.Cell(row)[0] != 0; }));
  } else if (type.width == 0 || GoesAsText(type)) {
    FillBytes(type, column, *array);
  } else {
    FillFixed(type, column, *array);
  }
  return array;
}

}  // namespace tieout
