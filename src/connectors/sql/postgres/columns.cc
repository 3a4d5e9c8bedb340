#include "connectors/sql/postgres/columns.h"

#include <fmt/format.h>

#include <map>
#include <optional>
#include <utility>

#include "values/notation.h"

namespace tieout::postgres {
namespace {

/// The OIDs of the built-in types, which never change.
enum TypeNumber : uint32_t {
  kBool = 16,
  kBytea = 17,
  kName = 19,
  kInt8 = 20,
  kInt2 = 21,
  kInt4 = 23,
  kText = 25,
  kOid = 26,
  kJson = 114,
  kFloat4 = 700,
  kFloat8 = 701,
  kMoney = 790,
  kBpchar = 1042,
  kVarchar = 1043,
  kDate = 1082,
  kTime = 1083,
  kTimestamp = 1114,
  kTimestamptz = 1184,
  kInterval = 1186,
  kBit = 1560,
  kVarbit = 1562,
  kNumeric = 1700,
  kUuid = 2950,
  kJsonb = 3802,
};

struct Scalar {
  Wire wire;
  Type type;
};

/// Decodes a numeric's type modifier. Once 4 is subtracted, the upper 16 bits hold the precision, and the lowest 11
/// hold the signed scale.
Type NumericType(int modifier) {
  if (modifier < 4) return Type::AnyNumber();
  return Type::FixedDecimal((modifier - 4) >> 16, (((modifier - 4) & 0x7FF) ^ 0x400) - 0x400);
}

std::optional<Scalar> BuiltIn(uint32_t type, int modifier) {
  switch (type) {
    case kBool: return Scalar{Wire::kBoolean, Type::Of(TypeId::kBoolean)};
    case kInt2: return Scalar{Wire::kInt16, Type::Integer(16)};
    case kInt4: return Scalar{Wire::kInt32, Type::Integer(32)};
    case kInt8: return Scalar{Wire::kInt64, Type::Integer(64)};
    case kOid: return Scalar{Wire::kOid, Type::Integer(32, /*is_signed=*/false)};
    case kFloat4: return Scalar{Wire::kFloat, Type::Floating(4)};
    case kFloat8: return Scalar{Wire::kDouble, Type::Floating(8)};
    case kMoney:
    case kNumeric: return Scalar{Wire::kNumeric, NumericType(modifier)};
    case kDate: return Scalar{Wire::kDate, Type::Of(TypeId::kDate)};
    case kTimestamp: return Scalar{Wire::kTimestamp, Type::Temporal(TypeId::kTimestamp, 6)};
    case kTimestamptz: return Scalar{Wire::kInstant, Type::Temporal(TypeId::kTimestamp, 6, /*zoned=*/true)};
    case kTime: return Scalar{Wire::kTime, Type::Temporal(TypeId::kTime, 6)};
    case kInterval: return Scalar{Wire::kInterval, Type::Of(TypeId::kInterval)};
    case kUuid: return Scalar{Wire::kUuid, Type::Of(TypeId::kUuid)};
    case kName:
    case kText:
    case kVarchar: return Scalar{Wire::kText, Type::Of(TypeId::kText)};
    case kBpchar: return Scalar{Wire::kPaddedText, Type::Of(TypeId::kText)};
    case kJson: return Scalar{Wire::kText, Type::Of(TypeId::kJson)};
    case kJsonb: return Scalar{Wire::kJsonb, Type::Of(TypeId::kJson)};
    case kBytea: return Scalar{Wire::kBytes, Type::Of(TypeId::kBytes)};
    default: return std::nullopt;
  }
}

bool IsSpelled(Wire wire) {
  return wire == Wire::kNumeric || wire == Wire::kDate || wire == Wire::kTimestamp || wire == Wire::kInstant ||
         wire == Wire::kInterval;
}

/// The type that remains when domains and one level of array are unwrapped.
struct Core {
  uint32_t type = 0;
  /// This is the type modifier that a domain declares, if any.
  int modifier = -1;
  bool is_array = false;
  bool is_enum = false;
};

Core LookUp(uint32_t type, Connection& connection) {
  // The join leaves out vectors and geometric types, which have an element type but are not its array type. It also
  // leaves out arrays of boxes, whose items are not separated by commas.
  constexpr const char* kQuery =
      "SELECT t.typtype, t.typbasetype, t.typtypmod, e.oid FROM pg_catalog.pg_type t "
      "LEFT JOIN pg_catalog.pg_type e ON e.oid = t.typelem AND e.typarray = t.oid AND e.typdelim = ',' WHERE t.oid = "
      "$1";
  Core core{.type = type};
  while (!BuiltIn(core.type, -1)) {
    const Connection::Rows rows = connection.Query(kQuery, {std::to_string(core.type)});
    if (rows.empty()) break;
    const std::vector<std::string>& row = rows[0];
    if (row[0] == "d") {
      core.type = static_cast<uint32_t>(std::stoul(row[1]));
      core.modifier = std::stoi(row[2]);
    } else if (!row[3].empty() && !core.is_array) {
      core.type = static_cast<uint32_t>(std::stoul(row[3]));
      core.is_array = true;
    } else {
      core.is_enum = row[0] == "e";
      break;
    }
  }
  return core;
}

ColumnPlan Plan(const ResultColumn& column, const Core& core) {
  std::string conversion = "{0}";
  const std::optional<Scalar> built_in = BuiltIn(core.type, column.modifier >= 0 ? column.modifier : core.modifier);
  auto [wire, type] = built_in.value_or(Scalar{Wire::kText, Type::Of(TypeId::kText)});
  const std::string_view brackets = core.is_array ? "[]" : "";
  if (core.type == kMoney) conversion += fmt::format("::numeric{}", brackets);
  if (!built_in && !core.is_enum) {
    // concat() gives the text that psql shows, which a cast does not always do. num_nulls() is used because IS NULL is
    // also true for a record of NULLs.
    conversion = fmt::format("CASE num_nulls({0}) WHEN 0 THEN concat({0})::text{1} END", conversion, brackets);
  }
  if (core.is_array) type = Type::Nested(TypeId::kList, {Field{.name = "element", .type = type}});
  const bool comes_as_text = core.is_array ? wire != Wire::kBytes : IsSpelled(wire);
  Field field = comes_as_text ? Field::DeclaredText(column.name, type) : Field{.name = column.name, .type = type};
  // Beside a number, such as MySQL's BIT, a string of bits is read as the number that it stands for.
  if ((core.type == kBit || core.type == kVarbit) && !core.is_array)
    field.notation = std::make_shared<Notation>(Notation{.is_binary = true});
  return {.described = column,
          .field = std::move(field),
          .conversion = std::move(conversion),
          .wire = wire,
          .is_array = core.is_array};
}

}  // namespace

std::vector<ColumnPlan> PlanColumns(const std::vector<ResultColumn>& columns, Connection& connection) {
  std::map<uint32_t, Core> cores;
  std::vector<ColumnPlan> plans;
  plans.reserve(columns.size());
  for (const ResultColumn& column : columns) {
    if (!cores.contains(column.type)) cores[column.type] = LookUp(column.type, connection);
    plans.push_back(Plan(column, cores[column.type]));
  }
  return plans;
}

}  // namespace tieout::postgres
