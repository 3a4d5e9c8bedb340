#include "connectors/sql/client/known_values.h"

#include <algorithm>
#include <utility>

#include "base/text.h"
#include "connectors/sql/client/checksum_sql.h"
#include "connectors/sql/client/sql_literal.h"
#include "source/checksum_hasher.h"
#include "values/cell.h"

namespace tieout {
namespace {

/// Returns a type that is spelled as `type` is, and that holds all of its known values.
Type KnownType(const ChecksumColumn& column) {
  const Type& type = column.type;
  switch (type.id) {
    case TypeId::kInteger:
    case TypeId::kUnsigned: return Type::Integer(64);
    case TypeId::kFloat: return Type::Floating(8);
    case TypeId::kDecimal:
      return type.precision > 0 && type.scale >= 0 && type.scale <= type.precision ? type : Type::FixedDecimal(28, 9);
    case TypeId::kTimestamp:
    case TypeId::kTime: return Type::Temporal(type.id, 6, type.zoned);
    case TypeId::kUuid:
    case TypeId::kBoolean:
    case TypeId::kDate:
    case TypeId::kBytes: return type;
    default: return Type::Of(TypeId::kText);
  }
}

std::vector<std::string> KnownDecimals(const Type& type) {
  const std::string nines(static_cast<size_t>(type.precision), '9');
  std::vector<std::string> texts;
  for (const std::string& digits :
       {std::string("0"), std::string("-1"), nines, "-5" + std::string(nines.size() - 1, '0')}) {
    const Decimal number = Decimal::Parse(digits).value_or(Decimal()).TimesPowerOfTen(-type.scale);
    texts.push_back(number.ToString());
  }
  return texts;
}

/// Lists values that a careless conversion to text would round, cut, pad or confuse.
std::vector<std::string> KnownTexts(const Type& type, bool holds_uuids) {
  if (holds_uuids || type.id == TypeId::kUuid) return {"0A1B2C3D-4e5f-6789-abcd-ef0123456789"};
  switch (type.id) {
    case TypeId::kBoolean: return {"true", "false"};
    case TypeId::kInteger: return {"0", "-12", "100", "4294967296", "9007199254740993", "-9223372036854775807"};
    case TypeId::kDecimal: return KnownDecimals(type);
    case TypeId::kFloat: return {"0", "100", "-12.5", "0.30000000000000004", "0.001", "123456789.12345679"};
    case TypeId::kDate: return {"1969-12-31", "2024-02-29", "0987-06-05", "9999-12-31"};
    case TypeId::kTimestamp:
      return {"1969-12-31 23:59:59.999999", "2024-07-10 00:00:00", "2024-02-29 13:20:30.5",
              "9999-12-30 01:02:03.000001"};
    case TypeId::kTime: return {"00:00:00", "13:20:30.5", "23:59:59.999999"};
    case TypeId::kBytes: return {"\\x", "\\x00ff7c", "\\x2000"};
    default: return {"", "a", "A ", "1:|'\\\"\n", "é€😀", std::string(300, 'x') + "y"};
  }
}

}  // namespace

std::optional<KnownValues> KnownValues::For(const SqlDialect& dialect, ChecksumColumn column) {
  const ChecksumSyntax::Form form = FormOf(*dialect.checksums, column);
  if (form.type.empty()) return std::nullopt;
  const Type type = column.type = KnownType(column);
  if (column.spelling == Spelling::kNative) column.spelling = Spelling::kText;
  const Type read_as = column.holds_uuids ? Type::Of(TypeId::kUuid) : type;
  const std::string cast = FillPattern(form.type, type.precision, type.scale);

  ColumnBuilder cells(0);
  cells.AppendNull();
  std::vector<std::string> rows = {fmt::format("SELECT CAST(NULL AS {}) AS v", cast)};
  for (const std::string& text : KnownTexts(type, column.holds_uuids)) {
    const std::optional<std::string> literal =
        SqlLiteral(dialect, type, ParseAs(type, text, TimeZone()).value_or(Value::Viewing(Value::Kind::kText, text)));
    if (!literal) return std::nullopt;
    cells.Append(text);
    rows.push_back(fmt::format("SELECT CAST({} AS {})", *literal, cast));
  }

  const ChecksumRecipe recipe{.salt = "known",
                              .columns = {column},
                              .keys = 1,
                              .has_integer_key = type.id == TypeId::kInteger && column.places == 0,
                              .buckets = 7};
  KnownValues known{
      .query = ChecksumSql(dialect, recipe, {"v"}, "(" + Join(rows, " UNION ALL ") + ") AS known", "").Sums(),
      .sums = std::vector<BucketSum>(recipe.buckets)};
  const CellReader reader{.stored = Type::Of(TypeId::kText), .read_as = read_as, .zone = {}};
  for (const RowChecksum& row : ChecksumsOf(recipe, {&reader, 1}, {.rows = rows.size(), .columns = {cells.Finish()}}))
    known.sums[recipe.BucketOf(row.key)].Add(row.row);
  return known;
}

}  // namespace tieout
