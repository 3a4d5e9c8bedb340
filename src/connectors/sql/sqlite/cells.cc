#include "connectors/sql/sqlite/cells.h"

#include <fmt/format.h>

#include <algorithm>
#include <utility>
#include <vector>

#include "base/text.h"
#include "values/floats.h"
#include "values/mixed.h"

namespace tieout {
namespace {

/// Returns the type that a column's declaration suggests. The tests are in the order of SQLite's affinity rules.
Type HintedBy(const std::string& declared) {
  const auto says = [&](std::string_view word) { return declared.find(word) != std::string::npos; };
  if (says("int")) return Type::Integer(64);
  if (says("char") || says("clob") || says("text")) return Type::Of(TypeId::kText);
  if (says("blob")) return Type::Of(TypeId::kBytes);
  if (says("real") || says("floa") || says("doub")) return Type::Floating(sizeof(double));
  return Type::Of(says("bool") ? TypeId::kBoolean : TypeId::kNull);
}

}  // namespace

void SqliteCell::Pack(SpoolWriter& writer, size_t column) const {
  const size_t size = kind == kInteger || kind == kReal ? sizeof(int64_t) : bytes.size();
  char* const packed = writer.Reserve(column, 1 + size);
  packed[0] = static_cast<char>(kind);
  if (kind == kInteger) Store(packed + 1, integer);
  if (kind == kReal) Store(packed + 1, real);
  std::ranges::copy(bytes, packed + 1);
  writer.Commit(column, 1 + size);
}

SqliteCell SqliteCell::Unpack(std::string_view packed) {
  const auto kind = static_cast<Kind>(packed[0]);
  if (kind == kInteger) return {.kind = kind, .integer = Load<int64_t>(&packed[1])};
  if (kind == kReal) return {.kind = kind, .real = Load<double>(&packed[1])};
  return {.kind = kind, .bytes = packed.substr(1)};
}

void SqliteCell::Append(SpoolWriter& writer, size_t column, const Type& type) const {
  switch (kind) {
    case kNull: return writer.AppendNull(column);
    case kText: return writer.Append(column, bytes);
    case kBlob:
      return type.id == TypeId::kBytes ? writer.Append(column, bytes) : writer.Append(column, PrintBytes(bytes));
    case kReal:
      if (type.id == TypeId::kFloat) return writer.AppendFixed(column, real);
      return writer.Append(column, Float{.value = real}.Meaning().ToString());
    case kInteger: break;
  }
  switch (type.id) {
    case TypeId::kInteger: return writer.AppendFixed(column, integer);
    case TypeId::kBoolean: return writer.AppendFixed(column, static_cast<uint8_t>(integer));
    case TypeId::kFloat: return writer.AppendFixed(column, static_cast<double>(integer));
    default: return writer.Append(column, std::to_string(integer));
  }
}

void SqliteCensus::Count(const SqliteCell& cell) {
  ++counts_[cell.kind];
  least_ = std::min(least_, cell.integer);
  greatest_ = std::max(greatest_, cell.integer);
}

Field SqliteCensus::FieldFor(std::string name, std::string_view declared_type) const {
  const Type hinted = HintedBy(AsciiLower(declared_type));
  const auto of = [&](Type type) { return Field{.name = std::move(name), .type = std::move(type)}; };
  const bool has_numbers = Has(SqliteCell::kInteger) || Has(SqliteCell::kReal);
  if (Has(SqliteCell::kText)) return of(has_numbers || Has(SqliteCell::kBlob) ? MixedType() : Type::Of(TypeId::kText));
  if (Has(SqliteCell::kBlob)) return of(has_numbers ? MixedType() : Type::Of(TypeId::kBytes));
  if (!has_numbers) return of(hinted);
  if (!Has(SqliteCell::kReal))
    return of(hinted.id == TypeId::kBoolean && least_ == 0 && greatest_ <= 1 ? hinted : Type::Integer(64));
  constexpr int64_t kExactInDouble = int64_t{1} << 53;
  if (least_ >= -kExactInDouble && greatest_ <= kExactInDouble) return of(Type::Floating(sizeof(double)));
  return Field::DeclaredText(std::move(name), Type::AnyNumber());
}

std::optional<Note> SqliteCensus::NoteFor(const std::string& source_name, const Field& field) const {
  if (!IsMixed(field.type)) return std::nullopt;
  constexpr std::array<std::string_view, 5> kNouns = {"", "integer", "real", "text cell", "blob"};
  std::vector<std::string> kinds;
  for (size_t kind = SqliteCell::kInteger; kind < counts_.size(); ++kind) {
    if (counts_[kind] > 0) kinds.push_back(Counted(counts_[kind], kNouns[kind]));
  }
  return Note{"mixed_types", fmt::format("{}: \"{}\" mixes {}; text beside them that spells a number, or bytes as "
                                         "\\x and hexadecimal digits, is compared as that value",
                                         source_name, field.name, Join(kinds))};
}

}  // namespace tieout
